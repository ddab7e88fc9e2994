"""Reading alignments against Biopython, how reading grows with the input, and how fast the refusals come."""

import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Callable

from Bio import AlignIO
from harness import TREESEL, compare, report, simulate, treesel

BIOPYTHON_FORMATS = ("fasta", "phylip", "phylip-sequential", "phylip-relaxed", "nexus", "clustal", "stockholm")
REFUSALS = {
    "a billion rows": "echo 1000000000 10 | {0} dist -",
    "an endless line": "(echo '>a'; tr '\\0' A < /dev/zero) | {0} dist -",
    "an endless tree": "(printf '(a,'; tr '\\0' b < /dev/zero) | {0} check -",
    "a matrix too large": "{0} simulate sequences --taxa 30000 --sites 300 --depth 2 | {0} cluster - --exact",
}


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def written_files(stem: Path, taxa: int) -> dict[str, Path]:
    """The same alignment in each format, and as many trees as it has rows in two."""
    fasta, _ = simulate(stem, taxa, 5000)
    files = {name: stem.with_suffix(f".{name}-file") for name in (*BIOPYTHON_FORMATS, "mega", "paml", "nexus trees")}
    alignment = AlignIO.read(fasta, "fasta")
    for record in alignment:
        record.annotations["molecule_type"] = "DNA"
    for name in BIOPYTHON_FORMATS:
        AlignIO.write(alignment, files[name], name)
    files["mega"].write_text("#mega\n!Title x;\n" + fasta.read_text().replace(">", "#"))
    files["paml"].write_text(f"{taxa} 5000\n" + fasta.read_text().replace(">", ""))
    _, files["newick"] = simulate(stem, 100, 10, trees=taxa)
    commands = (f"tree t = {line}\n" for line in files["newick"].read_text().splitlines())
    files["nexus trees"].write_text(f"#NEXUS\nbegin trees;\n{''.join(commands)}end;\n")
    return files


def refuse(script: str) -> None:
    def within_a_gigabyte() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    done = subprocess.run(["bash", "-c", script.format(TREESEL)], preexec_fn=within_a_gigabyte, capture_output=True)
    assert done.returncode == 1, done.stderr


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = written_files(Path(folder, "small"), 800), written_files(Path(folder, "large"), 8000)
        for name, path in large.items():
            ours = treesel("check", path, repeats=5).seconds
            tenth = treesel("check", small[name], repeats=5).seconds
            if name == "nexus":  # Biopython takes minutes on the large one.
                compare("read nexus, 800 x 5000", tenth, "AlignIO", seconds_of(lambda: AlignIO.read(small[name], name)))
            elif name in BIOPYTHON_FORMATS:
                compare(f"read {name}, 8000 x 5000", ours, "AlignIO", seconds_of(lambda: AlignIO.read(path, name)))
            report(f"read {name}: time against a tenth of the input", ours / tenth, "x", at_most=11)
    for what, script in REFUSALS.items():
        report(f"refuse {what} within 1 GB", seconds_of(lambda: refuse(script)), "s", at_most=2)


if __name__ == "__main__":
    main()
