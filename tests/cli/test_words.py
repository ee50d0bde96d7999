"""Words as a reader sees them, and results that explain themselves."""

import random
import shutil

import pytest
from conftest import ROOT


def search(concord, text, *flags):
    (concord.folder / "a.txt").write_bytes(text.encode())
    return concord(*flags, "--corpus", "a.txt")


def labels(result):
    return [line.split("\t")[0] for line in result.stdout.decode().splitlines()[1:]]


@pytest.mark.parametrize(
    ("text", "flags", "hits"),
    [
        ("It was _very_ cold, very cold.", ["--word", "very"], 2),
        ("_very cold_, and snake_case", ["--word", "very cold"], 1),
        ("cat\u200e cat \u2060cat c\u200dat", ["--word", "cat"], 4),
        ("Gar\u00ad\nten", ["--word", "Garten"], 1),
        ("Gar\u00ad\r\nten und", ["--word", "Garten und", "--case-sensitive"], 1),
        ("İzmir izmir İZMİR IZMIR", ["--word", "izmir", "--locale", "tr"], 3),
        ("ılık ILIK ilik", ["--query", '"ıl.k"%c', "--locale", "tr"], 2),
        ("שָׁלוֹם שלום", ["--word", "שלום", "--ignore-accents"], 2),
        ("كَتَبَ كتب كتـب", ["--word", "كتب", "--ignore-accents"], 3),
        ("悟空在山上。悟空中計。悟空前來。悟空笑道。悟。空", ["--word", "悟空"], 4),
        ("l’eau et une eau", ["--word", "eau", "--locale", "fr"], 2),
        ("l’eau d'aujourd'hui", ["--word", "aujourd’hui", "--locale", "fr"], 1),
        ("dell'acqua e un’acqua", ["--word", "acqua", "--locale", "it_IT"], 2),
        ('"Yes!" he said. Capt. Smith came.', ["--query", "<s> []"], 2),
        ("See No. 5. Then É. Zola left. Why? Nobody knew.", ["--query", "<s> []"], 4),
    ],
)
def test_a_word_is_found(concord, text, flags, hits):
    assert int(search(concord, text, *flags, "--count").stdout) == hits


def test_a_string_is_found_however_the_dictionary_cut_it(concord):
    rng = random.Random(1)
    pieces = ["悟空", "空中", "中国", "国家", "家人", "人民", "山上", "前来", "来到", "。"]
    lines = ["".join(rng.choices(pieces, k=6)) for _ in range(300)]
    corpus = concord.folder / "a.csv"
    corpus.write_text("text\n" + "\n".join(lines))
    for line in rng.sample(lines, 25):
        start = rng.randrange(8)
        sought = line[start : start + rng.randint(1, 5)].replace("。", "") or "空"
        found = labels(concord("--corpus", corpus.name, "--word", sought))
        assert set(found) == {f"a.csv#{i + 1}" for i, own in enumerate(lines) if sought in own}


@pytest.mark.parametrize(
    ("text", "flags", "listed"),
    [
        ("daß", [], ["daß"]),
        ("Daß daß dass Fluss fluss Fluß", [], ["daß", "fluss"]),
        ("ΛΟΓΟΣ λογος", [], ["λογος"]),
        ("Irmak ırmak İzmir", ["--locale", "tr"], ["ırmak", "izmir"]),
        ("chata hrad cena", ["--sort", "word", "--locale", "cs"], ["cena", "hrad", "chata"]),
    ],
)
def test_lists_show_what_the_text_has(concord, text, flags, listed):
    assert labels(search(concord, text, "freq", *flags)) == listed


