"""Stop words and simple filters. The list of words is our own, and shorter than gensim's."""

import re
import string
from collections.abc import Collection, Iterable

_FUNCTION_WORDS = """
    a an the this that these those some any each every no all both either neither few many much
    more most less least other another such own same several
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what whoever whatever someone something anyone anything everyone
    everything nobody nothing none
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would
    about above across after against along among around at before behind below beside between
    beyond by down during except for from in into of off on onto out over per since through
    throughout to toward towards under until up upon via with within without
    and or but nor so yet if because although though unless whereas whether while as than
    when where why how then there here now again also always ever never not often only just very
    too quite rather still even already almost however therefore thus once else
"""
STOPWORDS = frozenset(_FUNCTION_WORDS.split())


def remove_stopword_tokens(
    tokens: Iterable[str], stopwords: Collection[str] | None = None
) -> list[str]:
    return [
        token for token in tokens if token not in (STOPWORDS if stopwords is None else stopwords)
    ]


def remove_stopwords(s: str, stopwords: Collection[str] | None = None) -> str:
    return " ".join(remove_stopword_tokens(s.split(), stopwords))


def strip_punctuation(s: str) -> str:
    return re.sub(f"[{re.escape(string.punctuation)}]+", " ", s)


def strip_tags(s: str) -> str:
    return re.sub("<[^>]+>", "", s)


def strip_numeric(s: str) -> str:
    return re.sub("[0-9]+", "", s)


def strip_non_alphanum(s: str) -> str:
    return re.sub(r"\W", " ", s)


def strip_multiple_whitespaces(s: str) -> str:
    return re.sub(r"\s+", " ", s)


def strip_short(s: str, minsize: int = 3) -> str:
    return " ".join(word for word in s.split() if len(word) >= minsize)
