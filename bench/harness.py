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


def run_once(command: Command, keep_output: bool) -> tuple[float, str]:
    """The seconds that a whole process takes, and its output."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        stdout = output.fileno() if keep_output else subprocess.DEVNULL
        subprocess.run(list(map(str, command)), stdout=stdout, env=ONE_THREAD, check=True)
        seconds = time.perf_counter() - start
        output.seek(0)
        return seconds, output.read()


def measure(command: Command, repeats: int = 3, keep_output: bool = True) -> Timing:
    """The fastest of `repeats` runs. Only the first pays for the wrapper that finds its memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        first, text = run_once(["/usr/bin/time", "-f", "%M", "-o", usage.name, *command], keep_output)
        others = [run_once(command, keep_output)[0] for _ in range(repeats - 1)]
        return Timing(min([first, *others]), int(usage.read()) * 1024 / 1e6, text)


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


def on_threads(what: str, command: Command, keep: bool = True) -> Timing:
    """Reports the gain from a second thread, and returns the timing on one. The two take turns, so that both meet the
    same changes in the machine's speed: nine times each, or as often as fits in a minute."""
    calls: list[Command] = [[TREESEL, *command, "--threads", threads, "-q"] for threads in (1, 2)]
    stop = time.perf_counter() + 60
    one, two = (measure(call, 1, keep) for call in calls)
    assert one.stdout == two.stdout, f"{what}: the output depends on the number of threads"
    for _ in range(8):
        if time.perf_counter() + one.seconds + two.seconds > stop:
            break
        for timing, call in zip((one, two), calls):
            timing.seconds = min(timing.seconds, run_once(call, keep)[0])
    report(f"{what}: {one.seconds:.2f} s, {one.megabytes:.0f} MB; two threads", one.seconds / two.seconds, "x", 1.7)
    return one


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