def test_either_spelling_stops_a_word(concord):
    (concord.folder / "stop").write_text("dass")
    assert labels(search(concord, "daß er", "freq", "--stop-list", "stop")) == ["er"]


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--word", "C++"], 'looking for "C"'),
        (["--query", r'"\?"'], "--tokenize words+punct"),
        (["--query", '"to-morrow"'], 'cuts into "to" "morrow"'),
        (["--query", '"london"'], 'no word "london", but has "London"'),
        (["--word", "Lodnon"], 'but has "London"'),
        (["collocates", "--word", "Lodnon"], 'but has "London"'),
        (["--word", "C", "--where", 'document = "A.txt"'], 'but has "a.txt"'),
    ],
)
def test_an_odd_result_explains_itself(concord, flags, reason):
    assert reason in search(concord, "C or C++? To-morrow, to-morrow in London", *flags).stderr


def test_an_index_without_the_locale_says_so(concord):
    search(concord, "l'eau", "index", "--output", "i")
    assert "without the locale fr" in concord("--index", "i", "-w", "eau", "--locale", "fr").stderr
    search(concord, "l'eau", "index", "--output", "fr", "--locale", "fr")
    search(concord, "d'eau", "index", "--append", "fr")
    assert int(concord("--index", "fr", "--word", "eau", "--count").stdout) == 2


def test_hebrew_lines_are_in_reading_order(concord):
    page = search(concord, "לפני מילה אחרי", "--word", "מילה", "--format", "html").stdout.decode()
    assert page.index('"rtl"> אחרי') < page.index('"rtl">מילה') < page.index('"rtl">לפני')


def test_an_old_checkpoint_keeps_its_tokeniser(w2v):
    shutil.copy(ROOT / "tests/formats/1/words-checkpoint", w2v.folder / "old")
    (w2v.folder / "a.txt").write_text("the _zebra_ sat")
    w2v("--corpus", "a.txt", "--update", "old", "--output", "v.txt")
    lines = (w2v.folder / "v.txt").read_text().splitlines()[1:]
    assert {line.split()[0] for line in lines} == {"the", "_very_", "cat", "sat", "_zebra_"}


def test_an_old_index_keeps_its_tokeniser(concord):
    shutil.copy(ROOT / "tests/formats/1/index", concord.folder / "old")
    search(concord, "_zebra_", "index", "--append", "old")
    assert int(concord("--index", "old", "--word", "zebra", "--count").stdout) == 0
    assert int(concord("--index", "old", "--word", "_zebra_", "--count").stdout) == 1


@pytest.mark.parametrize("match", ["shortest", "longest"])
@pytest.mark.parametrize(
    ("query", "reach"),
    [
        ('[]* "k"', 999),
        ('([]{0,300}){0,300} "k"', 999),
        ('[]{0,700} "k"', 700),
        ('[]* "k" within s', 999),
    ],
)
def test_long_gaps_match_as_short_ones_do(concord, query, reach, match):
    rng = random.Random(3)
    parts = [rng.choices("ak", [250, 1], k=size) for size in (4000, 2500)]
    expected = []
    offset = 0
    for part in parts if "within" in query else [parts[0] + parts[1]]:
        covered = 0
        places = [at for at, word in enumerate(part) if word == "k"]
        for start in range(len(part)):
            ends = [at + 1 for at in places if start <= at <= start + reach]
            end = (min if match == "shortest" else max)(ends, default=0)
            if end > covered:
                covered = end
                expected.append((offset + start, end - start))
        offset += len(part)
    text = "\n\n".join(" ".join(part) for part in parts)
    lines = search(concord, text, "--query", query, "--match", match).stdout.decode().splitlines()
    cells = [line.split("\t") for line in lines[1:]]
    first = int(cells[0][1]) - expected[0][0]
    assert first in (0, 1)
    assert [(int(row[1]) - first, len(row[3].split())) for row in cells] == expected


def test_a_query_of_too_many_ways_is_refused(concord):
    (concord.folder / "a.txt").write_text("a " * 5000 + "k")
    query = '([]{0,200} "a"?){0,200} "k"'
    assert "ways at once" in concord.error("--corpus", "a.txt", "--query", query, status=2)
