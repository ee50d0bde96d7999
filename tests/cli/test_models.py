import gzip
import json
import shutil
import struct
import subprocess

import numpy as np
import pytest

LEARN = ["--dim", 16, "--sample", 0, "--window", 3]
SEEN = ["não", "the", "a"]
UNSEEN = ["coraçãozinho", "ÉCOLE", "naïveté", "ç", "日本語", "ferrymen"]


def our_vectors(w2v, path, words):
    lines = w2v("vector", "--vectors", path, *words).stdout.decode().splitlines()
    assert [line.split()[0] for line in lines] == words
    return np.array([line.split()[1:] for line in lines], dtype=float)


@pytest.fixture
def subword_model(w2v, sample, tmp_path):
    def train(*options):
        common = ["--corpus", "-", "--min-count", 1, "--dim", 12, "--epochs", 30, "--buckets", 1500]
        for name, format in ("m.bin", "fasttext"), ("m.vec", "text"):
            files = ["--threads", 1, "--format", format, "-o", name]
            w2v(*common, *options, *files, stdin=sample.encode())
        return tmp_path / "m.bin"

    return train


SUBWORD_OPTIONS = ["--subwords 3-6", "--subwords 1-4 --model cbow", "--subwords 2 --hs"]


@pytest.mark.parametrize("options", SUBWORD_OPTIONS)
def test_gensim_reads_our_subwords(w2v, subword_model, options):
    models = pytest.importorskip("gensim.models")
    path = subword_model(*options.split())
    theirs = models.fasttext.load_facebook_model(path).wv
    assert not any(word in theirs.key_to_index for word in UNSEEN)
    ours = our_vectors(w2v, path, SEEN + UNSEEN)
    assert np.allclose(ours, theirs[SEEN + UNSEEN], rtol=1e-4, atol=1e-6)
    as_trained = models.KeyedVectors.load_word2vec_format(path.with_suffix(".vec"))
    assert as_trained.index_to_key == theirs.index_to_key
    assert np.allclose(as_trained.vectors, theirs.vectors, rtol=1e-4, atol=1e-6)


@pytest.mark.skipif(not shutil.which("fasttext"), reason="fasttext is not installed")
@pytest.mark.parametrize("options", SUBWORD_OPTIONS)
def test_fasttext_reads_our_subwords(w2v, subword_model, options):
    path = subword_model(*options.split())
    words = SEEN + UNSEEN
    printed = subprocess.check_output(
        ["fasttext", "print-word-vectors", path], input="\n".join(words), text=True
    )
    theirs = np.array([line.split()[1:] for line in printed.splitlines()], dtype=float)
    assert np.allclose(our_vectors(w2v, path, words), theirs, rtol=1e-4, atol=1e-6)


@pytest.mark.skipif(not shutil.which("fasttext"), reason="fasttext is not installed")
def test_we_read_fasttext_s_own_files(w2v, sample, tmp_path):
    (tmp_path / "text").write_text("".join(f"__label__a {line}\n" for line in sample.splitlines()))
    small = ["-input", "text", "-dim", "8", "-bucket", "999", "-minCount", "1", "-thread", "1"]
    for model in "skipgram", "supervised":
        command = ["fasttext", model, *small, "-output", model, "-verbose", "0"]
        subprocess.run(command, cwd=tmp_path, check=True)
    words = [*SEEN, *UNSEEN]
    printed = subprocess.check_output(
        ["fasttext", "print-word-vectors", tmp_path / "skipgram.bin"],
        input=" ".join(words),
        text=True,
    )
    theirs = np.array([line.split()[1:] for line in printed.splitlines()], dtype=float)
    (tmp_path / "m.gz").write_bytes(gzip.compress((tmp_path / "skipgram.bin").read_bytes()))
    assert np.allclose(our_vectors(w2v, "m.gz", words), theirs, rtol=1e-4, atol=1e-6)
    assert "classifier" in w2v.error("vector", "--vectors", "supervised.bin", "the")


def test_similar_takes_an_unseen_word(w2v, topics):
    w2v("--corpus", topics, "--subwords", "2-3", "--buckets", 9999, "--format", "fasttext", *LEARN)
    lines = (
        w2v("similar", "--vectors", "topics.bin", "--top", 10, "c77").stdout.decode().splitlines()
    )
    assert lines[0] == "c77 (unseen, from its n-grams)"
    assert {line.split()[0] for line in lines[1:]} == {f"c{i}" for i in range(10)}
    assert '"zz"' in w2v.error("similar", "--vectors", "topics.bin", "zz")


