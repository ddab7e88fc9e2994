"""`treesel build` against ape, phangorn and QuickTree, each from the alignment file; and `simulate sequences`."""

import tempfile
from pathlib import Path

from harness import compare, measure, on_threads, r_seconds, treesel

SITES = 1000

# phangorn's parsimony search is held to NNI, its fastest setting, although treesel's uses SPR too.
R_PEERS = {
    "nj": ("ape nj", "nj(d)"),
    "upgma": ("phangorn upgma", "upgma(d)"),
    "me": ("ape fastme.bal", "fastme.bal(d)"),
    "mp": ("phangorn optim.parsimony", "optim.parsimony(nj(d), phyDat(x), rearrangements = 'NNI', trace = 0)"),
}
QUICKTREE_FLAGS: dict[str, list[str]] = {"nj": [], "upgma": ["-upgma"]}


def simulate(path: Path, taxa: int, *options: str) -> Path:
    treesel("simulate", "sequences", "--taxa", taxa, "--rate-spread", 0.3, *options, "-o", path, repeats=1)
    return path


def as_stockholm(fasta: Path) -> Path:
    words = fasta.read_text().split()
    rows = "".join(f"{name[1:]} {row}\n" for name, row in zip(words[::2], words[1::2]))
    path = fasta.with_suffix(".sto")
    path.write_text(f"# STOCKHOLM 1.0\n{rows}//\n")
    return path


def against_peers(folder: Path, taxa: int) -> None:
    fasta = simulate(folder / "aln.fasta", taxa, "--sites", str(SITES))
    stockholm = as_stockholm(fasta)
    for method, (name, call) in R_PEERS.items():
        steps = f"x <- read.FASTA('{fasta}'); d <- dist.dna(x, 'JC69'); {call}"
        peers = {name: min(r_seconds("library(phangorn)", steps) for _ in range(3 if taxa < 1000 else 1))}
        if method in QUICKTREE_FLAGS:
            peers["QuickTree"] = measure(["quicktree", *QUICKTREE_FLAGS[method], stockholm], repeats=1).seconds
        fastest = min(peers, key=lambda peer: peers[peer])
        ours = treesel("build", fasta, "--method", method, repeats=5).seconds
        compare(f"build {method}, {taxa} x {SITES}", ours, fastest, peers[fastest])


def hard_shapes(folder: Path) -> None:
    for what, taxa, options in [
        ("Yule", 8000, ["--sites", "1000"]),
        ("ladder", 4000, ["--sites", "1000", "--shape", "ladder"]),
        ("near-identical", 8000, ["--sites", "5000", "--depth", "0.002"]),
        ("long", 200, ["--sites", "4000000"]),
    ]:
        fasta = simulate(folder / "aln.fasta", taxa, *options)
        on_threads(f"build, {what}, {taxa} x {options[1]}", ["build", fasta])


def simulation() -> None:
    for taxa, sites in [(100_000, 1500), (200, 4_000_000)]:
        args = ["simulate", "sequences", "--taxa", str(taxa), "--sites", str(sites)]
        on_threads(f"simulate sequences, {taxa} x {sites}", args, keep=False)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for taxa in (200, 2000):
            against_peers(Path(folder), taxa)
        hard_shapes(Path(folder))
    simulation()


if __name__ == "__main__":
    main()
