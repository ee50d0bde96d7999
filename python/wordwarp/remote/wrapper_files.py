"""Reads the files of PUCRS's Wrapper library, which describe an environment and a job together."""

from pathlib import Path
from typing import Any

from wordwarp.errors import UsageError, warn

_FLAGS = {"train": "corpus", "size": "dim", "iter": "epochs", "mincount": "min-count"} | {
    same: same for same in ("output", "window", "negative", "sample")
}
_OTHERS = {"cbow", "hs", "threads", "binary", "batch-size", "type", "local", "user", "userserver"}
_SHARED = {"password", "nodes", "cluster", "ppn", "walltime", "email"}


def is_one(values: dict[str, Any]) -> bool:
    return not values.keys().isdisjoint({"userserver", "local", "train", "ppn"})


def translate(values: dict[str, Any], path: Path) -> dict[str, Any]:
    """Turns a Wrapper file's values, with keys in lower case, into those of an Environment."""
    if unknown := values.keys() - _FLAGS.keys() - _OTHERS - _SHARED:
        raise UsageError(f'the Wrapper\'s files have no key "{min(unknown)}"')

    def number(key: str, usual: int = 0) -> int:
        try:
            return int(values.get(key, usual))
        except (TypeError, ValueError):
            raise UsageError(f'"{key}" must be a whole number') from None

    settings = {flag: values[key] for key, flag in _FLAGS.items() if key in values}
    settings.setdefault("epochs", 5)  # As in word2vec.c.
    # "type" is for wang2vec alone, and is 0 in the files of those who do not use it.
    model = "cbow" if number("cbow") else "skipgram"
    settings["model"] = {2: "cwindow", 3: "structured"}.get(number("type"), model)
    settings["format"] = "word2vec" if number("binary") else "text"
    settings["hs"] = number("hs") != 0
    if number("batch-size") == 1:
        settings["batching"] = "pair"
    if number("threads"):
        settings["threads"] = number("threads")
    if number("local", 0 if "userserver" in values else 1):
        return {"kind": "local", "settings": settings}

    if values.get("password"):
        warn(f"{path}: its password is not used; remove it, and let ssh ask or use a key")
    host = str(values.get("userserver", ""))
    if not host:
        raise UsageError('"local" is 0, so "UserServer" must name the host')
    email = str(values.get("email", ""))
    return {
        "kind": "pbs",
        "host": f"{values['user']}@{host}" if "@" not in host and values.get("user") else host,
        "nodes": number("nodes", 1),
        "cpus": number("ppn"),
        "walltime": values.get("walltime", ""),
        "properties": [f"cluster-{values['cluster']}"] if values.get("cluster") else [],
        "email": email if "@" in email else "",
        "settings": settings,
    }
