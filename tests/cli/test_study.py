"""Trends, what matched, sound lists, and results for a paper, beside plain Python and SciPy."""

import json
import math
import random
import xml.etree.ElementTree as ET
from collections import Counter

import numpy as np
import openpyxl
import pytest
from scipy import stats
from treebank import groups, random_tokens, to_vertical

TOKENS = random_tokens(random.Random(1), documents=30)
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def table(concord):
    (concord.folder / "a.vrt").write_text(to_vertical(TOKENS))

    def rows(*flags, corpus="a.vrt"):
        result = concord(*flags, "--corpus", corpus, "--format", "jsonl")
        rows.messages = result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    return rows


def write(concord, files):
    for name, text in files.items():
        (concord.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (concord.folder / name).write_text(text)


def interval(hits, sizes):
    """By Kish's effective size, and the roots of Wilson's quadratic."""
    hits, sizes, z = np.array(hits), np.array(sizes), stats.norm.ppf(0.975)
    p, size, n = hits.sum() / sizes.sum(), sizes.sum(), len(sizes)
    if (variance := np.var(hits - p * sizes, ddof=1) / n / sizes.mean() ** 2) > 0:
        size = min(size, p * (1 - p) / variance * (z / stats.t.ppf(0.975, n - 1)) ** 2)
    return sorted(1e6 * np.roots([1 + z * z / size, -2 * p - z * z / size, p * p]).real)


@pytest.mark.parametrize(
    ("by", "key"),
    [
        ("year", lambda token: token.year),
        ("year:10", lambda token: token.year // 10 * 10),
        ("u_who", lambda token: token.u_who),
    ],
)
def test_a_trend_counts_each_group(table, by, key):
    queries = {"go": lambda t: t.word == "go", '[pos="DET"]': lambda t: t.pos == "DET"}
    rows = table("trend", "--word", "go", "--query", '[pos="DET"]', "--by", by)
    field = by.split(":")[0]
    assert list(rows[0]) == ["query", field, "count", "tokens", "per_million", "low", "high"]
    values = sorted(set(map(key, TOKENS)))
    assert [(row["query"], row[field]) for row in rows] == [(q, v) for q in queries for v in values]
    for row in rows:
        documents = groups([token for token in TOKENS if key(token) == row[field]], "document")
        hits = [sum(map(queries[row["query"]], document)) for document in documents]
        sizes = list(map(len, documents))
        assert (row["count"], row["tokens"]) == (sum(hits), sum(sizes))
        expected = [1e6 * sum(hits) / sum(sizes), *interval(hits, sizes)]
        assert [row["per_million"], row["low"], row["high"]] == pytest.approx(expected)


def test_intervals_hold_the_true_rate_of_a_word_that_clumps(concord, table):
    rng = np.random.default_rng(1)
    counts = np.minimum(rng.poisson(rng.gamma(2, 5, size=(200, 70))), 100)
    lines = [
        f"{group},{'a ' * n}{'b ' * (100 - n)}" for group, own in enumerate(counts) for n in own
    ]
    write(concord, {"a.csv": "group,text\n" + "\n".join(lines)})
    rows = table("trend", "--word", "a", "--by", "group", corpus="a.csv")
    assert 180 <= sum(row["low"] <= 1e5 <= row["high"] for row in rows) <= 198
    assert [rows[0]["low"], rows[0]["high"]] == pytest.approx(interval(counts[0], [100] * 70))


def test_a_lone_document_varies_between_its_tenths(concord, table):
    write(concord, {"a.txt": "a " * 15 + "b " * 85})
    found, absent = table("trend", "-w", "a", "-w", "c", "--by", "document", corpus="a.txt")
    assert [found["low"], found["high"]] == pytest.approx(interval([10, 5] + [0] * 8, [10] * 10))
    wilson = stats.binomtest(0, 100).proportion_ci(method="wilson")
    assert [absent["low"], absent["high"]] == pytest.approx([0, 1e6 * wilson.high])
    assert "between its tenths" in table.messages


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("date:month", {"2019-12": 1, "2020-01": 2, "2020-03": 1}),
        ("date:quarter", {"2019-Q4": 1, "2020-Q1": 3}),
        ("date:year", {2019: 1, 2020: 3}),
        ("score:0.1", {"-0.1": 1, "0.3": 2, "10": 1}),
        ("score", {"-0.05": 1, "0.3": 1, "0.39": 1, "10": 1}),
    ],
)
def test_bins_of_dates_and_numbers(concord, table, by, expected):
    rows = ["2020-03-01,10", "2019-12-31,0.3", "2020-01-01,-0.05", "2020-01-31,0.39", "NA,NA"]
    write(concord, {"a.csv": "date,score,text\n" + "".join(f"{row},word\n" for row in rows)})
    found = table("trend", "--word", "word", "--by", by, corpus="a.csv")
    assert [(row[by.split(":")[0]], row["count"]) for row in found] == list(expected.items())
    assert "left out 1 token" in table.messages


