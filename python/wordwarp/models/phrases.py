"""Joins words that go together, such as "new york", with gensim's names and scores."""

import functools
import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from typing import Any

from wordwarp import _core
from wordwarp.errors import UsageError
from wordwarp.models.saving import SaveLoad, State

Scorer = Callable[..., float]
Sentences = Iterable[Iterable[str]]

#: Articles, prepositions and conjunctions, which may stand inside a phrase: "bank of america".
ENGLISH_CONNECTOR_WORDS = frozenset(
    [
        "a",
        "an",
        "the",
        "at",
        "by",
        "for",
        "from",
        "in",
        "of",
        "on",
        "to",
        "with",
        "without",
        "and",
        "or",
    ]
)


def original_scorer(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """Gives word2phrase's score, but scaled by the number of distinct words and pairs."""
    apart = worda_count * wordb_count
    return (bigram_count - min_count) / apart * len_vocab if apart else -math.inf


def npmi_scorer(
    worda_count: int,
    wordb_count: int,
    bigram_count: int,
    len_vocab: int,
    min_count: int,
    corpus_word_count: int,
) -> float:
    """Normalised pointwise mutual information, from -1 to 1."""
    if bigram_count < min_count or not worda_count * wordb_count:
        return -math.inf
    share = bigram_count / corpus_word_count
    return math.log(share * corpus_word_count**2 / (worda_count * wordb_count)) / -math.log(share)


class PhraseCounts(MutableMapping[str, int]):
    """The library's counts, as a dictionary."""

    def __init__(self, spellings: Iterable[str] = (), counts: Iterable[int] = ()) -> None:
        self._table = _core.PhraseCounts()
        for spelling, count in zip(spellings, counts, strict=True):
            self._table.set(spelling, count)

    def __reduce__(self) -> tuple[Any, ...]:
        return PhraseCounts, self._table.items()

    def __len__(self) -> int:
        return self._table.size()

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.items()[0])

    def __getitem__(self, key: str) -> int:
        if not isinstance(key, str) or not (count := self._table.count_of(key)):
            raise KeyError(key)
        return count

    def __setitem__(self, key: str, count: int) -> None:
        self._table.set(key, count)

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self._table.set(key, 0)


class TransformedCorpus:
    """Joins each sentence's phrases as it is read. It can be read as often as its source."""

    def __init__(self, obj: "_Joining", corpus: Any) -> None:
        self.obj, self.corpus = obj, corpus

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.obj._joiner(), self.corpus)

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, index: int) -> Any:
        return self.obj[self.corpus[index]]


@functools.lru_cache(maxsize=8)
def _rules(delimiter: str, connectors: frozenset[str]) -> _core.JoinedWords:
    return _core.JoinedWords(delimiter, list(connectors))


class _Joining(SaveLoad):
    threshold: float
    min_count: int
    delimiter: str
    scoring: Scorer
    connector_words: frozenset[str]

    def _scorer(self) -> Any:
        raise NotImplementedError

    def _joiner(self, with_scores: bool = False) -> Callable[[Iterable[str]], list[Any]]:
        rules, scorer = _rules(self.delimiter, frozenset(self.connector_words)), self._scorer()
        join: Callable[[Iterable[str]], list[Any]] = _core.joiner(rules, scorer, with_scores).join
        return join

    @classmethod
    def _load_other(cls, loaded: Any, fname: Any) -> Any:
        """As in gensim, Phrases and FrozenPhrases each load the other's files."""
        return loaded if isinstance(loaded, _Joining) else super()._load_other(loaded, fname)

    def analyze_sentence(self, sentence: Iterable[str]) -> Iterator[tuple[str, float | None]]:
        """Each token with its score, which is None unless it is a phrase."""
        return iter(self._joiner(True)(sentence))

    def __getitem__(self, sentence: Any) -> Any:
        """One sentence with its phrases joined, or a corpus of them."""
        items = iter(sentence)
        first = list(itertools.islice(items, 1))
        whole = itertools.chain(first, items) if items is sentence else sentence
        return (
            TransformedCorpus(self, whole)
            if first and not isinstance(first[0], str)
            else self._joiner()(whole)
        )

    def find_phrases(self, sentences: Sentences) -> dict[str, float]:
        tokens = itertools.chain.from_iterable(map(self._joiner(True), sentences))
        return {phrase: score for phrase, score in tokens if score is not None}


