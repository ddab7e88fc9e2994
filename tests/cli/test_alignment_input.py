"""Alignments as users bring them: each form gives the clean file's result, or a message that names the cause."""

import gzip
import lzma

import pytest

CLEAN = ">a\nACGTACGTAC\n>b\nACGTACGAAT\n>c\nTCG-ACCTAC\n"
NEXUS = "#NEXUS\nbegin data; dimensions ntax=3 nchar=10; format datatype=dna {};\nmatrix\n{}\n;\nend;\n"
DOTTED = "a ACGTACGTAC\nb .......A.T\nc T..-..C...\n"

SAME_AS_CLEAN = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "spaces": CLEAN.replace("\n", "  \n").replace("GTA", "G T\tA"),
    "no final newline": CLEAN[:-1],
    "lower case": CLEAN.lower(),
    "rna": CLEAN.replace("T", "U"),
    "gzip": gzip.compress(CLEAN.encode()),
    **{f"{letter} for a gap": CLEAN.replace("-", letter) for letter in "?NX*RYn"},
    "nexus set": NEXUS.format("", "a ACGTACGTAC\nb ACGTACGAAT\nc TCG{AG}ACCTAC"),
    "nexus equates": NEXUS.format('equate="R=A 1 = (A G)r=T Z=1"', "a RCGrACGTAC\nb ACGTACGAAT\nc TCGZACCTAC"),
    "nexus dots": NEXUS.format("matchchar=.", DOTTED),
    "phylip dots": "3 10\n" + DOTTED,
    "mega dots": "#mega\n!     Title Darwin's finches;\n" + "".join(f"#{line}\n" for line in DOTTED.splitlines()),
    "stockholm dots": "# STOCKHOLM 1.0\na ACGTACGTAC\nb ACGTACGAAT\nc TCG.ACCTAC\n#=GC SS_cons <<<....>>>\n//\n",
    "phylip strict": "3 10\na         ACGTACGTAC\nb         ACGTACGAAT\nc         TCG-ACCTAC\n",
    "phylip interleaved": "3 10\na ACGTAC\nb ACGTAC\nc TCG-AC\n\nGTAC\nGAAT\nCTAC\n",
    "paml": "3 10 I\na\nb\nc\n1\nACGTACGTAC\n.......A.T\nT..-..C...\n",
    "clustal": "CLUSTAL O\n\na  ACGTACGTAC 10\nb  ACGTACGAAT 10\nc  TCG-ACCTAC 9\n    ** **  * \n",
}

REFUSED = {
    "unequal rows": (CLEAN + ">d\nACG\n", ["aln:7", "'d' has 3", "mafft in.fa | treesel score - trees.nwk"]),
    "one name twice": (CLEAN + ">b\nACGTACGTAC\n", ["aln:7", "'b' is used twice", "line 3"]),
    "fasta dots": (CLEAN.replace("-", "."), ["aln:6:4", "--dots gap", "--dots match"]),
    "stray character": (CLEAN.replace("-", "!"), ["aln:6:4", "'c' has '!'"]),
    "empty": ("\n", ["empty"]),
    "binary": (b"\x7fELF\0\0\1", ["binary"]),
    "utf-16": (CLEAN.encode("utf-16"), ["UTF-16"]),
    "xz": (lzma.compress(CLEAN.encode()), ["xz"]),
    "cut-off gzip": (gzip.compress(CLEAN.encode())[:-6], ["cut off"]),
    "two phylip readings": ("2 5\nA CG\nC GT\nG TA\nT AC\n", ["ambiguous", "sequential", "interleaved"]),
    "equate of no residue": (NEXUS.format('equate="Z=7"', DOTTED.replace(".", "A")), ["aln:2", "'Z' as '7'"]),
    "broken equate": (NEXUS.format('equate="Z={AG"', DOTTED), ["aln:2", "equate has 'Z={AG'"]),
    "eliminate": (NEXUS.format("; eliminate 1-3", DOTTED), ["aln:2", "'eliminate' is not read"]),
    "cut-off mega": ("#mega\n!   Title", ["aln:2:1", "no ';'"]),
    "short phylip": ("4 10\n" + DOTTED, ["4 sequences", "cut off"]),
    "no-break spaces": ("3 10\n" + DOTTED.replace(" ", "\u00a0"), ["no-break spaces"]),
}


