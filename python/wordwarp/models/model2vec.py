"""model2vec's layout: a folder with a matrix in safetensors, a tokeniser and the settings."""

import itertools
import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordwarp.arguments import StrPath, to_path
from wordwarp.errors import UsageError, warn
from wordwarp.files import write_blocks

_UNKNOWN = "[UNK]"
#: Letters and digits, with marks between them as in "don't" or "new_york"; or any one other mark.
_TOKEN = r"[\w]+(?:['’.\-][\w]+)*|[^\w\s]"


def _is_one_token(word: str) -> bool:
    """Drops combining marks, which Hugging Face's tokeniser counts as letters and `re` does not."""
    bare = (each for each in word if not unicodedata.category(each).startswith("M"))
    return bool(re.fullmatch(_TOKEN, word if word.isascii() else "".join(bare)))


def _tokenizer(words: list[str], lowercase: bool) -> dict[str, Any]:
    unknown = {"id": words.index(_UNKNOWN), "content": _UNKNOWN, "special": True}
    unknown |= dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    steps = ["NFC", "Lowercase"] if lowercase else ["NFC"]
    return {
        "version": "1.0",
        "added_tokens": [unknown],
        "normalizer": {"type": "Sequence", "normalizers": [{"type": step} for step in steps]},
        "pre_tokenizer": {
            "type": "Split",
            "pattern": {"Regex": _TOKEN},
            "behavior": "Removed",
            "invert": True,
        },
        "model": {
            "type": "WordLevel",
            "vocab": {word: row for row, word in enumerate(words)},
            "unk_token": _UNKNOWN,
        },
    }


def save(keys: list[Any], vectors: NDArray[Any], folder: StrPath, lowercase: bool | None) -> None:
    words = [str(key).encode(errors="replace").decode() for key in keys]
    if len(set(words)) < len(words):
        raise UsageError("two keys are spelled alike, and a tokeniser could not tell them apart")
    if lowercase is None:
        lowercase = all(word == word.lower() for word in words)
    if cut := [word for word in words if not _is_one_token(word)]:
        warn(f"the tokeniser cuts up {len(cut)} keys, such as {cut[0]!r}, and so cannot find them")
    rows = np.ascontiguousarray(vectors, "<f4")
    if _UNKNOWN not in words:
        words.append(_UNKNOWN)
        rows = np.concatenate([rows, np.zeros_like(rows[:1])])
    header = json.dumps(
        {"embeddings": {"dtype": "F32", "shape": rows.shape, "data_offsets": [0, rows.nbytes]}}
    ).encode()
    header += b" " * (-len(header) % 8)
    config = {
        "model_type": "model2vec",
        "architectures": ["StaticModel"],
        "hidden_dim": rows.shape[1],
        "normalize": False,
    }
    modules = [
        {"idx": 0, "name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"}
    ]

    folder = to_path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    blocks = (part.tobytes() for part in np.array_split(rows, rows.nbytes // 2**24 + 1))
    write_blocks(
        Path(folder, "model.safetensors"),
        itertools.chain([len(header).to_bytes(8, "little"), header], blocks),
    )
    for name, content in (
        ("tokenizer", _tokenizer(words, lowercase)),
        ("config", config),
        ("modules", modules),
    ):
        write_blocks(Path(folder, f"{name}.json"), iter([json.dumps(content).encode()]))
