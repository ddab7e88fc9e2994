import math
import re

import pytest

METHODS = ["nj", "upgma", "me", "mp"]


def labels(newick):
    return re.findall(r"\)(\w+);", newick)


def lengths(newick):
    return [float(text) for text in re.findall(r":([^,)]+)", newick)]


def test_trees_carry_the_names_of_their_methods(treesel, data):
    alignment = data / "appendix.fasta"
    assert labels(treesel.run("build", alignment).stdout) == METHODS
    assert labels(treesel.run("build", alignment, "--method", "MP, nj,mp").stdout) == ["mp", "nj"]


def test_a_method_gives_the_same_tree_alone_and_on_any_thread_count(treesel):
    treesel.run("simulate", "sequences", "--taxa", 700, "--sites", 300, "--missing", 0.1, "-o", "aln.fasta")
    alone = [treesel.run("build", "aln.fasta", "--method", method, "--threads", 1).stdout for method in METHODS]
    assert "".join(alone) == treesel.run("build", "aln.fasta").stdout


@pytest.mark.parametrize("command", ["score", "select"])
def test_names_survive_a_pipe(treesel, command):
    treesel.run("simulate", "sequences", "-o", "aln.fasta")
    rows = treesel.rows(command, "aln.fasta", "-", input=treesel.run("build", "aln.fasta").stdout)
    assert sorted(row["tree"] for row in rows) == sorted(METHODS)


@pytest.mark.parametrize(
    "distance, expected",
    [("p", 0.2), ("jc", -0.75 * math.log(1 - 0.2 / 0.75)), ("k2p", -0.5 * math.log(0.7) - 0.25 * math.log(0.8))],
)
def test_two_sequences_lie_their_distance_apart(treesel, distance, expected):
    done = treesel.run("build", "-", "--distance", distance, input=">a\nACGTACGTAC\n>b\nGAGTACGTAC\n")
    assert lengths(done.stdout) == pytest.approx([expected / 2] * 8, rel=1e-5)


def test_saturated_and_disjoint_pairs_give_finite_branches(treesel):
    rows = ["AAAAAAAA", "CCCCCCCC", "GGGG----", "----TTTT", "ACGTACGT"]
    done = treesel.run("build", "-", input="".join(f">s{i}\n{row}\n" for i, row in enumerate(rows)))
    assert [0 <= length < 100 for length in lengths(done.stdout)] == [True] * 29
    assert "no site in common" in done.stderr


def test_bad_calls(treesel, data):
    for methods in ["ml", "nj,,mp", ""]:
        assert "--method" in treesel.error("build", data / "appendix.fasta", "--method", methods, status=2)
    assert "two or more" in treesel.error("build", "-", input=">a\nACGT\n")
