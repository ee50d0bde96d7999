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
    to_path,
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
    """Sets a search's options, among which `vectors` may be a file or a KeyedVectors."""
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
    """Tokenised documents, which may come from a generator."""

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
    """Opens files, folders, archives or an index, or else the sample. Indexes are cached.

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
        """Indexes spaCy's or Stanza's documents, or pairs of a document and its fields."""
        return cls(_Annotated(tokens.from_documents(documents)), **options)

    @classmethod
    def from_rows(
        cls, rows: Any, columns: Sequence[str] = ("word", "pos", "lemma"), **options: Any
    ) -> "Corpus":
        """Indexes one token per row: a DataFrame, dicts, or tuples whose cells `columns` names.

        Each column becomes a layer, except `document`, `sentence` and `space_after`.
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
        """The source of the tagger that gave the lemmas and tags, or None if none did."""
        return self._index.tagger_source() or None

    @property
    def regions(self) -> dict[str, list[str]]:
        """Each region's attributes, which `where` knows as REGION_ATTRIBUTE."""
        return {each.name: [a.name for a in each.attributes] for each in self._index.regions()}

    @property
    def fields(self) -> list[str]:
        """The names that `where` may use."""
        return self._index.fields()

    @property
    def gpu_bytes(self) -> int:
        """The bytes of GPU memory that the index holds, or 0 if it is on no GPU."""
        return self._index.gpu_bytes()

    def upload(self) -> None:
        """Copies the index to its GPUs now, instead of at the first job that runs there."""
        self._index.upload(self._hardware, self._threads)

    def release_gpus(self) -> None:
        """Frees the index's GPU memory now, instead of when this object is deleted."""
        self._index.release_gpus()

    def _output(self, options: Listing) -> _core.Output:
        path = options.pop("output", None)
        return _core.Output(to_path(path) if path else None, self._files)

    def count(self, word: str | None = None, *, query: str | None = None, **options: Any) -> int:
        search = _core.Search()
        _set_search(search.options(), search, {"word": word, "query": query, **options})
        return self._index.count(search, self._hardware, self._threads)

    def concordance(
        self, word: str | None = None, *, query: str | None = None, **options: Any
    ) -> Columns:
        """Takes options such as sort="R1-R3", context=10, show="pos" and where="year > 1900"."""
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
        """Makes any list by its command's name. All take layer, where, within and limit."""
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
        """Counts all words, or only what a word or a `query` matches."""
        return self.make_list("freq", word=word, **options)

    def ngrams(self, n: int = 3, **options: Any) -> Table:
        return self.make_list("ngrams", n=n, **options)

    def collocates(self, word: str | None = None, **options: Any) -> Table:
        """Lists the collocates of a word or a `query`, within a `span` such as "L3-R3"."""
        return self.make_list("collocates", word=word, **options)

    def keywords(self, reference: "Corpus | None" = None, **options: Any) -> Table:
        """Compares with a corpus, `reference_where` or a `frequency_list`.

        If none is given, it compares the subcorpus with the rest of the corpus.
        """
        return self.make_list("keywords", reference=reference, **options)

    def dispersion(self, word: str | None = None, *, parts: int = 0, **options: Any) -> Table:
        """Measures how evenly a word or a `query` is spread, or with neither, every word."""
        return self.make_list("dispersion", word=word, parts=parts or None, **options)

    def trend(self, word: str | Iterable[str] = (), *, by: str, **options: Any) -> Table:
        """Gives the rates of one or several words or queries for each value of the field `by`."""
        return self.make_list("trend", word=word, by=by, **options)

    def sketch(self, word: str | Iterable[str], **options: Any) -> Table:
        """A lemma's collocates by relation, or the differences of two. Takes `pos`, `grammar`."""
        return self.make_list("sketch", word=word, **options)
