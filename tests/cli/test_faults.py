"""Each write, sync and rename fails in turn, and each CUDA allocation and launch."""

import itertools
import os
import signal

import pytest
from conftest import BUILD, Program

SMALL = "--dim 4 --epochs 2 --threads 1 --memory 1K"
WRITERS = {
    "vectors": f"gpu_w2v --corpus topics.txt {SMALL} --output out",
    "checkpoint": f"gpu_w2v --corpus topics.txt {SMALL} --output /dev/null --checkpoint out",
    "phrases": "gpu_w2v phrases --corpus topics.txt --output out",
    "index": "gpu_concord index --corpus topics.txt --threads 1 --memory 1K --output out",
    "list": "gpu_concord ngrams --index index --memory 20K --output out",
    "store": "gpu_triples load new.tsv --memory 1K --store out",
    "export": "gpu_triples export --store store --output out",
}


@pytest.fixture
def folder(w2v, concord, triples, topics):
    (topics.parent / "old.tsv").write_text("a\tb\tc\n")
    (topics.parent / "new.tsv").write_text("".join(f"a{i}\tb\tc\n" for i in range(60)))
    triples("load", "old.tsv", "--store", "store")
    concord("index", "--corpus", topics, "--output", "index")
    return topics.parent


def attempt(program, flags, **variables):
    process = program.start(*flags, "--quiet", env=variables)
    output, errors = process.communicate(timeout=120)
    return process.returncode, output, errors.decode().splitlines()


def closing(descriptors):
    return {"preexec_fn": lambda: [os.close(descriptor) for descriptor in descriptors]}


@pytest.mark.parametrize("closed", [(0,), (1,), (2,), (0, 2), (0, 1, 2)])
@pytest.mark.parametrize("writer", WRITERS)
def test_closed_standard_descriptors_change_no_file(folder, writer, closed):
    # Latin-1 brings a note while the output is open.
    for path in folder / "topics.txt", folder / "new.tsv":
        path.write_bytes(path.read_bytes() + b"caf\xe9\tcr\xe8me\tth\xe9\n")
    name, *flags = WRITERS[writer].split()
    program, out = Program(BUILD / "bin" / name, folder), folder / "out"
    program(*flags)
    expected = out.read_bytes()
    out.unlink()
    program(*flags, **closing(closed))
    assert out.read_bytes() == expected


def test_using_a_closed_standard_descriptor_is_an_error(w2v, topics):
    assert "standard output" in w2v.error("--corpus", topics, "--output", "-", **closing([1]))
    assert "standard input" in w2v.error("--corpus", topics, "-", **closing([0]))


@pytest.mark.parametrize("writer", WRITERS)
def test_a_full_disk_or_a_kill_at_any_step_leaves_a_whole_file(folder, w2v, sanitized, writer):
    if sanitized:
        pytest.skip("AddressSanitizer must be the first library loaded")
    name, *flags = WRITERS[writer].split()
    program, out = Program(BUILD / "bin" / name, folder), folder / "out"
    old = (folder / "store").read_bytes()
    out.write_bytes(old)
    program(*flags)
    new, files = out.read_bytes(), set(folder.iterdir())

    def check_whole():
        if out.read_bytes() not in (old, new):
            assert writer == "checkpoint"
            assert "after epoch 1" in program(*flags, "--resume").stderr
            assert out.read_bytes() == new

    for call in itertools.count(1):
        variables = {"LD_PRELOAD": BUILD / "tests/libfailing_calls.so", "FAILING_CALL": str(call)}
        out.write_bytes(old)
        status, _, errors = attempt(program, flags, **variables)
        assert (status, len(errors)) == (1, 1) or (status, out.read_bytes()) == (0, new)
        assert all("the disk is full" in line for line in errors)
        assert set(folder.iterdir()) == files
        check_whole()

        out.write_bytes(old)
        status, _, _ = attempt(program, flags, **variables, FAILING_KILLS="1")
        check_whole()
        # Linux cannot link over a file, so for an instant the new one has a hidden name.
        for left in set(folder.iterdir()) - files:
            assert left.name.startswith(".")
            assert len(left.read_bytes()) > 0.9 * len(new)
            left.unlink()
        if status != -signal.SIGKILL:
            break
    assert call > 5


@pytest.mark.parametrize(
    "command",
    [
        "gpu_w2v --corpus tiny --min-count 1 --dim 4 --epochs 1 --output out",
        "gpu_w2v similar --vectors tiny.vec --all --output out",
        "gpu_concord --index index --word a1 --sort R1-R2 --output out",
        "gpu_concord ngrams --index index --n 2 --limit 5 --output out",
        "gpu_triples load new.tsv --store out",
    ],
)
def test_a_gpu_that_fails_at_any_call_gives_one_error(folder, emulated_w2v, command):
    (folder / "tiny").write_text("a b c a b\n")
    (folder / "tiny.vec").write_text("a 1 0\nb 1 1\nc 0 1\n")
    name, *flags = command.split()
    program, files = Program(BUILD / "emulated" / name, folder), set(folder.iterdir())
    for call in itertools.count(1):
        failing = {"WORDWARP_EMULATED_FAILING_CALL": str(call)}
        status, _, errors = attempt(program, [*flags, "--backend=cuda"], **failing)
        if status == 0:
            break
        assert (status, len(errors)) == (1, 1), errors
        assert set(folder.iterdir()) == files
    assert call > 3
    # Left to choose, it goes on with the CPU.
    program(*flags, "--devices=0", env={"WORDWARP_EMULATED_FAILING_CALL": "1"})
