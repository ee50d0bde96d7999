"""The triple store beside pyoxigraph."""

import json
import random
import sys
import time
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from measure import ROOT, Command, measure
from results import Bars, Results, Table
from training import Setting

if TYPE_CHECKING:
    import pyoxigraph as ox

GPU_TRIPLES = ROOT / "build/bin/gpu_triples"
TRIPLES = 10_000_000
PREFIX = "PREFIX : <http://example.org/property/> PREFIX n: <http://example.org/resource/> "
QUERIES = {
    "star of three": "SELECT * { ?s :p10 ?a ; :p20 ?b ; :p40 ?c }",
    "star from a constant": "SELECT * { ?s :p0 n:0 ; :p1 ?b ; :p5 ?c }",
    "path of two": "SELECT * { ?a :p20 ?b . ?b :p30 ?c }",
    "path of three, counted": "SELECT (COUNT(*) AS ?n) { ?a :p20 ?b . ?b :p30 ?c . ?c :p40 ?d }",
    "optional": "SELECT * { ?s :p10 ?a OPTIONAL { ?s :p20 ?b } }",
    "filter": "SELECT * { ?s :p3 ?label FILTER REGEX(?label, '12+3$') }",
    "group and order": "SELECT ?o (COUNT(*) AS ?k) { ?s :p1 ?o } GROUP BY ?o ORDER BY DESC(?k)",
}
# In a process of its own, for the sake of the peak memory.
GENERATE = """
import sys, numpy as np
rng = np.random.default_rng(1)
with open(sys.argv[1], "w") as out:
    for _ in range(int(sys.argv[2]) // 100_000):
        s = (2e6 * rng.random(100_000) ** 2).astype(int).tolist()
        p, o = ((n ** rng.random(100_000) - 1).astype(int).tolist() for n in (101, 2e6))
        out.writelines(
            f"<http://example.org/resource/{s}> <http://example.org/property/p{p}> "
            + (f'"label {o}"@en .\\n' if p % 4 == 3 else f"<http://example.org/resource/{o}> .\\n")
            for s, p, o in zip(s, p, o))
"""
PEER_LOAD = """
import sys, pyoxigraph as ox
store = ox.Store(sys.argv[2])
store.bulk_load(path=sys.argv[1], format=ox.RdfFormat.N_TRIPLES)
store.flush()
"""


def rows_in(path: Path) -> int:
    """Or the count, if that is all that it holds."""
    head, *lines = path.read_text().splitlines()
    return int(lines[0].split("^^")[0].strip('"')) if head == "?n" else len(lines)


def peer_seconds(peer: "ox.Store", query: str, answer: Path, rows: int) -> float:
    """The better of two runs. It stops the benchmark unless the peer finds as many rows as we."""
    import pyoxigraph as ox

    times = []
    for _ in range(2):
        started = time.perf_counter()
        solutions = peer.query(query)
        assert isinstance(solutions, ox.QuerySolutions)
        solutions.serialize(answer, ox.QueryResultsFormat.TSV)
        times.append(time.perf_counter() - started)
    if rows != rows_in(answer):
        sys.exit(f"{query}: we find {rows} and pyoxigraph {rows_in(answer)}")
    return min(times)


