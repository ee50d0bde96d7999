"""Comparing the vectors of two corpora."""

import copy
from typing import Any, TypeVar

from wordwarp import _core
from wordwarp.arguments import Paths, StrPath, set_options, to_path, to_threads, whole
from wordwarp.corpus import Corpus, Table, columns_of
from wordwarp.models.keyedvectors import KeyedVectors

_Vectors = TypeVar("_Vectors", bound=KeyedVectors)


def align(vectors: _Vectors, to: KeyedVectors, anchors: int = 10_000) -> _Vectors:
    """Returns a copy rotated into the space of `to`, fitted on the commonest shared words."""
    size = vectors.vector_size
    rotation = (
        vectors._to_table()
        .rotation_to(to._to_table(), whole("anchors", anchors, 1))
        .reshape(size, size)
    )
    aligned = copy.deepcopy(vectors)
    for name in "vectors", "vectors_vocab", "vectors_ngrams":
        if hasattr(aligned, name):
            setattr(aligned, name, getattr(aligned, name) @ rotation)
    return aligned


def change(
    before: Corpus | Paths,
    after: Corpus | Paths,
    *,
    output: StrPath | None = None,
    case_sensitive: bool = False,
    threads: int | None = None,
    **options: Any,
) -> Table:
    """Ranks words by how far their meaning moved. The keywords are `gpu_w2v change`'s flags."""
    request = _core.ChangeOptions()
    set_options(request.options(), options)
    request.case_sensitive = case_sensitive
    first, second = (
        own if isinstance(own, Corpus) else Corpus(own, threads=threads) for own in (before, after)
    )
    file = _core.Output(to_path(output) if output else None, first._files + second._files)
    return columns_of(
        _core.measure_change(
            first._index, second._index, request, file, to_threads("threads", threads)
        )
    )
