"""The triple store, with answers as columns that `pandas.DataFrame` takes."""

import json
from collections.abc import Container
from contextlib import suppress
from typing import Literal
from urllib.parse import unquote

from wordwarp import _core
from wordwarp.arguments import (
    Backend,
    Devices,
    Paths,
    StrPath,
    choose,
    to_path,
    to_paths,
    to_placement,
    to_threads,
    whole,
)
from wordwarp.errors import UsageError
from wordwarp.models.keyedvectors import KeyedVectors

Value = str | int | float | None

_WORD = "<urn:wordwarp:"
_XSD = "^^<http://www.w3.org/2001/XMLSchema#"


def _value(term: str, is_computed: bool) -> Value:
    if term.startswith(_WORD):
        return unquote(term[len(_WORD) : -1], errors="surrogateescape")
    if not term.startswith('"'):
        return term.strip("<>") or None
    text: str = json.loads(term[: term.rindex('"') + 1])
    datatype = term[term.rindex('"') + 1 :].removeprefix(_XSD).removesuffix(">")
    if datatype == "integer" and text.removeprefix("-").isdecimal():
        return int(text)
    if is_computed and datatype == "boolean":
        return text in ("true", "1")
    if is_computed and datatype in ("decimal", "float", "double"):
        with suppress(ValueError):
            return float(text)
    return text


def _columns(
    names: list[str], rows: list[list[str]], terms: bool, computed: Container[str] = ()
) -> dict[str, list[Value]]:
    return {
        name: [(row[at] or None) if terms else _value(row[at], name in computed) for row in rows]
        for at, name in enumerate(names)
    }


class TripleStore:
    """The file that gpu_triples uses. The first `load` or `add_vectors` makes it."""

    def __init__(
        self,
        path: StrPath,
        *,
        memory: int = 2**30,
        threads: int | None = None,
        devices: Devices = None,
        backend: Backend = "auto",
    ) -> None:
        self.path = to_path(path)
        self._threads = to_threads("threads", threads)
        self._options = _core.StoreOptions()
        self._options.memory_bytes = whole("memory", memory, most=2**63)
        self._options.placement = to_placement(devices, backend)

    def __repr__(self) -> str:
        return f"TripleStore({str(self.path)!r})"

    def __len__(self) -> int:
        return self._open().size() if self.path.exists() else 0

    def _open(self) -> _core.TripleStore:
        """Opens the store for each call, which is cheap and shows what other processes added."""
        return _core.TripleStore.open(self.path)

    def load(
        self,
        files: Paths,
        *,
        input_format: Literal["auto", "ntriples", "turtle", "tsv"] = "auto",
        encoding: str = "",
    ) -> int:
        """Adds all of the files or nothing, and returns how many triples were new."""
        self._options.format = choose("input_format", input_format, _core.TripleFormat)
        self._options.encoding = encoding
        paths = to_paths(files)
        return _core.TripleStore.load_files(paths, self.path, self._options, self._threads).added

    def add_vectors(
        self,
        vectors: KeyedVectors,
        *,
        neighbours: int = 10,
        min_cosine: float = 0,
        clusters: int | None = None,
        seed: int = 1,
    ) -> int:
        """Adds each word's neighbours and cluster, as `gpu_triples from-vectors` does."""
        facts = _core.VectorFacts()
        facts.neighbours, facts.min_cosine = whole("neighbours", neighbours), min_cosine
        facts.seed = whole("seed", seed, most=2**63)
        if clusters is not None:
            facts.clusters = whole("clusters", clusters)
        load = _core.TripleStore.load_vectors
        return load(vectors._to_table(), facts, self.path, self._options, self._threads).added

    def query(self, sparql: str, *, terms: bool = False) -> dict[str, list[Value]]:
        """Answers a SELECT with plain values, or with `terms` as N-Triples spells them.

        Plain values are texts and integers. A column computed with AS also has floats and booleans.
        """
        is_ask, computed = _core.TripleStore.shape_of_query(sparql)
        if is_ask:
            raise UsageError("an ASK has no columns; give it to ask()")
        head, *lines = self._open().query(sparql, self._threads).split("\n")[:-1]
        names = [name[1:] for name in head.split("\t") if name]
        return _columns(names, [line.split("\t") for line in lines], terms, computed)

    def ask(self, sparql: str) -> bool:
        if not _core.TripleStore.shape_of_query(sparql)[0]:
            raise UsageError("a SELECT has columns; give it to query()")
        return self._open().query(sparql, self._threads) == "true\n"

    def subgraph(
        self,
        node: str,
        hops: int = 1,
        *,
        direction: Literal["both", "out", "in"] = "both",
        terms: bool = False,
    ) -> dict[str, list[Value]]:
        way = choose("direction", direction, _core.Direction)
        text = self._open().subgraph(node, whole("hops", hops), way, self._threads)
        rows = [line.split(" ", 2) for line in text.split(" .\n")[:-1]]
        return _columns(["subject", "predicate", "object"], rows, terms)

    def export(self, path: StrPath, format: Literal["ntriples", "chatscript"] = "ntriples") -> None:
        if format not in ("ntriples", "chatscript"):
            raise UsageError(f"format must be ntriples or chatscript, not {format!r}")
        self._open().export(to_path(path), self.path, format == "chatscript", self._threads)
