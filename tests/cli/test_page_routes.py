"""The page's routes: their guards, their limits, and the corpora that they keep."""

import gzip
import io
import json
import os
import shutil
import socket
import stat
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
import toy_language as toy
from conftest import BUILD, ROOT, wait_for
from served import ask, finish, send, serving, upload

SLOW = '/api/lines?mode=cql&q=[]{900,}"a"'


@pytest.fixture
def site(concord, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/pets.txt").write_text("a black cat's -x tail. The cat sleeps. " * 9)
    with serving(concord, "--corpus", "in", "--upload-limit", "1M") as address:
        yield address


@pytest.fixture
def library(tmp_path):
    return tmp_path / ".data/wordwarp/corpora"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def documents(site, corpus):
    rows = ask(site, "list", corpus=corpus, view="documents")["rows"]
    return {row["label"]: row["values"][0] for row in rows}


def connect(site, path):
    client = socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=60)
    client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return client


def test_it_serves_only_its_own_page_to_its_own_name(site, concord):
    assert send(site, "/api/corpus", Host="localhost:9999")[0] == 200
    for host in "example.test", "127.0.0.1.example.test", "localhost.example.test:80", "":
        assert send(site, "/api/corpus", Host=host)[0] == 403
    assert send(site, "/api/lines?q=cat", Sec_Fetch_Site="cross-site")[0] == 403
    assert send(site, "/api/lines?q=cat", "POST")[0] == 405
    for path in "/in/pets.txt", "/../in/pets.txt", "/%2e%2e/in/pets.txt":
        assert send(site, path)[0] == 404
    for query in (
        "context?at=99999999",
        "lines?q=%ff",
        "lines?q=a&page=-1",
        "list?view=x",
        "export?q=a&format=x",
    ):
        assert send(site, f"/api/{query}")[0] == 400
    taken = concord.error("serve", "--corpus", "in", "--port", urlsplit(site).port)
    assert "may be in use" in taken


def test_requests_are_bounded_in_size_and_time(concord, tmp_path):
    (tmp_path / "a").write_text("a " * 2_000_000)
    with serving(concord, "--corpus", "a", "--time-limit", 0.5) as site:
        status, body = send(site, '/api/lines?mode=cql&q=[]{900,}"a"')
        assert (status, "--time-limit" in json.loads(body)["error"]) == (503, True)
        assert send(site, "/api/lines?q=" + 9000 * "a")[0] == 414
        with (
            socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=30) as endless,
            pytest.raises(ConnectionError),
        ):
            endless.sendall(b"GET /" + b"a" * (64 << 20))
        assert send(site, "/api/corpus")[0] == 200


def test_slow_requests_hold_up_no_other_and_end_with_their_clients(concord, tmp_path):
    (tmp_path / "a").write_text("a " * 4_000_000)
    process = concord.start("serve", "--port", 0, "--corpus", "a", "--time-limit", 3600)
    try:
        site = process.stdout.readline().decode().strip()
        threads = Path(f"/proc/{process.pid}/task")
        ask(site, "corpus")
        clients = [connect(site, SLOW) for _ in range(20)]
        assert ask(site, "lines", q="b")["total"] == 0
        assert len(list(threads.iterdir())) > 20
        for client in clients:
            client.close()
        # Left to themselves they would take many minutes.
        deadline = time.monotonic() + 30
        while len(list(threads.iterdir())) > 5:
            assert time.monotonic() < deadline
            time.sleep(0.01)
    finally:
        process.kill()
        process.communicate()


def test_a_client_that_has_only_finished_sending_gets_its_answer(concord, tmp_path):
    (tmp_path / "a").write_text("a " * 2_000_000)
    with (
        serving(concord, "--corpus", "a", "--time-limit", 0.2) as site,
        connect(site, SLOW) as client,
    ):
        client.shutdown(socket.SHUT_WR)
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 503 ")


