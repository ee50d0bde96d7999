"""`gpu_concord serve` on loopback, and bare requests to it."""

import http.client
import json
import signal
import time
from contextlib import contextmanager
from urllib.parse import urlencode, urlsplit


@contextmanager
def serving(concord, *flags, **options):
    process = concord.start("serve", "--port", 0, *flags, **options)
    try:
        address = process.stdout.readline().decode().strip()
        assert address.startswith("http://127.0.0.1:"), process.stderr.read()
        yield address
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == -signal.SIGINT
    finally:
        process.kill()
        process.communicate()


def send(site, path, method="GET", body=None, **headers):
    """A path that starts with a slash leaves out the address's secret."""
    address = urlsplit(site)
    connection = http.client.HTTPConnection(address.netloc, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path if path.startswith("/") else address.path + path, body, headers)
    response = connection.getresponse()
    return response.status, response.getheader("Location") or response.read()


def ask(site, route, method="GET", body=None, status=200, **parameters):
    found, answer = send(site, f"api/{route}?{urlencode(parameters)}", method, body)
    assert found == status, answer
    return json.loads(answer)


def finish(site, job):
    deadline = time.monotonic() + 120
    while (status := ask(site, "job", job=job))["state"] == "running":
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return status


def upload(site, files, **order):
    """Files by their names, or by their roles and names. Returns how the job ended."""
    job = ask(site, "upload", "POST", **order)["job"]
    for key, content in files.items():
        role, name = key if isinstance(key, tuple) else ("text", key)
        body = content.encode() if isinstance(content, str) else content
        ask(site, "file", "POST", body, job=job, role=role, name=name)
    ask(site, "index", "POST", job=job)
    return finish(site, job)