class Phrases(_Joining):
    max_vocab_size = 40000000
    min_reduce = 1
    corpus_word_count = 0

    def __init__(
        self,
        sentences: Sentences | None = None,
        min_count: int = 5,
        threshold: float = 10.0,
        max_vocab_size: int = 40000000,
        delimiter: str = "_",
        progress_per: int = 10000,
        scoring: str | Scorer = "default",
        connector_words: Iterable[str] = frozenset(),
    ) -> None:
        if min_count <= 0:
            raise UsageError("min_count must be at least 1")
        if (scoring == "default" and threshold <= 0) or (scoring == "npmi" and abs(threshold) > 1):
            raise UsageError("threshold must be above 0, or for npmi from -1 to 1")
        scorer = (
            {"default": original_scorer, "npmi": npmi_scorer}.get(scoring)
            if isinstance(scoring, str)
            else scoring
        )
        if scorer is None:
            raise UsageError(f'scoring must be "default", "npmi" or a function, not {scoring!r}')
        if (
            lacking := inspect.signature(npmi_scorer).parameters.keys()
            - inspect.signature(scorer).parameters.keys()
        ):
            raise UsageError(f"the scoring function must take {', '.join(sorted(lacking))}")
        self.min_count, self.threshold, self.scoring = min_count, threshold, scorer
        self.max_vocab_size, self.progress_per = max_vocab_size, progress_per
        self.delimiter = delimiter.decode() if isinstance(delimiter, bytes) else delimiter
        self.connector_words = frozenset(connector_words)
        self.vocab = PhraseCounts()
        if sentences is not None:
            self.add_vocab(sentences)

    def __repr__(self) -> str:
        settings = f"min_count={self.min_count}, threshold={self.threshold}"
        return f"{type(self).__name__}<{len(self.vocab)} vocab, {settings}>"

    def __getstate__(self) -> State:
        return vars(self) | {"vocab": self._counts().items()}

    def __setstate__(self, state: State) -> None:
        spellings, counts = state["vocab"]
        vars(self).update(state, vocab=PhraseCounts(spellings, counts.tolist()))

    def _counts(self) -> _core.PhraseCounts:
        if not isinstance(self.vocab, PhraseCounts):  # The user has assigned a plain dictionary.
            self.vocab = PhraseCounts(self.vocab, self.vocab.values())
        return self.vocab._table

    def add_vocab(self, sentences: Sentences) -> None:
        """Past `max_vocab_size`, the rarest words and pairs are forgotten."""
        new = PhraseCounts()
        counted = new._table.count_sentences(
            sentences, _rules(self.delimiter, frozenset(self.connector_words)), self.max_vocab_size
        )
        self.corpus_word_count += counted.words
        if len(self.vocab) == 0:
            self.vocab = new
            return
        self.min_reduce = max(self.min_reduce, counted.least)
        self._counts().add(new._table)
        if len(self.vocab) > self.max_vocab_size:
            self._counts().remove_below(self.min_reduce)
            self.min_reduce += 1

    def _scorer(self) -> _core.Scoring:
        totals = {
            "len_vocab": len(self.vocab),
            "min_count": self.min_count,
            "corpus_word_count": self.corpus_word_count,
        }

        def own(first: int, last: int, together: int) -> float:
            return self.scoring(
                worda_count=first, wordb_count=last, bigram_count=together, **totals
            )

        is_npmi = self.scoring is npmi_scorer
        is_usual = is_npmi or self.scoring is original_scorer
        return _core.Scoring(
            self._counts(),
            self.threshold,
            self.min_count,
            self.corpus_word_count,
            is_npmi,
            None if is_usual else own,
        )

    def score_candidate(
        self, word_a: str, word_b: str, in_between: list[str]
    ) -> tuple[str, float] | tuple[None, None]:
        phrase = self.delimiter.join([word_a, *in_between, word_b])
        score = self._scorer().score(word_a, word_b, phrase)
        return (None, None) if score is None else (phrase, score)

    def export_phrases(self) -> dict[str, float]:
        if not self.delimiter:
            raise UsageError("with no delimiter, a phrase cannot be told from a word")
        return self._scorer().export(self.delimiter)

    def freeze(self) -> "FrozenPhrases":
        return FrozenPhrases(self)


class FrozenPhrases(_Joining):
    """Keeps only the phrases above the threshold, and so takes far less memory."""

    def __init__(self, phrases_model: Phrases) -> None:
        for name in "threshold", "min_count", "delimiter", "scoring", "connector_words":
            setattr(self, name, getattr(phrases_model, name))
        self.phrasegrams = phrases_model.export_phrases()

    def __repr__(self) -> str:
        settings = f"min_count={self.min_count}, threshold={self.threshold}"
        return f"{type(self).__name__}<{len(self.phrasegrams)} phrases, {settings}>"

    def _scorer(self) -> _core.Lookup:
        return _core.Lookup(self.phrasegrams, self.threshold)

    def score_candidate(
        self, word_a: str, word_b: str, in_between: list[str]
    ) -> tuple[str, float] | tuple[None, None]:
        phrase = self.delimiter.join([word_a, *in_between, word_b])
        score = self.phrasegrams.get(phrase, -math.inf)
        return (phrase, score) if score > self.threshold else (None, None)


Phraser = FrozenPhrases
