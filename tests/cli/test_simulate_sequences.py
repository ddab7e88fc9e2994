import math
import re

import pytest


def simulate(treesel, *args):
    lines = treesel.run("simulate", "sequences", *args).stdout.splitlines()
    return {name[1:]: row for name, row in zip(lines[::2], lines[1::2])}


def test_the_seed_alone_fixes_the_output(treesel):
    args = ["--taxa", 600, "--sites", 5000, "--loci", 3, "--missing", 0.2, "--rate-spread", 0.5]
    rows = simulate(treesel, *args)
    assert len(rows) == 600 and {len(row) for row in rows.values()} == {5000}
    assert simulate(treesel, *args, "--threads", 1, "--write-candidates", "wrong.nwk") == rows
    assert simulate(treesel, *args, "--seed", 2) != rows


@pytest.mark.parametrize("options, path", [([], 0.3), (["--depth", 0.05], 0.1)])
def test_a_given_tree_sets_the_names_and_the_divergence(treesel, options, path):
    tree = treesel.write("tree.nwk", "(cat:0.1,dog:0.2);")
    rows = simulate(treesel, "--tree", tree, "--model", "JC", "--sites", 100_000, *options)
    share = sum(a != b for a, b in zip(rows["cat"], rows["dog"])) / 100_000
    assert share == pytest.approx(0.75 - 0.75 * math.exp(-4 * path / 3), abs=0.005)


def test_the_design_of_the_paper(treesel):
    rows = simulate(treesel, "--paper", 0.05, "--write-tree", "true.nwk")
    assert len(rows) == 12 and len(rows["t1"]) == 100
    tree = (treesel.folder / "true.nwk").read_text()
    assert tree.replace(":0.05", "") == "((((t1,t2),t3),((t4,t5),t6)),(((t7,t8),t9),((t10,t11),t12)));\n"


def test_protein_models_give_protein(treesel):
    assert set(simulate(treesel, "--model", "WAG+G4")["t1"]) == set("ARNDCQEGHILKMFPSTWYV")


def test_candidates_have_all_the_taxa_and_branch_lengths(treesel):
    simulate(treesel, "--taxa", 15, "--write-candidates", "wrong.nwk", "--candidates", 7, "--moves", 2)
    trees = (treesel.folder / "wrong.nwk").read_text().splitlines()
    assert len(trees) == 7
    assert all(len(set(re.findall(r"t\d+", tree))) == 15 and tree.count(":") == 27 for tree in trees)


@pytest.mark.parametrize(
    "args",
    [
        ["--taxa", 1],
        ["--missing", 1],
        ["--depth", "nan"],
        ["--depth", -1],
        ["--model", "XYZ"],
        ["--paper", 0.1, "--taxa", 5],
        ["--sites", 5, "--loci", 6],
        ["--candidates", 5],
    ],
)
def test_wrong_calls(treesel, args):
    message = treesel.error("simulate", "sequences", *args, status=2)
    assert args[-2] in message or str(args[-1]) in message


def test_impossible_jobs_leave_no_output(treesel):
    def error(*args):
        return treesel.error("simulate", "sequences", "--write-tree", "true.nwk", *args)

    assert "no length" in error("--tree", treesel.write("bare.nwk", "(a,b,c);"))
    assert "no inner branch" in error("--taxa", 3, "--write-candidates", "wrong.nwk")
    assert "not enough memory" in error("--taxa", 10_000_000, "--sites", 500_000_000)
    assert [path.name for path in treesel.folder.iterdir()] == ["bare.nwk"]
