"""Real mpirun, and several emulated GPUs."""

import gzip
import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from conftest import BUILD, topic_purity, wait_for

QUICK = ["--dim", 16, "--sample", 0, "--output", "v.bin", "--report", "r.json"]
ENDLESS = ["--dim", 16, "--epochs", 100_000, "--checkpoint", "run", "--output", "v.bin"]


def report(program):
    return json.loads((program.folder / "r.json").read_text())


def errors(result):
    return [line for line in result.splitlines() if "gpu_w2v: error:" in line]


def ranks_of(launcher):
    tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
    return sorted(int(pid) for children in tasks for pid in children.read_text().split())


@pytest.mark.parametrize(
    ("ranks", "launch", "flags"),
    [
        (1, [], []),
        (2, [], ["--model", "cbow"]),
        (3, ["--mca", "pml", "ob1", "--mca", "btl", "tcp,self"], []),
        (4, [], ["--hs", "--subwords", "2-3"]),
        (3, [], ["--sync", "downpour"]),
        (4, [], ["--sync", "downpour", "--parameter-ranks", 1]),
    ],
)
def test_ranks_train_the_windows_of_one_process(w2v, mpirun, topics, ranks, launch, flags):
    options = ["--corpus", topics, *QUICK, "--epochs", 30, *flags]
    w2v(*options, "--save-vocab", "alone.txt")
    alone = report(w2v)
    said = mpirun(w2v, ranks, *launch)(*options, "--save-vocab", "ranks.txt").stderr
    together = report(w2v)
    assert said.count("epoch 30/30") == said.count("wrote v.bin") == 1
    assert (w2v.folder / "ranks.txt").read_text() == (w2v.folder / "alone.txt").read_text()
    assert together["predictions"] == alone["predictions"]
    assert len(together["words_by_worker"]) == ranks
    assert sum(together["words_by_worker"]) == 30 * 4000
    assert max(together["words_by_worker"]) - min(together["words_by_worker"]) <= 30
    assert together["sample_loss"] < alone["sample_loss"] * (1.2 if "downpour" in flags else 1.03)
    assert topic_purity(w2v.folder / "v.bin") == 1


def test_uneven_shards_of_every_kind(w2v, mpirun, sample):
    books = w2v.folder / "books"
    books.mkdir()
    (books / "a.gz").write_bytes(gzip.compress(sample.encode() * 40))
    (books / "b.txt").write_text(sample * 3, encoding="cp1252", errors="replace")
    (books / "c.txt").write_text("")
    (books / "d.txt").write_text(sample.replace("\n", " ") * 5)
    (books / "e.txt").write_text(sample, encoding="utf-16")
    options = ["--corpus", books, *QUICK, "--tokenize", "words", "--checkpoint", "run", "--resume"]
    w2v(*options)
    alone = report(w2v)
    # A checkpoint is refused unless every token is in the same place.
    said = mpirun(w2v, 4)(*options).stderr
    assert "resuming run" in said
    assert said.count("Windows-1252") == 1
    for key in "tokens", "text_bytes", "vocabulary":
        assert report(w2v)[key] == alone[key]


@pytest.mark.parametrize("sync", ["allreduce", "downpour"])
def test_more_ranks_than_words_from_a_pipe(w2v, mpirun, sync):
    options = ["--corpus", "-", "--min-count", 1, "--sync", sync, "--epochs", 1, *QUICK]
    mpirun(w2v, 4)(*options, stdin=b"one two three\n")
    assert sorted(report(w2v)["words_by_worker"]) == [0, 1, 1, 1]
    assert report(w2v)["predictions"] >= 4


def test_what_fails_on_all_ranks_is_said_once(w2v, mpirun, topics):
    for flags, status, cause in [
        (["--corpus", topics, "--dim", 0], 2, "error: --dim must be"),
        (["--corpus", "nope.txt"], 1, "error: cannot read nope.txt"),
        (["--corpus", topics, "--alpha", 50], 1, "diverged"),
    ]:
        (message,) = errors(mpirun(w2v, 3)(*flags, status=status).stderr)
        assert cause in message


