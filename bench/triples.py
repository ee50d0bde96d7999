"""The triple store beside pyoxigraph."""

import json
import sys
import time
from pathlib import Path
from statistics import median

from measure import ROOT, measure, print_table
from training import Setting

GPU_TRIPLES = ROOT / "build/bin/gpu_triples"
TRIPLES = 10_000_000
PREFIX = "PREFIX : <http://example.org/property/> PREFIX n: <http://example.org/resource/> "
QUERIES = {
    "star of three": "SELECT * { ?s :p10 ?a ; :p20 ?b ; :p40 ?c }",
    "star from a constant": "SELECT * { ?s :p0 n:0 ; :p1 ?b ; :p5 ?c }",
    "path of two": "SELECT * { ?a :p20 ?b . ?b :p30 ?c }",
    "path of three, counted": "SELECT (COUNT(*) AS ?n) { ?a :p20 ?b . ?b :p30 ?c . ?c :p40 ?d }",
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


def against_pyoxigraph(setting: Setting) -> None:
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
        peers = []
        for _ in range(2):
            started = time.perf_counter()
            solutions = peer.query(PREFIX + query)
            assert isinstance(solutions, ox.QuerySolutions)
            solutions.serialize(answer, ox.QueryResultsFormat.TSV)
            peers.append(time.perf_counter() - started)
        if rows != rows_in(answer):
            sys.exit(f"{name}: we find {rows} and pyoxigraph {rows_in(answer)}")
        times[name] = (rows, ours, min(peers))
    print_table(
        f"{TRIPLES:,} triples with {facts['vocabulary']:,} terms",
        ["Job", "Rows", "Seconds", "pyoxigraph's", "Speed"],
        [
            [job, f"{n:,}", f"{a:.3f}", f"{b:.3f}", f"{b / a:.1f}x"]
            for job, (n, a, b) in times.items()
        ],
    )
    pair_bytes = (facts["store_bytes"] - facts["dictionary_bytes"]) / facts["triples"]
    print(
        f"\nA triple takes {pair_bytes:.2f} bytes, beside {facts['dictionary_bytes'] / 1e6:.0f} MB"
        f" of dictionary. Loading peaks at {loads[0].peak_megabytes:.0f} MB, and pyoxigraph's at"
        f" {peer_load.peak_megabytes:.0f}."
    )
