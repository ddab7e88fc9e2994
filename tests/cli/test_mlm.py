"""`treesel mlm` and `treesel simulate traits`."""

import csv
import random

import pytest

TRUTH = [str(row % 3 + 1) for row in range(90)]


def table(**extra):
    """Three clear groups, as columns by name. An extra column is a function of the row number."""
    rng = random.Random(1)
    columns = {
        "name": [f"line {row}" for row in range(90)],
        "height": [round(rng.gauss(20 + 15 * (row % 3), 1), 2) for row in range(90)],
        "days": [round(rng.gauss(60, 3), 1) for _ in range(90)],
        "colour": ["red" if row % 3 == 0 else rng.choice(["white", "pink"]) for row in range(90)],
    }
    return columns | {name: [make(row) for row in range(90)] for name, make in extra.items()}


def text(columns, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values())])


def fit(treesel, columns, *options):
    return treesel.json("mlm", "-", *options, input=text(columns))


def labels(result):
    return [row["group"] for row in result["memberships"]]


def test_the_tsv_is_a_table_of_labels(treesel):
    rows = treesel.rows("mlm", "-", input=text(table()))
    assert rows[0] == {"taxon": "line 0", "g3": "1"}
    assert [row["g3"] for row in rows] == TRUTH


def test_the_example_ranks_the_true_tree_first(treesel, data):
    groups = treesel.run("mlm", data / "simulated-traits.csv").stdout
    assert groups.startswith("taxon\tg5\n")
    trees = treesel.rows("score", "--labels", "-", data / "simulated-traits.nwk", input=groups)
    assert [(row["tree"], row["rank"]) for row in trees] == [("true", "1"), ("two_moved", "2"), ("shuffled", "3")]


def test_the_terminal_shows_the_groups_and_not_every_row(treesel):
    lines = treesel.run("mlm", "-", "--format", "table", input=text(table())).stdout.splitlines()
    assert lines[0].startswith("90 taxa in 3 groups")
    assert "% colour = red 100 0 0".split() in [line.split() for line in lines]
    assert len(lines) < 45


def test_memberships_sum_to_one(treesel):
    fit(treesel, table(), "--g", 4, "--write-memberships", "m.tsv")
    for row in csv.DictReader((treesel.folder / "m.tsv").open(), delimiter="\t"):
        shares = [float(row[f"p{group}"]) for group in range(1, 5)]
        assert sum(shares) == pytest.approx(1, abs=1e-3)
        assert row[f"p{row['group']}"] == f"{max(shares):.4f}"


def test_a_spreadsheet_gives_the_result_of_the_clean_table(treesel):
    saved = "Trial 7;;;\n\n" + text(table(), ";").replace(".", ",") + ";;;\n"
    assert treesel.json("mlm", "-", input="\ufeff" + saved.replace("\n", "\r\n")) == fit(treesel, table())


def test_means_under_the_table_are_not_taxa(treesel):
    columns = table(awn=lambda row: row % 2)
    result = treesel.json("mlm", "-", input=text(columns) + "Mean,35.1,60.2,,0.5\nSD,12.3,3.1,,0.5\n")
    assert [row["name"] for row in result["dropped_rows"]] == ["Mean", "SD"]
    assert result["loglik"] == fit(treesel, columns)["loglik"]
    assert treesel.json("mlm", "-", input=text(columns) + "Max,35.1,60.2,red,1\n")["rows"] == 91


def test_genotypes_differ_by_case_alone(treesel):
    result = fit(treesel, table(locus=lambda row: ["AA", "Aa", "aa"][row % 3]))
    assert result["groups"][1]["frequencies"]["locus"] == {"AA": 0, "Aa": 1, "aa": 0}


def test_a_small_table_is_not_split_into_single_taxa(treesel):
    assert fit(treesel, {name: values[:12] for name, values in table().items()})["g"] == 3


def test_row_numbers_from_r_are_not_the_names(treesel):
    assert fit(treesel, {'""': range(1, 91)} | table()) == fit(treesel, table())


def test_columns_that_are_no_traits_are_named_and_left_out(treesel):
    heights = table()["height"]
    columns = table(entry=lambda row: row + 1, site=lambda _: "north", note=lambda row: f"seen {row}")
    columns["inches"] = [height / 2.54 for height in heights]
    done = treesel.run("mlm", "-", input=text(columns))
    assert all(f"'{name}'" in done.stderr for name in ("entry", "site", "note", "inches", "colour"))
    result = fit(treesel, columns)
    assert {column["name"] for column in result["dropped_columns"]} == {"entry", "site", "note", "inches"}
    assert result["loglik"] == fit(treesel, table())["loglik"]


@pytest.mark.parametrize("values, kind", [(2, "categorical"), (3, "categorical"), (7, "continuous")])
def test_a_column_of_codes_or_scores_does_not_take_over(treesel, values, kind):
    rng = random.Random(2)
    result = fit(treesel, table(score=lambda _: rng.randrange(values)))
    assert "score" in result[kind]
    assert labels(result) == TRUTH


