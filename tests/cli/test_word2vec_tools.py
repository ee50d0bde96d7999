"""word2vec.c's command lines, and phrases."""

import json
import math
import random
from collections import Counter
from itertools import pairwise

import pytest
from gensim.models import KeyedVectors


def settings(w2v, line):
    w2v(*f"-train topics.txt -output v {line} --report r".split())
    return json.loads((w2v.folder / "r").read_text())["settings"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {"model": "cbow", "alpha": 0.05, "format": "text", "dim": 100, "window": 5}),
        ("", {"sample": 1e-3, "negative": 5, "hs": False, "epochs": 5, "min_count": 5}),
        ("-cbow 0 -binary 1", {"model": "skipgram", "alpha": 0.025, "format": "word2vec"}),
        ("-hs 1", {"hs": True, "negative": 5}),
        ("-hs 1 -negative 0 -threads 1", {"hs": True, "negative": 0, "threads": 1}),
        ("-size 7 -size 9 -window 2 -iter 1", {"dim": 7, "window": 2, "epochs": 1}),
        ("-sample 0 -alpha 0.01 -min-count 2", {"sample": 0, "alpha": 0.01, "min_count": 2}),
        ("-batch-size 11 -threads 68", {"model": "skipgram", "batching": "window"}),
        ("-batch-size 1 -cbow 0", {"batching": "pair"}),
        ("-type 2 -nce 0 -cap 0", {"model": "cwindow", "alpha": 0.05}),
        ("-type 3 --seed 4 -debug 2", {"model": "structured", "seed": 4}),
    ],
)
def test_flags_and_defaults(w2v, topics, line, expected):
    found = settings(w2v, line)
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("line", ["-sise 5", "-type 4", "-size", "-nce 5", "-type 1 -cbow 1"])
def test_what_cannot_be_translated_is_named(w2v, topics, line):
    message = w2v.error(*f"--threads 1 -train topics.txt -output v {line}".split(), status=2)
    assert line.split()[0] in message


@pytest.mark.parametrize("binary", [0, 1])
def test_the_end_of_a_sentence_is_row_0(w2v, topics, binary):
    line = f"-train topics.txt -output v -save-vocab words -binary {binary} -debug 0"
    assert w2v(*line.split()).stderr == ""
    vectors = KeyedVectors.load_word2vec_format(
        w2v.folder / "v", fvocab=w2v.folder / "words", binary=binary
    )
    assert vectors.index_to_key[0] == "</s>"
    assert 0 < abs(vectors["</s>"]).max() <= 0.5 / 100
    counts = {word: vectors.get_vecattr(word, "count") for word in vectors.index_to_key}
    assert counts == {"</s>": 200, **Counter(topics.read_text().split())}


def test_a_saved_vocabulary_is_read_back(w2v, topics):
    w2v("-train", topics, "-save-vocab", "words")
    assert sorted(path.name for path in w2v.folder.iterdir()) == ["topics.txt", "words"]
    options = ["-train", topics, "-threads", 1, "-output"]
    w2v(*options, "counted")
    w2v(*options, "read", "-read-vocab", "words")
    assert (w2v.folder / "read").read_bytes() == (w2v.folder / "counted").read_bytes()

    (w2v.folder / "words").write_text("</s> 3\r\na1 7\r\nnever\t9\r\n\r\na2 4\r\nb1 8", "utf-16")
    w2v(*options, "read", "-read-vocab", "words")
    rows = (w2v.folder / "read").read_text().splitlines()
    assert [row.split()[0] for row in rows] == ["4", "</s>", "never", "b1", "a1"]
    (w2v.folder / "words").write_text("a1 7\na2 many\n")
    assert "words, line 2" in w2v.error(*options, "read", "-read-vocab", "words")


def test_classes(w2v, topics):
    w2v("-train", topics, "-output", "c", "-classes", 4, "-sample", 0, "-iter", 20, "-size", 16)
    classes = dict(line.split() for line in (w2v.folder / "c").read_text().splitlines())
    assert classes.pop("</s>") == "0"
    assert len({(word[0], number) for word, number in classes.items()}) == 4
    assert len(set(classes.values())) == 4


def plain_phrases(sentences, scoring, threshold, least):
    words = Counter(word for sentence in sentences for word in sentence)
    pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    total = words.total()

    def joins(a, b):
        if min(words[a], words[b], pairs[a, b]) < least:
            return False
        if scoring == "npmi":
            pmi = math.log(pairs[a, b] * total / (words[a] * words[b]))
            return pmi / -math.log(pairs[a, b] / total) > threshold
        return (pairs[a, b] - least) * total / (words[a] * words[b]) > threshold

    for sentence in sentences:
        rest, joined = sentence[::-1], []
        while rest:
            word = rest.pop()
            joined.append(f"{word}_{rest.pop()}" if rest and joins(word, rest[-1]) else word)
        yield joined


@pytest.mark.parametrize(("memory", "threads"), [("1G", 1), ("100K", 3)])
@pytest.mark.parametrize(("scoring", "limits"), [("word2phrase", [9, 4.1]), ("npmi", [0.3, 0.2])])
def test_phrases_equal_a_plain_version(w2v, scoring, limits, memory, threads):
    rng = random.Random(1)
    units = [*(f"w{i}" for i in range(300)), "são joão del rei", "a a", "a", "são_joão", "del mar"]
    weights = [1 / (1 + i % 150) for i in range(len(units))]
    sentences = [
        " ".join(rng.choices(units, weights, k=rng.randint(1, 9))).split() for _ in range(50_000)
    ]
    text = "\n".join(map(" ".join, sentences)).encode()
    for limit in limits:
        sentences = list(plain_phrases(sentences, scoring, limit, 4))
    options = ["--scoring", scoring, "--threshold", ",".join(map(str, limits)), "--min-count", 4]
    options += ["--memory", memory, "--threads", threads, "--save-phrases", "list"]
    out = w2v("phrases", "--corpus", "-", *options, stdin=text).stdout.decode()
    assert [line.split() for line in out.splitlines()] == sentences
    assert "são_joão_del_rei" in out


def test_word2phrase_flags(w2v):
    (w2v.folder / "in").write_text("new york\n" * 9 + "".join(f"x{i}\n" for i in range(9000)))
    w2v("phrases", "-train", "in", "-output", "out", "-debug", 2, "--save-phrases", "list")
    assert (w2v.folder / "out").read_text().startswith("new_york\n")
    score = f"{(9 - 5) * 9018 / 81:.6g}"
    assert (w2v.folder / "list").read_text().split()[4:] == ["new_york", "9", score, "1"]
    w2v("phrases", "-train", "in", "-output", "out", "-threshold", 500)
    assert (w2v.folder / "out").read_text() == (w2v.folder / "in").read_text()
