"""gpu_concord under mpirun gives the bytes of one process."""

import gzip
import json
import random
import shutil
import zipfile

import pytest
from conftest import ROOT

JOBS = """\
kwic --word the --sort R1,L1
kwic --word "w1 *" --sort L1 --limit 7
kwic --query '"w2" []{0,3} "w3" within s' --show year
kwic --query '<s> []' --sample 30
kwic --word w1 --without w2 --count
kwic --word absent
freq
freq --where "year > 1901" --min-documents 2
freq --word "w1*"
ngrams --n 2
ngrams --n 3 --within s --min-count 2 --sort documents
ngrams --n 3 --limit 20
ngrams --n 7 --sort ngram --memory 64K
ngrams --n 3 --word w5
collocates --word w7
trend --word w3 --word the --by year
dispersion --word w9
dispersion --limit 30
keywords --where "year = 1901" --reference-where "year > 1901"
keywords --n 2 --where "year = 1901" --reference-where "year > 1901"
"""


def prose(rng, sentences, vocabulary=3000):
    def word():
        return rng.choice(["the", "of", "and", "Mr.", *[f"w{int(vocabulary ** rng.random())}"] * 4])

    return "".join(
        " ".join(word() for _ in range(rng.randint(1, 14))).capitalize()
        + rng.choice([". ", ". ", "?\n", '." ', "\n\n"])
        for _ in range(sentences)
    )


def results(program, *source, jobs=JOBS):
    lines = jobs.splitlines()
    (program.folder / "jobs").write_text("".join(f"{x} -o {i}.tsv\n" for i, x in enumerate(lines)))
    program("batch", "jobs", *source)
    return {line: (program.folder / f"{i}.tsv").read_bytes() for i, line in enumerate(lines)}


def segments(program, index):
    return json.loads(program("info", "--index", index, "--format", "json").stdout)["segments"]


@pytest.fixture
def books(tmp_path):
    """One book is so long that it is divided, and one cannot be."""
    rng = random.Random(1)
    folder = tmp_path / "books"
    folder.mkdir()
    for name, sentences in ("a", 200), ("b", 4000), ("c", 0), ("e", 900):
        (folder / f"{name}.txt").write_text(prose(rng, sentences))
    (folder / "d.txt.gz").write_bytes(gzip.compress(prose(rng, 900).encode()))
    rows = ["a.txt,1901", "b.txt,1902", "c.txt,1902", "d.txt.gz,1901", "e.txt,1903"]
    (folder / "metadata.csv").write_text("\n".join(["file,year", *rows]))
    return folder


@pytest.mark.parametrize("ranks", [2, 5])
def test_ranks_give_the_bytes_of_one_process(concord, mpirun, books, ranks):
    together = mpirun(concord, ranks)
    concord("index", "--corpus", books, "-o", "alone")
    said = together("index", "--corpus", books, "-o", "together", "--memory", "256K").stderr
    assert "warning" not in said
    assert segments(concord, "together") == ranks
    concord("verify", "--index", "together")
    expected = results(concord, "--index", "alone")
    assert all(len(text) > 2 for text in expected.values())
    assert results(concord, "--index", "together") == expected
    assert results(together, "--index", "together") == expected
    assert results(together, "--index", "alone") == expected


def test_n_grams_of_many_rounds(concord, mpirun, tmp_path):
    rng = random.Random(2)
    # The ranks' words differ, so that some run out of keys long before others.
    (tmp_path / "a.txt").write_text(prose(rng, 90_000, 10**5))
    (tmp_path / "b.txt").write_text(prose(rng, 20_000, 50) * 2)
    jobs = "ngrams --n 3\nngrams --n 4 --limit 1000\n"
    source = ["--corpus", "a.txt", "b.txt"]
    found = results(mpirun(concord, 3), *source, jobs=jobs)
    shutil.rmtree(tmp_path / ".cache")
    assert found == results(concord, *source, jobs=jobs)
    assert found["ngrams --n 3"].count(b"\n") > 300_000


def test_ranks_append_to_an_index_of_any_version(concord, mpirun, books, tmp_path):
    for name in "alone", "together":
        shutil.copy(ROOT / "tests/formats/1/index", tmp_path / name)
    for _ in range(2):
        concord("index", "--corpus", books, "--append", "alone")
        mpirun(concord, 3)("index", "--corpus", books, "--append", "together")
    assert results(concord, "--index", "together") == results(concord, "--index", "alone")


def test_shares_that_cannot_stand_alone(concord, mpirun, books, tmp_path):
    (books / "0.txt").write_text("... " * 100_000)
    together = mpirun(concord, 3)
    jobs = "freq\nkwic --word w9 --show year\n"
    expected = results(concord, "--corpus", books, jobs=jobs)
    together("index", "--corpus", books, "-o", "i")
    assert results(concord, "--index", "i", jobs=jobs) == expected

    with zipfile.ZipFile(books / "f.zip", "w") as archive:
        archive.write(books / "metadata.csv", "metadata.csv")
    (books / "0.txt").unlink()
    named = ["--metadata", books / "metadata.csv"]
    assert "only 1 rank" in together("index", "--corpus", books, *named, "-o", "i").stderr
    (books / "metadata.csv").unlink()
    assert "only 1 rank" in together("index", "--corpus", books, "-o", "i").stderr
    assert results(concord, "--index", "i", jobs=jobs) == results(
        concord, "--corpus", books, jobs=jobs
    )


def test_a_failure_is_told_once_and_leaves_no_file(concord, mpirun, books, tmp_path):
    (books / "z.gz").write_bytes(gzip.compress(b"cut short " * 1000)[:-9])
    said = mpirun(concord, 3)("index", "--corpus", books, "-o", "i", status=1).stderr
    assert said.count("gpu_concord: error:") == 1
    assert "z.gz" in said
    assert [path.name for path in tmp_path.iterdir()] == ["books"]


def test_a_pipe_is_indexed_by_rank_zero(concord, mpirun):
    mpirun(concord, 2)("index", "--corpus", "-", "-o", "i", stdin=b"one two one\n")
    assert mpirun(concord, 2)("--index", "i", "--word", "one", "--count").stdout == b"2\n"
