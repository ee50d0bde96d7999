"""What the benchmarks share: timing a whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Command = Sequence[str | Path | int | float]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float


def measure(command: Command, silent: bool = False) -> Cost:
    words = [str(word) for word in command]
    started = time.perf_counter()
    actions = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)] if silent else []
    child = os.posix_spawnp(words[0], words, os.environ, file_actions=actions)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - started
    if status != 0:
        sys.exit(f"failed: {' '.join(words)}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def output_of(command: Command) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)
