"""Times every command in every output format, to show any that is out of line. Real data may be added as arguments:
pairs of an alignment and a tree file."""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import Command, simulate, treesel

FORMATS = ("table", "tsv", "json")


def sweep(what: str, fasta: Path, trees: Path) -> None:
    commands: dict[str, Command] = {
        "check": ["check", fasta, trees],
        "dist": ["dist", fasta],
        "cluster": ["cluster", fasta],
        "score": ["score", fasta, trees],
        "published": ["score", fasta, trees, "--rule", "published"],
        "explain": ["score", fasta, trees, "--explain"],
        "select": ["select", fasta, trees],
    }
    cells = []
    for name, command in commands.items():
        times: list[float] = []
        for each in FORMATS:
            if sum(times) < 10:  # A run that long is not about its output.
                times.append(treesel(*command, "--format", each, repeats=1, keep=False).seconds)
        cells.append(f"{name} " + "/".join(f"{1000 * seconds:.0f}" for seconds in times))
    cells.append(f"build {1000 * treesel('build', fasta, repeats=1, keep=False).seconds:.0f}")
    print(f"{what:<28}", "  ".join(cells), flush=True)


def main() -> None:
    print(f"milliseconds on one thread, as {'/'.join(FORMATS)}")
    with tempfile.TemporaryDirectory() as folder:
        for taxa, sites in ((20, 500), (500, 3000)):
            for kind, model in (("DNA", "HKY{4}+G4{0.5}"), ("protein", "LG+G4{0.7}")):
                for gaps in (0, 0.1):
                    inputs = simulate(Path(folder, "data"), taxa, sites, "--model", model, "--missing", gaps, trees=10)
                    sweep(f"{kind} {taxa} x {sites}{' gaps' if gaps else ''}", *inputs)
                subprocess.run(["gzip", "-f", *inputs], check=True)
                sweep(f"{kind} {taxa} x {sites} gzip", *(Path(f"{path}.gz") for path in inputs))
        sweep("100000 trees", *simulate(Path(folder, "data"), 100, 1000, "--moves", 12, trees=100_000))
    for alignment, trees in zip(sys.argv[1::2], sys.argv[2::2]):
        sweep(Path(alignment).parent.name, Path(alignment), Path(trees))


if __name__ == "__main__":
    main()
