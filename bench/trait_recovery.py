"""How well `treesel mlm` recovers the groups of Franco and Crossa's eight scenarios. Prints a Markdown table."""

import subprocess
from statistics import mean
from typing import Sequence

from harness import TREESEL, adjusted_rand

METHODS: dict[str, list[str]] = {"Default": [], "`--paper`": ["--paper"], "`--model gm`": ["--model", "gm"]}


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
