"""Counts words, and chooses those that a model keeps."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from wordwarp import _core
from wordwarp.models.keyed_rows import Key, KeyedRows
from wordwarp.utils import keep_vocab_item

Counts = dict[Key, int]
TrimRule = Callable[[Any, int, int], int | None] | None

_SENTENCE_START = 1 << 31


def _in_order_of_appearance(corpus: _core.Corpus, counts: Counts) -> Counts:
    ids = corpus.ids() % _SENTENCE_START
    first = np.empty(corpus.size(), np.int64)
    first[ids[::-1]] = np.arange(len(ids))[::-1]
    keys = list(counts)
    return {keys[at]: counts[keys[at]] for at in np.argsort(first[: len(keys)]).tolist()}


def _pruned(corpus: _core.Corpus, most: int, rule: TrimRule) -> Counts:
    """Counts words, dropping the rarest by a rising limit whenever there are over `most`."""
    keys, ids = corpus.counts(1)[0], corpus.ids()
    counts: Counter[int] = Counter()
    least = 1
    for sentence in np.split(ids % _SENTENCE_START, np.flatnonzero(ids >= _SENTENCE_START)[1:]):
        counts.update(sentence.tolist())
        if len(counts) > most:
            counts = Counter(
                {
                    at: count
                    for at, count in counts.items()
                    if keep_vocab_item(keys[at], count, least, rule)
                }
            )
            least += 1
    return {keys[at]: count for at, count in counts.items()}


def count(
    corpus: _core.Corpus | None,
    least: int,
    most_at_once: int | None,
    rule: TrimRule,
    is_sorted: bool,
) -> Counts:
    """Returns the words' counts. It may leave out words that occur less often than `least`."""
    if corpus is None:
        return {}
    if most_at_once and corpus.size() > most_at_once:
        return _pruned(corpus, most_at_once, rule)
    keys, numbers = corpus.counts(least)
    counts = dict(zip(keys, numbers.tolist(), strict=True))
    return counts if is_sorted else _in_order_of_appearance(corpus, counts)


def choose(
    counts: Mapping[Key, int],
    known: KeyedRows,
    min_count: int,
    most: int | None,
    rule: TrimRule,
    is_sorted: bool,
) -> Counts:
    """Returns the words to keep, with their counts. The known words count towards `most`."""
    if rule is None:
        kept = [key for key, count in counts.items() if count >= min_count]
    else:
        kept = [
            key for key, count in counts.items() if keep_vocab_item(key, count, min_count, rule)
        ]
    by_count = sorted(kept, key=counts.__getitem__, reverse=True)
    dropped = set(
        [key for key in by_count if key not in known.key_to_index][max(most - len(known), 0) :]
        if most
        else ()
    )
    return {key: counts[key] for key in (by_count if is_sorted else kept) if key not in dropped}


def add(counts: Counts, vectors: KeyedRows) -> None:
    """Adds the counts. New words go to the end of the keys, and get no rows yet."""
    new = [key for key in counts if key not in vectors.key_to_index]
    vectors.key_to_index.update(zip(new, range(len(vectors), len(vectors) + len(new)), strict=True))
    vectors.index_to_key += new
    vectors.allocate_vecattrs(["count"], [np.int64])
    vectors.allocate_vecattrs()
    vectors.expandos["count"][[vectors.key_to_index[key] for key in counts]] += np.array(
        list(counts.values()), np.int64
    )
