import json
import os
import pty
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import pearsonr

TSV = ["--vectors", "v.bin", "--format", "tsv"]
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def theirs(tmp_path):
    """Five tight groups, which a word's first letter tells."""
    rng = np.random.default_rng(1)
    words = [f"{group}{i}" for i in range(40) for group in "abcde"]
    rows = np.tile(rng.normal(size=(5, 20)), (40, 1)) + 0.3 * rng.normal(size=(200, 20))
    vectors = KeyedVectors(20)
    vectors.add_vectors(words, rows * rng.uniform(0.1, 10, size=(200, 1)))
    vectors.save_word2vec_format(tmp_path / "v.bin", binary=True)
    return vectors


def table(result):
    return [line.split("\t") for line in result.stdout.decode().splitlines()[1:]]


def assert_same(rows, expected):
    assert [row[-2] for row in rows] == [word for word, _ in expected]
    assert [float(row[-1]) for row in rows] == pytest.approx([x for _, x in expected], abs=2e-5)


@pytest.mark.parametrize("method", ["3cosadd", "3cosmul"])
def test_analogies_are_gensims(w2v, theirs, method):
    ask = theirs.most_similar if method == "3cosadd" else theirs.most_similar_cosmul
    expected = ask(["b1", "c2"], ["a0"])
    (w2v.folder / "q").write_text(": section\r\na0 b1 c2 d3\r\n", encoding="utf-16")
    command = ["analogy", *TSV, "--method", method]
    assert_same(table(w2v(*command, "a0", "b1", "c2")), expected)
    assert_same(table(w2v(*command, "--file", "q")), expected)
    assert_same(table(w2v(*command, stdin=b"A0 b1\tc2\n\nEXIT\nno such words\n")), expected)
    assert "three words" in w2v.error(*command, "a0", "b1", status=2)


