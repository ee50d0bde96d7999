"""A submitted job. All that is known of it is read from its folder on its host."""

import json
import logging
import shlex
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordwarp.errors import JobFailed, OutputError, RemoteError, UsageError
from wordwarp.remote import records
from wordwarp.remote.environment import Environment, StrPath
from wordwarp.remote.host import Host, last_lines
from wordwarp.remote.schedulers import scheduler_of

logger = logging.getLogger("wordwarp")

_TIMED_OUT = 124  # As timeout(1) reports it.
_PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Status:
    #: queued, running, done, failed, killed, cancelled, unsent or missing.
    state: str
    detail: str = ""

    @property
    def has_ended(self) -> bool:
        return self.state not in ("queued", "running")

    def __str__(self) -> str:
        return f"{self.state}: {self.detail}" if self.detail else self.state


def _pauses() -> Iterator[float]:
    """Yields growing pauses, so that short jobs are seen to end soon and long ones poll rarely."""
    pause = 0.2
    while True:
        yield pause
        pause = min(30, 1.2 * pause)


@dataclass(frozen=True)
class Job:
    id: str
    environment: Environment
    #: The job's folder on the host.
    folder: str
    #: gpu_w2v's flags, without their dashes.
    settings: dict[str, list[str]]

    @classmethod
    def find(cls, id: str) -> "Job":
        record = records.read(id)
        if "jobs" in record:
            raise UsageError(f"{id} is a sweep; name one of its jobs: {', '.join(record['jobs'])}")
        return cls(id, Environment(**record["environment"]), record["folder"], record["settings"])

    @classmethod
    def all(cls) -> list["Job"]:
        """Returns the jobs that were submitted from this machine, the oldest first."""
        return [cls.find(name) for name in records.names() if not name.startswith("sweep-")]

    def _run(self, script: str) -> str:
        return Host(self.environment).run(f"cd {shlex.quote(self.folder)}\n{script}")

    def status(self) -> Status:
        # The scheduler is asked before the files are read, since a job writes its exit status
        # before it leaves the queue. It is asked after a failure too, since the job may be
        # requeued. Listing the folder makes NFS notice new files.
        lines = Host(self.environment).run(f"""
cd {shlex.quote(self.folder)} 2>/dev/null || {{ echo missing=1; exit; }}
handle=$(cat handle 2>/dev/null) || true
ask() {{
{scheduler_of(self.environment).query}
}}
[ -z "$handle" ] || grep -qsx 0 exit || scheduler=$(ask)
ls >/dev/null
echo "scheduler=$scheduler"
for name in handle exit signalled cancelled; do [ ! -s $name ] || echo "$name=$(cat $name)"; done
echo "log=$(tail -n 1 log 2>/dev/null)"
echo "scheduler_log=$(grep -iE 'cancelled|killed|oom' scheduler.log 2>/dev/null | tail -n 1)"
""")
        return _interpret(dict(line.partition("=")[::2] for line in lines.splitlines()))

    def logs(self) -> str:
        """What gpu_w2v has printed so far."""
        return self._run("cat log 2>/dev/null || true")

    def follow(self, timeout: float | None = None) -> Iterator[Status]:
        """Yields the status until the job ends. It retries a silent host for ten minutes."""
        started = heard = time.monotonic()
        is_silent = False
        for pause in _pauses():
            left = float("inf") if timeout is None else started + timeout - time.monotonic()
            try:
                status = self.status()
            except RemoteError as error:
                if left <= 0 or time.monotonic() - heard > _PATIENCE_SECONDS:
                    raise type(error)(f"{error}; job {self.id} may well be running") from None
                if not is_silent:
                    logger.warning("%s; trying again", error)
                is_silent = True
            else:
                heard, is_silent = time.monotonic(), False
                yield status
                if status.has_ended:
                    return
                if left <= 0:
                    raise TimeoutError(f"job {self.id} is still {status.state}")
            time.sleep(min(pause, left))

    def wait(self, timeout: float | None = None) -> "Job":
        """Returns itself once it is done, and raises `JobFailed` if it ends otherwise."""
        *_, status = self.follow(timeout)
        if status.state != "done":
            raise JobFailed(f"job {self.id} on {self.environment.label}: {status}")
        return self

    def fetch(self, to: StrPath | None = None) -> Path:
        """Copies the results to a folder, by default named after the job, and returns its path."""
        status = self.status()
        if not status.has_ended or status.state in ("missing", "unsent"):
            raise UsageError(f"job {self.id} has nothing to fetch, as it is {status}")
        folder = Path(self.id if to is None else to)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OutputError(f"cannot make the folder {folder}: {error.strerror}") from None
        Host(self.environment).download(f"{self.folder}/results", folder)
        return folder

    def report(self) -> dict[str, Any]:
        """gpu_w2v's report of a job that is done, and under "scores" any evaluation."""
        name = shlex.quote(self.settings["report"][0])
        script = f"cat results/{name}; printf ,; cat results/scores.json 2>/dev/null || echo null"
        report, scores = json.loads(f"[{self._run(script)}]")
        return {**report, "scores": scores}

    def cancel(self) -> None:
        """Does nothing to a job that has ended."""
        if self.status().has_ended:
            return
        cancel = scheduler_of(self.environment).cancel
        undo = "{ rm cancelled; grep -qsx 0 exit; }"
        self._run(f"handle=$(cat handle)\necho 1 >cancelled\n{cancel} || {undo}")


def _interpret(facts: dict[str, str]) -> Status:
    if "missing" in facts:
        return Status("missing", "its folder is not on the host")
    if facts.get("exit") == "0":
        return Status("done")
    if facts["scheduler"] in ("queued", "running"):
        return Status(facts["scheduler"], last_lines(facts["log"]))
    if "cancelled" in facts:
        return Status("cancelled")
    if "handle" not in facts:
        return Status("unsent", "the submission was cut off; submit it again")
    notice = facts["scheduler_log"]
    if "exit" not in facts:
        return Status(
            "killed", notice or facts["scheduler"] or "it is gone and left no exit status"
        )
    status = int(facts["exit"])
    if status == _TIMED_OUT:
        return Status("killed", "it reached its wall time")
    if status - 128 in set(signal.Signals):
        name = signal.Signals(status - 128).name
        hint = ", perhaps for want of memory" if name == "SIGKILL" else ""
        return Status("killed", notice or f"by {name}{hint}")
    if "signalled" in facts:
        return Status("killed", notice or "by SIGTERM")
    return Status("failed", facts["log"] or f"exit status {status}")
