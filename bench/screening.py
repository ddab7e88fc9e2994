"""Does screening keep the trees that `select --all` finds best or plausible? Needs MrBayes and IQ-TREE."""

import csv
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Callable

from harness import report, treesel

SEEDS = range(1, 55)


def simulate(folder: Path, seed: int, small: bool) -> None:
    """An alignment of a random size and kind, and 400 trees near the true one."""
    draw = random.Random(seed)
    protein = not small and seed % 5 == 0
    options = {
        "--taxa": 30 if small else draw.choice([15, 25, 40, 60]),
        "--sites": 300 if small or protein else draw.choice([300, 1000, 2000]),
        "--model": "WAG+G4{0.8}" if protein else draw.choice(["HKY{4}+G4{0.4}", "GTR+I+G4", "JC"]),
        "--depth": 0.2 if small else draw.choice([0.03, 0.2, 0.6]),
        "--rate-spread": draw.choice([0, 1]),
        "--missing": draw.choice([0, 0.3]),
        "--moves": draw.choice([3, 6, 12]),
    }
    files = ("-o", folder / "aln.fasta", "--write-candidates", folder / "near.nwk", "--candidates", "400")
    treesel("simulate", "sequences", *(f"{k}={v}" for k, v in options.items()), *files, "--seed", seed, repeats=1)


def nearby_trees(folder: Path) -> Path:
    return folder / "near.nwk"


def posterior_sample(folder: Path) -> Path:
    """From a random start and with no burn-in, so that there are poor trees to screen."""
    rows = [record.split() for record in (folder / "aln.fasta").read_text().split(">")[1:]]
    matrix = "\n".join(" ".join(row) for row in rows)
    (folder / "mb.nex").write_text(
        f"#NEXUS\nbegin data; dimensions ntax={len(rows)} nchar={len(rows[0][1])}; format datatype=dna gap=-;\n"
        f"matrix\n{matrix}\n;\nend;\nbegin mrbayes; set autoclose=yes seed=1 swapseed=1; lset nst=2 rates=gamma;\n"
        "mcmc ngen=15000 samplefreq=20 nruns=1 nchains=1; quit; end;\n"
    )
    subprocess.run(["mb", "mb.nex"], cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return folder / "mb.nex.t"


def bootstrap_sample(folder: Path) -> Path:
    command = "iqtree2 -s aln.fasta -m HKY+G4 -B 1000 --wbt -nm 20 -nstep 10 -keep-ident -seed 1 -T 1 -pre iq"
    subprocess.run(command.split(), cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return folder / "iq.ufboot"


def verdicts(folder: Path, trees: Path, *options: str) -> dict[str, str]:
    run = treesel("select", folder / "aln.fasta", trees, *options, repeats=1)
    return {row["index"]: row["verdict"] for row in csv.DictReader(run.stdout.splitlines(), delimiter="\t")}


def main() -> None:
    pairs: Counter[tuple[str, str]] = Counter()  # (with --all, by default) -> trees
    sources: list[Callable[[Path], Path]] = [posterior_sample, bootstrap_sample] * 2
    for seed in SEEDS:
        source = sources.pop() if sources else nearby_trees
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            simulate(folder, seed, small=source is not nearby_trees)
            trees = source(folder)
            full, default = verdicts(folder, trees, "--all"), verdicts(folder, trees)
        pairs.update((full[index], default[index]) for index in full)

    def share(full: str, *default: str) -> float:
        return 100 * sum(pairs[full, one] for one in default) / sum(n for (was, _), n in pairs.items() if was == full)

    print(f"{len(SEEDS)} sets, {pairs.total():,} trees, {pairs['plausible', 'plausible']:,} plausible both ways")
    report("best trees that stay best", share("best", "best"), "%", at_least=100)
    report("plausible trees that are not screened", 100 - share("plausible", "screened"), "%", at_least=99)
    report("plausible trees that stay plausible", share("plausible", "plausible"), "%", at_least=99)
    report("rejected trees that are screened", share("rejected", "screened"), "%")


if __name__ == "__main__":
    main()
