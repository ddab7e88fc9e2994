"""How often each criterion picks the candidate closest to the true tree. Prints the tables of docs/accuracy.md."""

import argparse
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any, Callable, Iterable

from harness import TREESEL, tsv_rows

REGIMES = {
    "15 taxa x 200": "--taxa 15 --sites 200 --rate-spread 0.4",
    "30 x 800, clock": "--taxa 30 --sites 800",
    "60 x 400, uneven": "--taxa 60 --sites 400 --rate-spread 0.9",
    "30 x 1500, deep": "--taxa 30 --sites 1500 --depth 0.9 --rate-spread 0.4",
    "120 x 800, shallow": "--taxa 120 --sites 800 --depth 0.03 --rate-spread 0.4",
    "50 x 2000, 8 loci, 40% missing": "--taxa 50 --sites 2000 --loci 8 --missing 0.4 --rate-spread 0.4",
    "25 x 300, protein": "--taxa 25 --sites 300 --depth 0.6 --rate-spread 0.4 --model WAG+G4{0.8}",
}
PAPER_RATES = (0.01, 0.02, 0.03, 0.04, 0.05, 0.1, 0.2)
METHODS = ("nj", "me", "mp", "upgma")
CRITERIA = ("chance", "published", "nested", "minimum evolution", "parsimony", "likelihood")

Figures = dict[str, float]


def run(*args: Any) -> str:
    return subprocess.check_output([TREESEL, *map(str, args), "-q", "--threads", "1"], text=True)


def splits(newick: str) -> set[frozenset[str]]:
    """The inner branches, each as its side without the first name."""
    names = sorted(re.findall(r"[(,]([^(),:]+)", newick))
    clades: list[frozenset[str]] = []
    open_clades: list[set[str]] = [set()]
    for token in re.findall(r"[()]|(?<=[(,])[^(),:]+", newick):
        if token == "(":
            open_clades.append(set())
        elif token == ")":
            clades.append(frozenset(open_clades.pop()))
            open_clades[-1] |= clades[-1]
        else:
            open_clades[-1].add(token)
    sides = (frozenset(names) - clade if names[0] in clade else clade for clade in clades)
    return {side for side in sides if 1 < len(side) < len(names) - 1}


def column(output: str, name: str) -> list[float]:
    return [float(row[name]) for row in sorted(tsv_rows(output), key=lambda row: int(row["index"]))]


def judge(fasta: Path, trees: Path, truth: Path, ks: str = "2..7") -> Figures:
    """Per criterion, whether it picks a closest tree and how many more wrong splits its pick has. Ties share."""
    true_splits = splits(truth.read_text())
    wrong = [len(splits(line) - true_splits) for line in trees.read_text().splitlines()]
    selected, scored = run("select", fasta, trees), run("score", fasta, trees, "--k", ks)
    values = {
        "chance": [0.0] * len(wrong),
        "published": column(run("score", fasta, trees, "--k", ks, "--rule", "published"), "rank"),
        "nested": column(scored, "rank"),
        "minimum evolution": column(selected, "me_length"),
        "parsimony": column(selected, "parsimony"),
        "likelihood": column(selected, "rank"),
    }
    figures = {}
    for criterion, ranks in values.items():
        excess = [count - min(wrong) for count, rank in zip(wrong, ranks) if rank == min(ranks)]
        figures[f"hit {criterion}"] = mean(extra == 0 for extra in excess)
        figures[f"regret {criterion}"] = mean(excess)
    figures[f"hit when {tsv_rows(scored)[0]['verdict']}"] = figures["hit nested"]
    return figures


def simulated(folder: str, options: str, seed: int) -> tuple[Path, Path, Path]:
    """An alignment, ten wrong trees up to eight interchanges from the true one, and the true one."""
    fasta, nearby, truth = (Path(folder, name) for name in ("aln.fasta", "nearby.nwk", "true.nwk"))
    outputs = ["-o", fasta, "--write-tree", truth, "--write-candidates", nearby, "--moves", 8]
    run("simulate", "sequences", *options.split(), "--seed", seed, *outputs)
    return fasta, nearby, truth


def nearby_case(options: str, seed: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        return judge(*simulated(folder, options, seed))


def methods_case(options: str, seed: int) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        fasta, trees, truth = simulated(folder, options, seed)
        run("build", fasta, "--method", ",".join(METHODS), "-o", trees)
        if "--paper" not in options:
            return judge(fasta, trees, truth)
        scores = column(run("score", fasta, trees, "--k", 4, "--rule", "published"), "total")
        return {**judge(fasta, trees, truth, "4"), **dict(zip(METHODS, scores))}


def moved_taxon_case(options: str, seed: int) -> Figures:
    """Moves one taxon next to a tip that is at least six branches away, and asks who is to blame."""
    with tempfile.TemporaryDirectory() as folder:
        fasta, trees, truth = simulated(folder, options, seed)
        newick = re.sub(r":[^,()]+?(?=[,();])", "", truth.read_text())
        names, true_splits, draw = re.findall(r"[(,]([^(),]+)", newick), splits(newick), random.Random(seed)
        pairs = (draw.sample(names, 2) for _ in range(10_000))
        taxon, host = next((a, b) for a, b in pairs if sum((a in side) != (b in side) for side in true_splits) >= 4)
        without = re.sub(rf"(?<=[(,]){taxon},|,{taxon}(?=\))", "", newick)
        trees.write_text(re.sub(rf"(?<=[(,]){host}(?=[,)])", f"({host},{taxon})", without))
        blamed = tsv_rows(run("score", fasta, trees, "--explain"))[0]["blamed_taxa"]
        return {"named first": blamed.split()[0] == taxon}


def study(
    case: Callable[[str, int], Figures], rows: dict[str, str], replicates: int
) -> dict[str, dict[str, list[float]]]:
    """Per row, and for all rows together, each figure's values."""
    results: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in [*rows, "all"]}
    with ProcessPoolExecutor() as pool:
        for number, (name, options) in enumerate(rows.items(), 1):
            seeds = range(1000 * number, 1000 * number + replicates)
            for figures in pool.map(case, [options] * replicates, seeds):
                for key, value in figures.items():
                    results[name][key].append(value)
                    results["all"][key].append(value)
    return results


def print_table(title: str, results: dict[str, dict[str, list[float]]], prefix: str, keys: Iterable[str]) -> None:
    lines = [["", *keys]]
    lines.append(["---"] * len(lines[0]))
    lines += [[name, *(f"{mean(row[prefix + key]):.2f}" for key in keys)] for name, row in results.items()]
    print(f"\n{title}\n", *(f"| {' | '.join(cells)} |" for cells in lines), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=100)
    replicates = parser.parse_args().replicates

    nearby = study(nearby_case, REGIMES, replicates)
    print_table("Hit rate among ten nearby trees", nearby, "hit ", CRITERIA)
    for verdict in ("best", "too_close"):
        hits = nearby["all"][f"hit when {verdict}"]
        print(f"\nnested says {verdict} in {len(hits)} cases, with a hit rate of {mean(hits):.2f}")
    methods = study(methods_case, REGIMES, replicates)
    print_table("Regret among the four methods' trees", methods, "regret ", CRITERIA)
    paper = study(methods_case, {f"rate {rate}": f"--paper {rate}" for rate in PAPER_RATES}, 2 * replicates)
    print_table("The paper's design: mean published score at k0 = 4", paper, "", METHODS)
    print_table("The paper's design: hit rate", paper, "hit ", CRITERIA)
    print_table("A moved taxon", study(moved_taxon_case, REGIMES, replicates), "", ["named first"])


if __name__ == "__main__":
    main()
