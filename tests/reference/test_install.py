"""What users get: a fresh clone with the commands of the README and the tutorial, the .deb, and the library."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def bash(script, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TREESEL")}
    command = ["bash", "-euo", "pipefail", "-c", script]
    return subprocess.check_output(command, cwd=folder, env={**environment, **variables}, text=True)


def commands_in(page):
    """The page's shell blocks, less the test command, which has already run."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    return re.sub(r"(?m)^scripts/test.*", "", "".join(blocks))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A home folder with a fresh clone in which the README has been followed."""
    folder = tmp_path_factory.mktemp("home")
    subprocess.run(["git", "clone", "-q", ROOT.as_uri(), folder / "treesel"], check=True)
    (folder / "readme.out").write_text(as_user(commands_in("README.md"), folder, folder / "treesel"))
    return folder


def as_user(script, home, folder):
    return bash(script, folder, HOME=str(home), PATH=f"{home}/.local/bin:{os.environ['PATH']}")


@pytest.fixture(scope="module")
def package(home):
    """The root of the .deb's files."""
    bash(
        "cpack --config build/CPackConfig.cmake -B .. && dpkg-deb --extract ../treesel_*.deb ../root", home / "treesel"
    )
    return home / "root"


def main_job(prefix, folder):
    data = f"{prefix}/share/treesel/data"
    return bash(f"{prefix}/bin/treesel score {data}/primates.fasta {data}/primates.nwk --k 2..7", folder)


def test_the_readmes_first_command_ranks_the_accepted_tree_first(home):
    assert (home / "readme.out").read_text().splitlines()[1].split()[:3] == ["1", "3", "accepted"]


def test_the_tutorial_ends_in_reports(home):
    as_user(commands_in("docs/tutorial.md"), home, home / "treesel")
    assert len(list((home / "treesel" / "tutorial").glob("*.html"))) == 2


def test_the_installed_program_and_the_package_run_from_another_folder(home, package, tmp_path):
    assert main_job(home / ".local", tmp_path) == main_job(package / "usr", tmp_path)
    assert main_job(package / "usr", tmp_path).split("\n")[1].startswith("1\t3\taccepted")
    assert "libhwy" in bash("dpkg-deb --field treesel_*.deb Depends", home)


def test_an_outside_project_links_the_library(package, tmp_path):
    bash(f"cmake {ROOT}/tests/package -DCMAKE_PREFIX_PATH={package}/usr && cmake --build .", tmp_path)
    assert bash(f"./best_tree {ROOT}/data/primates.fasta {ROOT}/data/primates.nwk", tmp_path) == "accepted\n"


def test_the_man_page_and_the_reference_follow_the_options(home, package):
    assert "--write-best" in bash(f"man --warnings -l {package}/usr/share/man/man1/treesel.1* 2> warnings", home)
    assert (home / "warnings").read_text() == ""
    assert bash("treesel/build/treesel_reference markdown", home) == (ROOT / "docs" / "reference.md").read_text()


@pytest.mark.parametrize(
    "words, expected",
    [
        ("s", "score select simulate"),
        ("simulate t", "traits"),
        ("score aln.fasta --ex", "--exact --explain"),
        ("score --rule ''", "nested published"),
        ("score aln", ""),
    ],
)
def test_completion(package, words, expected):
    script = f"""source usr/share/bash-completion/completions/treesel
        COMP_WORDS=(treesel {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _treesel; echo "${{COMPREPLY[@]}}" """
    assert bash(script, package).split() == expected.split()