def test_writing_and_kept_corpora_need_the_secret(site):
    assert upload(site, {"a.txt": "my diary"}, title="Diary")["corpus"] == "diary"
    writes = "upload?title=x", "file", "index", "train", "cancel", "delete?corpus=diary", "quit"
    reads = "library", "job", "corpus?corpus=diary", "list?view=keywords&reference_corpus=diary"
    for prefix in "/", f"/{32 * '0'}/":
        assert {send(site, f"{prefix}api/{route}", "POST")[0] for route in writes} == {403}
        assert {send(site, f"{prefix}api/{route}")[0] for route in reads} == {403}
        assert json.loads(send(site, f"{prefix}api/corpus")[1])["can_write"] is False
    assert {send(site, f"api/{route}")[0] for route in writes} == {405}
    assert send(site, "api/quit", "POST", Sec_Fetch_Site="cross-site")[0] == 403
    assert documents(site, "diary") == {"a.txt": 2}


def test_the_browser_gets_a_ticket_that_works_once(concord, tmp_path):
    (tmp_path / "browser").write_text('#!/bin/sh\necho "$1" >partial && mv partial opened\n')
    (tmp_path / "browser").chmod(0o755)
    process = concord.start("serve", "--port", 0, env={"BROWSER": str(tmp_path / "browser")})
    try:
        site = process.stdout.readline().decode().strip()
        wait_for(tmp_path / "opened", process)
        ticket = (tmp_path / "opened").read_text().strip()
        assert urlsplit(site).path not in ticket
        if os.geteuid() == 0:
            stranger = ["curl", "-s", "--noproxy", "*", "-o", "/dev/null", "-w%{http_code}", ticket]
            assert subprocess.check_output(stranger, user=65534) == b"200"
        assert send(ticket, "") == (303, urlsplit(site).path)
        assert send(ticket, "")[0] == 200
        assert send(ticket, "api/library")[0] == 403
        assert ask(site, "corpus")["opens_library"] is True
        ask(site, "quit", "POST")
        assert process.wait(20) == 0
    finally:
        process.kill()
        process.communicate()


def test_an_upload_cannot_name_a_path(site, library, tmp_path):
    for name in "", "../x", "a/../../x", f"{tmp_path}/x", "a/./x", "a/", "a\0b", "a\nb", 256 * "n":
        job = ask(site, "upload", "POST", title="x")["job"]
        refusal = ask(site, "file", "POST", b"text", 400, job=job, name=name)
        assert "cannot be the name of a file" in refusal["error"]
    ask(site, "file", "POST", b"text", 400, job=job, name="x", role="..")
    ask(site, "upload", "POST", status=400, title="x", tagger=ROOT / "tests/formats/2/tagger")
    for corpus in "..", "../corpora", ".":
        ask(site, "delete", "POST", status=400, corpus=corpus)

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "in/pets.txt")
        archive.addfile(link)
    files = {
        "a.zip": zipped({"../../../x": "up", f"{tmp_path}/x": "across"}),
        "b.tar": packed.getvalue(),
    }
    assert upload(site, files, title="../../x")["corpus"] == "x"
    assert ask(site, "corpus", corpus="x")["tokens"] == 2
    assert [path for path in tmp_path.rglob("x") if path != library / "x"] == []
    assert stat.S_IMODE((library / "x").stat().st_mode) == 0o700


def test_an_upload_has_limits_and_leaves_nothing_when_it_fails(site, library):
    job = ask(site, "upload", "POST", title="x")["job"]
    assert (
        "--upload-limit"
        in ask(site, "file", "POST", bytes(4 << 20), 400, job=job, name="a")["error"]
    )
    ask(site, "index", "POST", job=job)
    assert "did not arrive whole" in finish(site, job)["error"]
    text = "word " * 500_000
    for files in {"a.zip": zipped({"a.txt": text})}, {"a.txt.gz": gzip.compress(text.encode())}:
        assert "unpack to more than" in upload(site, files, title="x")["error"]
    failed = upload(site, {"in/a.txt.gz": gzip.compress(b"some words")[:-6]}, title="x")
    assert (failed["state"], failed["error"].startswith("in/a.txt.gz")) == ("failed", True)

    job = ask(site, "upload", "POST", title="x")["job"]
    ask(site, "file", "POST", b"one", job=job, name="a")
    assert "two files" in ask(site, "file", "POST", b"two", 400, job=job, name="a")["error"]
    ask(site, "cancel", "POST", job=job)
    assert list(library.iterdir()) == []