def test_the_user_overrides_the_guesses(treesel):
    columns = table(a=lambda row: row % 2, b=lambda row: row % 7, c=lambda row: row % 11)
    result = fit(treesel, columns, "--continuous", "a", "--categorical", "b", "--exclude", "c,days")
    assert (result["continuous"], result["categorical"]) == (["height", "a"], ["colour", "b"])


def test_missing_cells_are_kept_and_empty_rows_left_out(treesel):
    columns = table()
    columns["days"][:20] = ["NA"] * 20
    columns["colour"][15:25] = [""] * 10
    columns["height"][-1] = columns["days"][-1] = columns["colour"][-1] = ""
    result = fit(treesel, columns)
    assert labels(result) == TRUTH[:-1]
    assert result["dropped_rows"] == [{"name": "line 89", "reason": "with no trait values"}]
    assert "--complete-rows" in treesel.error("mlm", "-", "--model", "lm", input=text(columns))
    assert fit(treesel, columns, "--model", "lm", "--complete-rows")["rows"] == 64


@pytest.mark.parametrize("exclude", ["colour", "height,days"])
def test_one_kind_of_trait_is_enough(treesel, exclude):
    columns = table(**{name: lambda row: "xyz"[row % 3] for name in ("leaf", "seed") if exclude != "colour"})
    assert labels(fit(treesel, columns, "--exclude", exclude)) == TRUTH
    assert "3 groups" in treesel.run("mlm", "-", "--exclude", exclude, "--format", "table", input=text(columns)).stdout


def test_given_groups_are_described_or_improved(treesel):
    columns = table(race=lambda row: "ABC"[max(row, 1) % 3])
    assert labels(fit(treesel, columns, "--groups", "race")) == columns["race"]
    assert labels(fit(treesel, columns, "--start", "race")) == TRUTH


def test_later_options_override_the_paper(treesel):
    settings = fit(treesel, table(), "--criterion", "bic", "--paper")["settings"]
    assert (settings["criterion"], settings["cell_prior"]) == ("bic", 0)


@pytest.mark.parametrize(
    "content, options, message",
    [
        (text(table()), ["--exclude", "weight"], "no column 'weight'"),
        (text(table()), ["--continuous", "colour"], "'colour' cannot be continuous"),
        (text(table()), ["--g", 89], "at most 88 groups"),
        (text(table(mass=lambda row: "dead" if row == 4 else row / 7)), [], ":6: column 'mass' has 'dead'"),
        (text(table(mass=lambda row: (row % 17 + 0.5) * 1e200)), [], "'mass' are too large"),
        (text(table(name=lambda row: f"n{row % 89}")), [], ":91: 'n0' is named twice, here and on line 2"),
        (text(table(awn=lambda row: ["yes", "no", "Yes"][row % 3])), [], "both 'Yes' and 'yes'"),
        (text(table(name=lambda row: row / 7)), [], "--no-id"),
        (text(table()).split("\n", 1)[1], [], "add a header"),
        ("id,a,b\nx,1,u\ny,1,u\n", [], "no column holds a trait that varies"),
        ("id,a,b,c\nx,1.5,2,7\ny,2,9,4\nz,4,3,1\n", [], "3 rows cannot give the covariance of 3"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_table_that_cannot_be_fitted_gets_the_cause(treesel, content, options, message):
    assert message in treesel.error("mlm", "-", *options, input=content)


@pytest.mark.parametrize("options", [["--ridge", "-1"], ["--g", "0"], ["--g", "3", "--start", "colour"]])
def test_wrong_calls(treesel, options):
    assert options[0] in treesel.error("mlm", "-", *options, input=text(table()), status=2)


def test_simulated_traits_come_with_their_groups(treesel):
    rows = treesel.rows("simulate", "traits", "--scenario", 8)
    assert (len(rows), list(rows[0])) == (750, ["taxon", "V1", "V3", "V5", "Q1", "Q2", "true_group"])
    apart = treesel.rows("simulate", "traits", "--scenario", 8, "--write-groups", "truth.tsv")
    truth = csv.DictReader((treesel.folder / "truth.tsv").open(), delimiter="\t")
    assert "true_group" not in apart[0]
    assert [traits | group for traits, group in zip(apart, truth)] == rows
    assert treesel.rows("simulate", "traits", "--scenario", 8, "--seed", 2) != rows


def test_two_spellings_of_an_accent_are_one_level(treesel):
    mixed = table(origin=lambda row: ["Par\u00e1", "Acre", "Acre", "Para\u0301", "Acre", "Acre"][row % 6])
    clean = table(origin=lambda row: "Acre" if row % 3 else "Par\u00e1")
    assert fit(treesel, mixed) == fit(treesel, clean)
