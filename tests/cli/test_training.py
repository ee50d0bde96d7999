import contextlib
import gzip
import json
import os
import pty
import random
import signal

import pytest

COMMANDS = "similar analogy vector eval convert phrases cluster plot selftest"
LEARN = ["--dim", 16, "--sample", 0, "--window", 3]


def read_report(path):
    return json.loads(path.read_text())


@pytest.mark.parametrize(
    ("corpus", "options", "output"),
    [("pt.br.txt.gz", [], "pt.br.bin"), ("text8", ["--format", "text"], "text8.vec")],
)
def test_default_output_is_named_after_the_corpus(w2v, topics, tmp_path, corpus, options, output):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / corpus).write_bytes(gzip.compress(topics.read_bytes()))
    assert w2v("train", "--corpus", f"in/{corpus}", *options).stdout == b""
    assert (tmp_path / output).read_bytes().startswith(b"40 100\n")


def test_report(w2v, topics, tmp_path):
    result = w2v("--corpus", topics, "--model", "cbow", "--epochs", 3, "--report", "r", *LEARN)
    report = read_report(tmp_path / "r")
    assert (report["backend"], report["tokens"], report["vocabulary"]) == ("cpu", 4000, 40)
    assert report["settings"]["alpha"] == 0.05
    assert report["words_by_worker"] == [12000]
    assert report["predictions"] == 12000
    assert report["words_per_second"] == pytest.approx(12000 / report["seconds"]["train"])
    assert report["peak_memory_bytes"] > 1e6
    assert report["loss"][2] < report["loss"][0]
    assert f"epoch 3/3: loss {report['loss'][2]:.4f}" in result.stderr
    assert "emulator" not in report


def test_config_file_yields_to_flags(w2v, topics, tmp_path):
    lines = ["# mine", "dim = 7", "epochs=2", "min_count = 3", "lowercase = true", "devices = 0,1"]
    lines += ['corpus = "topics.txt"', "backend = cpu", "[similar]", "top = 3"]
    (tmp_path / "c.ini").write_bytes("\r\n".join(lines).encode("utf-16"))
    w2v("--config", "c.ini", "--epochs", 1, "--report", "r")
    settings = read_report(tmp_path / "r")["settings"]
    expected = {"dim": 7, "epochs": 1, "min_count": 3, "lowercase": True, "devices": [0, 1]}
    assert {name: settings[name] for name in expected} == expected
    (tmp_path / "c.ini").write_text("dims = 7\n")
    assert '"dims"' in w2v.error("--config", "c.ini", status=2)


def test_help_version_and_quiet(w2v, topics):
    for command in [], *([name] for name in COMMANDS.split()):
        assert w2v(*command, "--help").stdout.startswith(b"Examples:\n  gpu_w2v")
    assert w2v("--version").stdout.startswith(b"gpu_w2v 0.")
    assert w2v("--corpus", topics, "--quiet").stderr == ""


@pytest.mark.parametrize("no_color", ["", "1"])
def test_terminal_shows_a_bar(w2v, topics, no_color):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": no_color}
    topics.write_text(topics.read_text() * 100)
    process = w2v.start("--corpus", topics, "--epochs", 100000, stderr=theirs, env=env)
    os.close(theirs)
    shown = b""
    while b"left" not in shown:
        shown += os.read(ours, 4096)
    process.send_signal(signal.SIGINT)
    with contextlib.suppress(OSError):
        while block := os.read(ours, 4096):
            shown += block
    process.communicate()
    assert b"\rtraining [" in shown
    assert b"words/s" in shown
    assert (b"\x1b[1;31m" in shown) == (not no_color)


def test_similar(w2v, topics):
    w2v("--corpus", topics, *LEARN)
    out = w2v("similar", "--vectors", "topics.bin", "--top", 9, "--format", "tsv", "A3").stdout
    rows = [line.split("\t") for line in out.decode().splitlines()]
    assert rows[0] == ["word", "neighbour", "cosine"]
    assert {row[1] for row in rows[1:]} == {f"a{i}" for i in range(10)} - {"a3"}
    assert '"nope"' in w2v.error("similar", "--vectors", "topics.bin", "a1", "nope")


@pytest.mark.parametrize("output", ["out.bin", "out.txt"])
def test_gensim_agrees_on_our_vectors(w2v, sample, tmp_path, output):
    models = pytest.importorskip("gensim.models")
    w2v("--corpus", "-", "--min-count", 1, "--epochs", 200, "-o", output, stdin=sample.encode())
    theirs = models.KeyedVectors.load_word2vec_format(tmp_path / output, binary=".bin" in output)
    words = theirs.index_to_key
    assert set(words) == set(sample.split())

    listed = w2v("similar", "--vectors", output, "--format", "tsv", "não").stdout.decode()
    for line, (word, cosine) in zip(
        listed.splitlines()[1:], theirs.most_similar("não"), strict=True
    ):
        assert line.split("\t")[1] == word
        assert float(line.split("\t")[2]) == pytest.approx(cosine, abs=1e-5)

    rng = random.Random(1)
    questions, pairs = [": all"], []
    for _ in range(300):
        a, b, c = rng.sample(words, 3)
        d = rng.choice(theirs.most_similar([b, c], [a], topn=2))[0]
        questions.append(f"{a} {b.upper()} {c} {d}")
        pairs.append(f"{a}\t{b}\t{rng.randrange(5)}")
    (tmp_path / "q").write_text("\n".join(questions))
    (tmp_path / "p").write_text("\n".join(pairs))
    tests = ["--analogies", "q", "--similarity", "p", "--most-frequent", 400]
    ours = json.loads(w2v("eval", "--vectors", output, *tests, "--format", "json").stdout)
    accuracy, _ = theirs.evaluate_word_analogies(tmp_path / "q", restrict_vocab=400)
    _, spearman, unknown = theirs.evaluate_word_pairs(tmp_path / "p", restrict_vocab=400)
    assert 0.2 < accuracy < 0.9
    assert ours["analogies"]["accuracy"] == pytest.approx(accuracy)
    assert ours["similarity"]["spearman"] == pytest.approx(spearman[0], abs=1e-3)
    assert ours["similarity"]["coverage"] == pytest.approx(1 - unknown / 100)


