"""What the tuner may change and what it prints. Its accuracy is for bench/ to show."""

import json
import os
import shlex
import subprocess

import pytest

QUICK = ["--trial-seconds", 0.01, "--check-seconds", 0.5, "--report", "tuned.json"]
TASK = ["dim", "window", "negative"]


def tune(program, *flags):
    output = program("tune", *QUICK, *flags).stdout.decode()
    return output, json.loads((program.folder / "tuned.json").read_text())


def tried(report, *names):
    return {tuple(timing[name] for name in names) for timing in report["timings"]}


def test_it_leaves_the_task_alone_and_prints_a_command_that_runs(w2v, topics):
    corpus = topics.rename(topics.with_name("it's $(touch x) a.txt"))
    flags = ["--corpus", corpus, "--dim", 12, "--lowercase", "--output=-v.bin"]
    output, report = tune(w2v, *flags, "--lock", "negative=15")
    assert tried(report, *TASK) == {(12, 5, 15)}
    assert tried(report, "batching") == set(zip(["tile", "pool", "window", "pair", "combined"]))
    assert "# predicted: " in output
    assert "# measured: " in output
    assert "by a log-linear fit" in output
    path = f"{w2v.path.parent}:{os.environ['PATH']}"
    subprocess.run(["sh", "-c", output], cwd=w2v.folder, env={"PATH": path}, check=True)
    assert (w2v.folder / "-v.bin").read_bytes().startswith(b"40 12\n")
    assert not (w2v.folder / "x").exists()
    assert " --negative 15" in shlex.join(shlex.split(output, comments=True))


def test_a_flag_that_is_given_is_locked(w2v, topics):
    _, report = tune(w2v, "--corpus", topics, "--batching", "pair", "--threads", 1)
    assert tried(report, "batching", "threads") == {("pair", 1)}
    assert report["median_error"] == {"mlp": None, "log_linear": None}


def test_a_budget_buys_the_largest_model_that_fits(w2v, topics):
    search = ["--corpus", topics, "--search", "dim,window", "--trials", 8, "--time-budget"]
    _, report = tune(w2v, *search, 1e6)
    assert [report["settings"][name] for name in TASK] == [384, 12, 5]
    assert (384, 12, 5) in tried(report, *TASK)
    assert "over the budget" in w2v("tune", *QUICK, *search, 1e-9).stderr


def test_a_score_is_kept_or_missed_aloud(w2v, topics):
    pairs = [f"a{i} {t}{i + 1} {9 if t == 'a' else 1}" for i in range(9) for t in "ab"]
    (w2v.folder / "pairs").write_text("\n".join(pairs))
    flags = ["--corpus", topics, "--sample", 0, "--search", "dim", "--similarity", "pairs"]
    _, report = tune(w2v, *flags, "--trials", 8, "--keep-score", 0.8)
    assert report["score"] >= 0.8
    assert "the best has 0.8" in w2v.error("tune", *QUICK, *flags, "--trials=8", "--keep-score=.99")


def test_it_learns_from_reports_of_like_runs(w2v, topics):
    (w2v.folder / "runs").mkdir()
    w2v("--corpus", topics, "--dim", 77, "--report", "runs/like.json")
    w2v("--corpus", topics, "--model", "cbow", "--dim", 33, "--report", "runs/unlike.json")
    _, report = tune(w2v, "--corpus", topics, "--reports", "runs", "--trials", 3)
    assert tried(report, "dim") == {(100,), (77,)}
    assert report["settings"]["dim"] == 100
    assert "no report" in w2v.error("tune", "--corpus", topics, "--reports", topics)


def test_it_tries_a_gpu_and_its_kernels(emulated_w2v, topics):
    topics.write_text("a b c d e f\n" * 20)
    flags = ["--dim", 4, "--epochs", 1, "--lock", "batching=window", "threads=1", "--trials", 3]
    _, report = tune(emulated_w2v, "--corpus", topics, *flags)
    expected = {("cpu", "fused"), ("cuda", "fused"), ("cuda", "gemm")}
    assert tried(report, "backend", "kernel") == expected


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--search", "dim"], "just the smallest"),
        (["--time-budget", 5], "--search"),
        (["--search", "dim", "--keep-score", 0.3], "--analogies"),
        (["--lock", "colour=red"], "none of threads"),
        (["--lock", "batching=odd"], "--batching"),
        (["--lock", "window=900"], "from 1 to 100"),
        (["--lock", "negative"], "negative=15"),
    ],
)
def test_bad_usage(w2v, topics, flags, cause):
    assert cause in w2v.error("tune", "--corpus", topics, *flags, status=2)
