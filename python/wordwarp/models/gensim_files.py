"""The models, vectors and phrases that gensim 3 and 4 save."""

import os
import pickle
from typing import Any

import numpy as np

from wordwarp import files
from wordwarp.arguments import StrPath, to_path
from wordwarp.errors import InputError, UnsupportedInputError, warn
from wordwarp.models import inert_pickle, phrases
from wordwarp.models.fasttext import FastText
from wordwarp.models.inert_pickle import Inert, plain
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.saving import SaveLoad, State, function_named
from wordwarp.models.subwords import FastTextKeyedVectors
from wordwarp.models.word2vec import Word2Vec

_SETTINGS = (
    *("alpha", "min_alpha", "window", "shrink_windows", "min_count", "max_vocab_size", "seed"),
    *("max_final_vocab", "sorted_vocab", "null_word", "sample", "workers", "sg", "cbow_mean", "hs"),
    *("negative", "ns_exponent", "epochs", "comment", "train_count", "total_train_time", "syn1neg"),
    *("corpus_count", "corpus_total_words", "compute_loss", "running_training_loss"),
)
#: Maps the names of attributes in older gensims to those in gensim 4.
_RENAMED = {
    "syn0": "vectors",
    "index2word": "index_to_key",
    "iter": "epochs",
    "common_terms": "connector_words",
}


def _attributes(held: Inert, stem: str, is_packed: bool, is_mapped: bool) -> State:
    """Returns the object's attributes, with the arrays that gensim saved in separate files."""
    state = {name: plain(value) for name, value in held.state.items()}
    for name in filter(str.isidentifier, state.get("__numpys", ())):
        if is_packed:
            state[name] = np.load(f"{stem}.{name}.npz", allow_pickle=False)["val"]
        else:
            state[name] = np.load(
                f"{stem}.{name}.npy", "r" if is_mapped else None, allow_pickle=False
            )
    for name in "wv", "vocabulary", "trainables":
        if isinstance(state.get(name), Inert):
            state[name] = _attributes(state[name], f"{stem}.{name}", is_packed, is_mapped)
    return {_RENAMED.get(name, name): value for name, value in state.items()} | state


def _vectors(state: State) -> KeyedVectors:
    made: KeyedVectors
    if state.get("vectors_ngrams") is None:
        made = KeyedVectors(state["vectors"].shape[1])
    elif not state.get("compatible_hash", True) or len(state["vectors_ngrams"]) != state["bucket"]:
        raise UnsupportedInputError(
            "those n-grams are hashed as before gensim 3.7; load and save them with a later one"
        )
    else:
        made = FastTextKeyedVectors(
            state["vectors_vocab"].shape[1], state["min_n"], state["max_n"], state["bucket"]
        )
    made._set_keys([plain(key) for key in state["index_to_key"]])
    for name in (
        "vectors",
        "vectors_vocab",
        "vectors_ngrams",
        "vectors_lockf",
        "vectors_vocab_lockf",
        "vectors_ngrams_lockf",
    ):
        if hasattr(made, name) and isinstance(state.get(name), np.ndarray):
            setattr(made, name, state[name])
    if isinstance(made, FastTextKeyedVectors) and state.get("vectors") is None:
        made.adjust_vectors()
    # The attributes that are left out only serve gensim's own training.
    made.expandos = {
        name: plain(own)
        for name, own in state.get("expandos", {}).items()
        if name not in ("sample_int", "code", "point")
    }
    if entries := state.get("vocab"):
        made.expandos["count"] = np.array(
            [plain(entries[key].state["count"]) or 0 for key in made.index_to_key]
        )
    if len(made.vectors) != len(made):
        raise ValueError("it does not have a vector for each key")
    return made


def _model(kind: type[Word2Vec], state: State) -> Word2Vec:
    state = state.get("vocabulary", {}) | state.get("trainables", {}) | state
    wv = _vectors({"bucket": state.get("bucket")} | state.get("wv", state))
    settings = {name: state[name] for name in _SETTINGS if state.get(name) is not None}
    if settings.get("hs"):
        warn(
            "gensim's softmax has another tree, so syn1 starts at zero; train before calling score"
        )
    model = kind.from_state(settings | {"wv": wv, "vector_size": wv.vector_size})
    model._fit_outputs()
    return model


def _text(value: Any) -> Any:
    return value.decode() if isinstance(value, bytes) else value


def _scorer(named: Any) -> Any:
    module, name = (
        named.origin if isinstance(named, type) and issubclass(named, Inert) else ("gensim", named)
    )
    if not module.startswith("gensim"):
        return function_named(module, name)
    return phrases.npmi_scorer if "npmi" in name else phrases.original_scorer


def _phrases(state: State) -> SaveLoad:
    delimiter = _text(state["delimiter"])
    own = {"threshold": state["threshold"], "min_count": state["min_count"], "delimiter": delimiter}
    own["scoring"] = _scorer(state.get("scoring", "default"))
    own["connector_words"] = frozenset(map(_text, state.get("connector_words", ())))
    if "phrasegrams" in state:
        own["phrasegrams"] = {
            delimiter.join(map(_text, key)) if isinstance(key, tuple) else _text(key): plain(
                score[1] if isinstance(score, tuple) else score
            )
            for key, score in state["phrasegrams"].items()
        }
        return phrases.FrozenPhrases.from_state(own)
    own |= {
        name: state[name]
        for name in ("max_vocab_size", "min_reduce", "corpus_word_count")
        if name in state
    }
    return phrases.Phrases.from_state(
        own | {"vocab": (list(map(_text, state["vocab"])), np.array(list(state["vocab"].values())))}
    )


def load(fname: StrPath, is_mapped: bool) -> SaveLoad:
    try:
        with files.open_bytes(fname) as file:
            held = inert_pickle.read(file)
    except (pickle.UnpicklingError, EOFError, OverflowError, MemoryError) as error:
        raise InputError(f"{fname} is a damaged pickle ({error})") from error
    module, name = held.origin if isinstance(held, Inert) else ("builtins", type(held).__name__)
    if module.startswith("wordwarp."):
        raise UnsupportedInputError(
            f"{fname} was written by pickle and not by `save`; if you trust it, use pickle.load"
        )
    is_vectors, is_phrases = (
        name.endswith("KeyedVectors"),
        name in ("Phrases", "FrozenPhrases", "Phraser"),
    )
    if not (is_vectors or is_phrases or name in ("Word2Vec", "FastText")):
        raise UnsupportedInputError(
            f"{fname} is a pickle of a {name}, and not of vectors, phrases or their models"
        )
    state = _attributes(
        held, os.fspath(to_path(fname)), os.fspath(fname).endswith((".gz", ".bz2")), is_mapped
    )
    if is_phrases:
        return _phrases(state)
    return (
        _vectors(state)
        if is_vectors
        else _model(FastText if name == "FastText" else Word2Vec, state)
    )