def against_pyoxigraph(setting: Setting) -> Results:
    """Loading and joining 10 M generated triples, beside pyoxigraph."""
    import pyoxigraph as ox

    data, store, theirs, report, answer = (
        setting.scratch / name for name in ("data.nt", "store", "theirs", "report", "answer")
    )
    measure([sys.executable, "-c", GENERATE, data, TRIPLES])
    usual: list[str | int | Path] = ["--store", store, "--threads", setting.threads, "--quiet"]
    loads = []
    for _ in range(setting.repeat):
        store.unlink(missing_ok=True)
        loads.append(measure([GPU_TRIPLES, "load", data, *usual, "--report", report]))
    peer_load = measure([sys.executable, "-c", PEER_LOAD, data, theirs])
    facts = json.loads(report.read_text())
    times = {"load": (facts["triples"], median(c.seconds for c in loads), peer_load.seconds)}

    peer = ox.Store(str(theirs))
    peer.optimize()  # Its best case for reading, which is not charged to its load.
    for name, query in QUERIES.items():
        command = [GPU_TRIPLES, *usual, "--output", answer, PREFIX + query]
        ours = median(measure(command).seconds for _ in range(setting.repeat))
        rows = rows_in(answer)
        times[name] = (rows, ours, peer_seconds(peer, PREFIX + query, answer, rows))
    yield Table(
        f"{TRIPLES:,} triples with {facts['vocabulary']:,} terms",
        ["Job", "Rows", "Seconds", "pyoxigraph's", "Speed"],
        [
            [job, f"{n:,}", f"{a:.3f}", f"{b:.3f}", f"{b / a:.1f}x"]
            for job, (n, a, b) in times.items()
        ],
    )
    yield Bars("times as fast as pyoxigraph", {job: b / a for job, (_, a, b) in times.items()})
    pair_bytes = (facts["store_bytes"] - facts["dictionary_bytes"]) / facts["triples"]
    yield (
        f"A triple takes {pair_bytes:.2f} bytes, beside {facts['dictionary_bytes'] / 1e6:.0f} MB"
        f" of dictionary. Loading peaks at {loads[0].peak_megabytes:.0f} MB, and pyoxigraph's at"
        f" {peer_load.peak_megabytes:.0f}."
    )


def growth(setting: Setting) -> Results:
    """Joins whose time must follow the size of their answer, beside pyoxigraph."""
    import pyoxigraph as ox

    def scattered(predicates: int) -> tuple[list[tuple[int, int, int]], str]:
        draw = random.Random(1).randrange
        edges = [(draw(20_000), draw(predicates), draw(20_000)) for _ in range(50_000)]
        return edges, "?a ?p ?b . ?b ?q ?c"

    def chain(patterns: int) -> tuple[list[tuple[int, int, int]], str]:
        where = " . ".join(f"?v{i} <a:p0> ?v{i + 1}" for i in range(patterns))
        return [(i, 0, i + 1) for i in range(1000)], where

    def hub(triples: int) -> tuple[list[tuple[int, int, int]], str]:
        spokes = range(1, triples // 2)
        edges = [(0, 0, i) for i in spokes] + [(i, 0, 0) for i in spokes] + [(1, 0, 2)]
        return edges, "?a <a:p0> ?b . ?b <a:p0> ?c . ?c <a:p0> ?a"

    data, store, answer = (setting.scratch / name for name in ("data.nt", "store", "answer"))
    table = []
    for name, make, sizes in (
        ("Two steps, by the number of predicates", scattered, (100, 10_000)),
        ("A chain, by its patterns", chain, (80, 200)),
        ("Triangles through a hub, by the triples", hub, (4000, 40_000)),
    ):
        for size in sizes:
            edges, where = make(size)
            data.write_text("".join(f"<a:{s}> <a:p{p}> <a:{o}> .\n" for s, p, o in edges))
            store.unlink(missing_ok=True)
            measure([GPU_TRIPLES, "load", data, "--store", store, "--quiet"])
            query = f"SELECT (COUNT(*) AS ?n) {{ {where} }}"
            command: Command = [GPU_TRIPLES, "--store", store, "--quiet", "--output", answer, query]
            ours = median(measure(command).seconds for _ in range(setting.repeat))
            rows, theirs = rows_in(answer), "not run"
            if make is not hub or size == sizes[0]:  # Its time there grows with the square.
                peer = ox.Store()
                peer.load(path=data, format=ox.RdfFormat.N_TRIPLES)
                theirs = f"{peer_seconds(peer, query, answer, rows):.3f}"
            table.append([name, f"{size:,}", f"{rows:,}", f"{ours:.3f}", theirs])
    yield Table("Growth of joins", ["Job", "Size", "Rows", "Seconds", "pyoxigraph's"], table)
