"""Lists and CQL."""

import sys

from concordance import run
from measure import ROOT, measure
from results import Results, Table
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


def lists(setting: Setting) -> Results:
    """Lists and CQL from an index, trigrams beside Python's Counter."""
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
    yield Table(f"Lists of {setting.raw_corpus.name}", ["Job", "Seconds", "Peak MB"], rows)
    ours = costs["all trigrams"].seconds
    yield (
        f"Trigrams are counted {counter.seconds / ours:.0f} times as fast as by `Counter`,"
        f" or {counter.seconds / (ours + indexing.seconds):.0f} times with the indexing."
    )


def gpu(setting: Setting) -> Results:
    """Corpus jobs on a GPU and the CPU, at 16 M to a billion tokens; draws gpu-corpus.svg."""
    measure([ROOT / "build/bench/gpu_corpus", "--threads", setting.threads])
    yield from ()  # The program prints its own table.