def test_corpora_are_added_to_tagged_alike_and_deleted(site, library):
    first, second = toy.sentences(1, 5, vocabulary=10), toy.sentences(1, 9, vocabulary=10)
    tagger = (ROOT / "tests/formats/2/tagger").read_bytes()
    files = {
        "a.txt": " ".join(map(toy.text_of, first)),
        "photo.png": bytes(range(256)),
        ("metadata", "about.csv"): "file,year\na.txt,1900\n",
        ("tagger", "toy"): tagger,
    }
    made = upload(site, files, title="Toy é")
    assert (made["corpus"], ["photo.png" in note["text"] for note in made["notes"]]) == (
        "toy",
        [True],
    )
    more = {"b_1950.txt": " ".join(map(toy.text_of, second))}
    assert upload(site, more, corpus="toy", metadata_from_names="{}_{year}")["state"] == "done"
    assert documents(site, "toy") == {
        "a.txt": len(toy.words_of(first)),
        "b_1950.txt": len(toy.words_of(second)),
    }
    assert (
        ask(site, "lines", corpus="toy", mode="cql", q='[pos="VERB"]', where="year > 1900")["total"]
        == 9
    )
    assert ask(site, "corpus", corpus="toy")["reading_notes"] == made["notes"]

    assert upload(site, {"a.txt": "other"}, title="toy")["corpus"] == "toy-2"
    ask(site, "delete", "POST", corpus="toy")
    assert [corpus["id"] for corpus in ask(site, "library")["corpora"]] == ["toy-2"]
    assert not (library / "toy").exists()
    ask(site, "lines", status=400, corpus="toy", q="la")


def test_a_kept_corpus_of_this_format_opens_and_a_damaged_one_says_so(site, library):
    for name in "old", "torn":
        (library / name).mkdir(parents=True)
        for file in "index", "corpus.json":
            shutil.copy(ROOT / "tests/formats/2" / file, library / name)
    (library / "torn/corpus.json").write_text("{")
    old, torn = ask(site, "library")["corpora"]
    assert (old["title"], old["reading"]) == ("Contos de fadas", {"hyphens": "keep"})
    assert ask(site, "corpus", corpus="old")["reading_notes"] == [
        {"is_warning": True, "text": "skipped capa.png"}
    ]
    assert "is damaged" in torn["error"]
    ask(site, "delete", "POST", corpus="torn")


def test_training_can_be_cancelled_and_keeps_other_writing_waiting(concord, tmp_path):
    (tmp_path / "a").write_text(" ".join(f"w{i % 50_000}" for i in range(2_000_000)))
    with serving(concord, "--corpus", "a", "--threads", 1) as site:
        job = ask(site, "train", "POST")["job"]
        assert (
            "Training vectors on a" in ask(site, "upload", "POST", status=400, title="x")["error"]
        )
        ask(site, "cancel", "POST", job=job)
        assert finish(site, job)["state"] == "cancelled"
        assert ask(site, "corpus")["vectors"] is False


@pytest.mark.parametrize(
    "asked",
    [
        {"view": "concordance", "q": "cat's", "sort": "R1:desc", "sample": 5, "show": "document"},
        {"view": "concordance", "q": "-x|$(cat)", "without": "`the`", "span": "L1"},
        {"view": "concordance", "q": '"[Tt]he|a" @[]', "mode": "cql", "form": "cat"},
        {"view": "freq", "stop": "the, cat's", "case": "on"},
        {"view": "freq", "q": "*a*", "by": "word"},
        {"view": "ngrams", "q": "cat", "n": 3},
        {"view": "collocates", "q": "cat", "span": "R1-R2", "min": 2},
        {"view": "trend", "q": "cat", "also": "a\nblack", "by_field": "document"},
        {"view": "documents", "q": "tail", "where": 'document = ".*pets.*"'},
    ],
)
def test_a_views_command_gives_its_export(site, concord, asked):
    command = ask(site, "lines" if asked["view"] == "concordance" else "list", **asked)["command"]
    environment = {**os.environ, "PATH": f"{BUILD}/bin:{os.environ['PATH']}"}
    printed = subprocess.check_output(["sh", "-c", command], cwd=concord.folder, env=environment)
    assert printed.count(b"\n") > 1
    assert send(site, "api/export?" + urlencode({**asked, "format": "tsv"})) == (200, printed)
