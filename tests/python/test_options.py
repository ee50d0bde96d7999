"""One declaration serves the flags, Python's arguments and the routes."""

import io
import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pandas as pd
import pytest

from wordwarp import Corpus, FastText, Word2Vec, errors


@pytest.mark.parametrize(
    ("call", "flags"),
    [
        (
            lambda c: c.concordance(query='"the" []{1,2}', match="longest"),
            """kwic --query "the"[]{1,2} --match longest""",
        ),
        (
            lambda c: c.concordance("the", with_word="of", span="R2", context=2),
            "kwic --word the --with of --span R2 --context 2",
        ),
        (lambda c: c.collocates("the", expected="hits"), "collocates --word the --expected hits"),
        (lambda c: c.dispersion("a", by_part=True), "dispersion --word a --by-part"),
        (lambda c: c.make_list("ngrams", n=4, limit=5), "ngrams --n 4 --limit 5"),
    ],
)
def test_flags_are_keywords(concord, call, flags):
    text = concord(*flags.split(), "--format", "tsv").stdout
    expected = pd.read_csv(io.BytesIO(text), sep="\t", quoting=3, keep_default_na=False)
    assert len(expected) > 0
    pd.testing.assert_frame_equal(
        pd.DataFrame(call(Corpus())), expected, check_dtype=False, atol=1e-6
    )


def test_the_released_arguments_with_their_defaults(concord):
    corpus = Corpus(None, metadata="", threads=None, devices=None, backend="auto")
    matching = {"case_sensitive": False, "layer": "word", "where": ""}
    listing = {**matching, "stop_words": [], "min_count": 1, "sort": "", "limit": None}
    order = {"sort": "", "context": 10, "limit": None, "sample": None, "seed": 1, "locale": ""}
    hits = int(concord("--word", "the", "--count").stdout)
    assert corpus.count(word="the", query=None, ignore_accents=False, **matching) == hits
    assert len(corpus.concordance("the", vectors=None, **order, **matching)["node"]) == hits
    assert corpus.freq(**listing)["count"][0] == hits
    assert corpus.dispersion("the", query=None, parts=0, **listing)["count"][0] == hits
    assert corpus.ngrams(**listing)["ngram"][0].count(" ") == 2
    assert "log_dice" in corpus.collocates(None, query='"the"', span="L3-R3", **listing)
    assert "log_ratio" in corpus.keywords(corpus, reference_where="", frequency_list="", **listing)


@pytest.mark.parametrize(
    ("call", "start"),
    [
        (lambda: Corpus().freq(sort="--limit"), 'sort takes one of .*, not "--limit"'),
        (lambda: Corpus().freq(min_count=-1), "min_count must be"),
        (lambda: Corpus().count(["a", "b"]), "word takes one value"),
        (lambda: Corpus().concordance("a", sort="sense"), 'sort="sense" needs vectors,'),
        (lambda: Corpus(sentence_unit="page"), "sentence_unit must be one of line, paragraph"),
        (lambda: Word2Vec(vector_size=9999), "vector_size must be"),
        (lambda: Word2Vec(negative=0), "negative=0 leaves nothing to train; add hs=1,"),
        (lambda: Word2Vec(batching="tile"), 'batching="tile" cannot go with sg=0'),
        (lambda: Word2Vec(reproducible=True, backend="cuda"), "reproducible=True cannot"),
        (lambda: FastText(bucket=2**30), "bucket must be"),
    ],
)
def test_errors_name_pythons_arguments(concord, call, start):
    with pytest.raises(errors.UsageError, match=f"^{start}"):
        call()


@pytest.mark.parametrize("name", ["dim", "max_vocab", "checkpoint", "colour"])
def test_gensims_classes_take_no_second_spelling(name):
    with pytest.raises(TypeError, match=name):
        Word2Vec(**{name: 5})


def test_errors_name_word2vecs_flags(w2v, topics):
    assert "error: -size must be" in w2v.error(
        "-train", topics, "-output", "v", "-size", 0, status=2
    )


def test_flags_are_parameters_unless_they_name_a_file(concord, tmp_path):
    (tmp_path / "stop").write_text("the")
    process = concord.start("serve", "--port", 0)
    try:
        address = process.stdout.readline().decode().strip()

        def ask(route):
            try:
                return json.load(build_opener(ProxyHandler({})).open(f"{address}api/{route}"))
            except HTTPError as error:
                return json.load(error)

        assert "Sketch Engine" in ask("list?view=collocates&q=the&expected=hits")["method"]
        assert len(ask("lines?q=the&sample=3")["lines"]) == 3
        assert ask("list?view=freq&stop_list=stop")["rows"][0]["label"] == "the"
        assert ask("list?view=freq&by=x")["error"].startswith('"by" takes one of')
        assert ask("lines?q=a&sort=sense")["error"].startswith("sort=sense needs --vectors")
    finally:
        process.kill()
        process.communicate()
