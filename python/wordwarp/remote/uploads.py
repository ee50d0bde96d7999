"""Getting a job's inputs to its host, once each."""

import hashlib
import logging
import os
import shlex
from pathlib import Path

from wordwarp.errors import InputError
from wordwarp.remote.host import Host

logger = logging.getLogger("wordwarp")


def local_input(name: str) -> Path:
    path = Path(os.path.normpath(Path(name).expanduser().absolute()))
    if not (path.is_file() or path.is_dir()):
        raise InputError(
            f"{name} is no file or folder on this machine; for one on the host, write remote:{name}"
        )
    return path


def _fingerprint(path: Path) -> str:
    """Hashes names, sizes and times, since hashing the content would cost as much as sending it."""
    digest = hashlib.sha256(os.fsencode(path))
    seen = set()

    def add(entry: Path) -> None:
        if not entry.exists():
            raise InputError(f"{entry} is a link that leads nowhere; remove it")
        facts = entry.stat()
        if not entry.is_dir():
            digest.update(os.fsencode(f"{entry}\0{facts.st_size} {facts.st_mtime_ns}\0"))
            return
        if (place := (facts.st_dev, facts.st_ino)) in seen:
            raise InputError(f"{entry} is a link to a folder that holds it; remove it")
        seen.add(place)
        for child in sorted(entry.iterdir()):
            add(child)
        seen.remove(place)

    try:
        add(path)
    except PermissionError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    return digest.hexdigest()[:16]


def place_on_host(host: Host, root: str, name: str) -> str:
    """Uploads the input unless the host has it already, and returns its path there."""
    if name.startswith("remote:"):
        there = name.removeprefix("remote:")
        if there.startswith("/"):
            return there
        return host.run('printf %s "$HOME"') + "/" + there.removeprefix("~/")
    path = local_input(name)
    if not host.environment.host:
        return str(path)
    folder = f"{root}/inputs/{_fingerprint(path)}"
    mark = shlex.quote(f"{folder}.complete")
    if not host.run(f"mkdir -p {shlex.quote(folder)}; [ ! -e {mark} ] || ls {shlex.quote(folder)}"):
        logger.info("uploading %s to %s", name, host.environment.host)
        host.upload([path], folder)
        host.run(f"touch {mark}")
    return f"{folder}/{path.name}"
