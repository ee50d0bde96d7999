"""--epochs auto, and --reproducible."""

import json
import random

import pytest
from conftest import wait_for


@pytest.fixture
def small(tmp_path):
    """40,000 tokens of 2,000 items, of which a line favours one category in twenty."""
    rng = random.Random(1)
    with (tmp_path / "small.txt").open("w") as file:
        for _ in range(400):
            first = 100 * rng.randrange(20)
            own = [first + rng.randrange(100) for _ in range(50)]
            items = own + [rng.randrange(2000) for _ in range(50)]
            rng.shuffle(items)
            print(*(f"i{item}" for item in items), file=file)
    return ["--corpus", "small.txt", "--dim", 16, "--output", "v.bin", "--report", "r"]


def effort(program):
    settings = json.loads((program.folder / "r").read_text())["settings"]
    return settings["epochs"], settings["sample"]


@pytest.mark.parametrize(
    ("flags", "expected", "said"),
    [
        ("", (30, 1e-4), "chose --epochs 30 --sample 0.0001 for 40,000 words"),
        ("--epochs auto --sample 0", (30, 0), "chose --epochs 30 for"),
        ("--window 100", (5, 1e-3), "chose --epochs 5 --sample 0.001"),
        ("--epochs 2", (2, 1e-3), None),
    ],
)
def test_effort_follows_the_corpus_unless_it_is_given(w2v, small, flags, expected, said):
    messages = w2v(*small, *flags.split()).stderr
    assert effort(w2v) == expected
    assert said in messages if said else "chose" not in messages
    assert "is small for" not in messages


def test_resume_and_update_take_the_effort_from_the_checkpoint(w2v, small):
    w2v(*small, "--epochs", 2, "--sample", 0.01, "--batching", "window", "--checkpoint", "run")
    for flags in ["--checkpoint", "run", "--resume"], ["--update", "run"]:
        assert "chose" not in w2v(*small, *flags).stderr
        assert effort(w2v) == (2, 0.01)
        assert json.loads((w2v.folder / "r").read_text())["settings"]["batching"] == "window"
    w2v(*small, "--update", "run", "--epochs", "auto")
    assert effort(w2v) == (30, 1e-4)


def test_word2vec_flags_keep_their_defaults_and_get_advice(w2v, small):
    old = ["-train", "small.txt", "-output", "v.txt", "-size", 4, "--report", "r"]
    assert w2v(*old).stderr.count("-iter 30 -sample 0.0001") == 1
    assert effort(w2v) == (5, 1e-3)
    assert "is small for" not in w2v(*old, "-iter", 25).stderr


@pytest.mark.parametrize("flags", ["--window 70", "--window 100 --batching window"])
def test_a_wide_window_finds_the_categories(w2v, small, flags):
    w2v(*small, *flags.split())
    lines = w2v("similar", "--vectors", "v.bin", "i1234").stdout.decode().split()
    neighbours = [word for word in lines if word.startswith("i") and word != "i1234"]
    assert sum(int(word[1:]) // 100 == 12 for word in neighbours) >= 8


def test_reproducible_survives_a_kill_and_other_threads(w2v, small):
    options = [*small, "--reproducible", "--epochs", 300]
    w2v(*options, "--threads", 1)
    whole = (w2v.folder / "v.bin").read_bytes()
    (w2v.folder / "v.bin").unlink()
    options += ["--checkpoint", "run", "--resume"]
    process = w2v.start(*options, "--threads", 2)
    wait_for(w2v.folder / "run", process)
    process.kill()
    process.communicate()
    assert not (w2v.folder / "v.bin").exists()
    assert "resuming run" in w2v(*options, "--threads", 5).stderr
    assert (w2v.folder / "v.bin").read_bytes() == whole


def test_simd_changes_the_kernel_that_runs(w2v, small):
    """Plain C++ adds a row's products in another order than any vector code does."""

    def trained(*flags):
        w2v(*small, "--reproducible", "--model", "cbow", "--epochs", 1, *flags)
        return (w2v.folder / "v.bin").read_bytes()

    assert trained() == trained("--simd", "auto") != trained("--simd", "portable")


@pytest.mark.parametrize("flags", ["--backend cuda", "--devices 0", "--kernel gemm", "--compare"])
def test_reproducible_refuses_a_gpu(w2v, flags):
    message = w2v.error("--corpus", "missing", "--reproducible", *flags.split(), status=2)
    assert "--reproducible cannot go with" in message


def test_reproducible_refuses_ranks(w2v, mpirun, small):
    assert "several ranks" in mpirun(w2v, 2)(*small, "--reproducible", status=2).stderr
