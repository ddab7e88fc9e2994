import math

import pytest

COLUMNS = "rank index tree lnl delta_lnl p_au p_kh p_sh bp elw verdict rf_to_best misclass parsimony me_length".split()
TESTS = ["p_au", "p_kh", "p_sh", "bp", "elw"]


def simulate(treesel, *options, candidates=5):
    files = ["-o", "aln.fasta", "--write-tree", "true.nwk", "--write-candidates", "wrong.nwk"]
    treesel.run("simulate", "sequences", *files, "--candidates", candidates, "--moves", 6, *options)
    return ["aln.fasta", "true.nwk", "wrong.nwk"]


@pytest.fixture
def files(treesel):
    return simulate(treesel, "--taxa", 12, "--sites", 2000)


def test_the_true_tree_is_best(treesel, files):
    rows = treesel.rows("select", *files)
    assert list(rows[0]) == COLUMNS
    assert [rows[0][key] for key in ("rank", "index", "tree", "verdict", "rf_to_best")] == [
        "1",
        "1",
        "true",
        "best",
        "0",
    ]
    for row in rows[1:]:
        assert row["verdict"] == ("rejected" if float(row["p_au"]) < 0.05 else "plausible")
        assert float(row["delta_lnl"]) == pytest.approx(float(rows[0]["lnl"]) - float(row["lnl"]), abs=0.002)


def test_the_table_ends_with_the_verdict(treesel, files):
    last = treesel.run("select", *files, "--format", "table").stdout.splitlines()[-1]
    assert last.startswith("The best tree is 'true'; the data ") and "5 other trees" in last


def test_the_fitted_model_and_the_best_tree_can_be_given_back(treesel, files):
    first = treesel.json("select", *files, "--model", "HKY+I+G4", "--write-best", "best.nwk")
    again = treesel.json("select", "aln.fasta", "best.nwk", "--model", first["model"])
    assert again["trees"][0]["lnl"] == pytest.approx(first["trees"][0]["lnl"], abs=0.02)
    assert (treesel.folder / "best.nwk").read_text().count(":") == 2 * 12 - 3


def test_site_likelihoods_make_the_round_trip(treesel, files):
    direct = treesel.rows("select", *files, "--write-site-lnl", "x.sitelh")
    assert (treesel.folder / "x.sitelh").read_text().split()[:3] == ["6", "2000", "Tree1"]
    alone = treesel.rows("select", "--site-lnl", "x.sitelh")
    beside = treesel.rows("select", *files, "--site-lnl", "x.sitelh")
    for a, b, c in zip(direct, alone, beside):
        assert a["index"] == b["index"] == c["index"]
        assert [float(b[key]) for key in TESTS] == pytest.approx([float(a[key]) for key in TESTS], abs=0.002)
        assert (b["parsimony"], c["parsimony"], c["tree"]) == ("NA", a["parsimony"], a["tree"])
    assert "6 trees and 2000 sites" in treesel.error("select", "aln.fasta", "true.nwk", "--site-lnl", "x.sitelh")


def test_screened_rows_come_last_and_lack_likelihoods(treesel):
    files = simulate(treesel, "--taxa", 16, candidates=300)
    rows = treesel.rows("select", *files)
    assert (rows[-1]["verdict"], rows[-1]["lnl"], rows[-1]["p_au"]) == ("screened", "NA", "NA")
    assert int(rows[-1]["parsimony"]) > int(rows[0]["parsimony"])
    assert all("NA" not in row.values() for row in treesel.rows("select", *files, "--all"))


def test_protein_gets_its_own_default_model(treesel):
    files = simulate(treesel, "--taxa", 8, "--sites", 200, "--model", "LG+G4")
    assert treesel.json("select", *files)["model"].startswith("LG+G4{")
    assert "GTR is not for protein" in treesel.error("select", *files, "--model", "GTR")


@pytest.mark.parametrize(
    "rows", [["A"] * 4, ["ACGT"] * 4, ["AAAA", "CCCC", "GGGG", "TTTT"], ["AC--", "AT--", "--GT", "--GA"], ["AC", "AG"]]
)
def test_degenerate_alignments_give_finite_results(treesel, rows):
    treesel.write("a.fasta", "".join(f">{name}\n{row}\n" for name, row in zip("abcd", rows)))
    treesel.write("t.nwk", "((a,b),(c,d));((a,c),(b,d));(a,b,c,d);" if len(rows) == 4 else "(a,b);")
    for row in treesel.json("select", "a.fasta", "t.nwk", "--model", "GTR+I+G")["trees"]:
        assert math.isfinite(row["lnl"]) and all(0 <= row[key] <= 1 for key in TESTS)


def test_wrong_calls(treesel, files):
    assert "needs an alignment and trees" in treesel.error("select", "aln.fasta", status=2)
    assert "expected JC" in treesel.error("select", *files, "--model", "TIM3", status=2)
    assert "excludes" in treesel.error("select", "--site-lnl", "x", "--write-best", "y", status=2)
