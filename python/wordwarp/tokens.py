"""Writes the tokens of spaCy, Stanza or a table as CoNLL-U Plus, for the indexer to read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, TextIO

from wordwarp.columns import is_missing
from wordwarp.errors import UsageError

#: Other tools' names for our layers.
_ALIASES = {"form": "word", "text": "word", "token": "word", "upos": "pos", "dep": "deprel"}
#: These columns say where a token stands, and do not become layers.
_PLACES = ("document", "sentence", "space_after")
_RESERVED = {"id": "token_id", "deps": "token_deps", "misc": "token_misc"}
_CONTROLS = re.compile(r"[\x00-\x1f]")

Word = dict[str, object]


@dataclass
class Token:
    """One written word. If it has several `words`, it is a contraction."""

    text: str
    words: list[Word]
    space_after: bool = True


@dataclass
class Document:
    sentences: Iterable[list[Token]]
    fields: Mapping[str, object] = field(default_factory=dict)


def _text(value: object) -> str:
    # pandas makes floats of a column of integers with gaps.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if is_missing(value) else _CONTROLS.sub(" ", str(value)).strip()


def _spacy_sentence(span: Any, has_heads: bool) -> list[Token]:
    kept = [token for token in span if not token.is_space]
    numbers = {token.i: number for number, token in enumerate(kept, 1)}
    tokens = []
    for token in kept:
        word: Word = {
            "word": token.text,
            "lemma": token.lemma_,
            "pos": token.pos_,
            "xpos": token.tag_,
            "feats": str(token.morph),
            "ner": token.ent_type_,
        }
        if has_heads:
            is_root = token.head.i == token.i
            word |= {"head": 0 if is_root else numbers.get(token.head.i), "deprel": token.dep_}
        is_spaced = bool(token.whitespace_) or token.i + 1 not in numbers
        tokens.append(Token(token.text, [word], is_spaced))
    return tokens


def _spacy_sentences(document: Any) -> Iterator[list[Token]]:
    spans = document.sents if document.has_annotation("SENT_START") else [document]
    return (_spacy_sentence(span, document.has_annotation("DEP")) for span in spans)


def _stanza_sentences(document: Any) -> Iterator[list[Token]]:
    layers = ("text", "lemma", "upos", "xpos", "feats", "head", "deprel")
    for sentence in document.sentences:
        yield [
            Token(
                token.text,
                [
                    {_ALIASES.get(name, name): getattr(word, name) for name in layers}
                    | {"ner": token.ner}
                    for word in token.words
                ],
                token.spaces_after != "",
            )
            for token in sentence.tokens
        ]


def from_documents(documents: Any) -> Iterator[Document]:
    """Converts spaCy's or Stanza's documents, or pairs of a document and its fields."""
    is_single = hasattr(documents, "has_annotation") or hasattr(documents, "sentences")
    for item in [documents] if is_single else documents:
        document, fields = item if isinstance(item, tuple) else (item, {})
        if hasattr(document, "has_annotation"):
            yield Document(_spacy_sentences(document), fields)
        elif hasattr(document, "sentences"):
            yield Document(_stanza_sentences(document), fields)
        else:
            kind = type(document).__name__
            raise UsageError(f"a {kind} is no document of spaCy or Stanza; see Corpus.from_rows")


def _named_rows(rows: Any, columns: Sequence[str]) -> Iterator[Word]:
    if hasattr(rows, "itertuples"):
        rows, columns = rows.itertuples(index=False), list(rows.columns)
    for number, row in enumerate(rows, 1):
        cells = [row] if isinstance(row, str) else row
        if not isinstance(row, Mapping) and len(cells) > len(columns):
            raise UsageError(f"row {number} has {len(cells)} cells; name them all in columns")
        named = row.items() if isinstance(row, Mapping) else zip(columns, cells, strict=False)
        word = {_ALIASES.get(str(name).lower(), str(name).lower()): value for name, value in named}
        if not _text(word.get("word")):
            raise UsageError(f"row {number} has no word; it has {', '.join(word)}")
        yield word


def _token_of(row: Word) -> Token:
    word = {name: value for name, value in row.items() if name not in _PLACES}
    return Token(_text(row["word"]), [word], row.get("space_after", True) not in (False, ""))


def from_rows(rows: Any, columns: Sequence[str]) -> Iterator[Document]:
    """Groups rows, starting a new document or sentence wherever that column's value changes."""
    for name, own in groupby(_named_rows(rows, columns), lambda row: _text(row.get("document"))):
        sentences = groupby(own, lambda row: _text(row.get("sentence")))
        yield Document(([_token_of(row) for row in one] for _, one in sentences), {"id": name})


def _name(text: object) -> str:
    return re.sub(r"[^\w.-]", "_", str(text))


def _lines(sentence: list[Token], layers: list[str]) -> Iterator[str]:
    number = 0
    for token in sentence:
        misc = "_" if token.space_after else "SpaceAfter=No"
        if len(token.words) > 1:
            span = f"{number + 1}-{number + len(token.words)}"
            yield "\t".join([span, _text(token.text), *"_" * (len(layers) - 1), misc])
        for word in token.words:
            number += 1
            yield "\t".join([str(number), *(_text(word.get(name)) or "_" for name in layers), misc])


def write(documents: Iterable[Document], file: TextIO) -> None:
    """The columns are declared again whenever a sentence brings a new layer."""
    layers: list[str] = []
    for document in documents:
        file.write("# newdoc\n")
        for name, value in document.fields.items():
            if _text(value):
                file.write(f"# meta::{_name(name)} = {_text(value)}\n")
        for sentence in document.sentences:
            met = [name for token in sentence for word in token.words for name in word]
            if (wider := list(dict.fromkeys(["word", *layers, *met]))) != layers:
                layers = wider
                names = " ".join(_RESERVED.get(name, _name(name)) for name in layers[1:])
                file.write(f"# global.columns = ID FORM {names} MISC\n")
            file.write("".join(line + "\n" for line in _lines(sentence, layers)) + "\n")
