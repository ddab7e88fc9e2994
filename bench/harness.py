"""What the benchmarks share: making inputs, timing whole processes, and printing ratios."""

import csv
import math
import os
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Hashable, Iterable, Sequence, Union

ROOT = Path(__file__).resolve().parents[1]
TREESEL = str(Path(os.environ.get("TREESEL", ROOT / "build" / "treesel")).resolve())
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

Command = Sequence[Union[str, int, float, Path]]


@dataclass
class Timing:
    seconds: float
    megabytes: float  # peak resident memory
    stdout: str


def measure(command: Command, repeats: int = 3, keep_output: bool = True) -> Timing:
    """The fastest of `repeats` runs of a whole process. Only the first pays for the wrapper that finds its memory."""
    seconds = []
    with tempfile.NamedTemporaryFile("r") as usage:
        for wrapper in [["/usr/bin/time", "-f", "%M", "-o", usage.name]] + [[]] * (repeats - 1):
            with tempfile.TemporaryFile("w+") as output:
                start = time.perf_counter()
                stdout = output.fileno() if keep_output else subprocess.DEVNULL
                subprocess.run([*wrapper, *map(str, command)], stdout=stdout, env=ONE_THREAD, check=True)
                seconds.append(time.perf_counter() - start)
                output.seek(0)
                text = output.read()
        return Timing(min(seconds), int(usage.read()) * 1024 / 1e6, text)


def treesel(*args: Union[str, int, float, Path], threads: int = 1, repeats: int = 3, keep: bool = True) -> Timing:
    return measure([TREESEL, *args, "--threads", threads, "-q"], repeats, keep)


def r_seconds(setup: str, timed: str) -> float:
    """The time that R spends on `timed`, leaving out its start and `setup`."""
    script = f"suppressMessages({{{setup}}}); cat(system.time({{{timed}}})[['elapsed']])"
    return float(measure(["Rscript", "-e", script], repeats=1).stdout.split()[-1])


def report(what: str, value: float, unit: str = "", at_least: float = 0, at_most: float = 0) -> None:
    """Prints one figure, beside its goal if it has one."""
    goal = f"goal >= {at_least:g}" if at_least else f"goal <= {at_most:g}" if at_most else ""
    missed = value < at_least or 0 < at_most < value
    print(f"{what:<78}{value:>10.4g} {unit:<3} {goal}{'  MISSED' if missed else ''}".rstrip(), flush=True)


def compare(what: str, ours: float, peer: str, theirs: float, goal: float = 2) -> None:
    report(f"{what}: {ours:.3f} s, {peer} {theirs:.2f} s", theirs / ours, "x", at_least=goal)


def simulate(stem: Path, taxa: int, sites: int, *options: Union[str, int, float], trees: int = 0) -> tuple[Path, Path]:
    """An alignment from a random tree, and a file of `trees` candidates near that tree. By default the tree is Yule,
    0.2 substitutions per site deep, and the sites have gamma-distributed rates."""
    alignment, candidates = stem.with_suffix(".fasta"), stem.with_suffix(".nwk")
    wanted: Command = ["--write-candidates", candidates, "--candidates", trees] if trees else []
    treesel("simulate", "sequences", "--taxa", taxa, "--sites", sites, *options, *wanted, "-o", alignment, repeats=1)
    return alignment, candidates


def tsv_rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def adjusted_rand(first: Sequence[str], second: Sequence[str]) -> float:
    """The agreement of two partitions: 1 if they are the same, near 0 by chance (Hubert & Arabie 1985)."""

    def pairs(labels: Iterable[Hashable]) -> int:
        return sum(math.comb(count, 2) for count in Counter(labels).values())

    expected = pairs(first) * pairs(second) / math.comb(len(first), 2)
    return (pairs(zip(first, second)) - expected) / ((pairs(first) + pairs(second)) / 2 - expected)