def test_a_rank_that_cannot_read_its_shard_ends_the_job(w2v, mpirun, topics):
    (w2v.folder / "elsewhere").mkdir()
    options = ["--corpus", topics.name, "--output", "v.bin"]
    second = [":", "-n", 2, "--wdir", w2v.folder / "elsewhere", w2v.path, *options]
    (message,) = errors(mpirun(w2v, 1)(*options, *second, status=1).stderr)
    assert "error: rank " in message
    assert "cannot read topics.txt" in message
    assert not (w2v.folder / "v.bin").exists()


@pytest.mark.parametrize("sync", ["allreduce", "downpour"])
@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_rank_ends_the_job_and_leaves_a_whole_checkpoint(w2v, mpirun, topics, sync, death):
    options = ["--corpus", topics, *ENDLESS, "--quiet", "--sync", sync, "--checkpoint-every", 0]
    launcher = mpirun(w2v, 3).start(*options)
    wait_for(w2v.folder / "run", launcher)
    os.kill(ranks_of(launcher)[-1], death)
    said = launcher.communicate(timeout=60)[1].decode()
    assert launcher.returncode != 0
    assert len(errors(said)) <= 1
    if death == signal.SIGTERM:
        assert errors(said) == ["gpu_w2v: error: interrupted; --resume goes on from run"]
    assert "it stopped in epoch" in w2v.error("--corpus", topics, "--update", "run")


def test_a_rank_bound_to_one_core_says_so(w2v, mpirun, topics):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("this process has one CPU")
    options = ["--corpus", topics, *QUICK]
    assert "--bind-to none" in mpirun(w2v, 1, bind="hwthread")(*options).stderr
    assert report(w2v)["settings"]["threads"] == 1
    w2v(*options)
    all_threads = report(w2v)["settings"]["threads"]
    mpirun(w2v, 2)(*options)
    assert report(w2v)["settings"]["threads"] == max(1, all_threads // 2)


def test_openmps_variables_count_under_a_launcher(w2v, mpirun, topics):
    options = ["--corpus", topics, *QUICK]
    w2v(*options)
    all_threads = report(w2v)["settings"]["threads"]
    for variable in {"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}:
        assert "OMP_" not in mpirun(w2v, 1)(*options, env=variable).stderr
        assert report(w2v)["settings"]["threads"] == all_threads
    said = mpirun(w2v, 2)(*options, env={"OMP_PROC_BIND": "true", "OMP_NUM_THREADS": "3"}).stderr
    assert said.count("to the same CPUs") == (len(os.sched_getaffinity(0)) > 1)
    assert report(w2v)["settings"]["threads"] == 3


def test_mpi_is_needed_only_under_a_launcher(w2v, topics):
    assert b"libmpi" not in w2v.path.read_bytes()
    options = ["--corpus", topics, *QUICK]
    w2v(*options, env={"WORDWARP_MPI": "/no/such.so"})
    w2v(*options, env={"WORDWARP_MPI": "off", "OMPI_COMM_WORLD_SIZE": "2"})
    launched = {"WORDWARP_MPI": "/no/such.so", "OMPI_COMM_WORLD_SIZE": "2"}
    assert "MPI plug-in could not be loaded" in w2v.error(*options, env=launched)


@pytest.fixture
def cards(emulated_w2v):
    if "WORDWARP_NCCL_INCLUDE-NOTFOUND" in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("nccl.h is not installed")
    return emulated_w2v


@pytest.mark.parametrize("count", [2, 4])
def test_nccl_merges_the_cards(cards, topics, count):
    options = ["--corpus", topics, *QUICK, "--epochs", 3, "--alpha", 0.05]
    cards(*options, "--backend", "cpu")
    alone = report(cards)
    cards(*options, "--devices", "all", env={"WORDWARP_EMULATED_GPUS": str(count)})
    together = report(cards)
    assert together["backend"] == "cuda-emulated"
    assert together["emulator"]["nccl_calls"] > 3 * count
    assert together["predictions"] == alone["predictions"]
    assert len(together["words_by_worker"]) == count
    assert together["sample_loss"] < 1.03 * alone["sample_loss"]


@pytest.mark.parametrize("fault", ["WORDWARP_NCCL", "WORDWARP_EMULATED_NCCL_FAILS"])
def test_without_nccl_cards_merge_through_the_host(cards, topics, fault):
    options = ["--corpus", topics, *QUICK, "--epochs", 1, "--devices", "0,1"]
    cards(*options, env={"WORDWARP_EMULATED_GPUS": "2"})
    by_nccl = (cards.folder / "v.bin").read_bytes()
    said = cards(*options, env={"WORDWARP_EMULATED_GPUS": "2", fault: "/no/such.so"}).stderr
    assert said.count("through the host") == 1
    assert report(cards)["emulator"]["nccl_calls"] == 0
    assert (cards.folder / "v.bin").read_bytes() == by_nccl


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("HANGS", "did not finish a sum"), ("BREAKS", "NCCL failed"), ("MISCOUNTS", "sum wrong")],
)
def test_a_bad_trial_sum_falls_back_and_a_later_one_fails(cards, topics, fault, cause):
    options = ["--corpus", topics, *QUICK, "--epochs", 1, "--devices", "0,1"]
    machine = {"WORDWARP_EMULATED_GPUS": "2", "WORDWARP_NCCL_SECONDS": "1"}
    variable = f"WORDWARP_EMULATED_NCCL_{fault}"
    said = cards(*options, env={**machine, variable: "1"}).stderr
    assert "through the host" in said
    assert cause in said
    assert report(cards)["backend"] == "cuda-emulated"
    if fault != "MISCOUNTS":
        assert cause in cards.error(*options, env={**machine, variable: "4"})


