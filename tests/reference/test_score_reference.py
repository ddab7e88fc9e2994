"""`score` and `dist` on the reference material, and against ape."""

import json
import subprocess
from statistics import mean

import pytest

REAL_SETS = {
    "mammals6": "mam15.fasta",
    "primates12": "primates.nex",
    "grasses59": "d59_8.phy.gz",
    "papillomavirus140": "140.phy",
    "h3n2_476": "h3n2_na_500.fasta.gz",
    "rbcl1718": "1718.phy.gz",
}


def real_rows(treesel, shared, name, seed=1):
    folder = shared / "corpus" / "real" / name
    return treesel.rows("score", folder / REAL_SETS[name], *folder.glob("trees.nwk*"), "--seed", seed)


def test_hit_rate_and_regret_on_simulations_with_a_known_tree(treesel, shared):
    command = [shared / "selection" / "judge", "--json", treesel.path, "score", "--k", "2..7", "--seed"]
    figures = [json.loads(subprocess.check_output([*command, seed])) for seed in "123"]
    assert mean(each["nearby/treesel"][0] for each in figures) >= 0.82
    assert mean(each["methods/treesel"][1] for each in figures) <= 1.38


@pytest.mark.parametrize("name", REAL_SETS)
def test_ten_seeds_never_name_two_clear_winners(treesel, shared, name):
    runs = [real_rows(treesel, shared, name, seed) for seed in range(1, 11)]
    winners = {frozenset(row["index"] for row in rows if row["verdict"] == "best") for rows in runs}
    assert len(winners - {frozenset()}) <= 1


def test_upgma_ranks_below_parsimony_and_fasttree_on_a_supermatrix(treesel, shared):
    names = (shared / "corpus/real/grasses59/names.txt").read_text().split()
    ranks = {names[int(row["index"]) - 1]: int(row["rank"]) for row in real_rows(treesel, shared, "grasses59")}
    assert ranks["UPGMA"] > max(ranks["parsimony"], ranks["FastTree"])


@pytest.mark.parametrize("distance, model", [("p", "raw"), ("jc", "JC69"), ("k2p", "K80")])
def test_distances_equal_apes(treesel, data, distance, model):
    fasta = data / "primates.fasta"
    script = f"cat(ape::dist.dna(ape::read.FASTA('{fasta}'), '{model}', pairwise.deletion = TRUE))"
    expected = [float(word) for word in subprocess.check_output(["Rscript", "-e", script]).split()]
    rows = treesel.rows("dist", fasta, "--distance", distance, "--layout", "long")
    assert [float(row["distance"]) for row in rows] == pytest.approx(expected, abs=1e-6)
