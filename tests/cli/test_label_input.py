"""Tables of labels as spreadsheets save them."""

import pytest

CLEAN = "taxon,clade\na,1.5\nb,1.5\nc,2.5\nd,2.5\ne,4\nf,NA\n"
TREES = "(((a,f),b),(c,d),e);((a,c),(b,d),(e,f));"

SAME_AS_CLEAN = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quotes": "".join('"{}","{}"\r\n'.format(*line.split(",")) for line in CLEAN.splitlines()),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("2.5", '"2,5"'),
    "empty rows": "\n" + CLEAN.replace("c,2", ",\n\nc,2") + ",\n",
    "title": "\ufeffOur clades,\n\n" + CLEAN,
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "no row": CLEAN.replace("f,NA\n", ""),
    **{f"'{mark}' for missing": CLEAN.replace("NA", mark) for mark in ("", "?", ".", "#N/A")},
}


def scores(treesel, table):
    treesel.write("labels", table)
    rules = ([], ["--rule", "published", "--numbering", "given"])
    return [
        [float(row["score_clade"]) for row in treesel.rows("score", "--labels", "labels", "-", *rule, input=TREES)]
        for rule in rules
    ]


def test_a_taxon_with_no_label_is_left_out(treesel):
    assert scores(treesel, CLEAN) == [[0, 2], [0, 2]]


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_form_gives_the_clean_result(treesel, form):
    assert scores(treesel, SAME_AS_CLEAN[form]) == scores(treesel, CLEAN)


def test_two_spellings_of_an_accent_are_one_label_and_one_name(treesel):
    treesel.write("labels", "taxon,place\nS\u00e3o,Par\u00e1\nb,x\nc,Para\u0301\nd,x\n")
    rows = treesel.rows("score", "--labels", "labels", "-", input="((Sa\u0303o,c),(b,d));((Sa\u0303o,b),(c,d));")
    assert [float(row["score_place"]) for row in rows] == [0, 2]


@pytest.mark.parametrize(
    "table, phrases",
    [
        (CLEAN.replace("c,2.5", "c,about 2.5"), ["labels:4", "'about 2.5'", "other cells are numbers"]),
        (CLEAN.replace("NA", "4.0"), ["'4.0'", "'4'", "one way"]),
        ("taxon,family\na,Felidae\nb,felidae\n", ["labels:3", "also 'Felidae'"]),
        (CLEAN.replace("1.5", "1,5"), ["labels:2", "3 cells"]),
        (CLEAN + "a,7\n", ["labels:8", "named twice"]),
        (CLEAN.split("\n", 1)[1], ["add a header"]),
        (CLEAN.replace("e,4", "ee,4"), ["only in the table", "'ee'"]),
    ],
)
def test_an_ambiguous_table_is_refused_by_its_cell(treesel, table, phrases):
    message = treesel.error("score", "--labels", treesel.write("labels", table), "-", input=TREES)
    assert [phrase for phrase in phrases if phrase not in message] == [], message