@pytest.mark.parametrize(
    ("by", "problem"),
    [
        ("year:0", "no width"),
        ("year:month", "holds no dates"),
        ("u_who:10", "holds no numbers"),
        ("year:\udcca", "not UTF-8"),
        ("yaer", "the fields are document, id, year, u_who"),
    ],
)
def test_a_wrong_grouping_is_refused(concord, table, by, problem):
    assert problem in concord("trend", "--corpus", "a.vrt", "-w", "a", "--by", by, status=2).stderr


def test_fields_from_names(concord, table):
    names = ["Eyre_Moor_1847.txt", "Gray_A_Long_Way_1891.txt", "St. John_Ash_1849.TXT", "notes.txt"]
    write(concord, {f"c/old/{name}": "word" for name in names})

    def fields(pattern, shown):
        rows = table("-w", "word", "--metadata-from-names", pattern, "--show", shown, corpus="c")
        return [tuple(row.values())[5:] for row in rows]

    assert fields("{author}_{}_{year}", "year") == [(1847,), (None,), (1849,), (None,)]
    assert '2 documents, such as "c/old/Gray_A_Long_Way_1891.txt"' in table.messages
    assert fields("{age}/{author}_{title*}_{year}", "age,author,title")[1:3] == [
        ("old", "Gray", "A_Long_Way"),
        ("old", "St. John", "Ash"),
    ]
    for pattern, problem in ("{a}{b}", "nothing between"), ("{a", "never"), ("{a}-{b}", "not fit"):
        flags = ["freq", "--corpus", "c", "--metadata-from-names", pattern]
        assert problem in concord.error(*flags, status=2)


def grams(n, region="document", tokens=TOKENS):
    return [own[i : i + n] for own in groups(tokens, region) for i in range(len(own) - n + 1)]


def tally(runs, layer="word"):
    """Each run's count, and its documents."""
    documents = {}
    for run in runs:
        label = " ".join(getattr(token, layer) for token in run)
        documents.setdefault(label if layer == "pos" else label.lower(), []).append(run[0].document)
    return {label: (len(own), len(set(own))) for label, own in documents.items()}


AFTER_AND = [gram for gram in grams(3) if gram[0].word == "and"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["freq", "--query", '"and" [] []'], tally(AFTER_AND)),
        (
            ["freq", "--query", '"and" [] @[]', "--layer", "pos"],
            tally([g[2:] for g in AFTER_AND], "pos"),
        ),
        (
            ["freq", "--query", '"and" a:[] b:[]', "--label", "b,a", "--layer", "lemma"],
            tally([gram[:0:-1] for gram in AFTER_AND], "lemma"),
        ),
        (["freq", "--word", "*o*"], tally([t] for t in TOKENS if "o" in t.word)),
        (
            ["freq", "--pattern", "T.*|.o"],
            tally([t] for t in TOKENS if t.word.lower() in ("the", "go")),
        ),
        (["ngrams", "--n", 3, "--within", "s"], tally(grams(3, "s"))),
        (
            ["ngrams", "--n", 4, "--word", "dogs", "--within", "u"],
            tally(gram for gram in grams(4, "u") if "dogs" in [token.word for token in gram]),
        ),
        (
            ["ngrams", "--n", 3, "--word", "and go"],
            tally(gram for gram in grams(3) if "and go" in " ".join(token.word for token in gram)),
        ),
        (
            ["collocates", "--word", "and", "--span", "R1", "--within", "s"],
            tally(gram[1:] for gram in grams(2, "s") if gram[0].word == "and"),
        ),
    ],
)
@pytest.mark.parametrize("least", [0, 3])
def test_lists_count_what_python_does(table, flags, expected, least):
    rows = table(*flags, "--min-documents", least)
    found = {next(iter(row.values())): (row["count"], row["documents"]) for row in rows}
    assert found == {label: own for label, own in expected.items() if own[1] >= least}
    assert found


