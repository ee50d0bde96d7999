"""train-tagger, tag and --tagger, on a language whose right answers are known."""

import functools
import http.server
import json
import random
import threading
from collections import Counter

import pytest
import toy_language as toy
from conftest import BUILD, ROOT, Program

NEW = toy.sentences(2, 300)


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("tagger") / "toy.conllu"
    path.write_text(toy.to_conllu(toy.sentences(1, 600)))
    return path


@pytest.fixture(scope="module")
def tagger(treebank):
    program = Program(BUILD / "bin/gpu_concord", treebank.parent)
    program("train-tagger", "--treebank", treebank, "--output", "toy.tagger")
    return treebank.with_name("toy.tagger")


@pytest.fixture
def raw(tmp_path):
    (tmp_path / "raw.txt").write_text(" ".join(map(toy.text_of, NEW)))
    return "raw.txt"


def lines_of(conllu):
    return [line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()]


def words_in(conllu):
    return [tuple(cells[1:5]) for cells in lines_of(conllu) if cells[0].isdigit()]


def tag(concord, tagger, text, *flags):
    result = concord("tag", "--tagger", tagger, "--corpus", "-", *flags, stdin=text.encode())
    return result.stdout.decode()


def test_raw_text_of_unknown_words_gets_the_treebank_s_words_tags_and_lemmas(concord, tagger, raw):
    found = concord("tag", "--tagger", tagger, "--corpus", raw).stdout.decode()
    expected = toy.to_conllu(NEW)
    assert [[*cells[:5], cells[9]] for cells in lines_of(found)] == [
        [*cells[:5], cells[9]] for cells in lines_of(expected)
    ]
    texts = [line[9:] for line in found.splitlines() if line.startswith("# text = ")]
    assert texts == list(map(toy.text_of, NEW))
    assert "# sent_id = 300\n" in found


def test_given_tokens_keep_their_sentences_and_other_columns(concord, tagger):
    gold = toy.to_conllu(toy.sentences(3, 9000))
    spoilt = gold.replace("\tNOUN\t", "\tX\t")
    found = tag(concord, tagger, spoilt, "--input-format", "conllu")
    comments = ("# tagger", "# newdoc", "# newpar")
    assert [line for line in found.splitlines() if not line.startswith(comments)] == (
        gold.splitlines()
    )


def test_words_are_as_a_reader_sees_them(concord, tagger):
    found = tag(concord, tagger, "La _bana_ ba\u00ad\nnaot ZUL bana—Zul bana\u200e.")
    forms = [form for form, *_ in words_in(found)]
    assert forms[:11] == ["La", "_", "bana", "_", "banaot", "ZU", "LA", "bana", "—", "Zu", "la"]
    assert words_in(found)[11][1] == "bana"


def test_any_text_comes_back_whole(concord, tagger):
    rng = random.Random(1)
    pieces = [*"abZ09.,-'\"_@/#=é悟。—😀İß", "e\u0301", " ", " ", "\n", "\n\n", "zul", "-mi", "\t"]
    text = "".join(rng.choices(pieces, k=30_000)) + " " + "b" * 3000 + " la" * 2000
    found = tag(concord, tagger, text, "--input-format", "text")
    texts = [line[9:] for line in found.split("\n") if line.startswith("# text = ")]
    assert "".join("".join(texts).split()) == "".join(text.split())
    assert {len(cells) for cells in lines_of(found)} == {10}


def test_scores_count_what_was_changed(concord, tagger, tmp_path):
    words = toy.words_of(NEW)
    share = Counter(upos for _, _, upos, _ in words)["ADJ"] / len(words)
    (tmp_path / "a.conllu").write_text(toy.to_conllu(NEW).replace("\tADJ\t", "\tADV\t"))
    table = concord("tag", "--tagger", tagger, "--evaluate", "a.conllu").stdout.decode()
    scores = f"100.00\t{100 - 100 * share:.2f}\t100.00\t100.00"
    assert table == f"input\twords\tupos\txpos\tlemmas\ntokens\t{scores}\ntext\t{scores}\n"

    # The tagger finds four words where this has three, and two of them are right.
    joined = [toy.word("La", "la", "DET", "ART"), toy.word("bana", "bana", "NOUN", "SG")]
    joined.append(toy.word("banaot.", "bana", "VERB", "PAST"))
    (tmp_path / "b.conllu").write_text(toy.to_conllu([joined]))
    concord("tag", "--tagger", tagger, "--evaluate", "--corpus", "b.conllu", "--report", "r.json")
    assert json.loads((tmp_path / "r.json").read_text())["on_text"]["words"] == pytest.approx(4 / 7)


