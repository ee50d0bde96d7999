"""The standard run: 100 dimensions, window 8, 5 negatives, sample 1e-4, min-count 5, 5 epochs."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from statistics import fmean, median

from measure import ROOT, Command, Cost, measure, output_of
from results import Bars, Results, Table

GPU_W2V = ROOT / "build/bin/gpu_w2v"
SIMULATE = ROOT / "build/bench/simulate"
# The epochs are named, since a small corpus would by default get more than the peers' five.
STANDARD_RUN = ("--window", "8", "--sample", "1e-4", "--epochs", "5")
SCORED_WORDS = 30_000
H100_MULTIPROCESSORS = 132
# A model, and its other flags.
VARIANTS = {
    "skipgram": "skipgram",
    "pair": "skipgram --batching pair",
    "combined": "skipgram --batching combined",
    "hs": "skipgram --hs",
    "subwords": "skipgram --subwords 3-6",
    "cbow": "cbow",
    "cbow combined": "cbow --batching combined",
    "cbow hs": "cbow --hs",
    "cbow subwords": "cbow --subwords 3-6",
    "cwindow": "cwindow",
    "structured": "structured",
}


@dataclass(frozen=True)
class Setting:
    corpus: Path
    """Plain text, tokenised already."""
    raw_corpus: Path
    test_sets: Path
    models: list[str]
    threads: int
    repeat: int
    pt_corpus: Path | None
    pt_tests: Path | None
    earlier: Path | None = None
    launcher: tuple[str, ...] = ()
    treebanks: tuple[Path, ...] = ()
    spacy: Path | None = None
    scratch: Path = Path()
    """Each benchmark gets an empty folder."""

    @property
    def vectors(self) -> Path:
        return self.scratch / "vectors.bin"


@dataclass(frozen=True)
class Run:
    cost: Cost
    analogies: float
    similarity: float


def score(setting: Setting, *options: str | Path | int) -> dict[str, dict[str, float]]:
    command: Command = [GPU_W2V, "eval", "--vectors", setting.vectors, "--format", "json", *options]
    scores: dict[str, dict[str, float]] = json.loads(output_of(command))
    return scores


def run(setting: Setting, command: Command) -> Run:
    return scored(setting, measure(command))


def scored(setting: Setting, cost: Cost) -> Run:
    questions = setting.test_sets / "questions-words.txt"
    analogies = score(setting, "--analogies", questions, "--most-frequent", SCORED_WORDS)
    similarity = score(setting, "--similarity", setting.test_sets / "wordsim353.tsv")
    return Run(
        cost, analogies["analogies"]["accuracy"] or 0, similarity["similarity"]["spearman"] or 0
    )


def each_of_ours(setting: Setting, model: str, *options: str) -> Iterator[Run]:
    command: Command = [
        *setting.launcher,
        *(GPU_W2V, "--quiet", "--backend", "cpu", "--threads", setting.threads, "--model", model),
        *("--corpus", setting.corpus, "--output", setting.vectors),
        *("--window", "8", "--sample", "1e-4", *options),
        *([] if "--epochs" in options else ["--epochs", "5"]),
    ]
    return (run(setting, [*command, "--seed", seed + 1]) for seed in range(setting.repeat))


def run_ours(setting: Setting, model: str, *options: str) -> list[Run]:
    return list(each_of_ours(setting, model, *options))


def seconds(runs: list[Run]) -> float:
    return median(each.cost.seconds for each in runs)


def table_of_runs(title: str, groups: list[dict[str, list[Run]]]) -> Table:
    """Speeds are against the first entry of each group."""
    rows = [
        [
            name,
            ", ".join(f"{each.cost.seconds:.1f}" for each in runs),
            f"{seconds(next(iter(group.values()))) / seconds(runs):.2f}x",
            f"{max(each.cost.peak_megabytes for each in runs):.0f}",
            f"{fmean(each.analogies for each in runs):.3f}",
            f"{fmean(each.similarity for each in runs):.3f}",
        ]
        for group in groups
        for name, runs in group.items()
    ]
    return Table(title, ["Run", "Seconds", "Speed", "Peak MB", "Analogies", "WordSim-353"], rows)


def beside_peers(
    setting: Setting, variant: str, peers: list[str], epochs: int
) -> dict[str, list[Run]]:
    """The fastest peer comes first."""
    model, *options = VARIANTS[variant].split()
    # Ours run before and after the peers' long ones, so that a drifting machine favours neither.
    ours = each_of_ours(setting, model, *options, "--epochs", str(epochs))
    before = list(islice(ours, setting.repeat // 2))
    script: Command = [sys.executable, ROOT / "bench/peer_train.py"]
    arguments: Command = [variant, setting.corpus, setting.threads, epochs, setting.vectors]
    theirs = {f"{variant}, {peer}": [run(setting, [*script, peer, *arguments])] for peer in peers}
    fastest_first = sorted(theirs.items(), key=lambda named: seconds(named[1]))
    return {**dict(fastest_first), f"{variant}, gpu_w2v": [*before, *ours]}


def against_gensim(setting: Setting) -> Results:
    """gpu_w2v and gensim in turn, as whole processes."""
    groups = [beside_peers(setting, model, ["gensim"], 5) for model in setting.models]
    yield table_of_runs(f"The standard run on {setting.threads} threads", groups)
    yield Bars(
        "seconds for the standard run",
        {name: seconds(runs) for group in groups for name, runs in group.items()},
    )


def hierarchical_softmax(setting: Setting) -> Results:
    """Skip-gram with --hs beside gensim's, for one epoch."""
    yield table_of_runs(
        "Hierarchical softmax, one epoch", [beside_peers(setting, "hs", ["gensim"], 1)]
    )


