"""Word vectors, concordances, triples and remote jobs."""

import importlib
from typing import TYPE_CHECKING, Any

from wordwarp.errors import Error, WordwarpWarning

if TYPE_CHECKING:
    from wordwarp import matutils, models, parsing, remote, utils
    from wordwarp.corpus import Corpus
    from wordwarp.meaning import align, change
    from wordwarp.models import (
        CallbackAny2Vec,
        FastText,
        FrozenPhrases,
        KeyedVectors,
        LineSentence,
        PathLineSentences,
        Phrases,
        Text8Corpus,
        Word2Vec,
    )
    from wordwarp.tagger import train_tagger
    from wordwarp.triples import TripleStore

__version__ = "0.1.0"
__all__ = [
    "CallbackAny2Vec",
    "Corpus",
    "Error",
    "FastText",
    "FrozenPhrases",
    "KeyedVectors",
    "LineSentence",
    "PathLineSentences",
    "Phrases",
    "Text8Corpus",
    "TripleStore",
    "Word2Vec",
    "WordwarpWarning",
    "align",
    "change",
    "matutils",
    "models",
    "parsing",
    "remote",
    "train_tagger",
    "utils",
]

if not TYPE_CHECKING:
    # NumPy and the library load when first used, since the commands need neither.
    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module 'wordwarp' has no attribute '{name}'")
        if name in ("matutils", "models", "parsing", "remote", "utils"):
            return importlib.import_module(f"wordwarp.{name}")
        homes = {"Corpus": "corpus", "TripleStore": "triples", "train_tagger": "tagger"}
        homes |= {"align": "meaning", "change": "meaning"}
        home = homes.get(name, "models")
        return getattr(importlib.import_module(f"wordwarp.{home}"), name)

    def __dir__() -> list[str]:
        return __all__
