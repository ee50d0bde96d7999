"""corpora/get, against a server on loopback."""

import http.server
import sys
import threading
from pathlib import Path

import pytest
from conftest import ROOT, Program


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/pg404.txt":
            self.send_error(404)
            return
        body = f"contents of {self.path}".encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + (self.path == "/pg2.txt")))
        self.send_header("Content-Type", "text/html" if self.path == "/pg3.txt" else "text/plain")
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def mirror():
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def get(tmp_path, mirror):
    python = Program(Path(sys.executable), tmp_path)
    options = [ROOT / "corpora/get", "--into", tmp_path, "--mirror", mirror]
    return lambda *names, status=0: python(*options, *names, status=status, env={"no_proxy": "*"})


def test_downloads_once_and_gives_the_terms(get, tmp_path):
    assert "Apache 2.0" in get("eval-en", "machado", "gutenberg:11").stderr
    assert len(list(tmp_path.iterdir())) == 5
    assert (tmp_path / "pg11.txt").read_text() == "contents of /pg11.txt"
    assert "downloading" not in get("machado").stderr


@pytest.mark.parametrize(
    ("name", "file", "cause"),
    [
        ("text8", "text8.zip", "its MD5"),
        ("gutenberg:404", "pg404.txt", "HTTP Error 404"),
        ("gutenberg:2", "pg2.txt", "it was cut short"),
        ("gutenberg:3", "pg3.txt", "a web page"),
    ],
)
def test_failure_names_the_address_and_leaves_nothing(get, mirror, tmp_path, name, file, cause):
    assert f"cannot get {mirror}/{file}: {cause}" in get(name, status=1).stderr
    assert not list(tmp_path.iterdir())