def test_matches_that_are_as_frequent_come_in_the_order_of_their_words(table):
    counts = {label: own[0] for label, own in tally(grams(3)).items()}
    expected = sorted(counts, key=lambda label: (-counts[label], label.split()))
    assert [row["word"] for row in table("freq", "--query", "[] [] []")] == expected


@pytest.mark.parametrize(("n", "layer"), [(1, "word"), (3, "word"), (2, "pos")])
@pytest.mark.parametrize("significance", [1, 0.2])
def test_keywords_are_of_both_corpora(table, n, layer, significance):
    own, other = [t for t in TOKENS if t.document < 2], [t for t in TOKENS if t.document >= 2]
    counts = [
        Counter({k: v[0] for k, v in tally(grams(n, tokens=t), layer).items()})
        for t in (own, other)
    ]
    expected = {}
    for label in counts[0] | counts[1]:
        observed, sizes = (
            np.array([each[label] for each in counts]),
            np.array([len(own), len(other)]),
        )
        test = stats.power_divergence(observed, observed.sum() * sizes / sizes.sum(), lambda_=0)
        sign = np.sign(np.subtract(*observed / sizes))
        if test.pvalue <= significance:
            expected[label] = [*observed, sign * test.statistic, test.pvalue]
    flags = ["--n", n, "--layer", layer, "--significance", significance]
    rows = table("keywords", "--where", "id < 2", *flags)
    assert {next(iter(row.values())) for row in rows} == set(expected)
    for row in rows:
        found = [row[name] for name in ("count", "reference_count", "signed_log_likelihood", "p")]
        assert found == pytest.approx(expected[next(iter(row.values()))], abs=2e-6)
        assert row["log_ratio"] * row["signed_log_likelihood"] >= 0
    order = [row["signed_log_likelihood"] for row in rows]
    assert order == sorted(order, reverse=True)


@pytest.mark.parametrize("reference", ["b.txt", "b.tsv"])
def test_a_word_that_only_the_reference_has(concord, table, reference):
    write(
        concord,
        {"a.txt": "a c c", "b.txt": "B b c stop", "b.tsv": "B\t2\nc\t1\nstop\t1", "s": "stop"},
    )
    flags = ["keywords", "--reference", reference, "--stop-list", "s", "--sort", "word"]
    rows = table(*flags, corpus="a.txt")
    assert [(r["word"], r["count"], r["reference_count"]) for r in rows] == [
        ("a", 1, 0),
        ("b", 0, 2),
        ("c", 2, 1),
    ]
    assert rows[1]["log_ratio"] == pytest.approx(math.log2((0.5 / 3) / (2 / 4)), abs=1e-6)


def test_collocates_keep_their_direction_and_score_no_impossible_table(concord, table):
    write(concord, {"a.txt": "x y y y y q r s t u v w", "b.txt": "x y " * 9 + "x z " + "z " * 200})
    flags = ["collocates", "--word", "x", "--sort", "log_likelihood"]
    (row,) = table(*flags, "--span", "R1-R4", "--expected", "hits", corpus="a.txt")
    assert (row["log_likelihood"], row["signed_log_likelihood"], row["delta_p"]) == (None,) * 3
    rows = table(*flags, "--span", "R1", corpus="b.txt")
    assert [(r["word"], r["signed_log_likelihood"] > 0) for r in rows] == [
        ("y", True),
        ("z", False),
    ]


def test_a_list_in_czech_order(concord, table):
    write(concord, {"a.txt": "chata hrad cena ihned"})
    rows = table("freq", "--sort", "word", "--locale", "cs", corpus="a.txt")
    assert [row["word"] for row in rows] == ["cena", "hrad", "chata", "ihned"]