def distances(treesel, content, *options):
    return treesel.rows("dist", treesel.write("aln", content), *options)


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_form_gives_the_clean_result(treesel, form):
    assert distances(treesel, SAME_AS_CLEAN[form]) == distances(treesel, CLEAN)


@pytest.mark.parametrize("form", REFUSED)
def test_a_fault_is_named_and_leaves_no_output(treesel, form):
    content, phrases = REFUSED[form]
    message = treesel.error("dist", treesel.write("aln", content), "-o", "out.tsv")
    assert [phrase for phrase in phrases if phrase not in message] == [], message
    assert [path.name for path in treesel.folder.iterdir()] == ["aln"]


def test_dots_in_fasta_are_gaps_if_the_first_row_has_one_or_as_the_flag_says(treesel):
    gappy = CLEAN.replace("ACGTACGTAC", "-CGTACGTAC")
    assert distances(treesel, gappy.replace("-", ".")) == distances(treesel, gappy)
    assert distances(treesel, CLEAN.replace("-", "."), "--dots", "gap") == distances(treesel, CLEAN)
    assert distances(treesel, CLEAN.replace("ACGTACGAAT", ".......A.T"), "--dots", "match") == distances(treesel, CLEAN)


def test_strict_phylip_names_may_hold_spaces_and_touch_the_data(treesel):
    rows = distances(treesel, "2 12\nHomo sap 1ACGTACGTACGT\nPan trog 2ACGTACGTACGA\n")
    assert [row["taxon"] for row in rows] == ["Homo sap 1", "Pan trog 2"]


def test_the_alphabet_is_guessed_and_can_be_overridden(treesel):
    assert distances(treesel, ">a\nMKLVEN\n>b\nMKLVER\n")[0]["b"] == "0.166667"
    assert distances(treesel, ">a\nACGTN\n>b\nACGTR\n")[0]["b"] == "0.000000"
    assert distances(treesel, ">a\nACGTN\n>b\nACGTR\n", "--alphabet", "protein")[0]["b"] == "0.200000"


def test_ambiguity_codes_are_sets_for_parsimony_and_likelihood(treesel):
    treesel.write("tree", "((a,b),(c,d));")
    rows = {
        letter: treesel.rows("select", "-", "tree", "-m", "JC", input=f">a\nAC\n>b\nAC\n>c\nAC\n>d\n{letter}C\n")[0]
        for letter in "RY"
    }
    assert (rows["R"]["parsimony"], rows["Y"]["parsimony"]) == ("0", "1")
    assert float(rows["R"]["lnl"]) > float(rows["Y"]["lnl"]) + 0.5


def test_identical_sequences_are_kept_and_an_empty_one_is_left_out_of_the_trees_too(treesel):
    treesel.write("aln", CLEAN + ">twin\nACGTACGTAC\n>void\n----NN????\n")
    done = treesel.run("cluster", "aln", "--k", 2)
    assert done.stdout.split()[2::2] == ["a", "b", "c", "twin"] and "'void'" in done.stderr
    trees = "((a,twin),(b,void),c);((a,twin),b,c);"
    assert [row["rank"] for row in treesel.rows("score", "aln", "-", "--k", 2, input=trees)] == ["1", "1"]


def test_swapped_or_absent_files_are_named(treesel):
    treesel.write("aln", CLEAN)
    treesel.write("tree", "(a,b,c);")
    assert "swapped" in treesel.error("score", "tree", "aln")
    assert "nowhere: cannot read" in treesel.error("score", "aln", "nowhere")
