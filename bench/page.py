"""How quickly the page answers, and how it bears slow and abandoned requests."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from concordance import GPU_CONCORD, run
from results import Results, Table
from training import Setting

QUICK = "lines?q=king&sort=R1-R5"
SEARCHES = [
    QUICK,
    "lines?q=the",
    "lines?q=the&sort=R1-R5",
    "lines?q=un*able&sort=L1-L5",
    'lines?mode=cql&q="not"[]{1,4}"but"',
]
SLOW = "lines?q=the&sort=R1-R1000:freq"
ABANDONED = [
    SLOW,
    'lines?mode=cql&q=[]{900,}"the"',
    "list?view=ngrams&n=8",
    "list?view=collocates&q=*&span=500",
    "list?view=freq&mode=cql&q=[][][]",
    "export?view=ngrams&n=3&format=xlsx&limit=1000000",
    "export?q=the&sort=R1-R20&format=html",
]


class Server:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout is not None
        self.address = urlsplit(process.stdout.readline().decode().strip()).netloc
        self.threads = Path(f"/proc/{process.pid}/task")

    def count_threads(self) -> int:
        return len(list(self.threads.iterdir()))

    def send(self, route: str) -> HTTPConnection:
        connection = HTTPConnection(self.address)
        connection.request("GET", "/api/" + route)
        return connection

    def seconds_for(self, route: str) -> float:
        started = time.perf_counter()
        assert json.load(self.send(route).getresponse())["lines"]
        return time.perf_counter() - started

    def seconds_to_stop(self, route: str, after: float) -> float:
        """From a client's leaving until the threads of its request are gone."""
        time.sleep(0.1)
        idle = self.count_threads()
        connection = self.send(route)
        time.sleep(after)
        connection.close()
        started = time.perf_counter()
        while self.count_threads() > idle:
            time.sleep(0.002)
        return time.perf_counter() - started


@contextmanager
def serving(setting: Setting, index: Path) -> Iterator[Server]:
    command = [GPU_CONCORD, "serve", "--index", index, "--port", 0, "--threads", setting.threads]
    with subprocess.Popen([*map(str, command), "--quiet"], stdout=subprocess.PIPE) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


def page(setting: Setting) -> Results:
    """The page's warm searches, alone and among slow ones, and how soon abandoned work stops."""
    index = setting.scratch / "index"
    run(setting, "index", "--corpus", setting.raw_corpus, "--output", index)
    with serving(setting, index) as server:
        times = {f"`{route}`": [server.seconds_for(route) for _ in range(9)] for route in SEARCHES}
        slow = [server.send(SLOW) for _ in range(20)]
        time.sleep(1)
        times["the first, among 20 slow ones"] = [server.seconds_for(QUICK) for _ in range(9)]
        for connection in slow:
            connection.close()
        rows = [
            [name, f"{1000 * median(own):.1f}", f"{1000 * max(own):.1f}"]
            for name, own in times.items()
        ]
        yield Table(
            f"The page on {setting.raw_corpus.name}", ["Request", "Median ms", "Most ms"], rows
        )
        time.sleep(2)
        moments = 0.05, 0.1, 0.2, 0.3, 0.45, 0.7, 1, 1.5
        rows = [
            [
                f"`{route}`",
                f"{1000 * max(server.seconds_to_stop(route, after) for after in moments):.0f}",
            ]
            for route in ABANDONED
        ]
        yield Table("Abandoned at eight moments", ["Request", "Most ms until it stops"], rows)
