"""Concordances and lists, as columns that `pandas.DataFrame` takes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core, files, programs, tokens
from wordwarp.arguments import (
    Backend,
    Devices,
    Paths,
    StrPath,
    set_options,
    to_paths,
    to_placement,
    to_threads,
    values_of,
)
from wordwarp.columns import Column, is_column_or_table
from wordwarp.errors import UsageError
from wordwarp.models.keyedvectors import KeyedVectors

Columns = dict[str, list[str] | NDArray[Any]]
#: The options of a search and of a list, by their keywords.
Matching = dict[str, Any]
Listing = dict[str, Any]


def _set_search(declared: _core.Options, search: _core.Search, options: Matching) -> None:
    """`vectors` may be a file or a table."""
    if isinstance(options.get("vectors"), KeyedVectors):
        search.vectors = options.pop("vectors")._to_table()
    set_options(declared, options)


class Table(Columns):
    """A list's columns. `method` names the variants of its measures, and their totals."""

    method = ""


def columns_of(made: _core.List) -> Table:
    labels, texts, values = made.rows()
    first, *others = made.columns()
    table = Table({first.name: labels})
    table.method = made.method()
    worded = [column.name for column in others if column.is_text]
    for column, numbers in zip(others, values.T, strict=True):
        kind = np.int64 if column.is_count else np.float64
        table[column.name] = (
            texts[worded.index(column.name) :: len(worded)]
            if column.is_text
            else numbers.astype(kind)
        )
    return table


class _Annotated:
    """Documents that are in memory, or still being made."""

    def __init__(self, documents: Iterable[tokens.Document]) -> None:
        self._documents = documents

    def index(self, options: _core.Indexing, threads: int) -> _core.Index:
        with files.scratch_file("tokens") as path:
            with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
                tokens.write(self._documents, file)
            set_options(options.options(), {"input_format": "conllu"})
            return _core.Index.of_file(path, options, threads)


def _index_column(column: Column, options: _core.Indexing, threads: int) -> _core.Index:
    with files.scratch_file("row") as path:
        name = column.write(path, with_fields=True)
        set_options(options.options(), {"input_format": "jsonl", "text_column": name})
        return _core.Index.of_file(path, options, threads)


