"""The compiled programs that come with the package."""

import os
import shutil
import sys
from pathlib import Path
from typing import NoReturn

_PACKAGE = Path(__file__).parent


def installed(relative: str) -> Path | None:
    """Finds an installed file: inside the package in a wheel, or above it in a build or prefix."""
    places = (folder / relative for folder in [_PACKAGE, *_PACKAGE.parents[:3]])
    return next((place for place in places if place.exists()), None)


def find(name: str) -> str:
    return str(installed(f"bin/{name}") or shutil.which(name) or name)


def _become(name: str) -> NoReturn:
    os.execv(_PACKAGE / "bin" / name, [name, *sys.argv[1:]])


def gpu_w2v() -> NoReturn:
    _become("gpu_w2v")


def gpu_concord() -> NoReturn:
    _become("gpu_concord")


def gpu_triples() -> NoReturn:
    _become("gpu_triples")
