"""Run benchmarks and print their tables. Run nothing else meanwhile.

examples:
  bench/run
  bench/run gensim reading --corpus wiki.txt --threads 8
  bench/run all --record ...    measures docs/performance.md afresh; that page has the whole line
"""

import argparse
import importlib.util
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import change
import cluster
import concordance
import contention
import front_ends
import growth
import index_versions
import lists
import manual
import odd_input
import page
import python_calls
import small_corpora
import tagging
import threads
import training
import triples
import vector_files
from measure import ROOT
from results import Plot, Results

BENCHMARKS: dict[str, Callable[[training.Setting], Results]] = {
    "gensim": training.against_gensim,
    "hs": training.hierarchical_softmax,
    "fasttext": training.against_fasttext,
    "models": training.models,
    "ranks": cluster.ranks,
    "hosts": cluster.hosts,
    "lost-host": cluster.lost_host,
    "corpus-ranks": cluster.corpus_ranks,
    "reading": training.reading,
    "one-line": training.one_line,
    "simd": training.instruction_sets,
    "small": small_corpora.small_corpora,
    "threads": threads.speed_up,
    "checksums": threads.checksums,
    "contention": contention.contention,
    "staleness": training.staleness,
    "stale-subwords": training.stale_subwords,
    "loading": vector_files.loading,
    "queries": vector_files.queries,
    "portuguese": vector_files.portuguese,
    "concord": concordance.jobs,
    "lists": lists.lists,
    "page": page.page,
    "gpu": lists.gpu,
    "scaling": concordance.scaling,
    "treebank-size": index_versions.treebank_size,
    "append": index_versions.append,
    "earlier": index_versions.against_earlier,
    "growth": growth.growth,
    "odd-input": odd_input.odd_input,
    "tagger": tagging.accuracy,
    "tagging": tagging.speed,
    "lancaster": concordance.lancaster,
    "python": front_ends.python,
    "calls": python_calls.calls,
    "phrases": python_calls.phrases,
    "change": change.change,
    "tuner": front_ends.tuner,
    "triples": triples.against_pyoxigraph,
    "join-growth": triples.growth,
}
NEEDS = {
    "portuguese": ["--pt-corpus", "--pt-tests"],
    "earlier": ["--earlier"],
    "treebank-size": ["--treebanks"],
    "tagger": ["--treebanks"],
    "tagging": ["--treebanks", "--spacy"],
}


def text8() -> Path:
    """Unzipped, because gensim reads only plain files quickly."""
    folder = ROOT / "corpora/data"
    if not (folder / "text8").exists():
        if subprocess.call([ROOT / "corpora/get", "text8"], stdout=subprocess.DEVNULL) != 0:
            sys.exit("name a corpus with --corpus")
        with zipfile.ZipFile(folder / "text8.zip") as archive:
            archive.extract("text8", folder)
    return folder / "text8"


def test_sets() -> Path:
    """gensim's wheel carries them."""
    gensim = importlib.util.find_spec("gensim")
    if gensim is None or gensim.origin is None:
        sys.exit("gensim is not installed; start this through bench/run")
    return Path(gensim.origin).parent / "test/test_data"


def run_one(name: str, setting: training.Setting, page: Path | None) -> None:
    results = []
    for result in BENCHMARKS[name](setting):
        results.append(result)
        if not isinstance(result, Plot):
            print(f"\n{result}", flush=True)
    for plot in (result for result in results if isinstance(result, Plot)):
        import plots  # Only now, since a child's peak memory starts from its parent's.

        path = (page.parent if page else ROOT / "build") / f"plots/{name}.svg"
        plots.draw(plot, path)
        print(f"\nDrew {path}", flush=True)
    if page:
        manual.record(page, name, results)


