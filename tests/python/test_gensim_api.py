"""Word2Vec, FastText and KeyedVectors, held to gensim and to the program."""

import gc
import inspect
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
from operator import attrgetter

import gensim
import numpy as np
import pytest
from gensim.test.utils import datapath

import wordwarp
from wordwarp import CallbackAny2Vec, FastText, KeyedVectors, Word2Vec, errors

SCRIPT = """
from PACKAGE.models import FastText, KeyedVectors, Word2Vec
from PACKAGE.models.callbacks import CallbackAny2Vec
from PACKAGE.models.word2vec import LineSentence

class Watch(CallbackAny2Vec):
    losses = []
    def on_train_begin(self, model): print("begin", len(model.wv))
    def on_epoch_begin(self, model): print("epoch", len(self.losses))
    def on_epoch_end(self, model): self.losses.append(model.get_latest_training_loss())
    def on_train_end(self, model): print("end", self.losses == sorted(self.losses) > [0])

sentences = LineSentence("topics.txt")
model = Word2Vec(vector_size=20, window=4, min_count=1, sg=1, sample=0, workers=1)
model.build_vocab(sentences, progress_per=100)
print(model.corpus_count, model.corpus_total_words, model.wv.get_vecattr("a1", "count"), model)
print(model.train(sentences, total_examples=model.corpus_count, epochs=model.epochs,
                  compute_loss=True, callbacks=[Watch()]))
print([word[0] for word, _ in model.wv.most_similar("b3", topn=5)])
print(model.wv.doesnt_match(["a1", "a2", "c4", "a3"]), model.wv[["a1", "a2"]].shape)

model.save("w.model")
model = Word2Vec.load("w.model")
more = [["a1", "novel", "a2", "a5"]] * 300
model.build_vocab(more, update=True)
model.train(more, total_examples=model.corpus_count, epochs=3)
print(len(model.wv), model.wv.most_similar("novel")[0][0][0], model.window, model.epochs)

model.wv.save_word2vec_format("w.bin", binary=True)
loaded = KeyedVectors.load_word2vec_format("w.bin", binary=True, limit=30)
print(len(loaded), loaded.vectors.dtype, (loaded[3] == model.wv[loaded.index_to_key[3]]).all())
fast = FastText(sentences, vector_size=8, bucket=1000, epochs=1)
print("a1x" in fast.wv, "a1x" in fast.wv.key_to_index, fast.wv["a1x"].shape, "a1x" in model.wv)
"""


def test_a_gensim_script_prints_the_same(topics):
    def output(package):
        command = [sys.executable, "-c", SCRIPT.replace("PACKAGE", package)]
        return subprocess.check_output(command, cwd=topics.parent, text=True)

    assert output("wordwarp") == output("gensim")


@pytest.mark.parametrize(
    "name",
    [
        *("Word2Vec", "FastText", "Word2Vec.build_vocab", "Word2Vec.train"),
        *(f"KeyedVectors.{verb}_word2vec_format" for verb in ("load", "save")),
        *(f"KeyedVectors.evaluate_word_{what}" for what in ("analogies", "pairs")),
        "KeyedVectors.most_similar",
        "Phrases",
    ],
)
def test_names_order_and_defaults_are_gensims(name):
    def arguments(package):
        found = package.models
        for part in name.split("."):
            found = getattr(found, part)
        each = inspect.signature(found).parameters.values()
        return [(p.name, p.default) for p in each if p.kind == p.POSITIONAL_OR_KEYWORD]

    assert arguments(wordwarp) == arguments(gensim)


@pytest.mark.parametrize("name", ["KeyedVectors", "Phrases", "phrases.FrozenPhrases"])
def test_every_public_method_is_there_with_gensims_arguments(name):
    theirs, ours = (attrgetter(name)(package.models) for package in (gensim, wordwarp))
    # Deprecated, or only there to raise.
    gone = {"word_vec", "words_closer_than", "similarity_unseen_docs"}
    for method, function in inspect.getmembers(theirs, inspect.isroutine):
        if not method.startswith("_") and method not in gone:
            expected = [p.name for p in inspect.signature(function).parameters.values()]
            found = list(inspect.signature(getattr(ours, method)).parameters)
            if "args" not in expected:
                assert found[: len(expected)] == expected, method


