"""`treesel mlm` against mclust, for 1 to 10 groups on 8 continuous and 3 categorical traits."""

import random
import tempfile
from pathlib import Path

from harness import compare, on_threads, r_seconds, report, treesel


def write_table(path: Path, rows: int, missing: float = 0) -> Path:
    """Five overlapping groups, each with a favourite level of each categorical trait."""
    rng = random.Random(1)
    centres = [[rng.gauss(0, 1.5) for _ in range(8)] for _ in range(5)]
    favourites = [rng.choices("abc", k=3) for _ in range(5)]
    lines = [",".join(["taxon", *(f"x{i}" for i in range(8)), *(f"w{i}" for i in range(3))])]
    for row in range(rows):
        group, size = rng.randrange(5), rng.gauss(0, 0.7)
        cells = [f"{20 + centre + size + rng.gauss(0, 1):.3f}" for centre in centres[group]]
        cells += [level if rng.random() < 0.6 else rng.choice("abc") for level in favourites[group]]
        lines.append(",".join([f"t{row}", *("NA" if rng.random() < missing else cell for cell in cells)]))
    path.write_text("\n".join(lines) + "\n")
    return path


def mclust_seconds(table: Path, model: str) -> float:
    """On the continuous traits alone, and without the time to read them."""
    setup = f"library(mclust); set.seed(1); x <- read.csv('{table}')[2:9]"
    return r_seconds(setup, f"Mclust(x, G = 1:10, modelNames = '{model}', verbose = FALSE)")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tables = {rows: write_table(Path(folder, f"{rows}.csv"), rows) for rows in (2_000, 20_000, 200_000)}
        ours = {rows: treesel("mlm", table, "--g", "1..10") for rows, table in tables.items() if rows < 200_000}
        for rows, goal in ((2_000, 5), (20_000, 3)):
            compare(f"mlm, {rows:,} rows", ours[rows].seconds, "mclust EEE", mclust_seconds(tables[rows], "EEE"), goal)
        separate = treesel("mlm", tables[2_000], "--covariance", "separate").seconds
        compare("mlm --covariance separate, 2,000 rows", separate, "mclust VVV", mclust_seconds(tables[2_000], "VVV"))

        large = on_threads("mlm, 200,000 rows", ["mlm", tables[200_000], "--g", "1..10"])
        report(
            f"mlm, 200,000 rows ({large.seconds:.3f} s) over 20,000",
            large.seconds / ours[20_000].seconds,
            "x",
            at_most=12,
        )
        report("mlm, 200,000 rows: peak memory", large.megabytes, "MB", at_most=500)
        holed = treesel("mlm", write_table(Path(folder, "holed.csv"), 20_000, missing=0.1))
        report("mlm, 20,000 rows with 10% of the cells missing", holed.seconds, "s")


if __name__ == "__main__":
    main()
