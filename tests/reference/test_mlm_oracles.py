"""`treesel mlm` against values from R (mclust, flexmix, optim, cluster, MASS) on three public trait tables."""

import csv
import sys
from pathlib import Path

import pytest
from pytest import approx

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
from trait_recovery import adjusted_rand, recovery  # noqa: E402

PLAIN = "--cell-prior 0 --covariance-prior 0 --ridge 0 --tolerance 1e-13 --max-iterations 100000 --cells joint"


@pytest.fixture
def mlm(treesel, shared):
    return lambda table, options: treesel.json("mlm", shared / "traits" / f"{table}.csv", *options.split())


@pytest.mark.parametrize(
    "table, options, loglik, parameters",
    [
        ("iris", "--model gm --exclude species --g 1", -379.9146, 14),
        ("iris", "--model gm --start species", -256.3540, 24),
        ("iris", "--model gm --start species --covariance separate", -180.1855, 44),
        ("penguins", "--complete-rows --start species", -5450.7038, 39),
        ("penguins", "--complete-rows --start species --covariance separate", -5413.1656, 59),
        ("penguins", "--start species", -5593.8685, 39),
        ("penguins", "--complete-rows --model lm --exclude species --g 1", -5614.7189, 39),
    ],
)
def test_maximum_likelihoods(mlm, table, options, loglik, parameters):
    result = mlm(table, f"{options} {PLAIN}")
    assert result["loglik"] == approx(loglik, abs=0.001)
    assert result["parameters"] == parameters


def test_gower_distance_ward_heights_and_can_r(treesel, mlm):
    result = mlm("penguins", "--complete-rows --exclude species --write-distances gower.tsv")
    first = next(csv.DictReader((treesel.folder / "gower.tsv").open(), delimiter="\t"))
    assert (first["taxon"], first["p002"]) == ("p001", "0.2113237")
    assert result["ward_heights"][:3] == approx([35.27097, 21.49041, 13.44898], abs=1e-5)
    assert result["can_r"]["overall"] == approx(0.783239, abs=1e-6)


def test_description_of_the_iris_species(mlm):
    result = mlm("iris", "--groups species")
    assert result["wilks"] == approx({"lambda": 0.0234386, "f": 199.1453, "df1": 8, "df2": 288}, rel=2e-6)
    assert [variable["eigenvalue"] for variable in result["canonical"]] == approx([32.19193, 0.285391], rel=1e-6)
    d2 = result["distances"]["mahalanobis"]
    assert [d2[0][1], d2[0][2], d2[1][2]] == approx([89.8642, 179.3847, 17.2011], abs=1e-4)


@pytest.mark.parametrize("options, loglik", [("--paper", -5508.293), ("", -5451.836)])
def test_the_search_on_penguins_ends_where_it_is_known_to(mlm, options, loglik):
    assert mlm("penguins", f"--complete-rows --exclude species --g 3 {options}")["loglik"] == approx(loglik, abs=0.01)


def test_three_groups_of_penguins_are_the_species(mlm, shared):
    species = [row["species"] for row in csv.DictReader((shared / "traits" / "penguins.csv").open())]
    found = [row["group"] for row in mlm("penguins", "--exclude species --g 3")["memberships"]]
    assert adjusted_rand(species, found) >= 0.95


def test_rice_needs_no_flags(mlm):
    result = mlm("rice", "")
    assert (result["rows"], len(result["dropped_rows"])) == (411, 2)
    assert (len(result["continuous"]), len(result["categorical"])) == (9, 4)
    assert result["g"] > 1


@pytest.mark.parametrize("scenario", range(1, 8))
def test_the_simulated_groups_are_recovered(scenario):
    rand_index, share_with_five = recovery(scenario, [], replicates=100)
    assert rand_index >= 0.99
    assert share_with_five >= 0.95
