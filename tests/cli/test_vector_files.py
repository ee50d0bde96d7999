import bz2
import gzip
import lzma
import resource
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

ODD_WORDS = ["não", "a\u00a0b", "日本", "1984", "-0.5", "</s>", '"', "#"]


@pytest.fixture
def theirs():
    """Enough for many blocks."""
    words = [*ODD_WORDS, *(f"w{i}" for i in range(6000))]
    vectors = KeyedVectors(37)
    vectors.add_vectors(words, np.random.default_rng(1).normal(size=(len(words), 37)))
    return vectors


def converted(w2v, *arguments, **options):
    w2v("convert", *arguments, "out.npy", **options)
    words = (w2v.folder / "out.words.txt").read_text().split("\n")[:-1]
    return words, np.load(w2v.folder / "out.npy")


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("options", [{"binary": True}, {}, {"write_header": False}])
def test_we_read_what_gensim_writes(w2v, theirs, options, pack):
    theirs.save_word2vec_format(w2v.folder / "in", **options)
    words, rows = converted(w2v, "-", stdin=pack((w2v.folder / "in").read_bytes()))
    assert words == theirs.index_to_key
    assert np.array_equal(rows, theirs.vectors)


@pytest.mark.parametrize("format", ["word2vec", "text", "glove", "fasttext"])
def test_gensim_reads_what_we_write(w2v, theirs, format):
    theirs.save_word2vec_format(w2v.folder / "in", binary=True)
    w2v("convert", "in", "out", "--format", format)
    path = str(w2v.folder / "out")
    if format == "fasttext":
        back = load_facebook_vectors(path)
    else:
        options = {"binary": format == "word2vec", "no_header": format == "glove"}
        back = KeyedVectors.load_word2vec_format(path, **options)
    assert back.index_to_key == theirs.index_to_key
    assert np.array_equal(back.vectors, theirs.vectors)
    words, rows = converted(w2v, "--limit", 9, "out")
    assert words == theirs.index_to_key[:9]
    assert np.array_equal(rows, theirs.vectors[:9])


def test_projector_files_have_a_label_for_every_row(w2v):
    w2v("convert", "-", "p.tsv", stdin="3 2\na\tb 1 2\n\u00a0 3 4.5\nc -1 0\n".encode())
    assert (w2v.folder / "p.tsv").read_text() == "1\t2\n3\t4.5\n-1\t0\n"
    assert (w2v.folder / "p.metadata.tsv").read_text() == "a\ufffdb\n\ufffd\nc\n"


def test_training_writes_every_format(w2v, topics):
    options = ["--corpus", topics, "--threads", 1, "--dim", 5]
    for format in "word2vec", "glove", "npy", "projector":
        w2v(*options, "--format", format)
    words, rows = converted(w2v, "topics.bin")
    assert np.array_equal(np.load(w2v.folder / "topics.npy"), rows)
    assert np.array_equal(np.loadtxt(w2v.folder / "topics.tsv", dtype=np.float32), rows)
    assert (w2v.folder / "topics.metadata.tsv").read_text().split() == words
    assert (w2v.folder / "topics.glove.txt").read_text().split()[::6] == words


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \n\n"])
@pytest.mark.parametrize("header", [[], ["2 2"]])
def test_text_as_editors_save_it(w2v, encoding, line_end, header):
    text = line_end.join([*header, "só\t+1 -2E0", "b .5 1e-50"])
    words, rows = converted(w2v, "-", stdin=text.encode(encoding))
    assert (words, rows.tolist()) == (["só", "b"], [[1, -2], [0.5, 0]])


def test_words_in_another_encoding_are_kept_or_converted(w2v):
    latin = "2 1\nsó 1\nb 2\n".encode("latin-1")
    result = w2v("convert", "-", "-", "--format", "text", stdin=latin)
    assert result.stdout == latin
    assert "first in row 1" in result.stderr
    assert converted(w2v, "--vectors-encoding", "latin-1", "-", stdin=latin)[0] == ["só", "b"]


def test_a_zip_of_one_file(w2v):
    with zipfile.ZipFile(w2v.folder / "v.zip", "w") as archive:
        archive.writestr("v.vec", "1 1\na 1\n")
    assert converted(w2v, "v.zip")[0] == ["a"]
    with zipfile.ZipFile(w2v.folder / "v.zip", "a") as archive:
        archive.writestr("w.vec", "1 1\na 1\n")
    assert "archive of 2 files" in w2v.error("convert", "v.zip", "x.bin")


def floats(*values):
    return np.array(values, "<f4").tobytes()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"3 2\na 1 2\nb 3 4\n", "row 3 of 3 is missing"),
        (b"1 2\na 1 2\nb 3 4\n", "row 2 of 1 is one more"),
        (b"2 3\na 1 2\nb 3 4\n", "row 1 of 2 should be a word and 3 numbers, and has 2"),
        (b"2 2\na 1 2\nb 3\n", "row 2 of 2 should be a word and 2 numbers, and has 1"),
        (b"a 1 2\nb 3 4 5\n", "row 2 should be a word and 2 numbers, and has 3"),
        (b"2 2\na 0,5 1,5\nb 3 4\n", "decimal points"),
        (b"a 1 2\nb nan 4\n", "row 2 holds a value that is not a finite number"),
        (b"a 1 2\nb 1e39 4\n", "row 2 holds a value that is not a finite number"),
        (b"2 2\na " + floats(1, 2) + b"b " + floats(3, np.nan), "row 2 of 2 holds a value"),
        (b"2 2\na " + floats(1, 2) + b"b " + floats(3), "row 2 of 2 is missing or cut"),
        (b"2 1\na " + floats(1, 2) + b"\nb " + floats(3, 4), "row 2 of 2 does not start with"),
        (b"2000000000 60000\na " + floats(1, 2), "row 1 of 2,000,000,000 is missing"),
        (b"99999999999 300\na 1 2\n", "the header, announces 99,999,999,999 words"),
        (b"", "is empty"),
        (b"\x80\x04\x95pickle", "save_word2vec_format"),
        (b"just some prose\n", "not a vector file"),
    ],
)
def test_damage_is_named_by_its_row_and_claims_no_memory(w2v, data, message, sanitized):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    options = {"stdin": data, "preexec_fn": None if sanitized else cap}
    assert message in w2v.error("convert", "--threads", 2, "-", "out.bin", **options)
    assert not (w2v.folder / "out.bin").exists()


def test_the_first_fault_of_a_long_file_is_the_one_named(w2v, theirs):
    theirs.vectors[[4000, 5500], 3] = np.inf
    theirs.save_word2vec_format(w2v.folder / "in")
    assert "row 4,001 of 6,008" in w2v.error("convert", "in", "out.bin", "--threads", 4)


def test_repeated_words_keep_their_first_row(w2v):
    text = b"6 1\na 1\nb 2\na 3\nc 4\nb 5\nd 6\n"
    result = w2v("convert", "-", "-", "--format", "text", stdin=text)
    assert result.stdout == b"4 1\na 1\nb 2\nc 4\nd 6\n"
    assert 'row 3 repeats "a" of row 1' in result.stderr


def test_convert_never_overwrites_its_input(w2v):
    (w2v.folder / "v.words.txt").write_text("a 1\n")
    assert "is an input" in w2v.error("convert", "v.words.txt", "v.words.txt", status=2)
    assert "is an input" in w2v.error("convert", "v.words.txt", "v.npy", status=2)