def test_errors_are_exceptions(lines, tmp_path):
    for kind, part, call in [
        (TypeError, "'size'", lambda: Word2Vec(size=10)),
        (ValueError, "2048", lambda: Word2Vec(vector_size=5000)),
        (ValueError, "window", lambda: Word2Vec(window=2.5)),
        (ValueError, "lowercase is for files", lambda: Word2Vec(lines, lowercase=True)),
        (TypeError, "type float", lambda: Word2Vec([["a", 1.5]])),
        (NotImplementedError, "word_ngrams", lambda: FastText(word_ngrams=2)),
        (TypeError, "corpus_file=", lambda: Word2Vec("text.txt")),
        (ZeroDivisionError, "", lambda: Word2Vec([str(1 / n)] for n in (1, 0))),
        (OSError, "absent", lambda: Word2Vec(corpus_file=tmp_path / "absent")),
        (errors.InputError, "min_count=5", lambda: Word2Vec([["rare"]])),
        (RuntimeError, "build_vocab", lambda: Word2Vec().train(lines)),
        (KeyError, "absent", lambda: Word2Vec(lines).wv["absent"]),
        (errors.DivergenceError, "", lambda: Word2Vec(lines, alpha=900, sample=0)),
        (errors.OutputError, "no/x", lambda: Word2Vec(lines).save(tmp_path / "no/x")),
        (wordwarp.Error, "", lambda: Word2Vec(lines, devices=[999], backend="cuda")),
    ]:
        with pytest.raises(kind, match=part or None):
            call()


@pytest.mark.parametrize(("kind", "flags"), [(Word2Vec, []), (FastText, ["--subwords", "3-6"])])
def test_every_way_in_gives_the_programs_vectors(w2v, topics, lines, kind, flags):
    same = ["--model=cbow", "--alpha=0.025", "--min-alpha=0.0001", "--threads=1", *flags]
    w2v("--corpus", topics, "--epochs=5", *same, "--output", "v.bin", "--checkpoint", "run")
    expected = gensim.models.KeyedVectors.load_word2vec_format(w2v.folder / "v.bin", binary=True)
    in_steps = kind(workers=1)
    in_steps.build_vocab(corpus_file=topics)
    in_steps.train(lines)
    models = [kind(corpus_file=topics, workers=1), kind(map(iter, lines), workers=1), in_steps]
    for model in [*models, kind.load(w2v.folder / "run")]:
        assert model.wv.index_to_key == expected.index_to_key
        np.testing.assert_array_equal(model.wv.vectors, expected.vectors)
    in_steps.save(w2v.folder / "saved")
    w2v("--corpus", topics, "--update", "saved")


def test_tokens_are_taken_as_they_are(tmp_path):
    tokens = ["New York", "", " ", "a\nb", "e\u0301", "é", "x" * 5000, "\0"]
    FastText([tokens] * 5, vector_size=4).save(tmp_path / "model")
    vectors = FastText.load(tmp_path / "model").wv
    assert sorted(vectors.key_to_index) == sorted(tokens)
    with pytest.raises(OSError, match="holds a space"):
        vectors.save_word2vec_format(tmp_path / "v.txt")
    with pytest.warns(wordwarp.WordwarpWarning, match="split it"):
        Word2Vec(["one sentence"] * 9, sample=0)


def test_vectors_are_a_view_that_outlives_its_model(lines):
    model = Word2Vec(lines, vector_size=10)
    view, copy = model.wv.vectors, model.wv.vectors.copy()
    assert not view.flags.owndata
    assert np.shares_memory(view, model.wv["a1"])
    held = model.wv
    model.train(lines)
    assert not np.array_equal(held.vectors, copy)
    del model, held
    gc.collect()
    np.testing.assert_array_equal(view, copy)


