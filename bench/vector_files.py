"""Loading, scoring and searching vectors, beside gensim and NumPy."""

import json
import sys
from pathlib import Path
from statistics import median

import numpy as np
from measure import ROOT, Command, Cost, measure, output_of
from results import Results, Table
from training import GPU_W2V, STANDARD_RUN, Setting, each_of_ours, score

GIGABYTE = 10**9
DIM = 300


def ours(setting: Setting, *arguments: str | Path | float) -> Cost:
    command: Command = [GPU_W2V, *arguments, "--quiet", "--threads", setting.threads]
    costs = [measure(command, silent=True) for _ in range(setting.repeat)]
    return Cost(median(cost.seconds for cost in costs), max(cost.peak_megabytes for cost in costs))


def peer(setting: Setting, job: str, *files: Path) -> tuple[Cost, float]:
    """The time is of the peer's call alone, without Python's start. Also returns its result."""
    report = setting.scratch / "peer.json"
    whole = measure([sys.executable, ROOT / "bench/peer_vectors.py", job, report, *files])
    seconds, result = json.loads(report.read_text())
    return Cost(seconds, whole.peak_megabytes), result


def compared(job: str, own: Cost, theirs: Cost) -> list[str]:
    return [
        job,
        f"{own.seconds:.2f}",
        f"{theirs.seconds:.2f}",
        f"{theirs.seconds / own.seconds:.1f}x",
        f"{own.peak_megabytes:.0f}",
        f"{theirs.peak_megabytes:.0f}",
    ]


HEADER = ["Job", "Seconds", "Peer's", "Speed", "Peak MB", "Peer's"]


def write_random(path: Path, words: int) -> None:
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        file.write(f"{words} {DIM}\n".encode())
        for word in range(words):
            row = random.normal(scale=0.1, size=DIM).round(6).astype("<f4")
            file.write(f"w{word} ".encode() + row.tobytes() + b"\n")


def loading(setting: Setting) -> Results:
    """A gigabyte of random vectors in each of word2vec's formats, beside gensim."""
    binary, text = setting.scratch / "large.bin", setting.scratch / "large.txt"
    words = {binary: GIGABYTE // (4 * DIM + 8), text: int(GIGABYTE / (9.4 * DIM))}
    write_random(binary, words[binary])
    measure([GPU_W2V, "convert", "--quiet", "--limit", words[text], binary, text])
    nothing = ["--file", "/dev/null", "--output", "/dev/null"]
    rows = []
    for path, count in words.items():
        own = ours(setting, "similar", "--vectors", path, *nothing)
        sizes = f"{path.stat().st_size / 1e6:.0f} MB, a matrix of {count * DIM * 4 / 1e6:.0f}"
        rows.append(compared(f"{path.suffix}, {sizes}", own, peer(setting, "load", path)[0]))
        path.unlink()
    yield Table("Loading", HEADER, rows)


def queries(setting: Setting) -> Results:
    """Analogies beside gensim's, and every word's ten neighbours beside NumPy's."""
    next(each_of_ours(setting, "skipgram"))
    questions = setting.test_sets / "questions-words.txt"
    pairs = setting.test_sets / "wordsim353.tsv"
    source: Command = ["--vectors", setting.vectors]
    their_cost, their_accuracy = peer(setting, "analogies", setting.vectors, questions)
    neighbours = ours(setting, "similar", *source, "--all", "--backend", "cpu", "-o", "/dev/null")
    rows = [
        compared("analogies", ours(setting, "eval", *source, "--analogies", questions), their_cost),
        compared("neighbours", neighbours, peer(setting, "neighbours", setting.vectors)[0]),
    ]
    yield Table("Queries", HEADER, rows)

    scores = score(setting, "--analogies", questions, "--similarity", pairs)
    their_rho = peer(setting, "similarity", setting.vectors, pairs)[1]
    rows = [
        ["analogies", f"{scores['analogies']['accuracy']:.6f}", f"{their_accuracy:.6f}"],
        ["WordSim-353", f"{scores['similarity']['spearman']:.6f}", f"{their_rho:.6f}"],
    ]
    yield Table("Scores of the same vectors", ["Test", "gpu_w2v", "gensim"], rows)


def portuguese(setting: Setting) -> Results:
    """The standard run on the same tokens of --pt-corpus as gensim, for each seed."""
    assert setting.pt_corpus
    assert setting.pt_tests
    tokens = setting.scratch / "tokens.txt"
    reading = ["--tokenize", "words", "--lowercase", "--sentences", "paragraph"]
    phrases: Command = [GPU_W2V, "phrases", "--quiet", "--threshold", "1e30"]
    output_of([*phrases, "--corpus", setting.pt_corpus, *reading, "--output", tokens])
    tests: list[str | Path] = ["--analogies", setting.pt_tests / "LX-4WAnalogiesBr.txt", "--assin"]
    tests += [setting.pt_tests / f"assin-ptbr-{part}.xml" for part in ("train", "test")]
    rows = []
    for model in setting.models:
        own: Command = [GPU_W2V, "--quiet", "--corpus", tokens, "--model", model, *STANDARD_RUN]
        own = [*own, "--threads", setting.threads, "-o", setting.vectors]
        script: Command = [sys.executable, ROOT / "bench/peer_train.py", "gensim", model, tokens]
        commands: dict[str, Command] = {
            "gensim": [*script, setting.threads, 5, setting.vectors],
            "gpu_w2v": [*own, "--backend", "cpu", "--seed"],
        }
        for name, command in commands.items():
            results = []
            for seed in range(1, setting.repeat + 1):
                measure([*command, seed])
                scores = score(setting, *tests)
                assin = scores["assin"]
                results.append([scores["analogies"]["accuracy"], assin["pearson"], assin["mse"]])
            cells = (", ".join(f"{value:.3f}" for value in each) for each in np.transpose(results))
            rows.append([f"{model}, {name}", *cells])
    yield Table("Portuguese", ["Run", "Analogies", "ASSIN Pearson", "ASSIN MSE"], rows)
