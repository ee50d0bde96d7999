"""The same words give the same vectors, byte for byte, however they were saved."""

import bz2
import gzip
import io
import lzma
import os
import stat
import subprocess
import tarfile
import threading
import unicodedata
import zipfile
from collections import Counter

import pytest

EXACT = ["--min-count", 1, "--dim", 8, "--threads", 1, "--epochs", 1, "--output", "-"]


def zstd(data):
    return subprocess.run(["zstd", "-q"], input=data, capture_output=True, check=True).stdout


def halves(text):
    middle = text.index("\n", len(text) // 2) + 1
    return text[:middle], text[middle:]


def zipped(text):
    first, second = halves(text)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("textos/ção.txt", second.encode("cp1252"))
        archive.writestr("textos/a.txt", first)
        archive.writestr("__MACOSX/textos/._a.txt", "junk")
    return out.getvalue()


def tarred(text):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, part in reversed(list(zip("ab", halves(text), strict=True))):
            info = tarfile.TarInfo(name)
            info.size = len(part.encode())
            archive.addfile(info, io.BytesIO(part.encode()))
    return out.getvalue()


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be, no bom": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr, no last": lambda text: text.replace("\n", "\r").rstrip().encode(),
    "nfd": lambda text: unicodedata.normalize("NFD", text).encode(),
    "odd spaces": lambda text: text.replace(" a", "\u00a0a").replace(" o", "\t\u2009o").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2 of 1252": lambda text: bz2.compress(text.encode("cp1252")),
    "xz of utf-16": lambda text: lzma.compress(text.encode("utf-16")),
    "zstd": lambda text: zstd(text.encode()),
    "cat of gzips": lambda text: b"".join(gzip.compress(h.encode()) for h in halves(text)),
    "cat of boms": lambda text: b"".join(h.encode("utf-8-sig") for h in halves(text)),
    "zip": zipped,
    "tar.gz": tarred,
}


@pytest.mark.parametrize("tokenizer", ["whitespace", "words"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_saved_form_does_not_matter(w2v, sample, tmp_path, form, tokenizer):
    options = [*EXACT, "--tokenize", tokenizer, "--sentences", "paragraph"]
    (tmp_path / "clean").write_text(sample)
    (tmp_path / "saved").write_bytes(SAVED_AS[form](sample))
    expected = w2v("--corpus", "clean", *options).stdout
    assert w2v("--corpus", "saved", *options).stdout == expected
    assert w2v("--corpus", "-", *options, stdin=SAVED_AS[form](sample)).stdout == expected


def test_vocabulary_is_what_python_counts(w2v, sample, tmp_path):
    w2v("--corpus", "-", "--min-count", 2, "--save-vocab", "vocab", stdin=sample.encode())
    counts = sorted(Counter(sample.split()).items(), key=lambda item: (-item[1], item[0]))
    expected = "".join(f"{word} {count}\n" for word, count in counts if count >= 2)
    assert (tmp_path / "vocab").read_text() == expected
    assert (tmp_path / "vectors.bin").exists()


def test_folder_skips_what_is_not_text(w2v, sample, tmp_path):
    folder = tmp_path / "texts"
    (folder / "b").mkdir(parents=True)
    (folder / "b/z.txt").write_text(halves(sample)[0])
    (folder / "b.txt").write_bytes(halves(sample)[1].encode("cp1252"))
    (folder / "b/loop").symlink_to("..")
    (folder / "empty.txt").touch()
    (folder / ".hidden").write_text("hidden words")
    (folder / "paper.pdf").write_text("%PDF-1.4 words")
    (folder / "photo.jpg").write_bytes(bytes(range(256)) * 9)
    with zipfile.ZipFile(folder / "letter.odt", "w") as letter:
        letter.writestr("content.xml", "<w>words</w>")

    result = w2v("--corpus", "texts", *EXACT)
    assert result.stdout == w2v("--corpus", "-", *EXACT, stdin=sample.encode()).stdout
    for part in ["pdftotext", "photo.jpg: it is a binary", "odt: it is an office", "b.txt as Win"]:
        assert part in result.stderr
    assert "binary" in w2v.error("--corpus", "texts/photo.jpg")


@pytest.mark.parametrize("links", [1, 8000])
def test_links_in_a_zip_are_no_text(w2v, sample, tmp_path, links):
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        for number in range(links):
            link = zipfile.ZipInfo(f"texts/ligação {number}.txt")
            link.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(link, "a.txt")
        archive.writestr("texts/a.txt", sample)
    expected = w2v("--corpus", "-", *EXACT, stdin=sample.encode()).stdout
    assert w2v("--corpus", "texts.zip", *EXACT).stdout == expected


def test_named_pipe_and_spill(w2v, topics, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[topics.read_bytes()])
    writer.start()
    piped = w2v("--corpus", "pipe", "--memory", "1k", "--temp-dir", tmp_path, *EXACT).stdout
    writer.join()
    assert piped == w2v("--corpus", topics, *EXACT).stdout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["pipe", "topics.txt"]


def test_raw_prose_gets_one_note(w2v, sample, topics):
    notes = w2v("--corpus", "-", stdin=sample.encode()).stderr
    assert notes.count("--tokenize words --lowercase") == 1
    assert "note" not in w2v("--corpus", topics).stderr
