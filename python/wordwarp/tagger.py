"""Taggers, which `Corpus` and the models take as `tagger`."""

import os
from typing import Any

from wordwarp import _core
from wordwarp.arguments import Paths, StrPath, set_options, to_path, to_paths, to_threads
from wordwarp.errors import UsageError


def train_tagger(
    language: str | None = None,
    *,
    treebank: Paths = (),
    output: StrPath | None = None,
    threads: int | None = None,
    **training: Any,
) -> str:
    """Trains a tagger on a language's treebank, which is fetched, or on yours into `output`.

    Returns the tagger's path. Further keywords are `vectors`, `source` and `seed`.
    """
    options = _core.TaggerOptions()
    set_options(options.options(), training)
    treebanks, workers = to_paths(treebank), to_threads("threads", threads)
    if language is not None and output is None:
        return os.fspath(_core.install_tagger(language, treebanks, options, workers))
    if language is not None or output is None or not treebanks:
        raise UsageError("give a language, or else treebank and output")
    _core.train_tagger(treebanks, to_path(output), options, workers)
    return os.fspath(to_path(output))
