"""The library's options, as Python's arguments spell them."""

import functools

from wordwarp import _core

#: Arguments whose name is not the option's with underscores.
KEYWORDS = {"sentences": "sentence_unit", "with": "with_word"}
#: Options that gensim's arguments stand for.
GENSIMS = {
    "dim": "vector_size",
    "max-vocab": "max_final_vocab",
    "model": "sg",
    "fixed-window": "shrink_windows",
    "subwords": "min_n and max_n",
    "buckets": "bucket",
}
_OTHERS = {
    "model skipgram": "sg=1",
    "model cbow": "sg=0",
    "hs": "hs=1",
    "format word2vec": "save_word2vec_format",
    "vectors-encoding": "encoding",
    "temp-dir": "$TMPDIR",
    "store": "path",
    "checkpoint": "save()",
}


def keyword(name: str) -> str:
    return KEYWORDS.get(name, name.replace("-", "_"))


@functools.cache
def _declared() -> dict[str, _core.Option]:
    holders = _core.TrainOptions(), _core.CorpusOptions(), _core.Indexing(), _core.LinesRequest()
    return {option.name: option for each in holders for option in each.options().all()}


def spell(name: str, value: str) -> str | None:
    """Spells an option for a message. Returns None if `value` is just the message's next word."""
    if other := _OTHERS.get(f"{name} {value}".strip()):
        return other
    spelled, option = GENSIMS.get(name, keyword(name)), _declared().get(name)
    if not value:
        return f"{spelled}=True" if option and option.is_switch else spelled
    if option and value in option.choices:
        return f'{spelled}="{value}"'
    return f"{spelled}={value}" if value[0].isdigit() else None