def test_without_a_gpu(w2v, topics, tmp_path):
    hidden = {"env": {"CUDA_VISIBLE_DEVICES": ""}}
    notes = w2v("--corpus", topics, "--devices", "0,1", "--report", "r", **hidden).stderr
    assert notes.count("running on the CPU") == 1
    assert read_report(tmp_path / "r")["backend"] == "cpu"
    assert "no usable GPU" in w2v.error("--corpus", "missing", "--backend", "cuda", **hidden)
    compared = w2v("--corpus", topics, "--compare", **hidden)
    assert compared.stdout.split()[:3] == [b"phase", b"cpu", b"read"]
    assert "no GPU times" in compared.stderr
    assert b"GPU: skipped" in w2v("selftest", **hidden).stdout


def test_emulated_gpu_is_used_and_named_as_such(emulated_w2v, topics, tmp_path):
    options = ["--corpus", topics, "--epochs", 2, "--report", "r", *LEARN]
    result = emulated_w2v(*options, "--devices", "1", env={"WORDWARP_EMULATED_GPUS": "2"})
    assert "(device 1, " in result.stderr
    report = read_report(tmp_path / "r")
    assert report["backend"] == "cuda-emulated"
    assert report["emulator"]["launches"] == 3  # The trial step, and one for each epoch.
    emulated_w2v(*options)
    assert read_report(tmp_path / "r")["emulator"]["launches"] == 0  # Too small a job.


def test_emulated_ids_go_up_once_if_they_fit(emulated_w2v, topics, tmp_path):
    def uploaded(epochs, **env):
        flags = ["--backend", "cuda", "--dim", 500, "--window", 1, "--sample", 1e-5]
        emulated_w2v("--corpus", topics, *flags, "--epochs", epochs, "--report", "r", env=env)
        return read_report(tmp_path / "r")["emulator"]["bytes_to_device"]

    assert uploaded(1) == uploaded(2) == uploaded(5)
    # The weights take 164 kB, and the ids stay only if twice that would still fit.
    no_room = {"WORDWARP_EMULATED_MEMORY": "500000"}
    assert uploaded(3, **no_room) - uploaded(2, **no_room) >= 4 * 4000


def test_emulated_kernels_end_before_a_watchdog_does(emulated_w2v, tmp_path):
    (tmp_path / "few").write_text("a b c d e f g\n" * 3000)
    options = [
        "--corpus",
        "few",
        "--backend",
        "cuda",
        "--epochs",
        1,
        "--sample",
        0,
        "--report",
        "r",
    ]
    for batching in "window", "combined":
        emulated_w2v(*options, "--batching", batching, "--dim", 4)
        # The trial step, and then at least two for an epoch that one warp trains alone.
        assert read_report(tmp_path / "r")["emulator"]["launches"] >= 3
    message = emulated_w2v.error(*options, env={"WORDWARP_EMULATED_WATCHDOG_MS": "5"})
    assert "watchdog" in message


def test_emulated_compare_and_selftest(emulated_w2v, topics):
    table = emulated_w2v("--corpus", topics, "--compare", "--epochs", 2, *LEARN).stdout.decode()
    assert table.split()[:3] == ["phase", "cpu", "cuda-emulated"]
    checks = emulated_w2v("selftest").stdout.decode()
    assert "GPU (cuda-emulated)" in checks
    assert "cbow step, 2045 dimensions" in checks
    assert "cbow combined gemm step" in checks
    assert checks.endswith(" passed, 0 failed\n")


@pytest.mark.parametrize(
    ("setting", "value", "reason"),
    [
        ("DRIVER", "0", "no NVIDIA driver"),
        ("DRIVER", "11040", "driver supports CUDA 11.4"),
        ("GPUS", "0", "sees no GPU"),
        ("CAPABILITY", "52", "compute capability 5.2"),
        ("MEMORY", "90000", "has 90.0 kB free"),
    ],
)
def test_emulated_obstacles_are_told_apart(emulated_w2v, topics, setting, value, reason):
    options = ["--corpus", topics, "--devices", 0, "--dim", 300]
    env = {f"WORDWARP_EMULATED_{setting}": value}
    assert reason in emulated_w2v.error(*options, "--backend", "cuda", env=env)
    fallen_back = emulated_w2v(*options, env=env).stderr
    assert reason in fallen_back
    assert "training on cpu" in fallen_back


def test_emulated_wrong_device_lists_the_others(emulated_w2v, topics):
    assert "has: device 0" in emulated_w2v.error("--corpus", topics, "--devices", 3, status=2)
