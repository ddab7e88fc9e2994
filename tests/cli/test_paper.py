"""The values of Wang & Hung (2012), from their Table 1 and their appendix."""

import pytest

TABLE_3 = [
    [0, 1, 1.5, 9, 6.25, 8.25],
    [0, 2, 3, 6, 7, 10],
    [0, 2, 3, 6, 7, 10],
    [1, 3, 4.5, 10.5, 9.5, 9],
    [0, 2, 3, 6, 8.5, 11.5],
]
MEANS_OVER_NUMBERINGS = [
    [0, 0.6667, 1.3333, 5.6167, 8.8944, 12.8405],
    [0, 1.3333, 3.3333, 6, 9.3333, 13.3333],
    [0, 1.3333, 3.3333, 6, 9.3333, 13.3333],
    [1, 2.6667, 4.6667, 8.6333, 10.8667, 12.4571],
    [0, 1.3333, 3.3333, 6, 10.5, 14.6667],
]


def owlet_rows(treesel, data, *options):
    rows = treesel.rows("score", "--labels", data / "table1.tsv", data / "aegotheles.nwk", *options)
    return sorted(rows, key=lambda row: row["index"])


@pytest.mark.parametrize("numbering, expected", [("given", TABLE_3), ("mean", MEANS_OVER_NUMBERINGS)])
def test_the_published_rule(treesel, data, numbering, expected):
    rows = owlet_rows(treesel, data, "--rule", "published", "--numbering", numbering)
    assert [[float(row[f"score_k{k}"]) for k in range(2, 8)] for row in rows] == expected


def test_table_3_ranks_and_wins(treesel, data):
    rows = owlet_rows(treesel, data, "--rule", "published", "--numbering", "given")
    assert [row["rank"] for row in rows] == list("12254")
    assert [row["rank_k5"] for row in rows] == list("41151")
    assert rows[0]["wins"] == "5"


def test_the_renumbering_in_the_text_changes_the_score(treesel, data):
    names = [line.split()[0] for line in (data / "table1.tsv").read_text().splitlines()[1:]]
    treesel.write("k5.tsv", "taxon\tk5\n" + "".join(f"{name}\t{k}\n" for name, k in zip(names, "111544233")))
    rows = treesel.rows("score", "--labels", "k5.tsv", data / "aegotheles.nwk", "--rule=published", "--numbering=given")
    assert [float(row["total"]) for row in rows if row["index"] == "1"] == [9.5]


def test_the_nested_rule_on_the_papers_labels(treesel, data):
    assert [float(row["total"]) for row in owlet_rows(treesel, data)] == [2, 1, 1, 4, 3]


@pytest.mark.parametrize(
    "missing, wgm, bgm",
    [("complete", 0.5, 0.833333), ("pairwise", 0.464286, 0.773810), ("sitewise", 0.428571, 0.714286)],
)
def test_the_appendix(treesel, data, missing, wgm, bgm):
    labels = data / "appendix-groups.tsv"
    (found,) = treesel.json("cluster", data / "appendix.fasta", "--labels", labels, "--missing", missing)["clusterings"]
    assert [found["wgm"], found["bgm"], found["m"]] == pytest.approx([wgm, bgm, bgm - wgm], abs=1e-6)


def test_the_appendix_dissimilarity_of_one_sequence_to_the_rest(treesel, data):
    row = treesel.json("dist", data / "appendix.fasta", "--missing", "complete")["distances"][0]
    assert sum(row) / 4 == 0.125