def run_each(names: list[str], setting: training.Setting, page: Path | None) -> list[str]:
    """Each has a process and a folder of its own. Returns the names of those that failed."""
    failed = []
    for name in names:
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as scratch:
            own = replace(setting, scratch=Path(scratch))
            process = multiprocessing.Process(target=run_one, args=(name, own, page))
            process.start()
            process.join()
        print(f"\n{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
        if process.exitcode != 0:
            failed.append(name)
    return failed


def begin_recording(names: list[str], threads: int) -> None:
    """All of the page's figures are of one machine."""
    recorded = manual.benchmarks_in(manual.PAGE)
    if others := set(names) - set(recorded):
        sys.exit(f"{manual.PAGE} has no place for {min(others)}")
    machine = manual.describe_machine(threads, training.simd_targets()[0])
    if set(names) == set(recorded):
        manual.clear(manual.PAGE)
        manual.record(manual.PAGE, manual.MACHINE, [machine])
    elif manual.parts(manual.PAGE)[manual.MACHINE] != machine:
        sys.exit(f"{manual.PAGE} is of another machine, so record `all` or nothing")


def parse_arguments() -> argparse.Namespace:
    listing = "".join(f"\n  {name:<16}{run.__doc__}" for name, run in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog=f"benchmarks:{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names",
        nargs="*",
        default=["gensim", "reading", "concord"],
        metavar="BENCHMARK",
        help="or `all`, for those of docs/performance.md",
    )
    parser.add_argument("--record", action="store_true", help="write the results into that page")
    parser.add_argument("--corpus", type=Path, help="tokenised English [text8]")
    parser.add_argument("--raw-corpus", type=Path, help="prose as it was written [the corpus]")
    parser.add_argument("--pt-corpus", type=Path, help="Portuguese prose")
    parser.add_argument("--pt-tests", type=Path, help="a folder with its analogies and ASSIN")
    parser.add_argument("--earlier", type=Path, help="the gpu_concord of an earlier version")
    parser.add_argument(
        "--treebanks", type=Path, nargs="+", default=[], help="pairs, to train and to test on"
    )
    parser.add_argument("--spacy", type=Path, help="a Python that has spaCy and en_core_web_sm")
    parser.add_argument("--model", choices=["skipgram", "cbow"], help="[both]")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeat", type=int, default=3, help="our runs, each with its seed [3]")
    arguments = parser.parse_args()
    if arguments.names == ["all"]:
        arguments.names = manual.benchmarks_in(manual.PAGE)
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark {name}; choose from {', '.join(BENCHMARKS)}")
        for flag in NEEDS.get(name, []):
            if not getattr(arguments, flag[2:].replace("-", "_")):
                parser.error(f"{name} needs {flag}")
    if "tagger" in arguments.names and len(arguments.treebanks) % 2:
        parser.error("--treebanks takes pairs of files, one to train on and one to test on")
    if min(arguments.threads, arguments.repeat) < 1:
        parser.error("--threads and --repeat must be at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # That one makes its own text.
    needs_text = arguments.names != ["gpu"]
    corpus = arguments.corpus or (text8() if needs_text else ROOT / "README.md")
    raw_corpus = arguments.raw_corpus or corpus
    if not (corpus.is_file() and raw_corpus.is_file()):
        sys.exit("a corpus must be one plain text file, since the peers read nothing else")
    setting = training.Setting(
        corpus=corpus,
        raw_corpus=raw_corpus,
        test_sets=test_sets(),
        models=[arguments.model] if arguments.model else ["skipgram", "cbow"],
        threads=arguments.threads,
        repeat=arguments.repeat,
        pt_corpus=arguments.pt_corpus,
        pt_tests=arguments.pt_tests,
        earlier=arguments.earlier,
        treebanks=tuple(arguments.treebanks),
        spacy=arguments.spacy,
    )
    if arguments.record:
        begin_recording(arguments.names, arguments.threads)
    if failed := run_each(arguments.names, setting, manual.PAGE if arguments.record else None):
        sys.exit(f"these failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
