"""`cluster` against SciPy and `score` against phangorn, and the distance kernel against the CPU's peak."""

import tempfile
import time
from pathlib import Path

import numpy as np
from harness import TREESEL, compare, measure, r_seconds, report, simulate, treesel
from scipy.spatial.distance import pdist

GAPS: dict[str, list[str]] = {"": [], ", 10% gaps": ["--missing", "0.1"]}


def scipy_seconds(fasta: Path) -> float:
    """The distances alone, from a matrix that is already in memory."""
    matrix = np.array([np.frombuffer(row, np.uint8) for row in fasta.read_bytes().split()[1::2]])
    start = time.perf_counter()
    pdist(matrix, "hamming")
    return time.perf_counter() - start


def against_peers(folder: Path) -> None:
    for note, gaps in GAPS.items():
        fasta, _ = simulate(folder / "wide", 4000, 10_000, *gaps)
        theirs = scipy_seconds(fasta)
        compare(f"cluster, 4000 x 10000{note}", treesel("cluster", fasta, "--k", "2..7").seconds, "pdist", theirs, 60)
        compare(f"dist, 4000 x 10000{note}", treesel("dist", fasta, keep=False).seconds, "pdist", theirs, 60)

        fasta, trees = simulate(folder / "many", 1000, 10_000, *gaps, "--moves", 12, trees=1000)
        theirs = r_seconds("library(phangorn)", f"parsimony(read.tree('{trees}'), read.phyDat('{fasta}', 'fasta'))")
        ours = treesel("score", fasta, trees, "--k", "2..7").seconds
        compare(f"score, 1000 x 10000 x 1000 trees{note}", ours, "phangorn", theirs, 100)


def kernel() -> None:
    for line in measure([Path(TREESEL).with_name("kernel_rate")], repeats=1).stdout.splitlines():
        target, rate, peak = line.split()
        what = f"distance kernel, {target}: {float(rate) / 1e9:.0f} G site pairs/s, share of peak"
        report(what, float(rate) / float(peak), at_least=0.5)


def main() -> None:
    kernel()
    with tempfile.TemporaryDirectory() as folder:
        against_peers(Path(folder))


if __name__ == "__main__":
    main()
