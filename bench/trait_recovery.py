"""How well `treesel mlm` recovers the groups of Franco and Crossa's eight scenarios. Prints a Markdown table."""

import subprocess
from collections import Counter
from math import comb
from statistics import mean
from typing import Hashable, Iterable, Sequence

from harness import TREESEL

METHODS: dict[str, list[str]] = {"Default": [], "`--paper`": ["--paper"], "`--model gm`": ["--model", "gm"]}


def adjusted_rand(first: Sequence[str], second: Sequence[str]) -> float:
    """Hubert and Arabie's (1985) agreement of two partitions: 1 if they are the same, near 0 by chance."""

    def pairs(labels: Iterable[Hashable]) -> int:
        return sum(comb(count, 2) for count in Counter(labels).values())

    expected = pairs(first) * pairs(second) / comb(len(first), 2)
    return (pairs(zip(first, second)) - expected) / ((pairs(first) + pairs(second)) / 2 - expected)


def run(*args: str, table: str = "") -> str:
    command = [TREESEL, *args, "--threads", "1", "-q"]
    return subprocess.run(command, input=table, stdout=subprocess.PIPE, text=True, check=True).stdout


def last_column(table: str) -> list[str]:
    return [line.split("\t")[-1] for line in table.splitlines()[1:]]


def recovery(scenario: int, options: Sequence[str], replicates: int) -> tuple[float, float]:
    """The mean adjusted Rand index with five groups, and the share of the replicates in which five are chosen."""
    indices, fives = [], []
    for seed in range(1, replicates + 1):
        table = run("simulate", "traits", "--scenario", str(scenario), "--seed", str(seed))
        mlm = ["mlm", "-", "--exclude", "true_group", *options]
        labels = run(*mlm, table=table)
        fives.append(labels.startswith("taxon\tg5\n"))
        if not fives[-1]:
            labels = run(*mlm, "--g", "5", table=table)
        indices.append(adjusted_rand(last_column(table), last_column(labels)))
    return mean(indices), mean(fives)


def main() -> None:
    print("| Scenario |", " | ".join(METHODS), "|")
    print("| --- " * (len(METHODS) + 1) + "|")
    for scenario in range(1, 9):
        results = (recovery(scenario, options, replicates=100) for options in METHODS.values())
        print(f"| {scenario} |", " | ".join(f"{index:.3f} ({share:.0%})" for index, share in results), "|", flush=True)


if __name__ == "__main__":
    main()
