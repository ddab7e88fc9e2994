"""Files that other programs wrote."""

import csv
import subprocess

import pytest


def expected(shared, name):
    folder = shared / "corpus" / "formats"
    rows = csv.DictReader((folder / f"{name}.tsv").read_text().splitlines(), delimiter="\t")
    return [(folder / row["file"], row) for row in rows]


def test_check_gives_the_counts_of_the_corpus(treesel, shared):
    alignments, trees = expected(shared, "alignments"), expected(shared, "trees")
    assert len(alignments) + len(trees) == 61
    for path, row in alignments:
        (found,) = treesel.rows("check", path)
        assert [found[key] for key in ("format", "sequences", "sites")] == [
            row["format"],
            row["sequences"],
            row["sites"],
        ]
        names = treesel.json("dist", path)["taxa"]
        assert names[0].startswith(row["first_name"]) and names[-1].startswith(row["last_name"])
    for path, row in trees:
        (found,) = treesel.rows("check", path)
        assert [found[key] for key in ("format", "trees", "leaves")] == [
            row["format"],
            row["trees"],
            row["leaves_in_first_tree"],
        ]


def shell(treesel, script):
    return subprocess.check_output(["bash", "-euo", "pipefail", "-c", script], cwd=treesel.folder, text=True)


def test_mafft_pipes_into_score_even_with_a_reversed_sequence(treesel, data):
    records = [record.split("\n", 1) for record in (data / "primates.fasta").read_text().split(">")[1:]]
    rows = {name: row.replace("\n", "").replace("-", "") for name, row in records}
    rows["Pan"] = rows["Pan"][::-1].translate(str.maketrans("ACGT", "TGCA"))
    treesel.write("unaligned.fa", "".join(f">{name} mtDNA\n{row}\n" for name, row in rows.items()))
    output = shell(
        treesel, f"mafft --quiet --adjustdirection unaligned.fa | {treesel.path} score - {data}/primates.nwk"
    )
    assert output.splitlines()[1].split()[2] == "accepted"


MRBAYES = "set autoclose=yes nowarn=yes seed=1 swapseed=1; mcmc ngen=3000 samplefreq=100 nchains=1; sumt; quit;"
PROGRAMS = {
    "iqtree": ("iqtree2 -s odd.fasta -m HKY -fast --alrt 1000 --seed 1 -quiet", "odd.fasta", ["odd.fasta.treefile"]),
    "fasttree": ("fasttree -quiet -nt odd.fasta > fast.nwk", "odd.fasta", ["fast.nwk"]),
    "raxml": (
        "raxmlHPC -s aln.fasta -m GTRCAT -f a -N 3 -x 1 -p 1 -n x",
        "aln.fasta",
        ["RAxML_bipartitionsBranchLabels.x", "RAxML_bootstrap.x"],
    ),
    "mrbayes": ("mb aln.nex < /dev/null", "aln.nex", ["aln.nex.con.tre", "aln.nex.run1.t", "aln.nex.trprobs"]),
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_trees_straight_from_a_program(treesel, data, program):
    fasta = (data / "primates.fasta").read_text()
    treesel.write("aln.fasta", fasta)
    treesel.write("odd.fasta", fasta.replace(">Pan", ">Pan|2020@x from a zoo"))
    header = "#NEXUS\nbegin data; dimensions ntax=12 nchar=898; format datatype=dna gap=-;\nmatrix\n"
    treesel.write("aln.nex", header + fasta.replace(">", "") + f";\nend;\nbegin mrbayes; {MRBAYES} end;\n")
    script, alignment, trees = PROGRAMS[program]
    shell(treesel, script)
    (first,) = (row for row in treesel.rows("score", alignment, *trees) if row["index"] == "1")
    assert float(first["total"]) < 13  # Two wrong splits at most; a random tree scores about 100.