def test_lines_show_and_sort_by_fields_and_layers(concord, table):
    flags = [
        "--query",
        '"and" []',
        "--show",
        "year,u_who,pos",
        "--sort",
        "year:desc,u_who,pos,L1.lemma",
    ]
    expected = []
    for document in groups(TOKENS, "document"):
        for first, second in grams(2, tokens=document):
            before = document[first.position - 1].lemma if first.position else ""
            if first.word == "and":
                key = -first.year, first.u_who, second.pos, before, first.document, first.position
                expected.append(
                    (key, (first.position, first.year, first.u_who, f"CCONJ {second.pos}"))
                )
    found = [(row["position"], row["year"], row["u_who"], row["pos"]) for row in table(*flags)]
    assert found == [line for _, line in sorted(expected)]
    for flag in "--show", "--sort":
        assert "year, u_who" in concord.error(
            "--corpus", "a.vrt", "-w", "a", flag, "yaer", status=2
        )


@pytest.mark.parametrize(
    "flags",
    [
        ["--word", "=1+1", "--show", "year,kind"],
        ["freq"],
        ["keywords", "--where", "year = 1900"],
        ["trend", "--word", "=1+1", "--by", "kind"],
    ],
)
def test_a_spreadsheet_has_the_table_and_no_formula(concord, table, flags):
    write(concord, {"a.csv": 'year,kind,text\n1900,=A1,é <b> =1+1 007\n1910,"a,b",x =1+1\n'})
    flags = [*flags, "--tokenize", "whitespace"]
    rows = table(*flags, corpus="a.csv")
    concord(*flags, "--corpus", "a.csv", "--output", "out.xlsx")
    book = openpyxl.load_workbook(concord.folder / "out.xlsx")
    header, *cells = book["results"].iter_rows()
    assert [cell.value for cell in header] == list(rows[0])
    for own, row in zip(cells, rows, strict=True):
        expected = [None if value == "" else value for value in row.values()]
        assert [cell.value for cell in own] == pytest.approx(expected, abs=1e-5)
        assert all(cell.data_type != "f" for cell in own)
    assert flags[0] == "--word" or book["method"]["A1"].value in table.messages


@pytest.mark.parametrize(
    ("flags", "texts"),
    [
        (["trend", "-w", "go", "-w", "and", "--by", "year"], {"go", "and", "year", "1900"}),
        (["trend", "--query", '"<&"', "--by", "u_who"], {'"<&"', "A", "hits per million tokens"}),
        (["dispersion", "--word", "go"], {"document", "a.vrt#29", "hits per million tokens"}),
        (["dispersion"], {"dp", "word", "dogs"}),
        (["keywords", "--where", "u_who = A"], {"signed log likelihood", "less frequent", "dogs"}),
        (["collocates", "--word", "go"], {"Collocates of go", "log dice", "dogs"}),
    ],
)
def test_a_chart_is_labelled(concord, table, flags, texts):
    concord(*flags, "--corpus", "a.vrt", "--output", "chart.svg")
    assert texts <= {
        each.text for each in ET.parse(concord.folder / "chart.svg").iter(SVG + "text")
    }


def test_results_inside_the_corpus_are_not_read_as_text(concord, table):
    write(concord, {"c/a.txt": "a b a"})
    for name in "t.svg", "t.xlsx", "t.csv":
        concord("trend", "--corpus", "c", "-w", "a", "--by", "document", "--output", f"c/{name}")
    assert [row["word"] for row in table("freq", corpus="c")] == ["a", "b"]


def test_bars_are_as_long_as_the_rates(concord):
    write(concord, {"a.csv": "kind,text\nx,a a\ny,a b\nz,b b\n"})
    flags = ["trend", "--corpus", "a.csv", "--word", "a", "--by", "kind", "--format"]
    lines = concord(*flags, "text").stdout.decode().splitlines()
    assert [line.count("█") for line in lines] == [0, 20, 10, 0]
    bars = list(ET.fromstring(concord(*flags, "svg").stdout).iter(SVG + "rect"))[-3:]
    widths = [float(bar.get("width")) for bar in bars]
    assert widths == pytest.approx([2 * widths[1], widths[0] / 2, 0], abs=0.2)
    assert "lines have no chart" in concord.error("--word", "a", "-o", "a.svg", status=2)