def test_the_same_bytes_on_any_threads_and_instruction_set(concord, tagger, treebank, tmp_path):
    concord("train-tagger", "--treebank", treebank, "--output", "again", "--threads", "1")
    assert (tmp_path / "again").read_bytes() == tagger.read_bytes()
    words = " ".join(map(toy.text_of, toy.sentences(4, 2000))).split()
    text = " ".join(random.Random(1).choices(words, k=150_000))
    usual = tag(concord, tagger, text, "--threads", "1")
    assert tag(concord, tagger, text, "--threads", "5", "--simd", "portable") == usual


def test_the_emulated_gpu_gives_the_same_tags(emulated_concord, tagger, tmp_path):
    words = " ".join(map(toy.text_of, NEW)).split()
    text = " ".join(random.Random(1).choices(words, k=1500)) + " bana" * 600
    usual = tag(emulated_concord, tagger, text, "--backend", "cpu")
    assert tag(emulated_concord, tagger, text, "--backend", "cuda", "--report", "r.json") == usual
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["backend"], report["emulator"]["launches"]) == ("cuda-emulated", 1)

    (tmp_path / "a.txt").write_text(text)
    command = ["tag", "--tagger", tagger, "--corpus", "a.txt"]
    assert b"the tags are the same" in emulated_concord(*command, "--compare").stdout
    assert "save it to a file" in emulated_concord.error(*command[:-1], "-", "--compare", status=2)
    for call in "1", "5":
        failing = {"WORDWARP_EMULATED_FAILING_CALL": call}
        result = emulated_concord(*command, "--devices", "0", env=failing)
        assert words_in(result.stdout.decode()) == words_in(usual)
        assert result.stderr.count("running on the CPU") == 1
        assert "GPU" in emulated_concord.error(*command, "--backend", "cuda", env=failing)


def test_an_index_has_the_layers_and_says_whose_they_are(concord, tagger, raw, tmp_path):
    source = ["--corpus", raw, "--tagger", tagger]
    result = concord("freq", *source, "--layer", "lemma")
    rows = [line.split("\t") for line in result.stdout.decode().splitlines()[1:]]
    lemmas = Counter(lemma.lower() for _, lemma, *_ in toy.words_of(NEW))
    assert {row[0]: int(row[1]) for row in rows} == lemmas
    whose = "model-labelled, by a tagger trained on toy.conllu"
    assert whose in result.stderr
    assert whose in concord("info", *source).stdout.decode()
    for command in ["ngrams"], ["--word", "zul"]:
        assert whose in concord(*command, *source, "--format", "html").stdout.decode()

    def count(*query):
        return int(concord(*source, *query, "--count").stdout)

    assert count("--query", "<s> []") == len(NEW)
    assert count("--query", '[xpos="PL"]') == sum(w[3] == "PL" for w in toy.words_of(NEW))
    assert count("--word", "zul") == lemmas["zu"]
    before_comma = next(t.text for tokens in NEW for t in tokens[:-3] if not t.space_after)
    assert count("--word", before_comma + ",") == (tmp_path / raw).read_text().count(
        before_comma + ","
    )


def test_the_cache_and_appending_follow_the_tagger(concord, tagger, treebank, raw, tmp_path):
    own = tmp_path / "own.tagger"
    own.write_bytes(tagger.read_bytes())
    query = ["--corpus", raw, "--tagger", own, "--query", '[pos="THING"]', "--count"]
    assert concord(*query).stdout == b"0\n"
    (tmp_path / "b.conllu").write_text(treebank.read_text().replace("\tNOUN\t", "\tTHING\t"))
    concord("train-tagger", "--treebank", "b.conllu", "--output", own)
    assert int(concord(*query).stdout) == sum(w[2] == "NOUN" for w in toy.words_of(NEW))

    concord("index", "--corpus", raw, "--tagger", tagger, "--output", "i")
    append = ["index", "--corpus", raw, "--append", "i"]
    for other in [], ["--tagger", own]:
        assert "trained on toy.conllu" in concord.error(*append, *other, status=2)
    concord(*append, "--tagger", tagger)
    assert int(concord("--index", "i", "--query", "<s> []", "--count").stdout) == 2 * len(NEW)


