"""The page, through a browser."""

import csv
import shutil
from contextlib import contextmanager
from xml.etree import ElementTree

import openpyxl
import pytest
import toy_language as toy
from playwright.sync_api import expect, sync_playwright
from served import serving

ATTACK = '<script>window.ran=1</script><img/src=x/onerror="window.ran=1">'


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


@contextmanager
def visiting(browser, site):
    page = browser.new_page()
    problems = []
    page.on("pageerror", problems.append)
    page.on(
        "request", lambda r: r.url.startswith((site, "blob:", "data:")) or problems.append(r.url)
    )
    page.goto(site)
    yield page
    page.close()
    assert not problems


@pytest.fixture
def page(browser, site):
    with visiting(browser, site) as page:
        expect(page.locator("#title")).to_have_text("in")
        yield page


def settle(page):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")


def search(page, text):
    settle(page)
    page.get_by_label("Query").fill(text)
    page.keyboard.press("Enter")
    settle(page)


def follow(page, name, role="link"):
    settle(page)
    page.get_by_role(role, name=name, exact=True).first.click()
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        follow(page, name)
    return started.value.path()


def expect_status(page, text):
    expect(page.get_by_role("status")).to_have_text(text)


def column(page, number):
    settle(page)
    return page.locator(f".list tbody td:nth-child({number})").all_inner_texts()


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
        with download(page, "CSV").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    search(page, "cat")
    follow(page, "Collocates")
    expect(page.locator(".method")).to_contain_text("L3-R3 of 122 hits")
    assert {row["word"]: row["count"] for row in export()}["black"] == "120"
    follow(page, "zany")
    expect(page.get_by_role("status")).to_have_text("1 hit")
    assert [(row["node"], row["right"]) for row in export()] == [("cat", " yawns .")]
    expect(page.locator(".collocate")).to_have_text("zany")
    follow(page, "N-grams")
    assert column(page, 1)[:2] == ["black cat", "cat sleeps"]
    follow(page, "that hold cat ✕")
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
    follow(page, "Read the document")
    expect(page.locator("article")).to_contain_text(ATTACK)
    follow(page, "Choose a subcorpus", "button")
    page.get_by_label("<img src=x").check()
    follow(page, "Use these", "button")
    follow(page, "Frequency")
    follow(page, "forms of trap ✕")
    follow(page, "Chart")
    expect(page.locator("svg")).to_contain_text("<script>")
    follow(page, ATTACK)
    expect(page.locator(".node")).to_have_text(ATTACK)
    search(page, ATTACK)
    expect(page.get_by_role("alert")).to_contain_text("column 9")
    expect(page.get_by_role("alert")).to_contain_text("<script>")
    assert page.locator("body script, body img").count() == 0
    assert page.evaluate("window.ran") is None


