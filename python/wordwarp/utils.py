"""The helpers that scripts import from gensim.utils beside the models."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wordwarp.arguments import StrPath
from wordwarp.files import write_blocks

#: What a `trim_rule` may return.
RULE_DEFAULT, RULE_DISCARD, RULE_KEEP = 0, 1, 2

#: Letters and underscores, but no digits.
_WORD = re.compile(r"[^\W\d]+")


def to_unicode(text: str | bytes, encoding: str = "utf8", errors: str = "strict") -> str:
    return text if isinstance(text, str) else str(text, encoding, errors)


def to_utf8(text: str | bytes, errors: str = "strict", encoding: str = "utf8") -> bytes:
    return to_unicode(text, encoding, errors).encode()


any2unicode, any2utf8 = to_unicode, to_utf8


def deaccent(text: str | bytes) -> str:
    letters = unicodedata.normalize("NFD", to_unicode(text))
    return unicodedata.normalize(
        "NFC", "".join(own for own in letters if unicodedata.category(own) != "Mn")
    )


def simple_tokenize(text: str) -> Iterator[str]:
    return iter(_WORD.findall(text))


def tokenize(
    text: str | bytes,
    lowercase: bool = False,
    deacc: bool = False,
    encoding: str = "utf8",
    errors: str = "strict",
    to_lower: bool = False,
    lower: bool = False,
) -> Iterator[str]:
    text = to_unicode(text, encoding, errors)
    text = text.lower() if lowercase or to_lower or lower else text
    return simple_tokenize(deaccent(text) if deacc else text)


def simple_preprocess(
    doc: str | bytes, deacc: bool = False, min_len: int = 2, max_len: int = 15
) -> list[str]:
    """Words in lower case, of those lengths, that do not start with an underscore."""
    words = tokenize(doc, lower=True, deacc=deacc, errors="ignore")
    return [word for word in words if min_len <= len(word) <= max_len and word[0] != "_"]


def keep_vocab_item(
    word: Any,
    count: int,
    min_count: int,
    trim_rule: Callable[[Any, int, int], int | None] | None = None,
) -> bool:
    ruled = trim_rule(word, count, min_count) if trim_rule else RULE_DEFAULT
    return ruled == RULE_KEEP or (ruled != RULE_DISCARD and count >= min_count)


def save_as_line_sentence(corpus: Iterable[Iterable[str]], filename: StrPath) -> None:
    lines = (" ".join(sentence) + "\n" for sentence in corpus)
    write_blocks(filename, iter(lambda: "".join(itertools.islice(lines, 10_000)).encode(), b""))