def against_fasttext(setting: Setting) -> Results:
    """Skip-gram with subwords beside fastText and gensim's FastText, for one epoch."""
    peers = ["fasttext", "gensim"]
    yield table_of_runs("Subwords, one epoch", [beside_peers(setting, "subwords", peers, 1)])


def models(setting: Setting) -> Results:
    """Each model and batching once, and again for one epoch at 200 dimensions, 25 negatives."""
    report = setting.scratch / "report.json"
    rows = []
    rates: dict[str, float] = {}
    for size in "", "--dim 200 --epochs 1":
        for name, flags in VARIANTS.items():
            model, *options = f"{flags} {size} --profile".split()
            options += ["--negative", "25"] if size and "--hs" not in options else []
            result = next(each_of_ours(setting, model, *options, "--report", str(report)))
            facts = json.loads(report.read_text())
            rates.setdefault(name, facts["words_per_second"] / 1e6)
            rows.append(
                [
                    f"{name}{', large' if size else ''}",
                    f"{facts['words_per_second'] / 1e6:.2f}",
                    f"{result.cost.peak_megabytes:.0f}",
                    f"{result.analogies:.3f}",
                    f"{result.similarity:.3f}",
                    *(f"{share:.0%}" for share in facts["time_split"].values()),
                ]
            )
    header = ["Run", "M words/s", "Peak MB", "Analogies", "WordSim-353"]
    yield Table("Models", [*header, "Sampling", "Gathering", "Arithmetic", "Write-back"], rows)
    yield Bars("million words a second", rates)


def one_line(setting: Setting) -> Results:
    """The same corpus with its line ends made spaces."""
    joined = setting.scratch / "one-line.txt"
    with setting.corpus.open("rb") as lines, joined.open("wb") as out:
        while block := lines.read(1 << 20):
            out.write(block.replace(b"\n", b" "))
    groups = [
        {
            f"{model}, in lines": run_ours(setting, model),
            f"{model}, as one line": run_ours(replace(setting, corpus=joined), model),
        }
        for model in setting.models
    ]
    yield table_of_runs("Line ends", groups)


def simd_targets() -> list[str]:
    """The best comes first."""
    checks = output_of([GPU_W2V, "selftest", "--backend", "cpu"]).splitlines()
    return [line.split()[1] for line in checks if "skipgram step" in line]


def instruction_sets(setting: Setting) -> Results:
    """Each SIMD kernel that this CPU can run."""
    model = setting.models[0]
    groups = [
        {f"{model}, {each}": run_ours(setting, model, "--simd", each) for each in simd_targets()}
    ]
    yield table_of_runs("Instruction sets", groups)


def staleness(setting: Setting) -> Results:
    """A CPU simulation of a full H100's stale updates. Its times mean nothing."""
    yield compare_with_simulated_card(setting, {model: [model] for model in setting.models}, 32)


def stale_subwords(setting: Setting) -> Results:
    """The same for skip-gram with subwords."""
    yield compare_with_simulated_card(setting, {"subwords": ["skipgram", "--subwords"]}, 16)


def compare_with_simulated_card(
    setting: Setting, variants: dict[str, list[str]], warps_per_multiprocessor: int
) -> Table:
    rows = []
    for variant, flags in variants.items():
        simulation: Command = [
            *(SIMULATE, "card", "--corpus", setting.corpus, "--output", setting.vectors),
            *("--capacity", H100_MULTIPROCESSORS * warps_per_multiprocessor, "--model"),
            *flags,
        ]
        simulated = run(setting, simulation)
        on_cpu = run_ours(setting, *VARIANTS[variant].split())
        for name, runs in ("CPU", on_cpu), ("simulated", [simulated]):
            analogies = fmean(each.analogies for each in runs)
            similarity = fmean(each.similarity for each in runs)
            rows.append([f"{variant}, {name}", f"{analogies:.3f}", f"{similarity:.3f}"])
    return Table("Stale updates, simulated", ["Run", "Analogies", "WordSim-353"], rows)


def reading(setting: Setting) -> Results:
    """Reading and counting, by the program's own report, beside `wc -w`."""
    report = setting.scratch / "report.json"
    cheap: Command = ["--dim", 1, "--epochs", 1, "--sample", "1e-9", "--output", "/dev/null"]
    rows = []
    for corpus, options in [
        (setting.corpus, "--tokenize whitespace"),
        (setting.raw_corpus, "--tokenize whitespace"),
        (setting.raw_corpus, "--tokenize words --lowercase"),
        (setting.raw_corpus, "--tokenize words+punct"),
    ]:
        command: Command = [GPU_W2V, "--quiet", "--corpus", corpus, "--threads", setting.threads]
        times = []
        for _ in range(setting.repeat):
            measure([*command, *cheap, *options.split(), "--report", report])
            times.append(json.loads(report.read_text())["seconds"]["read"])
        peer = measure(["sh", "-c", 'LC_ALL=C wc -w <"$0" >/dev/null', corpus]).seconds
        rate = corpus.stat().st_size / 1e6 / median(times)
        rows.append([corpus.name, f"`{options}`", f"{rate:.0f}", f"{peer / median(times):.2f}x"])
    yield Table("Reading and counting", ["Corpus", "Options", "MB/s", "Against wc -w"], rows)
