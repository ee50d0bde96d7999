"""Stores models as checkpoints that gpu_w2v --update can read, with extra sections for Python."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordwarp import _core
from wordwarp.arguments import values_of
from wordwarp.models import arrays
from wordwarp.models.arrays import Floats
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.saving import CLASSES, STATE_SECTION, SaveLoad, State, read_state
from wordwarp.models.subwords import FastTextKeyedVectors
from wordwarp.models.texts import READING
from wordwarp.models.weights import Weights


def _is_spelled(key: object) -> bool:
    return isinstance(key, int | np.integer) or (
        isinstance(key, str) and key.encode(errors="ignore").decode() == key
    )


def _fits_checkpoint(model: Weights) -> bool:
    wv = model.wv
    matrices = [
        wv.vectors,
        getattr(wv, "vectors_vocab", wv.vectors),
        *(getattr(model, name, None) for name in model._output_names()),
    ]
    has_rows = all(
        own is not None and len(own) == len(wv) and own.dtype == np.float32 for own in matrices
    )
    return (
        len(wv) == len(wv.key_to_index) > 0 and has_rows and all(map(_is_spelled, wv.index_to_key))
    )


def stored_form(model: Weights) -> tuple[State, _core.Checkpoint | None]:
    """Splits a model into state and a checkpoint, which is None if the model does not fit one."""
    state = model.__getstate__()
    if not _fits_checkpoint(model):
        return state, None
    options, reading = model._train_options(), model._corpus_options(model.min_count or 0)
    checkpoint = model._held_model(options).to_checkpoint(
        model._held_weights(), options, reading, model.train_count > 0
    )
    # The state gets a shallow copy of `wv`, without the matrices that the checkpoint holds.
    wv: Any = type(model.wv).__new__(type(model.wv))
    vars(wv).update(vars(model.wv))
    no_rows = arrays.zeros(0, wv.vector_size)
    if isinstance(wv, FastTextKeyedVectors):
        state["_other_ngrams"] = arrays.pack(wv.vectors_ngrams, without=_buckets_of(checkpoint))
        wv.vectors_vocab = wv.vectors_ngrams = no_rows
    else:
        wv.vectors = no_rows
    return {name: value for name, value in state.items() if name not in model._output_names()} | {
        "wv": wv
    }, checkpoint


def _buckets_of(checkpoint: _core.Checkpoint) -> NDArray[np.uint32]:
    return checkpoint.section("buckets").view(np.uint32)


def _state_of_program(checkpoint: _core.Checkpoint) -> tuple[type[SaveLoad], State]:
    """Makes the state for a checkpoint that has no Python section, such as one from gpu_w2v."""
    training, reading = checkpoint.train_options(), checkpoint.corpus_options()
    values = values_of(training.options()) | values_of(reading.options())
    same = "window", "epochs", "alpha", "min_alpha", "sample", "seed", "negative", "ns_exponent"
    state = {name: values[name] for name in (*same, "reproducible", "min_count", "layer")}
    state |= {
        "vector_size": values["dim"],
        "max_final_vocab": values["max_vocab"] or None,
        "sg": int(values["model"] in ("skipgram", "structured")),
        "hs": int(values["hs"]),
        "shrink_windows": not values["fixed_window"],
        "_position_model": values["model"]
        if values["model"] in ("cwindow", "structured")
        else None,
        "_tokenizer_version": reading.tokenizer_version,
    }
    usual = READING | {
        name: value
        for name, value in values_of(_core.TrainOptions().options()).items()
        if name.startswith(("batching", "combine"))
    }
    chosen = {
        name: values[name] for name in usual if values[name] != usual[name] and name != "layer"
    }
    notes = json.loads(checkpoint.notes() or "{}")
    state |= notes | {"reading": chosen | notes.get("reading", {})}

    pieces = training.subwords
    wv = (
        FastTextKeyedVectors(values["dim"], pieces.shortest, pieces.longest, pieces.buckets)
        if pieces
        else KeyedVectors(values["dim"])
    )
    wv._set_keys(checkpoint.words())
    wv.expandos["count"] = checkpoint.section("counts").view(np.int64).copy()
    return CLASSES["FastText" if pieces else "Word2Vec"], state | {"wv": wv}


def load(checkpoint: _core.Checkpoint, is_mapped: bool) -> SaveLoad:
    is_pythons = len(checkpoint.section(STATE_SECTION)) > 0
    kind, state = read_state(checkpoint, is_mapped) if is_pythons else _state_of_program(checkpoint)
    wv, size = state["wv"], state["wv"].vector_size
    stored_rows = np.argsort([wv.key_to_index[key] for key in checkpoint.words()])

    def rows_of(section: str, rows: int = len(wv)) -> Floats:
        return checkpoint.section(section).view(np.float32).reshape(rows, -1)

    def in_own_order(section: str) -> Floats:
        is_same = is_mapped and (np.diff(stored_rows) == 1).all()
        return rows_of(section) if is_same else rows_of(section)[stored_rows]

    if state.get("negative", Weights.negative) > 0:
        state["syn1neg"] = in_own_order("outputs")
    if state.get("hs"):
        nodes = (
            rows_of("nodes.outputs", len(wv) - 1)[::-1] if len(wv) > 1 else arrays.zeros(0, size)
        )
        state["syn1"] = arrays.with_rows(nodes, len(wv))
    if isinstance(wv, FastTextKeyedVectors):
        wv.vectors_vocab = in_own_order("inputs")
        wv.vectors_ngrams = arrays.unpack(state.pop("_other_ngrams", wv.vectors_ngrams))
        wv.vectors_ngrams[_buckets_of(checkpoint)] = (
            checkpoint.section("buckets.inputs").view(np.float32).reshape(-1, size)
        )
        if not is_pythons:
            wv.adjust_vectors()
    else:
        wv.vectors = in_own_order("inputs")
    return kind.from_state(state)
