"""What this machine remembers of its jobs, so that another shell finds them."""

import json
import os
import secrets
import time
from pathlib import Path
from typing import Any

from wordwarp.errors import InputError, OutputError, UsageError

VERSION = 1


def _folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "wordwarp/jobs"


def new_id() -> str:
    return f"{time.strftime('%y%m%d')}-{secrets.token_hex(3)}"


def write(name: str, record: dict[str, Any]) -> None:
    temporary = _folder() / f".{name}"
    try:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with temporary.open("w") as file:
            json.dump({"version": VERSION, **record}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(_folder() / f"{name}.json")
    except OSError as error:
        raise OutputError(f"cannot record the job in {_folder()}: {error.strerror}") from None


def forget(name: str) -> None:
    (_folder() / f"{name}.json").unlink()


def names() -> list[str]:
    """Returns the names of the recorded jobs and sweeps, the oldest first."""
    paths = sorted(_folder().glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
    return [path.stem for path in paths]


def read(name: str) -> dict[str, Any]:
    if name not in names():
        raise UsageError(f'there is no job "{name}"; `wordwarp status` lists them')
    path = _folder() / f"{name}.json"
    try:
        record: dict[str, Any] = json.loads(path.read_text())
        is_too_new = record.pop("version") > VERSION
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged; remove it") from None
    if is_too_new:
        raise InputError(f"{path} was written by a later wordwarp; upgrade this one")
    return record