def test_vectors_are_trained_on_its_lemmas(w2v, tagger, tmp_path):
    many = toy.sentences(2, 30_000)
    (tmp_path / "a.txt").write_text("\n".join(map(toy.text_of, many)))
    flags = (
        "--layer lemma --min-count 1 --dim 8 --epochs 1 --threads 3 --save-vocab v --output a.bin"
    )
    w2v("--corpus", "a.txt", "--tagger", tagger, *flags.split())
    counts = dict(line.split() for line in (tmp_path / "v").read_text().splitlines())
    assert counts == {
        lemma: str(count) for lemma, count in Counter(w[1] for w in toy.words_of(many)).items()
    }


def test_vectors_tell_the_tags_of_unknown_words(concord, tmp_path):
    stems = toy.stems(5, 1200)
    tags = {stem: ("NOUN", "VERB")[i % 2] for i, stem in enumerate(stems)}
    for name, some in ("train", stems[:1000]), ("test", stems[1000:]):
        alone = [[toy.word(stem, stem, tags[stem], "_")] for stem in some]
        (tmp_path / name).write_text(toy.to_conllu(alone))
    rng = random.Random(1)
    rows = [f"{w} {(tags[w] == 'NOUN') - 0.5} {rng.gauss(0, 0.1):.4f}\n" for w in tags]
    (tmp_path / "a.vec").write_text(f"{len(rows)} 2\n" + "".join(rows))

    def accuracy(*flags):
        concord("train-tagger", "--treebank", "train", "--output", "t", *flags)
        return float(concord("tag", "--tagger", "t", "--evaluate", "test").stdout.split()[7])

    assert accuracy() < 65
    assert accuracy("--vectors", "a.vec") > 90


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no sentence"),
        ("Just prose, with no columns.\n", "line 1"),
        ("1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n2\tb\tb\tX\n", "line 2"),
        ("1\tword\ta\t_\tNN\t_\t0\troot\t_\t_\n", '"word" has no UPOS'),
        ("".join(f"1\ta\ta\tT{i}\t_\t_\t0\troot\t_\t_\n\n" for i in range(21)), "21 kinds of UPOS"),
    ],
)
def test_a_malformed_treebank_gets_one_error(concord, tmp_path, text, cause):
    (tmp_path / "a.conllu").write_text(text)
    assert cause in concord.error("train-tagger", "--treebank", "a.conllu", "--output", "t")
    assert not (tmp_path / "t").exists()


def test_a_damaged_tagger_gets_one_error(concord, tagger, raw, tmp_path):
    whole = tagger.read_bytes()
    middle = len(whole) // 2
    for content, cause in [
        (whole[:middle], "truncated"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (b"some text", "not a tagger"),
        ((ROOT / "tests/formats/2/index").read_bytes(), "not a tagger"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        for command in "tag", "freq":
            assert cause in concord.error(command, "--corpus", raw, "--tagger", "bad")


def test_a_stored_tagger_still_gives_its_tags(concord):
    some = toy.sentences(1, 40, vocabulary=10)
    found = tag(concord, ROOT / "tests/formats/2/tagger", " ".join(map(toy.text_of, some)))
    assert words_in(found) == toy.words_of(some)


def test_from_a_language_s_name_to_a_tagger(concord, treebank, raw, tmp_path):
    served = tmp_path / "served"
    served.mkdir()
    (served / "en_ewt-ud-train.conllu").write_bytes(treebank.read_bytes())
    (served / "LICENSE.txt").write_text("Made up,\nand free to use.")
    count = ["--corpus", raw, "--tagger", "English", "--query", '[lemma="zu"]', "--count"]
    assert "train-tagger --language english" in concord.error(*count)
    assert "portuguese" in concord.error("train-tagger", "--language", "klingon", status=2)

    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=served)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        mirror = {"WORDWARP_MIRROR": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*"}
        said = concord("train-tagger", "--language", "en", env=mirror).stderr
        refusal = concord.error("train-tagger", "--language", "Português", env=mirror)
        server.shutdown()
    assert "Made up, and free to use." in said
    assert f"{mirror['WORDWARP_MIRROR']}/pt_bosque-ud-train.conllu" in refusal
    assert "--language portuguese --treebank pt_bosque-ud-train.conllu" in refusal
    result = concord(*count)
    assert int(result.stdout) == sum(w[1] == "zu" for w in toy.words_of(NEW))
    assert "UD_English-EWT" in result.stderr
    concord("train-tagger", "--language", "portuguese", "--treebank", treebank)
    concord("info", "--corpus", raw, "--tagger", "pt")
