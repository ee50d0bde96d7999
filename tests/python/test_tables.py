"""Corpus and TripleStore."""

import io
import re

import pandas as pd
import pytest
from conftest import ROOT

import wordwarp
from wordwarp import Corpus, TripleStore, Word2Vec, errors


@pytest.mark.parametrize(
    ("call", "flags"),
    [
        (lambda c: c.concordance("the", sort="R1-R3"), "kwic --word the --sort R1-R3"),
        (lambda c: c.concordance(query='"a" []', limit=4), 'kwic --query "a"[] --limit 4'),
        (lambda c: c.concordance("absent"), "kwic --word absent"),
        (lambda c: c.freq(min_count=2, case_sensitive=True), "freq --min-count 2 --case-sensitive"),
        (lambda c: c.freq(min_count=999), "freq --min-count 999"),
        (lambda c: c.ngrams(2, limit=9), "ngrams --n 2 --limit 9"),
        (lambda c: c.collocates("the", span="R1-R2"), "collocates --word the --span R1-R2"),
        (lambda c: c.keywords(where='document=".*y.txt"'), 'keywords --where document=".*y.txt"'),
        (lambda c: c.dispersion("a", parts=4), "dispersion --word a --parts 4"),
        (lambda c: c.freq("th*"), "freq --word th*"),
        (lambda c: c.trend(["a", "the"], by="document"), "trend -w a -w the --by document"),
        (lambda c: c.trend(query='"a"', by="document"), 'trend --query "a" --by document'),
    ],
)
def test_columns_are_the_programs_tables(concord, call, flags):
    text = concord(*flags.split(), "--format", "tsv").stdout
    expected = pd.read_csv(io.BytesIO(text), sep="\t", quoting=3, keep_default_na=False)
    got = pd.DataFrame(call(Corpus()))
    pd.testing.assert_frame_equal(got, expected, check_dtype=False, atol=1e-6)


def test_a_study(concord, tmp_path):
    (tmp_path / "Ann_1900.txt").write_text("we_PRON take_VERB it_PRON\n" * 9)
    corpus = Corpus(tmp_path / "Ann_1900.txt", metadata_from_names="{author}_{year}")
    assert corpus.collocates("take", layer="pos", span="R1")["word"] == ["PRON"]
    assert corpus.concordance("take", show=["author", "pos"], limit=1)["pos"] == ["VERB"]
    trend = corpus.trend("take", by="year", output=tmp_path / "trend.xlsx")
    assert "Wilson" in trend.method
    saved = pd.read_excel(tmp_path / "trend.xlsx")
    pd.testing.assert_frame_equal(saved, pd.DataFrame(trend), check_dtype=False)
    with pytest.raises(errors.UsageError, match="input"):
        corpus.freq(output=tmp_path / "Ann_1900.txt")


def test_a_corpus_of_files_or_an_index(concord, tmp_path):
    (tmp_path / "a.txt").write_bytes("Um café, um só.".encode("cp1252"))
    concord("index", "--corpus", "a.txt", "--output", "index")
    for corpus in Corpus(tmp_path / "a.txt"), Corpus([tmp_path / "index"]):
        assert (corpus.tokens, corpus.count("um"), corpus.count("cafe")) == (4, 2, 0)
        assert corpus.freq(stop_words=["só"])["word"] == ["um", "café"]
    assert Corpus(tmp_path / "a.txt", tokenize="words+punct").tokens == 6
    with pytest.raises(errors.QueryError, match="column 2"):
        corpus.count(query='[colour="red"]')
    with pytest.raises(TypeError, match="minimum"):
        corpus.freq(minimum=3)


def test_triples(tmp_path, topics):
    (tmp_path / "a.tsv").write_text('hot dog\tis\thttp://e/food\ncat\tsays\t"a \\"b\\" ."@en\n')
    store = TripleStore(tmp_path / "store")
    assert (len(store), store.load(tmp_path / "a.tsv"), store.load(tmp_path / "a.tsv")) == (0, 2, 0)
    assert store.query("SELECT ?s ?o ?none { ?s ?p ?o }") == {
        "s": ["hot dog", "cat"],
        "o": ["http://e/food", 'a "b" .'],
        "none": [None, None],
    }
    assert store.query("SELECT ?o { ?s :is ?o }", terms=True) == {"o": ["<http://e/food>"]}
    assert store.subgraph("cat") == {
        "subject": ["cat"],
        "predicate": ["says"],
        "object": ['a "b" .'],
    }
    assert store.subgraph("cat", direction="in")["subject"] == []
    vectors = Word2Vec(corpus_file=topics, sample=0).wv
    assert store.add_vectors(vectors, neighbours=2, clusters=4) == 120
    assert store.query("SELECT (COUNT(*) AS ?n) { ?a :member ?b }") == {"n": [40]}
    computed = "SELECT (COUNT(*) / 16 AS ?n) (?n > 2 AS ?many) { ?a :member ?b }"
    assert store.query(computed) == {"n": [2.5], "many": [True]}
    assert store.ask("ASK { ?a :member ?b }")
    assert not store.ask("ASK { ?a :absent ?b }")
    with pytest.warns(wordwarp.WordwarpWarning, match="1 triple"):
        store.export(tmp_path / "bot.top", "chatscript")
    assert "\nhot_dog is food\n" in (tmp_path / "bot.top").read_text()
    with pytest.raises(ValueError, match="MINUS"):
        store.query("SELECT * { MINUS {} }")


def test_the_version_is_the_programs(w2v):
    assert w2v("--version").stdout.split()[1].decode() == wordwarp.__version__
    assert f'version = "{wordwarp.__version__}"' in (ROOT / "pyproject.toml").read_text()


def test_the_examples_in_the_manual_run(topics, concord, monkeypatch):
    monkeypatch.chdir(topics.parent)
    topics.with_name("books").mkdir()
    topics.with_name("books").joinpath("a").write_text("the king and the queen of new york\n" * 99)
    page = (ROOT / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.S)
    names = {}
    # The others need a download or spaCy, and have tests of their own.
    exec("\n".join(e for e in examples if "train_tagger" not in e and "nlp." not in e), names)
    assert len(names["lines"]) == 99


def test_a_corpus_says_why_it_cannot_go_to_a_gpu():
    corpus = Corpus(gpu_memory="64M")
    try:
        corpus.upload()
    except errors.DeviceError:
        assert corpus.gpu_bytes == 0
    else:
        assert 0 < corpus.gpu_bytes <= 64 << 20
    assert corpus.count("the") == Corpus(backend="cpu").count("the")
    corpus.release_gpus()
    assert corpus.gpu_bytes == 0