def test_a_slow_card_gets_less_text(cards, topics):
    machine = {"WORDWARP_EMULATED_GPUS": "2", "WORDWARP_EMULATED_SLOW_GPU": "0"}
    cards("--corpus", topics, *QUICK, "--epochs", 2, "--devices", "0,1", env=machine)
    slow, fast = report(cards)["words_by_worker"]
    assert slow + fast == 8000
    assert 2.5 < fast / slow < 6


@pytest.mark.parametrize(("gpus", "sync"), [(4, "allreduce"), (1, "allreduce"), (4, "downpour")])
def test_nccl_within_a_rank_and_mpi_between(cards, mpirun, topics, gpus, sync):
    options = ["--corpus", topics, *QUICK, "--epochs", 3, "--alpha", 0.05]
    cards(*options, "--backend", "cpu")
    alone = report(cards)
    machine = {"WORDWARP_EMULATED_GPUS": str(gpus)}
    mpirun(cards, 2)(*options, "--backend", "cuda", "--sync", sync, env=machine)
    together = report(cards)
    assert len(together["words_by_worker"]) == max(gpus, 2)
    assert (together["emulator"]["nccl_calls"] > 0) == (gpus == 4)
    assert together["predictions"] == alone["predictions"]
    assert together["sample_loss"] < alone["sample_loss"] * (1.2 if sync == "downpour" else 1.03)


def test_a_run_moves_between_ranks_cards_and_one_process(w2v, cards, mpirun, topics):
    options = ["--corpus", topics, *QUICK, "--epochs", 2]
    w2v(*options)
    alone = report(w2v)
    options += ["--checkpoint", "run", "--resume"]
    launcher = mpirun(cards, 2).start(*options, "--backend", "cuda", "--checkpoint-every", 0)
    wait_for(w2v.folder / "run", launcher)
    shutil.copy(w2v.folder / "run", w2v.folder / "early")
    launcher.communicate(timeout=120)
    for program, flags in (w2v, []), (mpirun(w2v, 3), []), (cards, ["--devices", "0,1"]):
        shutil.copy(w2v.folder / "early", w2v.folder / "run")
        program(*options, *flags, env={"WORDWARP_EMULATED_GPUS": "2"})
        assert 0 < sum(report(w2v)["words_by_worker"]) < 8000
        assert report(w2v)["predictions"] == alone["predictions"]
