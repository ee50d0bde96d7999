"""`gpu_concord serve`, on loopback: through a browser, and through bare requests."""

import csv
import http.client
import json
import shutil
import signal
import socket
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ATTACK = '<script>window.ran=1</script><img/src=x/onerror="window.ran=1">'


@contextmanager
def serving(concord, *flags):
    process = concord.start("serve", "--port", 0, *flags)
    try:
        address = process.stdout.readline().decode().strip()
        assert address.startswith("http://127.0.0.1:"), process.stderr.read()
        yield address
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == -signal.SIGINT
    finally:
        process.kill()
        process.communicate()


@pytest.fixture
def site(concord, tmp_path):
    (tmp_path / "in").mkdir()
    pets = "a black cat sleeps . " * 120 + "my old cat eats . one zany cat yawns ."
    (tmp_path / "in/pets.txt").write_text(pets)
    (tmp_path / "in/<img src=x onerror=window.ran=1>.txt").write_text(f"see {ATTACK} trap here")
    with serving(concord, "--corpus", "in", "--tokenize", "whitespace") as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        # No name resolves, so the browser cannot call home.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[rules, "--no-proxy-server"]
        )


@pytest.fixture
def page(browser, site):
    page = browser.new_page()
    problems = []
    page.on("pageerror", problems.append)
    page.on("request", lambda r: r.url.startswith((site, "blob:")) or problems.append(r.url))
    page.goto(site)
    expect(page.locator("#title")).to_have_text("in")
    yield page
    page.close()
    assert not problems


def search(page, text):
    page.get_by_label("Query").fill(text)
    page.keyboard.press("Enter")


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def test_search_sort_page_and_wider_context(page):
    search(page, "CAT")
    expect(page.get_by_role("status")).to_have_text("122 hits")
    expect(page.locator(".line")).to_have_count(100)
    follow(page, "R1")
    expect(page.locator(".key0").first).to_have_text("eats")
    follow(page, "R1 ↑")
    expect(page.locator(".key0").first).to_have_text("yawns")
    page.reload()
    expect(page.locator(".key0").first).to_have_text("yawns")
    follow(page, "Next")
    expect(page.locator(".line")).to_have_count(22)
    page.locator(".line").last.click()
    expect(page.locator(".context")).to_contain_text(
        10 * "a black cat sleeps . " + "my old cat eats"
    )
    page.go_back()
    expect(page.locator(".line")).to_have_count(100)


def test_a_lists_row_leads_to_its_lines_and_both_export(page):
    def export():
        with page.expect_download() as download:
            follow(page, "CSV")
        with download.value.path().open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    search(page, "cat")
    follow(page, "Collocates")
    expect(page.locator(".method")).to_contain_text("L3-R3 of 122 hits")
    assert {row["word"]: row["count"] for row in export()}["black"] == "120"
    follow(page, "zany")
    expect(page.get_by_role("status")).to_have_text("1 hit")
    assert [(row["node"], row["right"]) for row in export()] == [("cat", " yawns .")]
    follow(page, "N-grams")
    follow(page, "sleeps .")
    expect(page.get_by_role("status")).to_have_text("120 hits")
    follow(page, "Dispersion")
    expect(page.get_by_role("status")).to_have_text("120 hits in 1 document")
    expect(page.locator("canvas")).to_have_count(2)
    follow(page, "pets.txt")
    follow(page, "Keywords")
    # Four are words that only the reference has.
    expect(page.locator(".list tbody tr")).to_have_count(11 + 4)


def test_a_corpus_cannot_bring_markup(page):
    search(page, "trap")
    expect(page.locator(".left")).to_contain_text(ATTACK)
    expect(page.locator(".document")).to_contain_text("<img src=x")
    page.locator(".line").click()
    expect(page.locator(".context")).to_contain_text(ATTACK)
    follow(page, "Frequency")
    follow(page, ATTACK)
    expect(page.locator(".node")).to_have_text(ATTACK)
    search(page, ATTACK)
    expect(page.get_by_role("alert")).to_contain_text("column 9")
    expect(page.get_by_role("alert")).to_contain_text("<script>")
    assert page.locator("main script, main img").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_phone_needs_no_sideways_scrolling(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    for view in "", "collocates", "dispersion", "freq":
        page.goto(f"{site}?q=cat&view={view}")
        expect(page.get_by_role("status")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def get(site, path, method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(site).netloc, timeout=30)
    connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    return response.status, response.read()


def test_it_serves_only_its_own_page_to_its_own_name(site, concord):
    assert get(site, "/api/corpus", Host="localhost:9999")[0] == 200
    for host in "example.test", "127.0.0.1.example.test", "localhost.example.test:80", "":
        assert get(site, "/api/corpus", Host=host)[0] == 403
    assert get(site, "/api/lines?q=cat", Sec_Fetch_Site="cross-site")[0] == 403
    assert get(site, "/api/lines?q=cat", "POST")[0] == 405
    for path in "/in/pets.txt", "/../in/pets.txt", "/%2e%2e/in/pets.txt":
        assert get(site, path)[0] == 404
    for query in (
        "context?at=99999999",
        "lines?q=%ff",
        "lines?q=a&page=-1",
        "list?view=x",
        "export?q=a&format=x",
    ):
        assert get(site, f"/api/{query}")[0] == 400
    taken = concord.error("serve", "--corpus", "in", "--port", urlsplit(site).port)
    assert "may be in use" in taken


def test_requests_are_bounded_in_size_and_time(concord, tmp_path):
    (tmp_path / "a").write_text("a " * 2_000_000)
    with serving(concord, "--corpus", "a", "--time-limit", 0.5) as site:
        status, body = get(site, '/api/lines?mode=cql&q=[]{900,}"a"')
        assert (status, "--time-limit" in json.loads(body)["error"]) == (503, True)
        assert get(site, "/api/lines?q=" + 9000 * "a")[0] == 414
        with (
            socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=30) as endless,
            pytest.raises(ConnectionError),
        ):
            endless.sendall(b"GET /" + b"a" * (64 << 20))
        assert get(site, "/api/corpus")[0] == 200