def test_a_phone_needs_no_sideways_scrolling(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    for view in "", "collocates", "dispersion", "freq", "trend", "documents", "reader":
        page.goto(f"{site}?q=cat&view={view}")
        expect(page.get_by_role("status")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_box_follows_what_is_typed_and_offers_only_what_works(page):
    search(page, '"cat" [] "\\."')
    expect(page.get_by_label("Kind of search")).to_have_value("cql")
    expect(page.get_by_label("Match case")).to_be_hidden()
    follow(page, "Frequency")
    assert column(page, 1) == ["cat sleeps .", "cat eats .", "cat yawns ."]
    follow(page, "cat eats .")
    expect_status(page, "1 hit")
    search(page, "CAT")
    expect_status(page, "122 hits")
    page.get_by_label("Without").fill("black")
    page.keyboard.press("Enter")
    expect_status(page, "2 hits")
    page.get_by_label("Match case").check()
    expect(page.locator("main")).to_contain_text("No hits")


def test_samples_pages_and_the_reader(page):
    search(page, "cat")
    page.get_by_label("Page").first.fill("2")
    page.keyboard.press("Enter")
    expect(page.locator(".line")).to_have_count(22)
    expect(page.locator(".rate")).to_have_text(f"{1e6 * 122 / 614:,.2f} per million")
    page.get_by_label("Sample").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator(".line")).to_have_count(7)
    follow(page, "Dispersion")
    strip = page.locator("canvas").last
    strip.click(position={"x": strip.bounding_box()["width"] - 1, "y": 3})
    expect(page.locator("[data-current] .right")).to_have_text("yawns .")
    follow(page, "Documents")
    follow(page, "pets.txt")
    expect(page.locator("article mark")).to_have_text(["cat"] * 122)
    follow(page, "Next hit")
    expect(page.locator(".sticky")).to_contain_text("2 of 122 hits")


def test_hebrew_lines_run_from_the_right(browser, concord, tmp_path):
    (tmp_path / "he").write_text("ראשון שני אמצע רביעי אחרון")
    with serving(concord, "--corpus", "he") as site, visiting(browser, site) as page:
        page.goto(site + "?q=אמצע&sort=L2,L1,R1")
        places = [
            page.locator(f".line {own}").first.bounding_box()["x"]
            for own in (".key0", ".key1", ".node", ".key2")
        ]
        assert places == sorted(places, reverse=True)


@pytest.fixture
def novels(tmp_path):
    """Four of 100 words. Only Ann writes of the moor, and the later ones say `shall` less."""
    (tmp_path / "novels").mkdir()
    for author, year, times in ("Ann", 1841, 8), ("Ann", 1848, 6), ("Bo", 1902, 2), ("Cy", 1909, 1):
        words = ["shall"] * times + ["moor" if author == "Ann" else "sea"] * 20
        (tmp_path / f"novels/{author}_{year}.txt").write_text(
            " ".join(words + ["and"] * (100 - len(words)))
        )
    return tmp_path / "novels"


def test_a_whole_study_with_no_terminal(browser, concord, novels, tmp_path):
    with serving(concord) as site, visiting(browser, site) as page:
        with page.expect_file_chooser() as chooser:
            follow(page, "Choose a folder", "button")
        chooser.value.set_files(novels)
        page.get_by_label("Metadata in the file names").fill("{author}_{year}")
        follow(page, "Make the corpus", "button")
        expect_status(page, "4 documents")
        follow(page, "Concordance")
        search(page, "shall")
        expect_status(page, "17 hits")
        follow(page, "year")
        assert page.locator(".detail").all_inner_texts()[7:9] == ["1841", "1848"]

        follow(page, "Trend")
        page.get_by_label("In steps of").select_option("10")
        expect_status(page, "2 rows")
        assert column(page, 5) == ["70,000.00", "15,000.00"]
        assert ElementTree.parse(download(page, "SVG")).getroot().tag.endswith("svg")
        assert download(page, "PNG").read_bytes().startswith(b"\x89PNG")
        page.locator("svg a").last.click()
        expect_status(page, "3 hits")
        page.locator(".chip").click()

        follow(page, "Choose a subcorpus", "button")
        page.get_by_label("year to").press("ArrowLeft")
        expect(page.locator(".size")).to_have_text("300 tokens (75.0%) in 3 documents")
        for name in "Ann", "Cy":
            page.get_by_role("checkbox", name=name).first.check()
        expect(page.locator(".size")).to_have_text("200 tokens (50.0%) in 2 documents")
        follow(page, "Use these", "button")
        expect_status(page, "14 hits")

        follow(page, "Keywords")
        follow(page, "Choose what to compare with", "button")
        page.get_by_role("checkbox", name="Bo").first.check()
        follow(page, "Use these", "button")
        expect(page.locator(".method")).to_contain_text("200 tokens against 100")
        sheet = openpyxl.load_workbook(
            shutil.copy(download(page, "XLSX"), tmp_path / "key.xlsx")
        ).worksheets[0]
        assert [cell.value for cell in sheet[2]][:2] == ["moor", 40]
        follow(page, "sea")
        expect_status(page, "20 hits")

    with serving(concord) as site, visiting(browser, site) as page:
        follow(page, "Add texts to novels")
        drop = """async (zone) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["we shall see"], "Di_1950.txt"));
            dataTransfer.items.add(new File(["shall"], "odd name.txt"));
            zone.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        page.locator(".drop").evaluate(drop)
        follow(page, "Add to the corpus", "button")
        expect(page.locator(".warning")).to_contain_text("odd name")
        follow(page, "Open the corpus")
        search(page, "shall")
        assert column(page, 2) == ["8", "6", "2", "1", "1", "1"]
        follow(page, "Corpora")
        follow(page, "Delete novels", "button")
        follow(page, "Delete it", "button")
        expect(page.locator(".corpora .name")).to_have_text(["sample"])
        follow(page, "sample")
        expect(page.locator("#facts")).to_contain_text("2 documents")


def test_the_keyboard_is_enough(browser, concord, novels):
    def press_on(name, key="Enter", way="Tab"):
        settle(page)
        for _ in range(80):
            page.keyboard.press(way)
            if name in page.evaluate(
                "(e => e.ariaLabel ?? (e.labels?.[0] ?? e).textContent)(document.activeElement)"
            ):
                return page.keyboard.press(key)
        raise AssertionError(f"Tab never reaches {name}")

    flags = "--corpus", novels, "--metadata-from-names", "{author}_{year}"
    with serving(concord, *flags) as site, visiting(browser, site) as page:
        settle(page)
        page.keyboard.type("shall\n")
        press_on("R1")
        expect(page.locator(":focus")).to_have_text("R1 ↑")
        press_on("Ann_1841.txt", "ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator(".context")).to_contain_text("shall shall")
        press_on("Choose a subcorpus", way="Shift+Tab")
        expect(page.locator(".ticks").first).to_be_visible()
        press_on("Bo", "Space")
        page.keyboard.press("Enter")
        expect_status(page, "2 hits")
        press_on("Trend")
        press_on("shall, 1902")
        expect(page.locator(".chip")).to_contain_text("1902")
        page.keyboard.type("/sea\n")
        expect_status(page, "20 hits")


def test_a_sketchs_row_leads_to_its_lines_with_the_collocate_marked(browser, concord, tmp_path):
    some = toy.sentences(1, 200, vocabulary=3)
    (tmp_path / "toy.conllu").write_text(toy.to_conllu(some))
    # In that treebank each word depends on the one before it.
    nouns = [
        words[at + 1]
        for words in (toy.words_of([own]) for own in some)
        for at in range(len(words) - 1)
        if words[at][1] == "la"
    ]
    lemma = next(word[1] for word in nouns if word[2] == "NOUN")
    with serving(concord, "--corpus", "toy.conllu") as site, visiting(browser, site) as page:
        follow(page, "Sketch")
        search(page, "la")
        page.locator(".card", has=page.get_by_role("link", name="dep", exact=True)).get_by_role(
            "link", name=lemma, exact=True
        ).click()
        expect(page.locator(".collocate")).to_have_text(
            [word[0] for word in nouns if word[1] == lemma][:100]
        )


def test_one_button_trains_vectors_which_are_kept(browser, concord, topics):
    with serving(concord, "--corpus", topics) as site, visiting(browser, site) as page:
        follow(page, "Meaning")
        search(page, "b1")
        follow(page, "Train vectors", "button")
        expect(page.locator("svg a")).to_have_count(11, timeout=120_000)
        assert {word[0] for word in column(page, 1)[:5]} == {"b"}
    with serving(concord, "--corpus", topics) as site, visiting(browser, site) as page:
        page.goto(site + "?view=meaning&q=c2&neighbours=3")
        follow(page, "Search by meaning")
        nodes = set(page.locator(".node").all_inner_texts())
        assert (len(nodes), {word[0] for word in nodes}) == (4, {"c"})
