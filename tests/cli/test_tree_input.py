"""Tree files, and the matching of their tips to the sequences."""

import pytest

GROUPS = "taxon,group\na,1\nb,1\nc,2\nd,2\ne,3\n"
GOOD, BAD = "((a,b),(c,d),e);", "((a,c),(b,d),e);"
NEXUS = "#NEXUS\nbegin trees;\ntranslate 7 a, 3 'b', x c, 20 d, 1 e;\n"
TRANSLATED = "tree one = [&U] ((7,3),(x,20),1);\ntree two = [&R] ((7,x),(3,20),1);\n"

SAME_AS_CLEAN = {
    "one line": GOOD + BAD,
    "many lines": (GOOD + BAD).replace(",", ",\r\n  ").replace(")", "\n)"),
    "count line": f" 5 2\n\n{GOOD}\n{BAD}\n",
    "comments": "[&R] ((a[&h={1,2}]:[&r=0.2]1,b:0.1[98])[a;b],[x](c,d)[&&NHX:S=1],e)[end];" + BAD,
    "supports": "((a,b)95/100:1,(c,d)0.7,e)100;" + BAD,
    "lengths": "((a:-1,b:1e-5):2.5E+3,(c:.5,d:7),e):0;" + BAD,
    "single children": "(((((a)),b)),(c,d),(e));" + BAD,
    "translate": NEXUS + TRANSLATED + "end;\n",
    "no end yet": NEXUS + TRANSLATED,
}


def totals(treesel, trees, *options):
    rows = treesel.rows("score", "--labels", treesel.write("groups", GROUPS), treesel.write("trees", trees), *options)
    return [(row["index"], float(row["total"])) for row in rows]


def fasta(names):
    return "".join(f">{name}\n{row}\n" for name, row in zip(names, ["AAAACC", "AAAACG", "TTTACC", "TTTTCC", "GATACC"]))


def tree(tips):
    return "(({},{}),({},{}));".format(*("'" + tip.replace("'", "''") + "'" for tip in tips))


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_form_gives_the_clean_result(treesel, form):
    assert totals(treesel, SAME_AS_CLEAN[form]) == [("1", 0), ("2", 2)]


def test_a_polytomy_is_taken_as_given(treesel):
    assert totals(treesel, "((a,b),c,d,e);") == [("1", 1)]


@pytest.mark.parametrize("burnin", ["1", "0.5", "50%"])
def test_burnin_skips_the_first_trees(treesel, burnin):
    assert totals(treesel, NEXUS + TRANSLATED, "--burnin", burnin) == [("2", 2)]


def test_trees_go_by_their_own_names_or_their_files(treesel):
    files = {
        "run.t": NEXUS + TRANSLATED,
        "one.nwk": GOOD,
        "many.nwk": "".join(GOOD[:-1] + f"{x};" for x in ("nj", 95, "r", "r")),
    }
    rows = treesel.rows("score", "--labels", "-", *(treesel.write(*file) for file in files.items()), input=GROUPS)
    names = [row["tree"] for row in sorted(rows, key=lambda row: row["index"])]
    assert names == ["one", "two", "one", "nj", "many:2", "many:3", "many:4"]


@pytest.mark.parametrize(
    "trees, phrases",
    [
        (GOOD + "\n((a,c),(b", ["trees:2", "cut off"]),
        (NEXUS + TRANSLATED[:-9], ["trees:5", "cut off"]),
        ("((a,b),(c,a),e);", ["trees:1:11", "named twice", "PHYLIP"]),
        ("((a,b),(c,d),e));", ["trees:1:16", "more ')'"]),
        ("((a,b),(c,d:x),e);", ["not a number"]),
    ],
)
def test_a_malformed_tree_is_refused_with_its_position(treesel, trees, phrases):
    message = treesel.error("score", "--labels", "-", treesel.write("trees", trees), input=GROUPS)
    assert [phrase for phrase in phrases if phrase not in message] == [], message


def test_a_ladder_200000_deep_is_read_scored_and_written(treesel):
    count = 200_000
    treesel.write("ladder", "(" * (count - 1) + "t0:1" + "".join(f",t{i}:1):1" for i in range(1, count)) + ";")
    treesel.write("groups", "taxon,half\n" + "".join(f"t{i},{2 * i // count}\n" for i in range(count)))
    assert float(treesel.rows("score", "--labels", "groups", "ladder")[0]["total"]) == 0
    assert float(treesel.rows("score", "--labels", "groups", "ladder", "--rule", "published")[0]["total"]) == 1
    treesel.run("simulate", "sequences", "--tree", "ladder", "--sites", 1, "--write-tree", "written")
    assert treesel.rows("check", "written")[0]["leaves"] == str(count)


@pytest.mark.parametrize(
    "headers, tips, note",
    [
        (["it's; a,b", "x[1]", "y(2)", "z:3"], ["it's; a,b", "x[1]", "y(2)", "z:3"], ""),
        (["a cytb", "b cytb", "c", "d"], "abcd", "2 names by the first word"),
        (["Macaca fuscata", "Macaca mulatta", "c", "d"], ["Macaca_fuscata", "Macaca_mulatta", "c", "d"], "for a space"),
        (["A|2020@x", "B|2020@x", "c", "d"], ["A|2020_x", "B_2020_x", "c", "d"], "for punctuation"),
        (["_R_a", "b", "c", "d"], "abcd", "MAFFT"),
    ],
)
def test_respelled_names_are_matched_and_shown_as_the_user_wrote_them(treesel, headers, tips, note):
    treesel.write("aln", fasta(headers))
    done = treesel.run("select", "aln", "-", "--write-best", "best", input=tree(tips))
    assert note in done.stderr and done.stderr.count("\n") == bool(note)
    assert all(header.replace("'", "''") in (treesel.folder / "best").read_text() for header in headers)


def test_a_match_that_is_not_one_to_one_is_refused_with_both_sides_and_near_misses(treesel):
    treesel.write("aln", fasta(["Macaca fuscata", "Macaca mulatta", "Gorilla", "d"]))
    message = treesel.error("score", "aln", "-", input=tree(["Macaca", "x", "Gorila", "d"]))
    assert "only in the tree (3)" in message and "only in the alignment (3)" in message
    assert "is 'Gorila' meant to be 'Gorilla'?" in message and "--prune" in message


def test_prune_scores_on_the_taxa_that_all_share_even_from_a_pipe(treesel):
    pruned = treesel.rows(
        "score", treesel.write("aln", fasta("abcde")), "-", "--prune", input=GOOD + "((a,c),(b,(d,x)));"
    )
    assert pruned == treesel.rows(
        "score", treesel.write("aln", fasta("abcd")), "-", input="((a,b),(c,d));((a,c),(b,d));"
    )


def test_check_counts_what_each_file_holds_and_compares_the_names(treesel):
    files = [
        treesel.write(*file).name for file in {"aln": fasta("abcde"), "trees": GOOD + BAD, "groups": GROUPS}.items()
    ]
    assert [" ".join(row.values()) for row in treesel.rows("check", *files)] == [
        "aln fasta 5 6 NA NA",
        "trees newick NA NA 2 5",
        "groups table NA NA NA NA",
    ]
    assert "only in the tree" in treesel.run("check", "aln", "-", input=GOOD.replace("e", "x"), status=1).stderr
    partitions = "#NEXUS\nbegin sets;\ncharset first = 1-3;\nend;\n"
    assert "neither sequences nor trees" in treesel.run("check", "-", input=partitions, status=1).stderr
