"""Concordances and lists, as columns that `pandas.DataFrame` takes."""

from collections.abc import Iterable
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core, programs
from wordwarp.arguments import (
    Backend,
    Devices,
    Paths,
    Reading,
    StrPath,
    apply_reading,
    to_paths,
    to_placement,
    to_threads,
    whole,
)
from wordwarp.errors import UsageError
from wordwarp.models.keyedvectors import KeyedVectors

Columns = dict[str, list[str] | NDArray[Any]]

_ANY = 2**63


class Matching(TypedDict, total=False):
    case_sensitive: bool
    ignore_accents: bool
    #: Any of `Corpus.layers`.
    layer: str
    #: A filter on documents and regions, such as 'year >= 1900 & u_who = A'.
    where: str


class Listing(TypedDict, total=False):
    case_sensitive: bool
    #: Any of `Corpus.layers`.
    layer: str
    where: str
    stop_words: Iterable[str]
    min_count: int
    #: A column's name.
    sort: str
    limit: int | None


def _query(word: str | None, query: str | None, matching: Matching) -> _core.Query:
    if unknown := matching.keys() - Matching.__optional_keys__:
        raise TypeError(f"there is no argument '{min(unknown)}'")
    if (word is None) == (query is None):
        raise UsageError("give a word, or else CQL as query=")
    made = _core.Query()
    made.words, made.cql, made.where = word or "", query or "", matching.get("where", "")
    made.case_sensitive = bool(matching.get("case_sensitive"))
    made.ignore_accents = bool(matching.get("ignore_accents"))
    made.layer = matching.get("layer", "word")
    return made


def _node(word: str | None, query: str | None, listing: Listing) -> _core.Query:
    matching = Matching(
        case_sensitive=listing.get("case_sensitive", False),
        layer=listing.get("layer", "word"),
        where=listing.get("where", ""),
    )
    return _query(word, query, matching)


def _columns(made: _core.List) -> Columns:
    labels, values = made.rows()
    first, *others = made.columns()
    columns: Columns = {first.name: labels}
    for column, numbers in zip(others, values.T, strict=True):
        columns[column.name] = numbers.astype(np.int64 if column.is_count else np.float64)
    return columns


