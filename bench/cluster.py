"""Jobs of several ranks, on this machine and between test hosts."""

import filecmp
import json
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from statistics import fmean

from hosts import network
from measure import ROOT, Command, measure
from results import Results, Table
from training import GPU_W2V, Run, Setting, each_of_ours, seconds

GPU_CONCORD = ROOT / "build/bin/gpu_concord"
HEADER = ["Run", "Seconds", "Analogies", "WordSim-353", "MB merged", "MB sent", "Sent / merged"]


def local_launcher(count: int) -> tuple[str, ...]:
    options = "--allow-run-as-root --oversubscribe --bind-to none -n"
    return ("mpirun", *options.split(), str(count))


def train(setting: Setting, launcher: tuple[str, ...], *flags: str) -> list[Run]:
    own = replace(setting, launcher=launcher, threads=1 if launcher else setting.threads)
    report = str(setting.scratch / "report.json")
    return list(each_of_ours(own, setting.models[0], *flags, "--report", report))


def row(setting: Setting, name: str, runs: list[Run], on_the_wire: int = 0) -> list[str]:
    """The traffic is that of the rank that sent most."""
    scores = fmean(each.analogies for each in runs), fmean(each.similarity for each in runs)
    cells = [name, f"{seconds(runs):.1f}", *(f"{score:.3f}" for score in scores)]
    facts = json.loads((setting.scratch / "report.json").read_text())
    if "network_bytes_by_rank" not in facts:
        return [*cells, "", "", ""]
    merged = max(facts["bytes_sent_by_worker"])
    sent = on_the_wire / len(runs) or max(facts["network_bytes_by_rank"])
    return [*cells, f"{merged / 1e6:,.0f}", f"{sent / 1e6:,.0f}", f"{sent / merged:.2f}"]


def ranks(setting: Setting) -> Results:
    """One process, and then ranks of one thread each on this machine."""
    rows = [row(setting, "one process", train(setting, ()))]
    for sync in "allreduce", "downpour":
        for count in 2, 4, 8:
            runs = train(setting, local_launcher(count), "--sync", sync)
            rows.append(row(setting, f"{count} ranks, {sync}", runs))
    yield Table(f"Ranks, {setting.models[0]}", HEADER, rows)


def hosts(setting: Setting) -> Results:
    """One process, and then four hosts joined by TCP. It needs root."""
    rows = [row(setting, "one process", train(setting, ()))]
    for milliseconds, sync in (0, "allreduce"), (1, "allreduce"), (1, "downpour"):
        with network(4, setting.scratch, milliseconds / 1000) as four:
            runs = train(setting, tuple(four.launcher()), "--sync", sync)
            name = f"4 hosts, {milliseconds} ms, {sync}"
            rows.append(row(setting, name, runs, max(four.bytes_sent())))
    yield Table(f"Hosts, {setting.models[0]}", HEADER, rows)


def lost_host(setting: Setting) -> Results:
    """How soon a job on four hosts ends when one is lost, and whether it resumes. It needs root."""
    checkpoint, log = setting.scratch / "run", setting.scratch / "log"
    job = [str(word) for word in (GPU_W2V, "--corpus", setting.corpus, "--output", setting.vectors)]
    job += ["--checkpoint", str(checkpoint), "--resume", "--threads", "1", "--epochs", "5", "-q"]
    rows = []
    for fault in "unplugged", "killed", "unplugged and killed":
        checkpoint.unlink(missing_ok=True)
        with network(4, setting.scratch) as four:
            command = [*four.launcher(), *job, "--checkpoint-every", "0"]
            with log.open("w") as file:
                process = subprocess.Popen(command, stderr=file)
            while not checkpoint.exists() and process.poll() is None:
                time.sleep(0.01)
            started = time.perf_counter()
            if "unplugged" in fault:
                four.unplug(3)
            if "killed" in fault:
                four.kill(3)
            process.wait()
            ended = time.perf_counter() - started
            while any(four.processes(number) for number in (1, 2, 4)):
                time.sleep(0.1)
            gone = time.perf_counter() - started
        errors = log.read_text().count("gpu_w2v: error")
        with network(4, setting.scratch) as four:
            measure([*four.launcher(), *job])
        rows.append([fault, f"{ended:.1f}", f"{gone:.1f}", str(errors)])
    header = [
        "Host 3 is",
        "Seconds until mpirun ends",
        "Until the other hosts are idle",
        "Our messages",
    ]
    yield Table("A lost host; each job then resumed", header, rows)


def corpus_ranks(setting: Setting) -> Results:
    """Ten copies of the raw corpus, in one process and on four ranks."""
    text, index, peaks = (setting.scratch / name for name in ("ten.txt", "index", "peaks"))
    with text.open("wb") as out:
        for _ in range(10):
            with setting.raw_corpus.open("rb") as one:
                shutil.copyfileobj(one, out)
    jobs: dict[str, Command] = {
        "index": ["index", "--corpus", text],
        "all trigrams": ["ngrams", "--n", 3, "--index", index, "--memory", "1000G"],
        "frequencies": ["freq", "--index", index],
        "collocates": ["collocates", "--word", "the", "--index", index],
        "sorted lines": ["kwic", "--word", "there", "--sort", "R1-R3", "--index", index],
    }
    # Each process runs under this, which notes its peak.
    watched = f"""import sys; sys.path.append({str(ROOT / "bench")!r}); from measure import measure
print(measure(sys.argv[1:]).peak_megabytes, file=open({str(peaks)!r}, "a"))"""
    rows = []
    for name, job in jobs.items():
        cells, most = [name], []
        for launcher, suffix in ((), "alone"), (local_launcher(4), "ranks"):
            peaks.unlink(missing_ok=True)
            output = setting.scratch / f"{name}.{suffix}"
            command = [sys.executable, "-c", watched, GPU_CONCORD, *job, "-q", "-o", output]
            cells.append(f"{measure([*launcher, *command]).seconds:.2f}")
            most.append(max(map(float, peaks.read_text().split())))
        if name == "index":
            output.rename(index)
        elif not filecmp.cmp(output, output.with_suffix(".alone"), shallow=False):
            sys.exit(f"{name}: the ranks' bytes differ from one process's")
        rows.append([*cells, *(f"{peak:,.0f}" for peak in most), f"{most[1] / most[0]:.0%}"])
    header = ["Job", "Seconds alone", "On four ranks", "Peak MB alone", "Largest rank's", "Share"]
    yield Table("Ten copies of the corpus", header, rows)
