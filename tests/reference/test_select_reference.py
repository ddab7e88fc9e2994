"""treesel select against IQ-TREE, phangorn and CONSEL."""

import gzip
import json
import subprocess

import pytest

DNA = "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.22,0.28}+G4{0.5}"


def output_of(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


def by_index(rows):
    return sorted(rows, key=lambda row: int(row["index"]))


@pytest.mark.parametrize(
    "alignment, model",
    [
        ("primates12/primates.nex", DNA),
        ("primates12/primates.nex", "JC"),
        ("primates12/primates.nex", "K80{5}+I{0.3}"),
        ("primates12/primates.nex", "HKY{6}+F+I{0.2}+G4{0.9}"),
        ("grasses59/d59_8.phy.gz", DNA),
        ("mammals6/mam15.fasta", "WAG+F+G4{0.4}"),
        ("mammals6/mam15.fasta", "JTT+I{0.4}"),
        ("papillomavirus140/140.phy", "LG+G4{0.9}"),
    ],
)
def test_likelihoods_are_as_high_as_iqtrees(treesel, shared, data, alignment, model):
    path = shared / "corpus/real" / alignment
    trees = path.with_name("trees.nwk")
    ours = by_index(treesel.rows("select", path, trees, "--model", model))
    options = ["-m", model, "-te", trees, "-z", trees, "-wsl", "-keep-ident", "-T", 1, "-pre", "iq"]
    # IQ-TREE 2.0 cannot read the NEXUS file, and the example holds the same sequences.
    output_of("iqtree2", "-s", data / "primates.fasta" if path.suffix == ".nex" else path, *options, cwd=treesel.folder)
    theirs = by_index(treesel.rows("select", "--site-lnl", "iq.sitelh"))
    gains = [float(a["lnl"]) - float(b["lnl"]) for a, b in zip(ours, theirs, strict=True)]
    assert -0.1 < min(gains) < 0.1, gains


@pytest.mark.parametrize("alignment, kind", [("grasses59/d59_8.phy.gz", "DNA"), ("mammals6/mam15.fasta", "AA")])
def test_parsimony_and_split_distances_equal_phangorns(treesel, shared, alignment, kind):
    path = shared / "corpus/real" / alignment
    trees = path.with_name("trees.nwk")
    rows = treesel.rows("select", path, trees)
    script = f"""library(phangorn); trees <- unroot(read.tree("{trees}"))
        data <- read.phyDat("{path}", "{"fasta" if kind == "AA" else "sequential"}", "{kind}")
        for (tree in trees) cat(parsimony(tree, data), RF.dist(tree, trees[[{rows[0]["index"]}]]), "")"""
    ours = [row[column] for row in by_index(rows) for column in ("parsimony", "rf_to_best")]
    assert ours == output_of("Rscript", "-e", script).split()


@pytest.fixture
def mammals(treesel, shared):
    """Writes the published site log-likelihoods as .sitelh, and gives CONSEL's au, bp, kh and sh by tree."""
    folder = shared / "corpus/real/mammals6"
    rows = gzip.decompress((folder / "mam15.mt.gz").read_bytes()).decode().split("# row:")[1:]
    treesel.write("mam.sitelh", "15 3414\n" + "".join("Tree" + row.lstrip() for row in rows))
    lines = [line.replace("|", "").split() for line in (folder / "mam15-pv.txt").read_text().strip().splitlines()[2:]]
    return {cells[2]: [float(cells[i]) for i in (4, 6, 8, 9)] for cells in lines}


def test_p_values_are_consels(treesel, mammals):
    for row in treesel.rows("select", "--site-lnl", "mam.sitelh", "--replicates", 100_000):
        ours = [float(row[column]) for column in ("p_au", "bp", "p_kh", "p_sh")]
        assert ours == pytest.approx(mammals[row["index"]], abs=0.03)


def test_no_seed_makes_a_hopeless_tree_plausible(treesel, mammals):
    for seed in range(40):
        for row in treesel.rows("select", "--site-lnl", "mam.sitelh", "--seed", seed):
            assert row["verdict"] == "rejected" or mammals[row["index"]][0] > 0.005


def test_hit_rates(treesel, shared):
    rates = json.loads(output_of(shared / "selection/judge", "--json", treesel.path, "select"))
    assert rates["nearby/treesel"][0] >= 0.87
    assert rates["methods/treesel"][0] >= 0.69
