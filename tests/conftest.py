"""End-to-end tests drive the program named by $TREESEL, or the one in build/."""

import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


class Treesel:
    """Runs the program in a scratch folder."""

    path = str(Path(os.environ.get("TREESEL", ROOT / "build" / "treesel")).resolve())

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *args, status=0, **options):
        command = [self.path, *map(str, args)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=600, **options)
        assert done.returncode == status, done.stderr
        return done

    def rows(self, *args, **options):
        return list(csv.DictReader(self.run(*args, "--format", "tsv", **options).stdout.splitlines(), delimiter="\t"))

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--format", "json", **options).stdout)

    def error(self, *args, status=1, **options):
        done = self.run(*args, status=status, **options)
        assert done.stdout == ""
        return done.stderr


@pytest.fixture
def treesel(tmp_path):
    return Treesel(tmp_path)


@pytest.fixture
def data():
    return ROOT / "data"


@pytest.fixture
def shared():
    """The reference material that is kept beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared")
    return folder