def test_a_damaged_fasttext_file_names_the_place(w2v, subword_model):
    path = subword_model("--subwords", "3-6")
    whole = path.read_bytes()
    nan_at = len(whole) // 2 // 4 * 4
    for damaged, place in [
        (whole[:30], "the header is missing"),
        (whole[:200], "word "),
        (whole[: len(whole) // 2], "input row "),
        (whole[:-1], "output row "),
        (whole[:nan_at] + b"\xff" * 8 + whole[nan_at + 8 :], "not a finite number"),
        (whole[:40] + struct.pack("<i", 2**31 - 1) + whole[44:], "a row for each word and bucket"),
        (whole[:4] + struct.pack("<i", 13) + whole[8:], "format 13"),
    ]:
        path.write_bytes(damaged)
        assert place in w2v.error("vector", "--vectors", path, "the")


def test_the_output_matrix_predicts_the_topic(w2v, topics, tmp_path):
    models = pytest.importorskip("gensim.models")
    files = ["--format", "fasttext", "--save-output", "out.vec"]
    w2v("--corpus", topics, "--hs", "--negative", 5, *files, *LEARN)
    model = models.fasttext.load_facebook_model(tmp_path / "topics.bin")
    output = models.KeyedVectors.load_word2vec_format(tmp_path / "out.vec")
    assert np.array_equal(output.vectors, model.syn1neg)
    topic = np.array([word[0] for word in output.index_to_key])
    scores = model.wv.vectors @ output.vectors.T
    same = topic[:, None] == topic
    assert scores[same].min() > scores[~same].max()


@pytest.mark.parametrize("model", ["cwindow", "structured"])
def test_position_models_know_left_from_right(w2v, tmp_path, model):
    models = pytest.importorskip("gensim.models")
    (tmp_path / "t").write_text("".join(f"l{i % 7} m{i % 5} r{i % 3}\n" for i in range(2000)))
    options = ["--model", model, "--dim", 10, "--window", 1, "--sample", 0, "--epochs", 5]
    w2v("--corpus", "t", *options, "-o", "in.vec", "--save-output", "out.vec")
    inputs, outputs = (
        models.KeyedVectors.load_word2vec_format(tmp_path / name) for name in ("in.vec", "out.vec")
    )
    before, after = outputs["m0"].reshape(2, 10)
    assert inputs["l0"] @ before > inputs["r0"] @ before
    assert inputs["r0"] @ after > inputs["l0"] @ after


def test_options_reach_the_training(w2v, topics, tmp_path):
    options = ["--max-vocab", 40, "--fixed-window", "--ns-exponent", 0.5, "--min-alpha", 0.01]
    w2v("--corpus", topics, "--epochs", 200, "--profile", "--report", "r", *options, *LEARN)
    report = json.loads((tmp_path / "r").read_text())
    assert report["predictions"] == 200 * 200 * 2 * (19 + 18 + 17)
    assert (report["settings"]["ns_exponent"], report["settings"]["min_alpha"]) == (0.5, 0.01)
    assert sum(report["time_split"].values()) == pytest.approx(1)
    w2v("--corpus", topics, "--save-vocab", "all")
    w2v("--corpus", topics, "--save-vocab", "few", "--max-vocab", 7)
    assert (tmp_path / "few").read_text().split() == (tmp_path / "all").read_text().split()[:14]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--negative 0", ["--negative 0", "--hs"]),
        ("--hs --batching pair", ["--batching pair", "--hs"]),
        ("--hs --negative 5 --batching combined", ["--batching combined", "--hs"]),
        ("--batching combined --model cwindow", ["--batching combined", "--model cwindow"]),
        ("--batching combined --subwords 3-6", ["--batching combined", "--subwords"]),
        ("--kernel gemm --backend cpu", ["--kernel gemm", "--backend cpu"]),
        ("--kernel gemm --model structured", ["--kernel gemm", "--model structured"]),
        ("--kernel gemm --batching pair", ["--kernel gemm", "--batching pair"]),
        ("--format fasttext --model cwindow", ["--format fasttext", "--model cwindow"]),
        ("--hs --save-output o.bin", ["--save-output", "--hs"]),
        ("--buckets 10", ["--buckets", "--subwords"]),
        ("--combine-windows 4", ["--combine-windows", "--batching combined"]),
        ("--subwords 6-3", ["--subwords", "6-3"]),
        ("--subwords three", ["--subwords", "three"]),
        ("--min-alpha 0.1", ["--min-alpha", "0.025"]),
        ("--ns-exponent 75", ["--ns-exponent"]),
    ],
)
def test_nonsense_is_refused_by_name_before_reading(w2v, options, named):
    message = w2v.error("--corpus", "missing", *options.split(), status=2)
    assert all(name in message for name in named), message


def test_emulated_gemm_calls_cublas_and_fused_does_not(emulated_w2v, topics, tmp_path):
    topics.write_text("\n".join(topics.read_text().splitlines()[:20]))
    options = ["--corpus", topics, "--backend", "cuda", "--epochs", 1, "--report", "r", *LEARN]
    absent = {"WORDWARP_CUBLAS": str(tmp_path / "libcublas.so")}
    emulated_w2v(*options, env=absent)
    assert json.loads((tmp_path / "r").read_text())["emulator"]["cublas_calls"] == 0
    emulated_w2v(*options, "--kernel", "gemm")
    calls = json.loads((tmp_path / "r").read_text())["emulator"]["cublas_calls"]
    assert calls > 0
    assert calls % 3 == 0
    message = emulated_w2v.error("--corpus", "missing", "--kernel", "gemm", env=absent)
    assert "cuBLAS could not be loaded" in message
    assert "--kernel fused" in message
