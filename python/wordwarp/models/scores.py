"""The two evaluations, in the shapes that gensim gives them."""

import importlib
import math
from pathlib import Path
from typing import NamedTuple, TypedDict

from wordwarp import _core, files
from wordwarp.arguments import StrPath, to_path, whole
from wordwarp.errors import InputError, UnsupportedError


class Section(TypedDict):
    section: str
    correct: list[tuple[str, ...]]
    incorrect: list[tuple[str, ...]]


class Correlation(NamedTuple):
    statistic: float
    #: The p-value is two-sided. It is NaN unless SciPy is installed.
    pvalue: float

    @property
    def correlation(self) -> float:
        return self.statistic


def options_for(
    most_frequent: int, case_insensitive: bool, scores_unknown: bool
) -> _core.EvaluationOptions:
    options = _core.EvaluationOptions()
    options.most_frequent = whole("restrict_vocab", most_frequent, 1, 2**63)
    options.case_sensitive, options.scores_unknown = not case_insensitive, bool(scores_unknown)
    return options


def analogies(
    table: _core.Vectors, path: StrPath, options: _core.EvaluationOptions, function: str
) -> tuple[float, list[Section]]:
    rules = {
        "most_similar": _core.AnalogyRule.add,
        "3cosmul": _core.AnalogyRule.multiply,
        "most_similar_cosmul": _core.AnalogyRule.multiply,
    }
    if function not in rules:
        raise UnsupportedError(f"similarity_function must be one of {', '.join(rules)}")
    spell = str if options.case_sensitive else str.upper
    options.rule = rules[function]
    score = table.analogies(to_path(path), options)
    sections = []
    total = Section(section="Total accuracy", correct=[], incorrect=[])
    for tally in score.sections:
        right, wrong = (
            [tuple(map(spell, question)) for question in questions]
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
    table: _core.Vectors, path: StrPath, options: _core.EvaluationOptions, delimiter: str
) -> tuple[Correlation, Correlation, float]:
    if delimiter in ("\t", " ", ",", ";"):  # The library tells these apart itself.
        score = table.similarity(to_path(path), options)
    else:
        with files.open_bytes(path) as file, files.scratch_file(Path(path).name) as copy:
            copy.write_bytes(file.read().replace(delimiter.encode(), b"\t"))
            score = table.similarity(copy, options)
    if score.scored == 0:
        raise InputError(f"every pair in {path} has a word with no vector")
    return (
        _with_pvalue(score.pearson, score.scored),
        _with_pvalue(score.spearman, score.scored),
        100 * score.skipped / (score.scored + score.skipped * (not options.scores_unknown)),
    )
