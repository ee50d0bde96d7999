"""Each failure gives one message and a status, and leaves an earlier output whole."""

import gzip
import os
import resource
import signal
import subprocess

import pytest


@pytest.fixture(autouse=True)
def earlier_output(tmp_path):
    (tmp_path / "out").mkdir()
    path = tmp_path / "out/old.bin"
    path.write_text("earlier vectors")
    yield
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == "earlier vectors"


OUT = ["--output", "out/old.bin"]


def limit(what, value):
    return {"preexec_fn": lambda: resource.setrlimit(what, (value, value))}


@pytest.mark.parametrize("text", [b"", b" \r\n\t", b"\xef\xbb\xbf", gzip.compress(b"")])
def test_empty_input(w2v, text):
    assert "no words in standard input" in w2v.error("--corpus", "-", *OUT, stdin=text)


def test_missing_input(w2v, topics):
    assert "cannot read nope.txt" in w2v.error("--corpus", topics, "nope.txt", *OUT)


def test_no_word_reaches_min_count(w2v):
    message = w2v.error("--corpus", "-", *OUT, stdin=b"a b a")
    assert "--min-count 5" in message
    assert "occurs 2 times" in message


def test_truncated_archive_and_wrong_checksum(w2v, topics):
    packed = gzip.compress(topics.read_bytes())
    assert "truncated" in w2v.error("--corpus", "-", *OUT, stdin=packed[:-200])
    assert "data check" in w2v.error("--corpus", "-", *OUT, stdin=packed[:-8] + bytes(8))


@pytest.mark.parametrize("flag", ["--output", "--report", "--save-vocab"])
def test_unwritable_output_is_found_before_reading(w2v, flag):
    # Standard input is empty, which would be the error if it were read first.
    assert "cannot write no/such" in w2v.error("--corpus", "-", flag, "no/such")
    assert "it is a folder" in w2v.error("--corpus", "-", flag, "out")


def test_input_is_never_overwritten(w2v, topics):
    assert "is an input" in w2v.error("--corpus", "out/old.bin", *OUT, status=2)
    assert "is an input" in w2v.error("--corpus", "out", *OUT, status=2)
    assert "two outputs" in w2v.error("--corpus", topics, *OUT, "--report", OUT[1], status=2)


def test_full_disk(w2v, topics):
    options = ["--corpus", topics, *OUT]
    small = limit(resource.RLIMIT_FSIZE, 5000)
    assert "disk is full" in w2v.error(*options, "--epochs", 100000, **small)
    assert "--temp-dir" in w2v.error(*options, "--memory", 0, **small)
    # Text comes out longer than was reserved, so this fails while writing.
    assert "disk is full" in w2v.error(
        *options, "--format", "text", **limit(resource.RLIMIT_FSIZE, 41000)
    )
    assert "disk is full" in w2v.error("--corpus", topics, "--output", "/dev/full")
    assert "disk is full" in w2v.error(*options, "--save-vocab", "/dev/full")


@pytest.mark.parametrize(
    "flag",
    [
        "--dim 0",
        "--dim 2049",
        "--dim 1e2",
        "--dim 99999999999999999999",
        "--window -1",
        "--window 101",
        "--negative 1001",
        "--epochs 0",
        "--sample 2",
        "--sample nan",
        "--alpha 0",
        "--alpha inf",
        "--alpha 0,05",
        "--min-count -5",
        "--threads 0",
        "--threads 1000000",
        "--memory lots",
        "--model glove",
        "--devices 0,0",
        "--devices gpu",
        "--encoding klingon",
        "--simd mmx",
        "--no-such-flag 1",
    ],
)
def test_absurd_flag(w2v, topics, flag):
    assert flag.split()[0] in w2v.error("--corpus", topics, *OUT, *flag.split(), status=2)


def test_divergence(w2v, topics):
    assert "lower --alpha" in w2v.error("--corpus", topics, *OUT, "--alpha", 50)


def test_divergence_on_the_emulator(emulated_w2v, topics):
    assert "diverged" in emulated_w2v.error("--corpus", topics, *OUT, "--alpha", 50, "--devices", 0)


@pytest.mark.skipif("WORDWARP_SANITIZED" in os.environ, reason="sanitizers reserve terabytes")
def test_model_too_large_for_memory(w2v):
    words = " ".join(map(str, range(200_000))).encode()
    options = ["--corpus", "-", "--min-count", 1, "--dim", 2048, "--threads", 2, *OUT]
    message = w2v.error(*options, stdin=words, **limit(resource.RLIMIT_AS, 1 << 30))
    assert "needs 3.3 GB for 200,000 words" in message


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_interrupt_while_training(w2v, topics, stop):
    process = w2v.start("--corpus", topics, *OUT, "--epochs", 100000, "--sample", 0, bufsize=0)
    while not process.stderr.readline().startswith(b"epoch"):
        assert process.poll() is None
    process.send_signal(stop)
    said = process.communicate(timeout=30)[1]
    assert process.returncode == -stop
    assert said.count(b"error: interrupted") == (stop != signal.SIGKILL)


def test_interrupt_while_waiting_for_a_pipe(w2v):
    with w2v.start("--corpus", "-", *OUT, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"word " * 100_000)  # Returns once most of it has been read.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == -signal.SIGINT
        assert b"interrupted" in process.stderr.read()


def test_closed_pipe_is_quiet(w2v, topics):
    unread, written = os.pipe()
    os.close(unread)
    result = w2v("--corpus", topics, "-q", "-o", "-", stdout=written, status=-signal.SIGPIPE)
    os.close(written)
    assert result.stderr == ""
