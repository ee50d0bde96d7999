"""Each limit is refused with its figure, under a memory cap, and before any text is read."""

import os
import resource
import subprocess

import pytest

DEEP = 101
LONG = 65537


def short_name(value):
    return value if isinstance(value, str) else " ".join(str(part)[:10] for part in value)


def refusal(program, *arguments):
    """Standard input stays open and empty, so a program that began to read it would not end."""

    def cap():
        if "WORDWARP_SANITIZED" not in os.environ:
            resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))

    process = program.start(*arguments, "--quiet", stdin=subprocess.PIPE, preexec_fn=cap)
    with process:
        try:
            assert process.wait(timeout=60) == 2
        finally:
            process.kill()
        message = process.stderr.read().decode()
    assert message.count("error") == 1
    assert len(message) < 500
    return message


@pytest.mark.parametrize(
    ("flag", "value", "figure"),
    [("--dim", 2049, "2048"), ("--window", 101, "100"), ("--negative", 1001, "1000")],
)
def test_training(w2v, flag, value, figure):
    message = refusal(w2v, "--corpus", "-", "--output", "out.bin", flag, value)
    assert flag in message
    assert figure in message


@pytest.mark.parametrize(
    ("arguments", "figure"),
    [
        (["--word", "a", "--context", 1001], "1000"),
        (["--word", "a", "--sort", "R1001"], "1000"),
        (["collocates", "--word", "a", "--span", "L1-R1001"], "1000"),
        *[
            ([*command, flag, query], figure)
            for command, flag, inner in [
                ([], "--query", "[]"),
                (["collocates"], "--query", "[]"),
                (["dispersion"], "--query", "[]"),
                (["--word", "a"], "--where", "year > 1"),
                (["freq"], "--where", "year > 1"),
                (["keywords"], "--reference-where", "year > 1"),
            ]
            for query, figure in [
                ("(" * DEEP + inner + ")" * DEEP, "100 deep"),
                (inner.ljust(LONG), "65,536"),
            ]
        ],
        (["--word", "a " * (LONG // 2 + 1)], "65,536"),
    ],
    ids=short_name,
)
def test_searching(concord, arguments, figure):
    assert figure in refusal(concord, *arguments, "--corpus", "-")


@pytest.mark.parametrize(
    ("query", "figure"),
    [("SELECT * " + "{" * DEEP, "100 deep"), ("SELECT * { ?s ?p ?o }".ljust(LONG), "65,536")],
    ids=["deep", "long"],
)
def test_sparql(triples, tmp_path, query, figure):
    (tmp_path / "facts.tsv").write_text("cat\teats\tfish\n")
    triples("load", "facts.tsv", "--store", "store")
    assert figure in refusal(triples, "query", "--store", "store", query)
