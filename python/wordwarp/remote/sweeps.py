"""Every combination of some settings, spread over several environments."""

import itertools
import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wordwarp.errors import RemoteError, UsageError
from wordwarp.remote import records
from wordwarp.remote.environment import Environment, StrPath
from wordwarp.remote.job import Job
from wordwarp.remote.submission import complete_flags, submit

logger = logging.getLogger("wordwarp")

Row = dict[str, Any]


@dataclass(frozen=True)
class Sweep:
    id: str
    #: For each combination: its `job`, if it got one, its `environment` and its settings.
    runs: list[Row]

    @classmethod
    def find(cls, id: str) -> "Sweep":
        record = records.read(id)
        if "runs" not in record:
            raise UsageError(f"{id} is a job, not a sweep")
        return cls(id, record["runs"])

    @property
    def jobs(self) -> list[Job]:
        return [Job.find(run["job"]) for run in self.runs if run["job"]]

    def table(self) -> list[Row]:
        """A row for each combination, as things stand. `pandas.DataFrame` takes it."""
        rows = [{**run, **_outcome(run["job"])} if run["job"] else run for run in self.runs]
        names = sorted(
            dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "detail"
        )
        return [{name: row.get(name) for name in names} for row in rows]

    def wait(self, timeout: float | None = None) -> list[Row]:
        """Returns the table once every job has ended. A failed job is a row, not an exception."""
        started = time.monotonic()
        for job in self.jobs:
            try:
                left = None if timeout is None else max(0, started + timeout - time.monotonic())
                list(job.follow(left))
            except RemoteError as error:
                logger.warning("%s", error)
        return self.table()

    def fetch(self, to: StrPath | None = None) -> Path:
        """Fetches each job that is done into its own folder, inside one named after the sweep."""
        folder = Path(self.id if to is None else to)
        for job in self.jobs:
            if job.status().state == "done":
                job.fetch(folder / job.id)
        return folder

    def cancel(self) -> None:
        # The last job goes first, or each cancellation would let the next job start.
        for job in reversed(self.jobs):
            job.cancel()


def _outcome(name: str) -> Row:
    job = Job.find(name)
    try:
        status = job.status()
        if status.state != "done":
            return {"state": status.state, "detail": status.detail}
        report = job.report()
    except RemoteError as error:
        return {"state": "unknown", "detail": str(error)}
    row = {
        "state": "done",
        "seconds": report["seconds"]["total"],
        "words_per_second": round(report["words_per_second"]),
        "loss": report["sample_loss"],
    }
    for test, measure in ("analogies", "accuracy"), ("similarity", "spearman"):
        if test in (report["scores"] or {}):
            row[test] = report["scores"][test][measure]
    return row


def sweep(
    environments: Sequence[Environment | StrPath],
    vary: Mapping[str, Iterable[object]],
    /,
    **settings: object,
) -> Sweep:
    """Submits all the jobs now, to the environments in turn, so the sweep outlives this process."""
    if isinstance(environments, str) or not environments:
        raise UsageError("a sweep takes a list of environments")
    places = [Environment.load(environment) for environment in environments]
    if any(isinstance(values, str) for values in vary.values()):
        raise UsageError('each setting to vary takes a list of values, as in {"dim": [100, 300]}')
    points = [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]
    if not points:
        raise UsageError("a setting to vary has no values")
    runs: list[Row] = []
    for point, place in zip(points, itertools.cycle(places)):
        complete_flags(place, {**settings, **point})
        plain = {k: v if isinstance(v, int | float | None) else str(v) for k, v in point.items()}
        runs.append({"job": None, "environment": place.label, **plain, "state": "unsent"})

    def submit_share(first: int) -> None:
        for point, run in list(zip(points, runs, strict=True))[first :: len(places)]:
            try:
                run["job"] = submit(places[first], **{**settings, **point}).id
            except RemoteError as error:
                run["detail"] = str(error)
                logger.warning("%s", error)

    name = f"sweep-{records.new_id()}"
    try:
        with ThreadPoolExecutor(len(places)) as pool:
            list(pool.map(submit_share, range(len(places))))
    finally:
        records.write(name, {"jobs": [run["job"] for run in runs if run["job"]], "runs": runs})
    return Sweep(name, runs)
