"""What the benchmarks share: making inputs, timing whole processes, and printing ratios."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence, Union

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
    """The fastest of `repeats` runs of a whole process."""
    runs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as usage, tempfile.TemporaryFile("w+") as output:
            timed = ["/usr/bin/time", "-f", "%M", "-o", usage.name, *map(str, command)]
            start = time.perf_counter()
            subprocess.run(timed, stdout=output if keep_output else subprocess.DEVNULL, env=ONE_THREAD, check=True)
            seconds = time.perf_counter() - start
            output.seek(0)
            runs.append(Timing(seconds, int(usage.read()) * 1024 / 1e6, output.read()))
    return min(runs, key=lambda run: run.seconds)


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
