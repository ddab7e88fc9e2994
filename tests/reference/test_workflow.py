"""The Snakemake workflow on 200 loci."""

import csv
import os
import signal
import subprocess
import time

LOCI = 200


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def test_a_killed_run_resumes_to_the_same_table(treesel, data):
    simulate = ["simulate", "sequences", "--sites", 300]
    treesel.run(
        *simulate, "--taxa", 12, "--write-tree", "true.nwk", "--write-candidates", "wrong.nwk", "--candidates", 3
    )
    treesel.write("all trees.nwk", "".join((treesel.folder / f"{name}.nwk").read_text() for name in ("wrong", "true")))
    (treesel.folder / "loci").mkdir()
    for locus in range(LOCI):
        records = treesel.run(*simulate, "--tree", "true.nwk", "--seed", locus).stdout.split(">")[1:]
        treesel.write(f"loci/it's $locus {locus}.fasta", "".join(f">{record}" for record in records[locus % 3 :]))
    treesel.write("loci/bad.fasta", ">t1\nACGT\n>t2\nAC\n")

    def start(out):
        workflow = data.parent / "workflow"
        config = ["loci=loci", "trees=all trees.nwk", f"out={out}", f"treesel={treesel.path}"]
        command = ["snakemake", "-s", workflow / "Snakefile", "--profile", workflow / "profile", "--cores", "2", "-q"]
        return subprocess.Popen([*command, "--config", *config], cwd=treesel.folder, start_new_session=True)

    assert start("whole").wait() == 0
    rows = table(treesel.folder / "whole" / "trees.tsv")
    assert (rows[0]["index"], rows[0]["loci"]) == ("4", str(LOCI))
    assert int(rows[0]["loci_preferring"]) > max(int(row["loci_preferring"]) for row in rows[1:])
    (failure,) = table(treesel.folder / "whole" / "failed.tsv")
    assert failure["locus"] == "bad.fasta" and "t2" in failure["error"]

    run = start("resumed")
    while run.poll() is None and len(list(treesel.folder.glob("resumed/loci/*.json"))) < LOCI // 2:
        time.sleep(0.02)
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()
    assert not (treesel.folder / "resumed" / "trees.tsv").exists()
    assert start("resumed").wait() == 0
    assert table(treesel.folder / "resumed" / "trees.tsv") == rows