def test_a_callback_sees_each_epoch_and_may_stop_the_run(lines, tmp_path):
    seen = []

    class Stop(CallbackAny2Vec):
        def on_epoch_end(self, model):
            seen.append(model.wv.vectors)
            model.save(tmp_path / "epoch")
            if len(seen) == 2:
                raise StopIteration

    model = Word2Vec()
    model.build_vocab(lines)
    with pytest.raises(StopIteration):
        model.train(lines, callbacks=[Stop()])
    assert not np.array_equal(*seen)
    np.testing.assert_array_equal(model.wv.vectors, seen[1])
    np.testing.assert_array_equal(Word2Vec.load(tmp_path / "epoch").wv.vectors, seen[1])


def test_queries_and_scores_equal_gensims(tmp_path):
    rng = np.random.default_rng(1)
    questions, pairs = datapath("questions-words.txt"), datapath("wordsim353.tsv")
    with open(questions) as one, open(pairs) as other:  # noqa: PTH123
        words = sorted({*one.read().split()[:900], *other.read().split()[::2]})
    theirs = gensim.models.KeyedVectors(6)
    theirs.add_vectors(words, rng.normal(size=(len(words), 6)))
    theirs.save_word2vec_format(tmp_path / "v.txt")
    ours = KeyedVectors.load_word2vec_format(tmp_path / "v.txt")
    a, b, c = words[5], words[50], words[150]
    for method, arguments in [
        ("most_similar", {"positive": a}),
        ("most_similar", {"positive": [a, (b, 0.3)], "negative": [c], "topn": 4}),
        ("most_similar", {"positive": [theirs[a], b], "restrict_vocab": 60}),
        ("most_similar", {"positive": [b], "clip_start": 30, "clip_end": 90}),
        ("most_similar_cosmul", {"positive": [a, b], "negative": [c]}),
        ("most_similar_cosmul", {"positive": [a, theirs[b]], "topn": 3}),
        ("similar_by_vector", {"vector": theirs[a]}),
    ]:
        got, expected = (dict(getattr(v, method)(**arguments)) for v in (ours, theirs))
        assert list(got) == list(expected)
        assert got == pytest.approx(expected, rel=1e-3)
    assert ours.most_similar(a, topn=None) == pytest.approx(
        theirs.most_similar(a, topn=None), abs=1e-5
    )
    assert ours.similarity(a, b) == pytest.approx(theirs.similarity(a, b), abs=1e-5)
    assert ours.evaluate_word_analogies(questions) == theirs.evaluate_word_analogies(questions)
    for method, arguments in [
        ("n_similarity", ([a, b, "absent"], [c])),
        ("distances", (a, [b, c])),
        ("get_mean_vector", ([a, "absent", theirs[b]], [1, 5, -2])),
        ("relative_cosine_similarity", (a, b)),
        ("rank", (a, b)),
    ]:
        assert getattr(ours, method)(*arguments) == pytest.approx(
            getattr(theirs, method)(*arguments), abs=1e-5
        )
    assert ours.doesnt_match(words[:9]) == theirs.doesnt_match(words[:9])
    strict = {"case_insensitive": False, "dummy4unknown": True}
    assert (
        ours.evaluate_word_analogies(questions, **strict)[0]
        == theirs.evaluate_word_analogies(questions, **strict)[0]
    )
    got, expected = (own.evaluate_word_pairs(pairs, **strict) for own in (ours, theirs))
    assert [got[0][0], got[1][0], got[2]] == pytest.approx(
        [expected[0][0], expected[1][0], expected[2]], abs=1e-4
    )
    got, expected = ours.evaluate_word_pairs(pairs), theirs.evaluate_word_pairs(pairs)
    assert [*got[0], *got[1], got[2]] == pytest.approx(
        [*expected[0], *expected[1], expected[2]], abs=1e-4
    )


def test_other_threads_run_and_ctrl_c_stops_training(lines):
    def interrupt():
        time.sleep(0.3)
        signal.raise_signal(signal.SIGINT)

    model = Word2Vec(vector_size=2000, negative=1000, window=100, sg=1, sample=0, alpha=1e-3)
    model.build_vocab(lines)
    before = model.wv.vectors
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        model.train(lines * 50, epochs=100000)
    np.testing.assert_array_equal(model.wv.vectors, before)


def test_a_forked_process_can_train(lines):
    Word2Vec(lines * 20)
    child = multiprocessing.get_context("fork").Process(target=Word2Vec, args=[lines * 20])
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
