"""The two steps of the workflow: the evidence of one locus, and its sum over loci."""

import argparse
import csv
import json
import math
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterable

BAD_INPUT = 1  # treesel's exit status for a file that it refuses


def judge_locus(args: argparse.Namespace) -> dict[str, Any]:
    """Both rankings of the trees, or why the locus was refused. Any other failure stops the job, to be tried again."""
    evidence: dict[str, Any] = {"locus": args.alignment.name}
    for command, options in (("score", shlex.split(args.score)), ("select", ["--all", *shlex.split(args.select)])):
        common = ["--prune", "--format", "json", "--threads", args.threads, "-q", "--", args.alignment, args.trees]
        done = subprocess.run([args.treesel, command, *options, *common], capture_output=True, errors="replace")
        if done.returncode == BAD_INPUT:
            return {**evidence, "error": " ".join(done.stderr.removeprefix("treesel: error: ").split())}
        if done.returncode != 0:
            sys.exit(f"treesel {command} ended with status {done.returncode} on {args.alignment}: {done.stderr}")
        evidence[command] = sorted(json.loads(done.stdout)["trees"], key=lambda row: int(row["index"]))
    return evidence


def prefers(rows: list[dict[str, Any]], tree: int) -> bool:
    """Whether a locus puts the tree first. One that cannot tell any of the trees apart prefers none."""
    return bool(rows[tree]["rank"] == 1 and any(row["rank"] != 1 for row in rows))


def sum_evidence(loci: list[dict[str, Any]]) -> list[dict[str, Any]]:
    totals = [math.fsum(locus["select"][i]["lnl"] for locus in loci) for i in range(len(loci[0]["select"]))]
    rounded = [round(total, 3) for total in totals]
    rows = [
        {
            "rank": 1 + sum(other > lnl for other in rounded),
            "index": i + 1,
            "tree": loci[0]["select"][i]["tree"],
            "lnl": f"{lnl:.3f}",
            "delta_lnl": f"{max(rounded) - lnl:.3f}",
            "loci": len(loci),
            "loci_preferring": sum(prefers(locus["select"], i) for locus in loci),
            "loci_rejecting": sum(locus["select"][i]["verdict"] == "rejected" for locus in loci),
            "misclass": f"{math.fsum(locus['score'][i]['total'] for locus in loci):.3f}",
            "loci_preferring_misclass": sum(prefers(locus["score"], i) for locus in loci),
        }
        for i, lnl in enumerate(rounded)
    ]
    return sorted(rows, key=lambda row: (row["rank"], row["index"]))


def write_table(path: Path, rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)


def run_locus(args: argparse.Namespace) -> None:
    draft = args.output.with_name(f".{args.output.name}.part")
    draft.write_text(json.dumps(judge_locus(args)))
    draft.replace(args.output)


def run_sum(args: argparse.Namespace) -> None:
    loci = [json.loads(Path(path).read_text()) for path in sys.stdin.read().split("\0")]
    failed = [(locus["locus"], locus["error"]) for locus in loci if "error" in locus]
    for name, error in failed:
        print(f"left out {name}: {error}", file=sys.stderr)
    if len(failed) == len(loci):
        sys.exit("no locus could be used")
    rows = sum_evidence([locus for locus in loci if "error" not in locus])
    write_table(args.failed, [("locus", "error"), *failed])
    write_table(args.table, [rows[0].keys(), *(row.values() for row in rows)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)
    locus = steps.add_parser("locus")
    locus.add_argument("treesel")
    for name in ("alignment", "trees", "output"):
        locus.add_argument(name, type=Path)
    for name in ("--threads", "--score", "--select"):
        locus.add_argument(name, required=True)
    locus.set_defaults(run=run_locus)
    total = steps.add_parser("sum", help="reads the paths of the loci's files, separated by NUL, from standard input")
    total.add_argument("table", type=Path)
    total.add_argument("failed", type=Path)
    total.set_defaults(run=run_sum)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
