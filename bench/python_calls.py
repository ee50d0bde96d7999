"""Python's queries, small updates and phrases, beside gensim's in the same process."""

import functools
import gc
import importlib
import logging
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
from measure import ROOT
from results import Results, Table
from training import Setting

WORDS = 200_000
SENTENCE = [f"w{rank}" for rank in range(5, WORDS, WORDS // 20)]
CALLS: dict[str, Callable[[Any], object]] = {
    "`wv[word]`": lambda model: model.wv["w7"],
    "`word in wv`, for one that is not": lambda model: "absent" in model.wv,
    "`wv[20 words]`": lambda model: model.wv[SENTENCE],
    "`similarity`": lambda model: model.wv.similarity("w7", "w9"),
    "`n_similarity`": lambda model: model.wv.n_similarity(SENTENCE[:10], SENTENCE[10:]),
    "`get_mean_vector`": lambda model: model.wv.get_mean_vector(SENTENCE),
    "`doesnt_match`": lambda model: model.wv.doesnt_match(SENTENCE[:4]),
    "`most_similar`": lambda model: model.wv.most_similar("w7"),
    "the same, `restrict_vocab=1000`": lambda model: model.wv.most_similar(
        "w7", restrict_vocab=1000
    ),
    "the same, `restrict_vocab=30000`": lambda model: model.wv.most_similar(
        "w7", restrict_vocab=30_000
    ),
    "the same, `topn=None`": lambda model: model.wv.most_similar("w7", topn=None),
    "the same, `topn=10000`": lambda model: model.wv.most_similar("w7", topn=10_000),
    "`most_similar_cosmul`": lambda model: model.wv.most_similar_cosmul(["w7", "w8"], ["w9"]),
    "`rank`": lambda model: model.wv.rank("w7", "w9"),
    "`train` on one sentence": lambda model: model.train([SENTENCE], total_examples=1, epochs=1),
    "the same, five epochs": lambda model: model.train([SENTENCE], total_examples=1, epochs=5),
    "`build_vocab`, to add a word": lambda model: model.build_vocab(
        [[f"n{len(model.wv)}"] * 5], update=True
    ),
}


def seconds_for(call: Callable[[], object]) -> float:
    """The median of five rounds, after a pause in which the other's idle threads stop spinning."""
    time.sleep(0.3)
    started = time.perf_counter()
    call()
    count = max(1, int(0.05 / (time.perf_counter() - started)))
    rounds = []
    for _ in range(5):
        started = time.perf_counter()
        for _ in range(count):
            call()
        rounds.append((time.perf_counter() - started) / count)
    return median(rounds)


def packages() -> list[Any]:
    sys.path.insert(0, str(ROOT / "build/python"))
    return [importlib.import_module(f"{name}.models") for name in ("wordwarp", "gensim")]


def calls(setting: Setting) -> Results:
    """Python's queries and small updates on 200,000 words, beside gensim's."""
    counts = {f"w{rank}": 5 + 10**7 // (rank + 1) for rank in range(WORDS)}
    models = [package.Word2Vec(workers=setting.threads) for package in packages()]
    for model in models:
        model.build_vocab_from_freq(dict(counts))
        model.wv.vectors[:] = np.random.default_rng(1).normal(size=model.wv.vectors.shape) / 10
    logging.disable(logging.WARNING)
    rows = []
    for name, call in CALLS.items():
        ours, theirs = (seconds_for(functools.partial(call, model)) for model in models)
        rows.append([name, f"{1e6 * ours:,.1f}", f"{1e6 * theirs:,.1f}", f"{theirs / ours:.1f}x"])
    yield Table("Calls", ["Call", "Microseconds", "gensim's", "Speed"], rows)


def phrases(setting: Setting) -> Results:
    """Python's `Phrases` on lists of tokens, beside gensim's."""
    with setting.corpus.open(encoding="utf-8") as lines:
        sentences = [line.split() for line in lines]
    gc.freeze()
    times: dict[str, list[float]] = {}

    def timed(name: str, call: Callable[..., Any], *arguments: Any) -> Any:
        started = time.perf_counter()
        result = call(*arguments)
        times.setdefault(name, []).append(time.perf_counter() - started)
        return result

    found = []
    for package in packages():
        model = timed("learning", package.Phrases, sentences)
        frozen = timed("freezing", model.freeze)
        for name, joiner in ("joining", model), ("joining, frozen", frozen):
            found.append(timed(name, sum, map(len, joiner[sentences])))
    if found[:2] != found[2:]:
        sys.exit("the phrases differ from gensim's")
    rows = [
        [name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.0f}x"]
        for name, (ours, theirs) in times.items()
    ]
    yield Table(f"Phrases of {setting.corpus.name}", ["Step", "Seconds", "gensim's", "Speed"], rows)
