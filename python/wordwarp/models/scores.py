"""The two evaluations, in the shapes that gensim gives them."""

import importlib
import math
from typing import NamedTuple, TypedDict

from wordwarp import _core
from wordwarp.arguments import StrPath, whole
from wordwarp.errors import InputError, UnsupportedError


class Section(TypedDict):
    section: str
    correct: list[tuple[str, ...]]
    incorrect: list[tuple[str, ...]]


class Correlation(NamedTuple):
    statistic: float
    #: Two-sided. NaN unless SciPy is installed.
    pvalue: float

    @property
    def correlation(self) -> float:
        return self.statistic


def _options(most_frequent: int) -> _core.EvaluationOptions:
    options = _core.EvaluationOptions()
    options.most_frequent = whole("restrict_vocab", most_frequent, 1, 2**63)
    return options


def analogies(
    table: _core.Vectors, path: StrPath, most_frequent: int, function: str
) -> tuple[float, list[Section]]:
    rules = {
        "most_similar": _core.AnalogyRule.add,
        "3cosmul": _core.AnalogyRule.multiply,
        "most_similar_cosmul": _core.AnalogyRule.multiply,
    }
    if function not in rules:
        raise UnsupportedError(f"similarity_function must be one of {', '.join(rules)}")
    options = _options(most_frequent)
    options.rule = rules[function]
    score = table.analogies(path, options)
    sections = []
    total = Section(section="Total accuracy", correct=[], incorrect=[])
    for tally in score.sections:
        right, wrong = (
            [tuple(word.upper() for word in question) for question in questions]
            for questions in (tally.right, tally.wrong)
        )
        sections.append(Section(section=tally.section, correct=right, incorrect=wrong))
        total["correct"] += right
        total["incorrect"] += wrong
    return score.total.correct / max(1, score.total.answered), [*sections, total]


def _with_pvalue(statistic: float | None, pairs: int) -> Correlation:
    if statistic is None:
        return Correlation(math.nan, math.nan)
    try:
        incomplete_beta = importlib.import_module("scipy.special").betainc
    except ImportError:
        return Correlation(statistic, math.nan)
    return Correlation(statistic, float(incomplete_beta(pairs / 2 - 1, 0.5, 1 - statistic**2)))


def word_pairs(
    table: _core.Vectors, path: StrPath, most_frequent: int, encoding: str
) -> tuple[Correlation, Correlation, float]:
    options = _options(most_frequent)
    options.encoding = encoding
    score = table.similarity(path, options)
    if score.scored == 0:
        raise InputError(f"every pair in {path} has a word with no vector")
    return (
        _with_pvalue(score.pearson, score.scored),
        _with_pvalue(score.spearman, score.scored),
        100 * score.skipped / (score.scored + score.skipped),
    )
