"""MPI over TCP, between hosts in network namespaces."""

import json
import sys
from contextlib import ExitStack

import pytest
from conftest import ROOT, Program, topic_purity, wait_for

sys.path.append(str(ROOT / "bench"))
from hosts import NoNamespacesError, network


@pytest.fixture
def hosts(mpirun, tmp_path):
    def make(count):
        try:
            return stack.enter_context(network(count, tmp_path))
        except NoNamespacesError as error:
            pytest.skip(f"network namespaces cannot be made here: {error}")

    with ExitStack() as stack:
        yield make


def on(hosts, program):
    return Program(program.path, program.folder, hosts.launcher())


def test_two_hosts_train_as_one_process_does(w2v, topics, hosts):
    options = ["--corpus", topics, "--sample", 0, "--epochs", 30, "-o", "v.bin", "--report", "r"]
    w2v(*options)
    alone = json.loads((w2v.folder / "r").read_text())
    two = hosts(2)
    on(two, w2v)(*options)
    report = json.loads((w2v.folder / "r").read_text())
    assert report["predictions"] == alone["predictions"]
    assert report["sample_loss"] < 1.03 * alone["sample_loss"]
    assert topic_purity(w2v.folder / "v.bin") == 1
    counts = report["bytes_sent_by_worker"], report["network_bytes_by_rank"], two.bytes_sent()
    for merged, reported, on_the_wire in zip(*counts, strict=True):
        assert 0.99 * merged < reported < on_the_wire < 1.2 * merged


def test_two_hosts_index_and_count(concord, topics, hosts):
    two = on(hosts(2), concord)
    two("index", "--corpus", topics, topics, "-o", "i")
    assert two("ngrams", "--index", "i").stdout == concord("ngrams", "--index", "i").stdout


@pytest.mark.parametrize("fault", ["unplug", "kill"])
def test_a_lost_host_ends_the_job_which_resumes(w2v, topics, hosts, fault):
    options = ["--corpus", topics, "--dim", 16, "-o", "v.bin", "--checkpoint", "run", "--resume"]
    options += ["--epochs", 1500]
    three = hosts(3)
    # A host that is cut off would keep a pipe open.
    with (w2v.folder / "log").open("w") as log:
        saving = [*options, "--quiet", "--checkpoint-every", 0]
        job = on(three, w2v).start(*saving, stderr=log, env={"WORDWARP_MPI_SECONDS": "4"})
    wait_for(w2v.folder / "run", job)
    getattr(three, fault)(2)
    assert job.wait(timeout=60) != 0
    said = (w2v.folder / "log").read_text()
    errors = [line for line in said.splitlines() if "gpu_w2v: error" in line]
    if fault == "unplug":
        assert said.splitlines() == errors[:1]
        assert "rank 1 on host2 has not answered for 4 s" in errors[0]
    else:
        assert not errors  # mpirun notices first.
    assert "resuming run" in w2v(*options).stderr
