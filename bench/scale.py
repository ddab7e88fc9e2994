"""The commands on very many sequences, sites and trees, and how well sampling agrees with --exact. Name parts, such as
many_trees, to run only those."""

import itertools
import sys
import tempfile
from pathlib import Path
from statistics import mean

from harness import (
    ROOT,
    TREESEL,
    Command,
    Timing,
    adjusted_rand,
    measure,
    on_threads,
    report,
    run_once,
    simulate,
    treesel,
    tsv_rows,
)

SEEDS = (1, 2, 3)
SHAPES: dict[str, list[str]] = {
    "": [],
    " ladder": ["--shape", "ladder"],
    " near-identical": ["--depth", "0.002"],
    " gaps": ["--missing", "0.1"],
}


def growth(what: str, small: Command, large: Command, at_most: float, megabytes: float) -> None:
    """Ten small runs take turns with one large run, so that both span as much of the machine's changes in speed."""
    report(f"{what}: memory", on_threads(what, large).megabytes, "MB", at_most=megabytes)

    def seconds(command: Command) -> float:
        return run_once([TREESEL, *command, "--threads", 1, "-q"], keep_output=True)[0]

    rounds = [(seconds(large), mean(seconds(small) for _ in range(10))) for _ in range(3)]
    of_large, of_small = min(each for each, _ in rounds), min(each for _, each in rounds)
    report(f"{what}: {of_large:.2f} s, against a tenth of the input", of_large / of_small, "x", at_most=at_most)


def many_sequences(folder: Path) -> None:
    for note, options in SHAPES.items():
        small = simulate(folder / "small", 10_000, 1500, *options, "--moves", 500, trees=10)
        large = simulate(folder / "large", 100_000, 1500, *options, "--moves", 500, trees=10)
        growth(f"cluster, 100000 x 1500{note}", ["cluster", small[0]], ["cluster", large[0]], 15, 2000)
        growth(f"score, 100000 x 1500{note}", ["score", *small], ["score", *large], 15, 2000)


def many_trees(folder: Path) -> None:
    small = simulate(folder / "small", 100, 1000, "--moves", 12, trees=10_000)
    large = simulate(folder / "large", 100, 1000, "--moves", 12, trees=100_000)
    growth("score, 100000 trees of 100 taxa", ["score", *small], ["score", *large], 11, 200)


def long_and_wide(folder: Path) -> None:
    for note, options in (("", ""), (" bacterial", "--depth 0.002 --missing 0.1")):
        fasta, trees = simulate(folder / "large", 200, 4_000_000, *options.split(), trees=10)
        on_threads(f"cluster, 200 x 4000000{note}", ["cluster", fasta])
        on_threads(f"score, 200 x 4000000{note}", ["score", fasta, trees])
        on_threads(f"dist, 200 x 4000000{note}", ["dist", fasta])
    fasta, _ = simulate(folder / "large", 4000, 10_000)
    on_threads("cluster, 4000 x 10000", ["cluster", fasta])
    on_threads("score, 1000 x 10000 x 1000 trees", ["score", *simulate(folder / "large", 1000, 10_000, trees=1000)])
    fasta, _ = simulate(folder / "large", 20_000, 1500)
    on_threads("dist, 20000 x 1500", ["dist", fasta, "-o", "/dev/null"])


def likelihoods(folder: Path) -> None:
    for what, taxa, sites, options in [
        ("200 x 400000", 200, 400_000, ""),
        ("200 x 4000000", 200, 4_000_000, ""),
        ("200 x 4000000 bacterial", 200, 4_000_000, "--depth 0.002 --missing 0.1"),
        ("10000 x 30000 outbreak", 10_000, 30_000, "--depth 0.0005 --missing 0.02 --moves 100"),
    ]:
        on_threads(f"select, {what}", ["select", *simulate(folder / "large", taxa, sites, *options.split(), trees=10)])


def partition_agreement(first: Timing, second: Timing) -> float:
    a, b = tsv_rows(first.stdout), tsv_rows(second.stdout)
    return mean(adjusted_rand([row[k] for row in a], [row[k] for row in b]) for k in list(a[0])[1:])


def ranking_agreement(first: Timing, second: Timing) -> float:
    """The share of pairs of trees that are put in the same order."""
    a, b = ({row["index"]: int(row["rank"]) for row in tsv_rows(timing.stdout)} for timing in (first, second))
    return mean((a[i] < a[j]) == (b[i] < b[j]) for i, j in itertools.combinations(a, 2))


def sampled_against_exact(folder: Path) -> None:
    for command, agreement, data_sets in (("cluster", partition_agreement, 12), ("score", ranking_agreement, 3)):
        across, within, speedups = [], [], []
        for data in range(1, data_sets + 1):
            options = ["--seed", str(data), "--rate-spread", "0.3", "--moves", "500"]
            fasta, trees = simulate(folder / "small", 10_000, 1500, *options, trees=10)
            inputs = [fasta] if command == "cluster" else [fasta, trees]
            sampled, exact = (
                [treesel(command, *inputs, *flags.split(), "--seed", seed, threads=2, repeats=1) for seed in SEEDS]
                for flags in ("", "--exact")
            )
            across += [agreement(sampled[i], exact[j]) for i, j in itertools.permutations(range(len(SEEDS)), 2)]
            within += [agreement(*pair) for pair in itertools.combinations(exact, 2)]
            speedups.append(min(run.seconds for run in exact) / min(run.seconds for run in sampled))
        report(f"{command}, 10000 x 1500: sampled against exact, speed", mean(speedups), "x", at_least=1)
        report(f"{command}, 10000 x 1500: agreement of sampled with exact", mean(across))
        report(f"{command}, 10000 x 1500: agreement of two exact seeds", mean(within))


def start_up() -> None:
    score: Command = [TREESEL, "score", ROOT / "data" / "primates.fasta", ROOT / "data" / "primates.nwk"]
    extra = measure(score, repeats=100).seconds - measure([TREESEL, "--version"], repeats=100).seconds
    report("score on the primates, beyond --version", 1000 * extra, "ms", at_most=3)


def main() -> None:
    start_up()
    for part in (many_sequences, many_trees, long_and_wide, sampled_against_exact, likelihoods):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
