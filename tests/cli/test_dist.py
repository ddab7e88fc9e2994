import pytest

APART = ">a one\nAACC----\n>a two\n----GGTT\n>c\nAACGGGAA\n"


def test_every_layout_and_format_has_the_same_distances(treesel):
    treesel.run("simulate", "sequences", "--taxa", 70, "--sites", 50, "--missing", 0.1, "-o", "aln.fasta")
    document = treesel.json("dist", "aln.fasta")
    names, matrix = document["taxa"], document["distances"]
    for options in (["--format", "tsv"], ["--format", "table"], ["--layout", "phylip"]):
        lines = [line.split() for line in treesel.run("dist", "aln.fasta", *options).stdout.splitlines()[1:]]
        assert [[name, *map(float, cells)] for name, *cells in lines] == [
            [name, *row] for name, row in zip(names, matrix)
        ]
    pairs = [[names[i], names[j], matrix[i][j]] for i in range(70) for j in range(i + 1, 70)]
    assert [list(pair.values()) for pair in treesel.json("dist", "aln.fasta", "--layout", "long")["pairs"]] == pairs
    rows = treesel.rows("dist", "aln.fasta", "--layout", "long")
    assert [[row["taxon1"], row["taxon2"], float(row["distance"])] for row in rows] == pairs


def test_a_pair_with_no_site_in_common_is_na_and_counted(treesel):
    done = treesel.run("dist", "-", "--layout", "long", input=APART)
    assert done.stdout.splitlines()[1:] == ["a one\ta two\tNA", "a one\tc\t0.250000", "a two\tc\t0.500000"]
    assert "1 pair" in done.stderr
    assert treesel.json("dist", "-", input=APART)["distances"][0] == [0, None, 0.25]
    assert "1 pair" in treesel.run("cluster", "-", "--k", 2, input=APART).stderr


def test_complete_with_no_site_left_is_an_error(treesel):
    assert "leaves no site" in treesel.error("dist", "-", "--missing", "complete", input=APART)


@pytest.mark.parametrize("distance, expected", [("p", 0.2), ("jc", 0.232616), ("k2p", 0.234123)])
def test_corrections(treesel, distance, expected):
    document = treesel.json("dist", "-", "--distance", distance, input=">a\nAAAAAAAAAA\n>b\nGCAAAAAAAA\n")
    assert document["distances"][0][1] == expected
