"""What more threads gain, and what it costs to get the same bytes from any number of them."""

import hashlib
from dataclasses import replace

from results import Results, Table
from training import Run, Setting, each_of_ours, run_ours, table_of_runs


def in_turn(
    setting: Setting, model: str, cases: dict[str, tuple[int, str]]
) -> dict[str, list[Run]]:
    """A case is its threads and flags. They alternate, so that a drifting machine favours none."""
    series = [
        each_of_ours(replace(setting, threads=threads), model, *flags.split())
        for threads, flags in cases.values()
    ]
    rounds = list(zip(*series, strict=True))
    return {f"{model}, {name}": [each[i] for each in rounds] for i, name in enumerate(cases)}


def speed_up(setting: Setting) -> Results:
    """One thread, all threads, and all threads with --reproducible."""
    cases = {
        "1 thread": (1, ""),
        f"{setting.threads} threads": (setting.threads, ""),
        "reproducible": (setting.threads, "--reproducible"),
    }
    yield table_of_runs("Threads", [in_turn(setting, model, cases) for model in setting.models])


def checksums(setting: Setting) -> Results:
    """The vectors' checksum with --reproducible on 1, 2, 5 and 16 threads."""
    counts = 1, 2, 5, 16
    rows = []
    for model in setting.models:
        rows.append([model])
        for threads in counts:
            run_ours(replace(setting, threads=threads, repeat=1), model, "--reproducible")
            rows[-1].append(hashlib.sha256(setting.vectors.read_bytes()).hexdigest()[:12])
    yield Table("SHA-256 by threads", ["Model", *map(str, counts)], rows)