class Corpus:
    """Files, folders, archives or an index; with none, the sample. Indexes are cached."""

    def __init__(
        self,
        paths: Paths | None = None,
        *,
        metadata: StrPath = "",
        threads: int | None = None,
        devices: Devices = None,
        backend: Backend = "auto",
        **reading: Unpack[Reading],
    ) -> None:
        self._threads = to_threads("threads", threads)
        self._placement = to_placement(devices, backend)
        sample: Paths = programs.installed("share/wordwarp/sample") or []
        files = to_paths(sample if paths is None else paths)
        if len(files) == 1 and _core.Index.is_index(files[0]):
            if reading or metadata:
                raise UsageError("an index keeps the tokeniser and metadata that it was made with")
            self._index = _core.Index.open(files[0])
            return
        options = _core.IndexOptions()
        options.metadata = str(metadata)
        apply_reading(reading, options.text)
        self._index = _core.Index.open_cached(files, options, self._threads)

    def __repr__(self) -> str:
        return f"Corpus<tokens={self.tokens}, documents={self.documents}>"

    @property
    def tokens(self) -> int:
        return self._index.tokens()

    @property
    def documents(self) -> int:
        return self._index.documents()

    @property
    def layers(self) -> list[str]:
        return self._index.layers()

    @property
    def regions(self) -> dict[str, list[str]]:
        """The attributes of each, which `where` knows as REGION_ATTRIBUTE."""
        return {each.name: [a.name for a in each.attributes] for each in self._index.regions()}

    @property
    def fields(self) -> list[str]:
        """The names that `where` may use."""
        return self._index.fields()

    def count(
        self, word: str | None = None, *, query: str | None = None, **matching: Unpack[Matching]
    ) -> int:
        return self._index.count(_query(word, query, matching), self._threads)

    def concordance(
        self,
        word: str | None = None,
        *,
        query: str | None = None,
        sort: str = "",
        context: int = 10,
        limit: int | None = None,
        sample: int | None = None,
        seed: int = 1,
        locale: str = "",
        vectors: KeyedVectors | None = None,
        **matching: Unpack[Matching],
    ) -> Columns:
        """`vectors` are for sort="sense"."""
        ordering = _core.Ordering()
        ordering.keys, ordering.locale, ordering.placement = sort, locale, self._placement
        ordering.seed = whole("seed", seed, most=_ANY)
        if limit is not None:
            ordering.limit = whole("limit", limit, most=_ANY)
        if sample is not None:
            ordering.sample = whole("sample", sample, most=_ANY)
        if vectors is not None:
            ordering.vectors = vectors._table
        found = _query(word, query, matching)
        text = self._index.lines(found, ordering, whole("context", context), self._threads)
        names = text[: text.index("\n")].split("\t")
        cells = text.replace("\n", "\t").split("\t")[len(names) : -1]
        columns: Columns = {name: cells[at :: len(names)] for at, name in enumerate(names)}
        columns["position"] = np.array(columns["position"], dtype=np.int64)
        return columns

    def freq(self, **listing: Unpack[Listing]) -> Columns:
        return _columns(_core.List.frequencies(self._index, self._options(listing), self._threads))

    def ngrams(self, n: int = 3, **listing: Unpack[Listing]) -> Columns:
        options = self._options(listing)
        return _columns(_core.List.ngrams(self._index, whole("n", n), options, self._threads))

    def collocates(
        self,
        word: str | None = None,
        *,
        query: str | None = None,
        span: str = "L3-R3",
        **listing: Unpack[Listing],
    ) -> Columns:
        around = _core.CollocateOptions()
        around.span = _core.Span.parse(span)
        node, options = _node(word, query, listing), self._options(listing)
        return _columns(_core.List.collocates(self._index, node, around, options, self._threads))

    def keywords(
        self,
        reference: "Corpus | None" = None,
        *,
        reference_where: str = "",
        frequency_list: StrPath = "",
        **listing: Unpack[Listing],
    ) -> Columns:
        """Against another corpus, a subcorpus or a file; by default, what `where` leaves out."""
        against = _core.Reference()
        against.where, against.frequency_list = reference_where, str(frequency_list)
        if reference is not None:
            against.index = reference._index
        options = self._options(listing)
        return _columns(_core.List.keywords(self._index, against, options, self._threads))

    def dispersion(
        self,
        word: str | None = None,
        *,
        query: str | None = None,
        parts: int = 0,
        **listing: Unpack[Listing],
    ) -> Columns:
        """Of a word or a query, or with neither of every word."""
        over = _core.Parts()
        over.count = whole("parts", parts)
        node = None if word is None and query is None else _node(word, query, listing)
        options = self._options(listing)
        return _columns(_core.List.dispersion(self._index, node, over, options, self._threads))

    def _options(self, listing: Listing) -> _core.ListOptions:
        if unknown := listing.keys() - Listing.__optional_keys__:
            raise TypeError(f"there is no argument '{min(unknown)}'")
        if isinstance(listing.get("stop_words"), str):
            raise UsageError("stop_words takes a list of words")
        options = _core.ListOptions()
        options.placement = self._placement
        options.case_sensitive = bool(listing.get("case_sensitive"))
        options.layer = listing.get("layer", "word")
        options.where, options.sort = listing.get("where", ""), listing.get("sort", "")
        options.stop_words = list(listing.get("stop_words", []))
        options.min_count = whole("min_count", listing.get("min_count", 1), most=_ANY)
        if listing.get("limit") is not None:
            options.limit = whole("limit", listing["limit"], most=_ANY)
        return options
