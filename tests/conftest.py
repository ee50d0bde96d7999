import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from gensim.models import KeyedVectors

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("WORDWARP_BUILD", ROOT / "build"))
sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")
# With none of these, `serve` starts no browser.
for variable in "BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME":
    os.environ.pop(variable, None)


# No installation can mend these. Any other skip fails under WORDWARP_NO_SKIPS, which CI sets.
FAIR_SKIPS = ["anitize", "has one CPU", "namespaces cannot be made"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and "WORDWARP_NO_SKIPS" in os.environ:
        reason = report.longrepr[2]
        if not any(fair in reason for fair in FAIR_SKIPS):
            report.outcome, report.longrepr = "failed", f"this must run in CI. {reason}"
    return report


class Program:
    """Runs in a test's own folder."""

    def __init__(self, path, folder, launcher=()):
        self.launcher = launcher
        self.path = path
        self.folder = folder

    def start(self, *arguments, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        environment = {**os.environ, **(env or {})}
        command = [str(word) for word in (*self.launcher, self.path, *arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=environment, **options)

    def __call__(self, *arguments, status=0, stdin=b"", **options):
        process = self.start(*arguments, stdin=subprocess.PIPE, **options)
        out, err = process.communicate(stdin, timeout=300)
        result = subprocess.CompletedProcess(arguments, process.returncode, out, err.decode())
        assert result.returncode == status, result.stderr
        return result

    def error(self, *arguments, status=1, **options):
        """The one message with which a run must fail."""
        lines = self(*arguments, "--quiet", status=status, **options).stderr.splitlines()
        assert len(lines) == 1, lines
        assert lines[0].startswith(f"{self.path.name}: error: ")
        return lines[0]


def wait_for(path, process):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.002)


def topic_purity(path):
    """For vectors of `topics`: how often a word's nearest neighbour is of its own topic."""
    vectors = KeyedVectors.load_word2vec_format(path, binary=True)
    own = [vectors.most_similar(word, topn=1)[0][0][0] == word[0] for word in vectors.index_to_key]
    return sum(own) / len(own)


@pytest.fixture
def mpirun(monkeypatch):
    """Gives a program a launcher, which stays on this machine's loopback."""
    if not (shutil.which("mpirun") and (BUILD / "lib/wordwarp/libwordwarp_mpi.so").exists()):
        pytest.skip("Open MPI is not installed")
    for name in "OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM":
        monkeypatch.setenv(name, "1")
    for name in "btl_tcp_if_include", "oob_tcp_if_include":
        monkeypatch.setenv(f"OMPI_MCA_{name}", "lo")
    # Open MPI keeps memory to the end.
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")

    def launch(program, ranks, *options, bind="none"):
        launcher = ["mpirun", "--oversubscribe", "--bind-to", bind, *options, "-n", ranks]
        return Program(program.path, program.folder, launcher)

    return launch


@pytest.fixture
def sanitized():
    return "WORDWARP_SANITIZED" in os.environ


@pytest.fixture
def w2v(tmp_path):
    return Program(BUILD / "bin/gpu_w2v", tmp_path)


@pytest.fixture
def emulated_w2v(tmp_path):
    if not (BUILD / "emulated/gpu_w2v").exists():
        pytest.skip("the emulator needs the CUDA toolkit")
    return Program(BUILD / "emulated/gpu_w2v", tmp_path)


@pytest.fixture
def concord(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ".data"))
    monkeypatch.delenv("WORDWARP_CORPUS", raising=False)
    return Program(BUILD / "bin/gpu_concord", tmp_path)


@pytest.fixture
def emulated_concord(emulated_w2v, concord):
    return Program(emulated_w2v.path.with_name("gpu_concord"), concord.folder)


@pytest.fixture
def triples(tmp_path):
    return Program(BUILD / "bin/gpu_triples", tmp_path)


@pytest.fixture
def sample():
    return "".join(path.read_text() for path in sorted((ROOT / "corpora/sample").iterdir()))


@pytest.fixture
def topics(tmp_path):
    """4,000 tokens in which a line keeps to one of four topics: a0 to a9, b0 to b9, ..."""
    rng = random.Random(1)
    lines = [" ".join(f"{t}{rng.randrange(10)}" for _ in range(20)) for t in "abcd" * 50]
    path = tmp_path / "topics.txt"
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture
def lines(topics):
    return [line.split() for line in topics.read_text().splitlines()]
