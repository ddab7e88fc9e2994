"""Input past a limit, and writes that fail."""

import os
import resource
import shlex
import signal
import subprocess

import pytest

sanitized = pytest.mark.skipif(os.environ.get("TREESEL_SANITIZE") == "ON", reason="the sanitizers reserve terabytes")

PAST_A_LIMIT = {
    "a billion rows": ("printf '1000000000 10\\na ACGTACGTAC\\n' | {} check -", "limit of 10000000 sequences"),
    "a billion sites": (
        "printf '#NEXUS\\nbegin data; dimensions ntax=2 nchar=9000000000; matrix a A;' | {} dist -",
        "limit",
    ),
    "a long name": ("(printf '>'; head -c 20000 /dev/zero | tr '\\0' a; echo; echo A) | {} dist -", "limit of 10000"),
    "an endless line": ("(echo '>a'; tr '\\0' A < /dev/zero) | {} dist -", "limit"),
    "an endless tree": ("(printf '(a,'; tr '\\0' b < /dev/zero) | {} check -", "limit"),
    "endless rows": ('yes ">a\n$(printf %0999d 0)" | {} dist -', "not enough memory"),
    "a large matrix": (
        "{0} simulate sequences --taxa 30000 --sites 300 --depth 2 | {0} cluster - --exact",
        "not enough memory",
    ),
    "a large build": ("{0} simulate sequences --taxa 30000 --sites 300 --depth 2 | {0} build -", "not enough memory"),
}


def limit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


@sanitized
@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_job_past_a_limit_is_refused_within_a_gigabyte(treesel, case):
    script, phrase = PAST_A_LIMIT[case]
    command = ["bash", "-c", script.format(shlex.quote(treesel.path))]
    done = subprocess.run(command, preexec_fn=limit(resource.RLIMIT_AS, 1 << 30), capture_output=True, text=True)
    assert done.returncode == 1 and phrase in done.stderr, done.stderr


@pytest.fixture
def earlier(treesel):
    """An output file that must come through unchanged, with nothing left beside it."""
    treesel.run("simulate", "sequences", "--taxa", 400, "--sites", 50, "-o", "aln")
    path = treesel.write("out", "earlier result")
    yield path
    assert path.read_text() == "earlier result"
    assert sorted(path.name for path in treesel.folder.iterdir()) == ["aln", "out"]


def test_a_full_disk_is_an_error(treesel, earlier):
    assert "cannot write" in treesel.error(
        "dist", "aln", "-o", earlier, preexec_fn=limit(resource.RLIMIT_FSIZE, 100_000)
    )
    assert "No space left" in treesel.error("dist", "aln", "-o", "/dev/full")


def test_a_closed_pipe_ends_the_run_quietly(treesel, earlier):
    command = [treesel.path, "simulate", "sequences", "--taxa", "2000", "--write-tree", earlier]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert run.stderr.read() == b"" and run.wait() == -signal.SIGPIPE


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_draft(treesel, earlier, interruption):
    command = [treesel.path, "dist", "-", "-o", earlier]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, preexec_fn=lambda: signal.signal(interruption, signal.SIG_DFL)
    ) as run:
        run.stdin.write(b">a\n" + b"A" * (1 << 20))  # This returns once the program is reading, with its draft open.
        assert len(list(treesel.folder.iterdir())) == 3
        run.send_signal(interruption)
        assert run.wait() == -interruption
