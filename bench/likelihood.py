"""treesel select against IQ-TREE's topology tests. Name workloads (dna, protein, many) to run only those."""

import csv
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import Timing, compare, measure, on_threads, report, treesel

DNA = "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.22,0.28}+G4{0.5}"


@dataclass
class Workload:
    sites: int
    trees: int
    truth: str
    model: str
    options: tuple[str, ...]
    goal: float


WORKLOADS = {
    "dna": Workload(5000, 50, DNA, "GTR+G4", ("--all",), 5),
    "protein": Workload(1000, 50, "LG+G4{0.8}", "LG+G4", ("--all",), 3),
    "many": Workload(5000, 1000, DNA, "GTR+G4", (), 20),
}


def our_lnl(run: Timing) -> dict[int, float]:
    rows = csv.DictReader(run.stdout.splitlines(), delimiter="\t")
    return {int(row["index"]): float(row["lnl"]) for row in rows if row["lnl"] != "NA"}


def iqtree_lnl(trees: Path) -> dict[int, float]:
    return {int(index): float(lnl) for index, lnl in re.findall(r"\[ tree (\d+) lh=(\S+) \]", trees.read_text())}


def run(name: str, load: Workload, folder: Path) -> None:
    alignment, truth, trees = folder / "aln.fasta", folder / "true.nwk", folder / "trees.nwk"
    files = ("-o", alignment, "--write-tree", truth, "--write-candidates", trees)
    design = ("--taxa", "100", "--sites", str(load.sites), "--model", load.truth)
    treesel("simulate", "sequences", *design, *files, "--candidates", load.trees - 1, "--moves", 12, repeats=1)
    trees.write_text(trees.read_text() + truth.read_text())

    what = " ".join(["select", *load.options, f"{name} 100 x {load.sites:,} x {load.trees:,} trees"])
    one = on_threads(what, ["select", alignment, trees, *load.options])
    tests = ("-te", truth, "-z", trees, "-zb", "10000", "-au")
    peer = measure(["iqtree2", "-s", alignment, "-m", load.model, *tests, "-T", 1, "-pre", folder / "iq"], repeats=1)

    compare(what, one.seconds, "IQ-TREE", peer.seconds, load.goal)
    report("  peak memory, against IQ-TREE's", one.megabytes, "MB", at_most=peer.megabytes)
    ours, theirs = our_lnl(one), iqtree_lnl(folder / "iq.trees")
    our_best = max(ours, key=ours.__getitem__)
    report(
        "  our best tree's lnl behind IQ-TREE's best, by IQ-TREE", max(theirs.values()) - theirs[our_best], at_most=0.01
    )


def main() -> None:
    for name in [name for name in sys.argv[1:] if name in WORKLOADS] or WORKLOADS:
        with tempfile.TemporaryDirectory() as folder:
            run(name, WORKLOADS[name], Path(folder))


if __name__ == "__main__":
    main()
