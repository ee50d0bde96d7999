"""Lists, CQL and the page."""

import json
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from concordance import GPU_CONCORD, run
from measure import ROOT, measure, print_table
from training import Setting

FIVE_WORDS = "the", "will", "would", "can", "must"
PAIRS = 'a:[] "and" b:[] :: a.word=b.word'

# What a script would do, from the text to the sorted table.
COUNTER = """
import collections, re, sys
words = re.findall(r"\\w+", open(sys.argv[1]).read().lower())
counts = collections.Counter(zip(words, words[1:], words[2:]))
sys.stdout.writelines(f"{' '.join(gram)}\\t{count}\\n" for gram, count in counts.most_common())
"""


def first_page(setting: Setting, index: Path) -> tuple[float, int]:
    """The seconds until the first lines of `the` have arrived, sorted, and the hits."""
    command = [GPU_CONCORD, "serve", "--index", index, "--port", 0, "--threads", setting.threads]
    with subprocess.Popen([*map(str, command), "--quiet"], stdout=subprocess.PIPE) as server:
        assert server.stdout is not None
        address = urlsplit(server.stdout.readline().decode().strip()).netloc
        started = time.perf_counter()
        connection = HTTPConnection(address)
        connection.request("GET", "/api/lines?q=the&sort=R1-R10")
        hits = json.load(connection.getresponse())["total"]
        seconds = time.perf_counter() - started
        server.terminate()
    return seconds, hits


def lists(setting: Setting) -> None:
    """Lists and CQL from an index, trigrams beside Python's Counter, and the page."""
    index = setting.scratch / "index"
    indexing = run(setting, "index", "--corpus", setting.raw_corpus, "--output", index)
    whole = ["--backend", "cpu", "--output", "/dev/null"]
    jobs = {
        "frequency list": ["freq"],
        "collocates of `the`": ["collocates", "--word", "the"],
        "all trigrams": ["ngrams", "--n", "3"],
        "dispersion of every word": ["dispersion"],
        '`"the" [] "of"`, counted': ["kwic", "--query", '"the" [] "of"', "--count"],
        "trend of five words": ["trend", "--by", "document", "--word", *FIVE_WORDS],
        f"`{PAIRS}`, counted": ["kwic", "--query", PAIRS, "--count"],
        "what follows `the`": ["freq", "--query", '"the" @[]'],
    }
    costs = {name: run(setting, *job, "--index", index, *whole) for name, job in jobs.items()}
    counter = measure([sys.executable, "-c", COUNTER, setting.raw_corpus], silent=True)
    costs["all trigrams, Python's Counter"] = counter
    rows = [[job, f"{c.seconds:.3f}", f"{c.peak_megabytes:.0f}"] for job, c in costs.items()]
    pages = [first_page(setting, index) for _ in range(setting.repeat)]
    seconds = median(seconds for seconds, _ in pages)
    rows.append([f"the page's first lines of {pages[0][1]:,}", f"{seconds:.3f}", ""])
    print_table(f"Lists of {setting.raw_corpus.name}", ["Job", "Seconds", "Peak MB"], rows)
    ours = costs["all trigrams"].seconds
    print(
        f"\nTrigrams are {counter.seconds / ours:.1f}x Counter,"
        f" or {counter.seconds / (ours + indexing.seconds):.1f}x with the indexing."
    )


def gpu(setting: Setting) -> None:
    """Corpus jobs on a GPU and the CPU, at 16 M to a billion tokens; draws gpu-corpus.svg."""
    measure([ROOT / "build/bench/gpu_corpus", "--threads", setting.threads])
