"""Where a job runs, as a JSON file describes it."""

import dataclasses
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordwarp.errors import InputError, UsageError
from wordwarp.remote import wrapper_files

StrPath = str | os.PathLike[str]

KINDS = ("local", "ssh", "slurm", "pbs", "openpbs")
# These go into a scheduler's directives, which have no quoting.
_WORD = re.compile(r"[\w@.+:,=-]*")
_FOR_SCHEDULERS = ("queue", "account", "memory", "email", "properties", "directives")


@dataclass(frozen=True, kw_only=True)
class Environment:
    """docs/remote.md explains each field."""

    kind: str = "local"
    name: str = ""
    host: str = ""
    ssh_options: list[str] = field(default_factory=list)
    directory: str = "~/wordwarp-jobs"
    program: str = ""
    setup: list[str] = field(default_factory=list)
    nodes: int = 1
    gpus: int = 0
    cpus: int = 0
    walltime: str = ""
    queue: str = ""
    account: str = ""
    memory: str = ""
    email: str = ""
    properties: list[str] = field(default_factory=list)
    directives: list[str] = field(default_factory=list)
    launcher: list[str] = field(
        default_factory=lambda: ["mpirun", "--map-by", "ppr:1:node", "--bind-to", "none"]
    )
    settings: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._check_types()
        if self.kind not in KINDS:
            raise UsageError(f'"kind" must be one of {", ".join(KINDS)}, not "{self.kind}"')
        if self.kind in ("local", "ssh"):
            if bool(self.host) != (self.kind == "ssh"):
                raise UsageError('the kind "ssh" needs a "host", and "local" takes none')
            given = [name for name in _FOR_SCHEDULERS if getattr(self, name)]
            if unmet := given + ["nodes"] * (self.nodes > 1):
                raise UsageError(f'"{unmet[0]}" needs a scheduler; set "kind" to slurm or pbs')
        if self.host and not re.fullmatch(r"\w[\w.-]*(@[\w.-]+)*", self.host):
            raise UsageError(
                '"host" must be such as user@name, or a Host of ~/.ssh/config; '
                'a port goes into "ssh_options", and a password nowhere'
            )
        if self.nodes < 1 or min(self.gpus, self.cpus) < 0:
            raise UsageError('"nodes" must be at least 1, and "gpus" and "cpus" at least 0')
        if self.walltime and not (re.fullmatch(r"\d+:\d\d:\d\d", self.walltime) and self.seconds):
            raise UsageError(f'"walltime" must be such as "02:30:00", not "{self.walltime}"')
        for word in [self.queue, self.account, self.memory, self.email, *self.properties]:
            if not _WORD.fullmatch(word):
                raise UsageError(f"{word!r} cannot stand in a scheduler's directive")
        if not self.directory or not "".join([self.directory, *self.directives]).isprintable():
            raise UsageError('"directory" and each of "directives" must be one line of text')

    def _check_types(self) -> None:
        names = {str: "text", int: "a whole number", list: "a list of texts", dict: "an object"}
        for each in dataclasses.fields(self):
            value = getattr(self, each.name)
            wanted = getattr(each.type, "__origin__", each.type)
            if type(value) is not wanted or (
                wanted is list and not all(isinstance(item, str) for item in value)
            ):
                raise UsageError(f'"{each.name}" must be {names[wanted]}')  # type: ignore[index]

    @property
    def seconds(self) -> int:
        hours, minutes, seconds = map(int, (self.walltime or "0:0:0").split(":"))
        return 3600 * hours + 60 * minutes + seconds

    @property
    def label(self) -> str:
        return self.name or self.host or self.kind

    @classmethod
    def load(cls, source: "Environment | StrPath") -> "Environment":
        """Takes an environment file, a file of PUCRS's Wrapper library, or the word `local`."""
        if isinstance(source, Environment):
            return source
        path = Path(source)
        if source == "local" and not path.is_file():
            return cls()
        values = _read_json(path)
        try:
            if wrapper_files.is_one(values):
                values = wrapper_files.translate(values, path)
            known = [each.name for each in dataclasses.fields(cls)]
            if "password" in values:
                raise UsageError(
                    "a password is never used; remove it, and let ssh ask or use a key"
                )
            if unknown := values.keys() - set(known):
                raise UsageError(f'there is no key "{min(unknown)}"; they are {", ".join(known)}')
            kind = str(values.get("kind", "ssh" if "host" in values else "local")).strip().lower()
            kind = "pbs" if kind == "torque" else kind
            for count in values.keys() & {"nodes", "gpus", "cpus"}:
                if digits := re.fullmatch(r"\s*(\d+)(\.0*)?\s*", str(values[count])):
                    values[count] = int(digits[1])
            return cls(**{"name": path.stem, **values, "kind": kind})
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None


def _read_json(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        try:
            values = json.loads(data)
        except UnicodeDecodeError:
            values = json.loads(data.decode("cp1252", "replace"))
    except OSError as error:
        raise InputError(f"cannot read the environment {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: the JSON is broken ({error.msg})") from None
    if not isinstance(values, dict):
        raise InputError(f'{path} must hold one object, such as {{"host": "user@name"}}')
    return {key.strip().lower(): value for key, value in values.items() if value is not None}
