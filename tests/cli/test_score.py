import os
import pty
import subprocess

import pytest


@pytest.fixture
def primates(data):
    return [data / "primates.fasta", data / "primates.nwk"]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_accepted_primate_tree_is_the_clear_winner(treesel, primates, seed):
    rows = treesel.rows("score", *primates, "--k", "2..7", "--seed", seed)
    assert list(rows[0])[:9] == "rank index tree total wins score_k2 rank_k2 score_k3 rank_k3".split()
    assert [(row["tree"], row["rank"]) for row in rows if row["verdict"] != "worse"] == [("accepted", "1")]


def test_a_terminal_gets_a_table_that_says_how_to_read_it(treesel, primates):
    ours, theirs = pty.openpty()
    subprocess.run([treesel.path, "score", *primates], stdout=theirs, check=True)
    os.close(theirs)
    text = ""
    while "treesel select" not in text:
        text += os.read(ours, 4096).decode()
    assert "\t" not in text and "Lower is better" in text and "'accepted' ranks first" in text


def test_json_carries_the_version_the_settings_and_the_seed(treesel, primates):
    document = treesel.json("score", *primates, "--k", "2,4", "--seed", "010")
    assert treesel.run("--version").stdout.split()[1] == document["version"]
    assert (document["seed"], document["settings"]["k"], document["approximate"]) == (10, [2, 4], False)
    assert document["trees"][0]["total"] == document["trees"][0]["score_k2"] + document["trees"][0]["score_k4"]


def test_a_lead_within_the_noise_is_too_close_to_call_in_every_format(treesel):
    treesel.write(
        "star.fasta", "".join(f">{name}\n{'A' * 9 * i}{'C' * 9}{'A' * 9 * (4 - i)}\n" for i, name in enumerate("abcde"))
    )
    treesel.write("trees.nwk", "((a,b),c,(d,e));((a,c),b,(d,e));")
    command = ["score", "star.fasta", "trees.nwk", "--k", "2..4"]
    assert [row["verdict"] for row in treesel.rows(*command)] == ["too_close", "too_close"]
    assert treesel.json(*command)["verdict"].startswith("Too close to call")
    assert "Too close to call" in treesel.run(*command, "--format", "table").stdout


def test_explain_names_the_taxon_out_of_place_in_every_format(treesel, primates):
    command = ["score", *primates, "--explain"]
    (row,) = (row for row in treesel.rows(*command) if row["tree"] == "monkeys_together")
    assert row["blamed_taxa"].startswith("Saimiri_sciureus") and row["broken"] == "1"
    (entry,) = (entry for entry in treesel.json(*command)["explanations"] if entry["tree"] == "monkeys_together")
    assert entry["clusters"][0]["misplaced"] == ["Saimiri_sciureus"]
    assert "most to blame: Saimiri_sciureus" in treesel.run(*command, "--format", "table").stdout


def test_piped_clusters_score_as_the_published_rule_does_on_the_alignment(treesel, primates):
    rule = ["--rule", "published", "--outgroup", "Lemur_catta", "--outgroup", "Tarsius_syrichta"]
    labels = treesel.run("cluster", primates[0]).stdout
    assert treesel.rows("score", "--labels", "-", primates[1], *rule, input=labels) == treesel.rows(
        "score", *primates, *rule
    )


def test_values_of_k_past_the_distinct_sequences_are_dropped(treesel, data):
    done = treesel.run("cluster", data / "appendix.fasta")
    assert done.stdout.split()[:4] == ["taxon", "k2", "k3", "A_wallacii"] and "left out k above 3" in done.stderr
    assert "3 distinct sequences" in treesel.error("cluster", data / "appendix.fasta", "--k", 4)


@pytest.mark.parametrize(
    "options, message",
    [
        (["--k", "1"], "from 2"),
        (["--k", "7..2"], "rising range"),
        (["--k", "2-7"], "2..7"),
        (["--threads", "-1"], "whole number"),
        (["--rule", "best"], "nested, published"),
        (["--outgroup", "Pan"], "--rule published"),
        (["--missing", "sitewise"], "pair distances"),
        (["--init-tree", "x"], "--init-tree"),
    ],
)
def test_a_wrong_call_says_why_and_leaves_no_file(treesel, primates, options, message):
    assert message in treesel.error("score", *primates, *options, "-o", "out.tsv", status=2)
    assert not list(treesel.folder.iterdir())


def test_an_output_is_never_an_input_or_another_output(treesel, primates):
    trees = treesel.write("trees.nwk", primates[1].read_text())
    assert "replace the input" in treesel.error("score", primates[0], trees, "-o", "./trees.nwk", status=2)
    assert "two outputs" in treesel.error("score", *primates, "-o", "a", "--report", "./a", status=2)
    assert trees.read_text() == primates[1].read_text() and list(treesel.folder.iterdir()) == [trees]


def test_a_tree_start_never_lowers_m(treesel, primates):
    treesel.write("start.nwk", primates[1].read_text().splitlines()[2])
    plain, started = (
        [each["m"] for each in treesel.json("cluster", primates[0], "--restarts", 1, *options)["clusterings"]]
        for options in ([], ["--init-tree", "start.nwk"])
    )
    assert all(a <= b for a, b in zip(plain, started)) and plain != started


def test_a_sampled_result_says_so(treesel):
    simulation = "--taxa 2200 --sites 200 --depth 1 --write-tree true.nwk --write-candidates far.nwk --moves 900"
    treesel.run("simulate", "sequences", *simulation.split(), "--candidates", 1, "-o", "big.fasta")
    done = treesel.run("score", "big.fasta", "far.nwk", "true.nwk", "--k", 4, "--format", "json")
    assert "approximate" in done.stderr and '"approximate": true' in done.stdout
    assert done.stdout.index('"tree":"true"') < done.stdout.index('"tree":"far"')


@pytest.mark.parametrize(
    "rows",
    [
        ["A", "C"],
        ["A", "C", "C"],
        ["A", "C", "G", "T"],
        ["A-", "-C", "A-", "-G"],
        ["AR", "CN", "AY", "CC", "A-"],
        ["ML", "MV", "WL"],
    ],
)
@pytest.mark.parametrize("command", [["score", "--explain"], ["score", "--rule", "published"], ["select"]])
def test_the_smallest_alignments_give_numbers(treesel, rows, command):
    treesel.write("aln", "".join(f">t{i}\n{row}\n" for i, row in enumerate(rows)))
    star = "({});".format(",".join(f"t{i}" for i in range(len(rows))))
    found = treesel.rows(*command, "aln", "-", "--report", "page.html", input=treesel.run("build", "aln").stdout + star)
    assert len(found) == 5 and all(float(row.get("total") or row["misclass"]) >= 0 for row in found)