class Corpus:
    """Files, folders, archives or an index; with none, the sample. Indexes are cached.

    It also takes a table or a column of pandas, Arrow or Hugging Face, with a document in each row.

    Further keywords, here and in the methods, are gpu_concord's flags with underscores.
    Lines and lists also take `output`, a file such as "table.xlsx" or "chart.svg".
    """

    def __init__(
        self,
        paths: Paths | Any = None,
        *,
        metadata: StrPath = "",
        threads: int | None = None,
        devices: Devices = None,
        backend: Backend = "auto",
        gpu_memory: int | str | None = None,
        **reading: Any,
    ) -> None:
        self._threads = to_threads("threads", threads)
        self._hardware = _core.Hardware()
        self._hardware.placement = to_placement(devices, backend)
        set_options(self._hardware.options(), {"gpu_memory": gpu_memory})
        self._indexing = _core.Indexing()
        set_options(self._indexing.options(), {"metadata": metadata, **reading})
        self._files: list[StrPath] = []
        if isinstance(paths, _Annotated):
            self._index = paths.index(self._indexing, self._threads)
            return
        if is_column_or_table(paths):
            column = Column(paths, reading.get("text_column"))
            self._index = _index_column(column, self._indexing, self._threads)
            return
        sample: Paths = programs.installed("share/wordwarp/sample") or []
        own = self._files = to_paths(sample if paths is None else paths)
        if len(own) == 1 and _core.Index.is_index(own[0]):
            if reading.keys() - {"memory"} or metadata:
                raise UsageError("an index keeps the tokeniser and metadata that it was made with")
            self._index = _core.Index.open(own[0])
            return
        self._index = _core.Index.open_cached(own, self._indexing, self._hardware, self._threads)

    @classmethod
    def from_documents(cls, documents: Any, **options: Any) -> "Corpus":
        """Of spaCy's or Stanza's documents, or of pairs of one and a dict of its fields."""
        return cls(_Annotated(tokens.from_documents(documents)), **options)

    @classmethod
    def from_rows(
        cls, rows: Any, columns: Sequence[str] = ("word", "pos", "lemma"), **options: Any
    ) -> "Corpus":
        """Of a token to a row: a DataFrame, dicts, or tuples whose cells `columns` names.

        Each column is a layer, but for `document`, `sentence` and `space_after`.
        """
        return cls(_Annotated(tokens.from_rows(rows, columns)), **options)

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
    def tagger_source(self) -> str | None:
        """What taught the tagger that gave the lemmas and tags, if one did."""
        return self._index.tagger_source() or None

    @property
    def regions(self) -> dict[str, list[str]]:
        """The attributes of each, which `where` knows as REGION_ATTRIBUTE."""
        return {each.name: [a.name for a in each.attributes] for each in self._index.regions()}

    @property
    def fields(self) -> list[str]:
        """The names that `where` may use."""
        return self._index.fields()

    @property
    def gpu_bytes(self) -> int:
        """What it holds of GPUs' memory; 0 if it is on none."""
        return self._index.gpu_bytes()

    def upload(self) -> None:
        """Put it on its GPUs now. The first job that runs there would do so too."""
        self._index.upload(self._hardware, self._threads)

    def release_gpus(self) -> None:
        """Give back their memory without waiting for this object's end."""
        self._index.release_gpus()

    def _output(self, options: Listing) -> _core.Output:
        path = options.pop("output", None)
        return _core.Output(to_paths(path)[0] if path else None, self._files)

    def count(self, word: str | None = None, *, query: str | None = None, **options: Any) -> int:
        search = _core.Search()
        _set_search(search.options(), search, {"word": word, "query": query, **options})
        return self._index.count(search, self._hardware, self._threads)

    def concordance(
        self, word: str | None = None, *, query: str | None = None, **options: Any
    ) -> Columns:
        """Takes such as sort="R1-R3", context=10, show="year,pos" and where="year > 1900"."""
        output = self._output(options)
        request = _core.LinesRequest()
        _set_search(request.options(), request.search, {"word": word, "query": query, **options})
        columns: Columns = dict(
            zip(*self._index.lines(request, self._hardware, output, self._threads), strict=True)
        )
        columns["position"] = np.array(columns["position"], dtype=np.int64)
        return columns

    def make_list(
        self,
        name: str,
        *,
        stop_words: Iterable[str] = (),
        reference: "Corpus | None" = None,
        frequency_list: StrPath = "",
        **options: Any,
    ) -> Table:
        """Any list, by its command's name. All take layer, where, within and limit."""
        if isinstance(stop_words, str):
            raise UsageError("stop_words takes a list of words")
        output = self._output(options)
        request = _core.ListRequest(name)
        declared = request.options()
        if (reference or frequency_list) and "reference" not in values_of(declared):
            raise TypeError(f"{name} takes no reference")
        _set_search(declared, request.search, options)
        request.list.stop_words = list(stop_words)
        request.list.memory = self._indexing.memory
        request.reference.frequency_list = str(frequency_list)
        if reference is not None:
            request.reference.index = reference._index
        return columns_of(self._index.make_list(request, self._hardware, output, self._threads))

    def freq(self, word: str | None = None, **options: Any) -> Table:
        """Of all words, or of what a word or a `query` matches."""
        return self.make_list("freq", word=word, **options)

    def ngrams(self, n: int = 3, **options: Any) -> Table:
        return self.make_list("ngrams", n=n, **options)

    def collocates(self, word: str | None = None, **options: Any) -> Table:
        """Of a word or a `query`, within a `span` such as "L3-R3"."""
        return self.make_list("collocates", word=word, **options)

    def keywords(self, reference: "Corpus | None" = None, **options: Any) -> Table:
        """Against a corpus, `reference_where` or a `frequency_list`; else the rest."""
        return self.make_list("keywords", reference=reference, **options)

    def dispersion(self, word: str | None = None, *, parts: int = 0, **options: Any) -> Table:
        """Of a word or a `query`, or with neither of every word."""
        return self.make_list("dispersion", word=word, parts=parts or None, **options)

    def trend(self, word: str | Iterable[str] = (), *, by: str, **options: Any) -> Table:
        """The rates of one or several words, or of one or several `query`, by a field."""
        return self.make_list("trend", word=word, by=by, **options)

    def sketch(self, word: str | Iterable[str], **options: Any) -> Table:
        """A lemma's collocates by relation, or the differences of two. Takes `pos`, `grammar`."""
        return self.make_list("sketch", word=word, **options)