def test_eval_scores_3cosmul_as_gensim_answers(w2v, theirs):
    rng = random.Random(1)
    questions = [rng.sample(theirs.index_to_key, 3) for _ in range(100)]
    best = [theirs.most_similar_cosmul([b, c], [a], topn=2) for a, b, c in questions]
    lines = [" ".join([*q, best[i][i % 4 // 3][0]]) for i, q in enumerate(questions)]
    (w2v.folder / "q").write_text("\n".join(lines))
    options = ["--vectors", "v.bin", "--analogies", "q", "--method", "3cosmul", "--format", "json"]
    assert json.loads(w2v("eval", *options).stdout)["analogies"]["accuracy"] == 0.75


def test_neighbours_of_all_words(w2v, theirs):
    expected = [pair for word in theirs.index_to_key for pair in theirs.most_similar(word, topn=3)]
    assert_same(table(w2v("similar", *TSV, "--all", "--top", 3)), expected)
    (w2v.folder / "words").write_text("a0 b0\nc0")
    assert_same(table(w2v("similar", *TSV, "--file", "words", "--top", 3)), expected[:9])


def test_neighbours_and_clusters_through_cublas(emulated_w2v, theirs):
    expected = [pair for word in theirs.index_to_key for pair in theirs.most_similar(word, topn=3)]
    command = ["similar", *TSV, "--all", "--top", 3, "--backend", "cuda"]
    assert_same(table(emulated_w2v(*command)), expected)
    assert "cuBLAS" in emulated_w2v.error(*command, env={"WORDWARP_CUBLAS": "/no/such.so"})
    command = ["cluster", "--vectors", "v.bin", "--clusters", 5]
    assert emulated_w2v(*command, "--backend", "cuda").stdout == emulated_w2v(*command).stdout


def test_an_unknown_word_gets_suggestions(w2v):
    (w2v.folder / "v.bin").write_text("coração 1 0\ncarro 1 1\nking 0 1\n")
    message = w2v.error("similar", *TSV, "coracao", "kign", "zzz")
    assert '"coracao" (did you mean coração?), "kign" (did you mean king?), "zzz";' in message


def test_a_prompt_outlives_mistakes(w2v, theirs):
    keyboard, terminal = pty.openpty()
    process = w2v.start("analogy", *TSV, "--top", 1, stdin=terminal)
    os.write(keyboard, b"a0\na0 b1 c2x\na0 b1 c2\n\x04")
    out, said = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0
    assert b"three words" in said
    assert b"did you mean c2" in said
    assert out.decode().split()[-2] == theirs.most_similar(["b1", "c2"], ["a0"])[0][0]


@pytest.mark.parametrize("seed", range(5))
def test_clusters_are_the_planted_groups(w2v, theirs, seed):
    lines = w2v("cluster", "--vectors", "v.bin", "-k", 5, "--seed", seed).stdout.decode()
    assert lines == "".join(f"{word} {'abcde'.index(word[0])}\n" for word in theirs.index_to_key)


def test_more_clusters_than_words(w2v, theirs):
    assert "201 clusters" in w2v.error("cluster", "--vectors", "v.bin", "-k", 201, status=2)


def write_pairs(path, words, seed):
    rng = random.Random(seed)
    root = ElementTree.Element("entailment-corpus")
    pairs = []
    for _ in range(60):
        first, second = (rng.choices([*words[:9], "ignotã"], k=rng.randint(1, 4)) for _ in "th")
        rating = rng.randint(1, 3) + len(set(first) & set(second))
        pair = ElementTree.SubElement(root, "pair", id="1", similarity=str(rating))
        ElementTree.SubElement(pair, "t").text = " & ".join(first).upper() + "."
        ElementTree.SubElement(pair, "h").text = ", ".join(second)
        pairs.append((first, second, rating))
    ElementTree.ElementTree(root).write(path, encoding=["utf-16", "iso-8859-1"][seed % 2])
    return pairs


def test_assin_is_a_line_through_the_cosines_of_means(w2v, theirs):
    def cosine(*sentences):
        a, b = (sum((theirs[w] for w in each if w in theirs), np.zeros(20)) for each in sentences)
        return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1)

    train, test = (
        write_pairs(w2v.folder / str(seed), theirs.index_to_key, seed) for seed in (1, 2)
    )
    line = np.polyfit([cosine(a, b) for a, b, _ in train], [r for _, _, r in train], 1)
    predicted = np.polyval(line, [cosine(a, b) for a, b, _ in test])
    ratings = np.array([rating for _, _, rating in test])
    tokens = [word for a, b, _ in test for word in a + b]

    options = ["eval", "--vectors", "v.bin", "--assin", "1", "2"]
    ours = json.loads(w2v(*options, "--format", "json").stdout)["assin"]
    assert ours["pearson"] == pytest.approx(pearsonr(predicted, ratings)[0], abs=1e-6)
    assert ours["mse"] == pytest.approx(np.mean((predicted - ratings) ** 2), abs=1e-6)
    assert ours["coverage"] == pytest.approx(1 - tokens.count("ignotã") / len(tokens))
    (w2v.folder / "2").write_text('<c>\n<pair similarity="high"><t>a</t><h>b</h></pair></c>')
    assert "2, line 2: a pair has no number" in w2v.error(*options)
    (w2v.folder / "2").write_text('<c>\n<pair similarity="1"><t>a</t><h>b</h></pair>')
    assert "2, line 2" in w2v.error(*options)


def test_several_files_give_one_table(w2v, theirs):
    w2v("convert", "--limit", 3, "v.bin", "few.vec")
    (w2v.folder / "p").write_text("a0 b0 1\na0 c0 2\na0 a1 9\nb0 b1 8\n")
    options = ["eval", "--vectors", "v.bin", "few.vec", "--similarity", "p"]
    header, row = w2v(*options).stdout.decode().splitlines()
    assert header.split()[-2:] == ["v.bin", "few.vec"]
    assert row.index("(100%)") < row.index("( 50%)")
    files = json.loads(w2v(*options, "--format", "json").stdout)
    assert [(f["vectors"], f["similarity"]["scored"]) for f in files] == [
        ("v.bin", 4),
        ("few.vec", 2),
    ]


def test_a_map_puts_neighbours_together(w2v, theirs):
    picture = ElementTree.fromstring(w2v("plot", "--vectors", "v.bin", "a0", "b0", "-n", 4).stdout)
    labels = [text.text for text in picture.iter(SVG + "text")]
    near = [other for word in ("a0", "b0") for other, _ in theirs.most_similar(word, topn=4)]
    assert labels == ["a0", "b0", *near]
    across = [float(dot.get("cx")) for dot in picture.iter(SVG + "circle")]
    for label, x in zip(labels, across, strict=True):
        assert (abs(x - across[0]) < abs(x - across[1])) == (label[0] == "a")


def test_words_stay_text_in_a_picture(w2v):
    data = '<script>"&lt; 1 0\n\x01\uffff 1 1\n'.encode() + b"\xff 0 1\n"
    drawn = w2v("plot", "--vectors", "-", '<script>"&lt;', stdin=data).stdout
    labels = [text.text for text in ElementTree.fromstring(drawn).iter(SVG + "text")]
    assert labels == ['<script>"&lt;', "\ufffd\ufffd", "\ufffd"]


def test_the_loss_curve_follows_the_report(w2v, topics):
    (w2v.folder / "r.json").write_text('{"loss": [4, 2, 1.5]}')
    line = ElementTree.fromstring(w2v("plot", "--report", "r.json").stdout).findall(
        SVG + "polyline"
    )[-1]
    down = [float(point.split(",")[1]) for point in line.get("points").split()]
    assert down[1] - down[0] == pytest.approx(4 * (down[2] - down[1]), abs=1)
    assert down[1] > down[0]
    assert "no list of losses" in w2v.error("plot", "--report", topics)
