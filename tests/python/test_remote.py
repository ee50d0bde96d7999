"""Jobs on this machine, over SSH, through sbatch and through qsub."""

import csv
import io
import json
import os
import shlex
import signal
import sys
import time
from itertools import groupby
from pathlib import Path

import pytest
import servers
from conftest import BUILD, Program, topic_purity

import wordwarp
from wordwarp import errors, remote
from wordwarp.remote.host import Host
from wordwarp.remote.submission import job_script

ODD = 'it\'s "odd" $(touch ran) `x` *'
ENDLESS = {"epochs": 100000, "dim": 500, "sample": 0, "alpha": 0.001, "threads": 1}
KINDS = ["local", "ssh", "slurm", "pbs"]


@pytest.fixture(scope="module")
def login(tmp_path_factory):
    with servers.sshd(tmp_path_factory.mktemp("ssh")) as keys:
        yield keys


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with servers.slurm(tmp_path_factory.mktemp("slurm")) as setup:
        yield setup


@pytest.fixture(autouse=True)
def _own_records(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    yield
    for process in trainers(tmp_path):
        os.kill(process, signal.SIGKILL)


@pytest.fixture
def place(request, tmp_path):
    """Writes an environment's file."""

    def write(kind, **more):
        values = {"kind": kind, "directory": str(tmp_path / f"{kind} {ODD}")}
        if kind != "local":
            values |= request.getfixturevalue("login") | {"program": str(BUILD / "bin/gpu_w2v")}
        if kind in ("slurm", "pbs"):
            values |= {"setup": request.getfixturevalue("cluster"), "walltime": "00:10:00"}
        (tmp_path / f"{kind}.json").write_text(json.dumps(values | more))
        return f"{kind}.json"

    return write


@pytest.fixture
def command(tmp_path):
    """Each call is another process, as from another shell."""
    return Program(Path("wordwarp"), tmp_path, [sys.executable, "-m"])


def trainers(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_trainer = (process / "comm").read_text() == "gpu_w2v\n"
            if is_trainer and (process / "cwd").readlink().is_relative_to(folder):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def started(job):
    assert servers.holds_within(60, lambda: "epoch 1/" in job.logs()), job.status()
    return job


def scontrol(job, words):
    Host(job.environment).run(f'scontrol {words}"$(cat {shlex.quote(job.folder)}/handle)"')


def requeue(job):
    scontrol(job, "requeue ")
    assert servers.holds_within(60, lambda: job.status().state != "running")
    assert job.status().state == "queued"


@pytest.mark.parametrize("kind", KINDS)
def test_a_job_from_start_to_end(command, place, topics, kind, tmp_path):
    corpus = topics.rename(tmp_path / f"-{ODD}.txt")
    flags = [f"--corpus={corpus.name}", "--sample", 0, "--output", f"{ODD}.bin"]
    job = command("submit", "--env", place(kind), *flags).stdout.decode().strip()
    command("wait", job, "--timeout", 120)
    (row,) = json.loads(command("status", "--format", "json").stdout)
    assert (row["job"], row["state"]) == (job, "done")
    assert b"epoch 30/30" in command("logs", job).stdout
    command("fetch", job, "--to", ODD)
    assert topic_purity(tmp_path / ODD / f"{ODD}.bin") == 1
    assert not list(tmp_path.rglob("ran"))


@pytest.mark.parametrize("kind", KINDS)
def test_cancelled_and_killed_jobs_are_told_apart(place, topics, kind, tmp_path):
    job = started(remote.submit(place(kind), corpus=topics, checkpoint="run", **ENDLESS))
    assert job.status().state == "running"
    job.cancel()
    with pytest.raises(errors.JobFailed, match="cancelled"):
        job.wait(120)
    assert (job.fetch() / "run").exists()

    job = started(remote.submit(place(kind), corpus=topics, **ENDLESS))
    (trainer,) = trainers(tmp_path)
    os.kill(trainer, signal.SIGKILL)
    with pytest.raises(errors.JobFailed, match="killed: by SIGKILL"):
        job.wait(120)


@pytest.mark.parametrize("more", [{}, {"checkpoint": "run"}])
def test_a_requeued_job_goes_on_from_its_checkpoint(place, topics, more, tmp_path):
    job = started(
        remote.submit(place("slurm"), corpus=topics, **ENDLESS | {"epochs": 400, "dim": 50}, **more)
    )
    os.kill(trainers(tmp_path)[0], signal.SIGSTOP)  # So it cannot end first. Slurm will wake it.
    requeue(job)
    # Slurm kills a job that starts again within the second in which it was stopped.
    time.sleep(1.1)
    scontrol(job, "update StartTime=now JobId=")
    states = [state for state, _ in groupby(status.state for status in job.follow(120))]
    assert states in (["queued", "running", "done"], ["running", "done"])
    assert job.logs().count("epoch 1/400") == job.logs().count("epoch 400/400") == 1
    assert not list(tmp_path.rglob("requeue.checkpoint"))


def test_a_requeued_job_can_be_cancelled(place, topics):
    job = started(remote.submit(place("slurm"), corpus=topics, **ENDLESS))
    requeue(job)
    job.cancel()
    with pytest.raises(errors.JobFailed, match="cancelled"):
        job.wait(60)


def test_openpbs_gets_its_own_syntax_and_states(topics, tmp_path):
    fakes = {
        "qsub": "echo 7.server",
        "qstat": 'if [ "$1" = --version ]; then echo "pbs_version = 23.06.06"; '
        f'else echo "    job_state = $(cat {tmp_path}/job-state)"; fi',
    }
    setup = [f"{name}() {{ {body}; }}" for name, body in fakes.items()]
    asked = {"nodes": 2, "cpus": 16, "gpus": 1, "memory": "8gb", "properties": ["fast"]}
    place = remote.Environment(kind="pbs", setup=setup, program="/bin/true", **asked)
    job = remote.submit(place, corpus=topics)
    script = Path(job.folder, "job.sh").read_text()
    assert "#PBS -l select=2:ncpus=16:ngpus=1:mem=8gb:fast=True,place=scatter\n" in script
    for letter, state in {"M": "queued", "U": "running", "F": "killed"}.items():
        (tmp_path / "job-state").write_text(letter)
        assert remote.Job.find(job.id).status().state == state


def test_the_rsync_that_setup_provides_is_used(place, topics, tmp_path):
    own = tmp_path / "bin/rsync"
    own.parent.mkdir()
    own.write_text(f'#!/bin/sh\ntouch {tmp_path}/used\nexec /usr/bin/rsync "$@"\n')
    own.chmod(0o755)
    setup = ["echo 'it is 100% noise'", f"PATH={own.parent}:$PATH"]
    remote.submit(place("ssh", setup=setup), corpus=topics).wait(60)
    assert (tmp_path / "used").exists()


def test_a_failure_a_wall_time_and_a_lost_job(place, topics, tmp_path):
    with pytest.raises(errors.JobFailed, match="failed: .*no word"):
        remote.submit(place("ssh"), corpus=topics, min_count=9999).wait(60)
    with pytest.raises(errors.JobFailed, match="killed: it reached its wall time"):
        remote.submit(place("ssh", walltime="00:00:01"), corpus=topics, **ENDLESS).wait(60)
    job = started(remote.submit(place("ssh"), corpus=topics, **ENDLESS))
    behind = remote.submit(place("ssh"), corpus=topics)
    assert behind.status().state == "queued"
    os.killpg(os.getpgid(trainers(tmp_path)[0]), signal.SIGKILL)
    with pytest.raises(errors.JobFailed, match="killed: it is gone"):
        job.wait(60)
    behind.wait(60)


@pytest.mark.parametrize("kind", ["slurm", "pbs"])
def test_a_rejected_job(command, place, topics, kind):
    error = command.error("submit", "--env", place(kind, queue="absent"), "--corpus", topics)
    assert "rejected the job" in error
    assert "partition" in error
    error = command.error("submit", "--env", place(kind), "--corpus", topics, "--dim", 9999)
    assert "rejected the job" in error
    assert "--dim" in error
    assert remote.Job.all() == []


def test_a_dropped_connection_says_nothing_of_the_job(place, login, topics, tmp_path):
    cut = f"""if [ -e {tmp_path}/cut ]; then  # The session's server dies in mid-command.
        server=$$
        while [ "$(cat /proc/$server/comm)" != sshd ]; do
          server=$(awk '/^PPid/ {{ print $2 }}' /proc/$server/status) || exit
        done
        kill -9 $server; exit
      fi"""
    job = started(remote.submit(place("ssh", setup=[cut]), corpus=topics, **ENDLESS))
    (tmp_path / "cut").touch()
    with pytest.raises(ConnectionError, match="lost the connection.*may well be running"):
        job.wait(0.5)
    (tmp_path / "cut").unlink()
    assert remote.Job.find(job.id).status().state == "running"

    closed = [f"-p{servers.free_port()}", *login["ssh_options"]]
    with pytest.raises(errors.HostUnreachable, match="cannot connect.*refused"):
        remote.submit(place("ssh", ssh_options=closed), corpus=topics)
    strange = ["-oUserKnownHostsFile=/dev/null", *login["ssh_options"]]
    with pytest.raises(errors.HostUnreachable, match="Host key verification failed"):
        remote.submit(place("ssh", ssh_options=strange), corpus=topics)


def test_a_corpus_is_uploaded_once_until_it_changes(command, place, topics):
    def uploads(corpus=topics):
        result = command("submit", "--env", place("ssh"), "--corpus", corpus, "--wait")
        return result.stderr.count("uploading")

    assert [uploads(), uploads(), uploads(f"remote:{topics}")] == [1, 0, 0]
    topics.write_text(topics.read_text() + "more")
    assert uploads() == 1


def test_a_host_without_the_program_can_be_given_it(command, place, topics):
    bare = place("ssh", program="", setup=["PATH=/usr/bin:/bin"])
    assert "wordwarp install" in command.error("submit", "--env", bare, "--corpus", topics)
    command("install", "--env", bare)
    assert remote.submit(bare, corpus=topics).wait(60).report()["vocabulary"] == 40


def test_a_sweep_over_several_environments_ends_in_one_table(command, place, topics, tmp_path):
    (tmp_path / "pairs").write_text("a1 a2 9\na1 b2 1\nc1 c3 8\nc1 d2 2\n")
    flags = ["--corpus", topics, "--sample", 0, "--similarity", "pairs", "--format", "csv"]
    places = ["--env", place("local"), "--env", place("slurm")]
    result = command("sweep", *places, *flags, "--vary", "dim=8,9999", "window=2,3", status=1)
    rows = list(csv.DictReader(io.StringIO(result.stdout.decode("utf-8-sig"))))
    assert [(r["environment"], r["dim"], r["window"], r["state"]) for r in rows] == [
        ("local", "8", "2", "done"),
        ("slurm", "8", "3", "done"),
        ("local", "9999", "2", "unsent"),
        ("slurm", "9999", "3", "unsent"),
    ]
    assert float(rows[1]["similarity"]) > 0.5
    assert "--dim must be" in rows[2]["detail"]


def test_the_wrappers_file(tmp_path):
    values = {"train": "text8", "output": "v.txt", "cbow": "1", "size": 200, "iter": "3", "hs": 0}
    values |= {"local": 0, "user": "me", "UserServer": "head.example", "password": "secret"}
    values |= {"nodes": "2", "cluster": "fast", "ppn": 16, "walltime": "01:30:00"}
    (tmp_path / "w.json").write_text(json.dumps(values), encoding="utf-16")
    with pytest.warns(wordwarp.WordwarpWarning, match="password is not used"):
        place = remote.Environment.load("w.json")
    assert (place.host, place.settings["model"]) == ("me@head.example", "cbow")
    assert "secret" not in repr(place)
    script = job_script(remote.Job("1", place, "/jobs/1", {"dim": ["200"]}), "gpu_w2v")
    assert "#PBS -l nodes=2:cluster-fast:ppn=16,walltime=01:30:00\n" in script
    assert "mpirun --map-by ppr:1:node --bind-to none gpu_w2v --dim=200" in script


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"host": "-oProxyCommand=x"}', '"host" must be'),
        ('{"host": "a", "password": "b"}', "never used"),
        ('{"kind": "slurm", "queue": "a\\nrm x"}', "directive"),
        ('{"kind": "slurm", "walltime": "2h"}', "02:30:00"),
        ('{"host": "a", "nodes": 2}', "needs a scheduler"),
        ('{"gpu": 1}', 'no key "gpu"'),
        ('{\n"kind": slurm}', "line 2"),
    ],
)
def test_bad_environments(tmp_path, text, cause):
    (tmp_path / "e.json").write_text(text)
    with pytest.raises(wordwarp.Error, match=cause):
        remote.Environment.load("e.json")


def test_completion(command):
    def offered(line):
        return command("--complete", env={"COMP_LINE": line}).stdout.split()

    assert offered("wordwarp s") == [b"submit", b"sweep", b"status"]
    assert offered("wordwarp submit --en") == [b"--env", b"--end-marker", b"--encoding"]


def test_srun_makes_one_job_or_says_why_not(cluster, w2v, topics, mpirun):
    def srun(*launch, status=0):
        launcher = ["sh", "-c", "; ".join([*cluster, 'exec srun -n 2 "$@"']), "sh", *launch]
        options = ["--corpus", topics, "--dim", 8, "-o", "v.bin", "--report", "r.json"]
        return Program(w2v.path, w2v.folder, launcher)(*options, status=status).stderr

    assert srun("--mpi=pmix").count("wrote v.bin") == 1
    assert len(json.loads((w2v.folder / "r.json").read_text())["words_by_worker"]) == 2
    (w2v.folder / "v.bin").unlink()
    assert "--mpi=pmix" in srun("--mpi=none", status=2)
    assert not (w2v.folder / "v.bin").exists()
    # A script may give each task its own work, so it is only warned.
    assert srun("--mpi=none", "sh", "-c", '"$@"; true', "sh").count("--mpi=pmix") == 1
