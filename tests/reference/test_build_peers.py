"""Built trees against those of ape and phangorn, and in the hands of other programs."""

import gzip
import subprocess

import dendropy
import pytest
from Bio import AlignIO

REAL_SETS = {
    "grasses59": ("d59_8.phy.gz", "phylip-relaxed", "DNA"),
    "h3n2_476": ("h3n2_na_500.fasta.gz", "fasta", "DNA"),
    "mammals6": ("mam15.fasta", "fasta", "AA"),
    "papillomavirus140": ("140.phy", "phylip-relaxed", "AA"),
    "primates12": ("primates.nex", "nexus", "DNA"),
    "rbcl1718": ("1718.phy.gz", "phylip-relaxed", "DNA"),
}

# Distances as treesel defines them, and Pauplin's length from the numbers of branches between tips.
LENGTHS = """
data <- read.phyDat("aln.fasta", "fasta", type)
if (type == "DNA") {
  d <- dist.dna(read.FASTA("aln.fasta"), "JC69", pairwise.deletion = TRUE)
} else {
  d <- -log(1 - dist.hamming(data, exclude = "pairwise"))
}
d[!is.finite(d)] <- mean(d[is.finite(d)])
balanced <- function(tree) {
  steps <- cophenetic(compute.brlen(unroot(tree), 1))
  sum(as.matrix(d)[rownames(steps), colnames(steps)] * 2^-steps)
}
built <- read.tree("built.nwk")
cat(balanced(built[[1]]), balanced(fastme.bal(d)), parsimony(built[[2]], data))
cat('', parsimony(read.tree("corpus.nwk"), data))
"""


def r_numbers(treesel, script):
    command = ["Rscript", "-e", "suppressMessages(library(phangorn))", "-e", "source('script.R')"]
    treesel.write("script.R", script)
    done = subprocess.run(command, cwd=treesel.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [float(word) for word in done.stdout.split()]


def read_text(path):
    return (gzip.open if path.suffix == ".gz" else open)(path, "rt")


@pytest.mark.parametrize("distance, model", [("p", "raw"), ("jc", "JC69"), ("k2p", "K80")])
def test_nj_and_upgma_equal_those_of_ape_and_phangorn(treesel, distance, model):
    # Fragments give each pair its own number of sites, and so its own distance.
    design = ["--taxa", 300, "--sites", 5000, "--rate-spread", 0.5, "--missing", 0.1]
    treesel.run("simulate", "sequences", *design, "-o", "aln.fasta")
    treesel.run("build", "aln.fasta", "--method", "nj,upgma", "--distance", distance, "-o", "built.nwk")
    script = f"""
        d <- dist.dna(read.FASTA("aln.fasta"), "{model}", pairwise.deletion = TRUE)
        built <- read.tree("built.nwk")
        cat(RF.dist(built[[1]], nj(d)), RF.dist(built[[2]], upgma(d), rooted = TRUE))
    """
    assert r_numbers(treesel, script) == [0, 0]


@pytest.mark.parametrize("name", REAL_SETS)
def test_searches_match_their_peers_on_real_data(treesel, shared, name):
    file, form, alphabet = REAL_SETS[name]
    folder = shared / "corpus" / "real" / name
    with read_text(folder / file) as text:
        # phangorn drops every site that has a stop codon's '*'.
        rows = [f">{row.id}\n{str(row.seq).replace('*', '-')}\n" for row in AlignIO.read(text, form)]
    treesel.write("aln.fasta", "".join(rows))
    with read_text(next(folder.glob("trees.nwk*"))) as text:
        trees = dict(zip((folder / "names.txt").read_text().split(), text))
    treesel.write("corpus.nwk", trees.get("parsimony") or "".join(trees.values()))
    treesel.run("build", "aln.fasta", "--method", "me,mp", "-o", "built.nwk")
    me, fastme, mp, *corpus = r_numbers(treesel, f'type <- "{alphabet}"' + LENGTHS)
    print(f"{name}: me {me}, fastme.bal {fastme}; mp {mp}, corpus {min(corpus)}")
    assert me <= 1.001 * fastme
    assert mp <= 1.005 * min(corpus)


def test_other_programs_read_the_trees(treesel):
    design = ["--taxa", 12, "--sites", 60, "--depth", 0.1]
    treesel.run("simulate", "sequences", *design, "-o", "aln.fasta")
    treesel.run("build", "aln.fasta", "-o", "built.nwk")
    trees = dendropy.TreeList.get(path=treesel.folder / "built.nwk", schema="newick")
    assert [(tree.seed_node.label, len(tree)) for tree in trees] == [("nj", 12), ("upgma", 12), ("me", 12), ("mp", 12)]
    assert r_numbers(treesel, 'cat(Ntip(read.tree("built.nwk")))') == [12] * 4
    iqtree = ["iqtree2", "-s", "aln.fasta", "-z", "built.nwk", "-m", "JC", "-n", "0", "-keep-ident", "-T", "1"]
    subprocess.run(iqtree, cwd=treesel.folder, capture_output=True, check=True)
    assert (treesel.folder / "aln.fasta.trees").read_text().count("lh=") == 4
