"""Small made-up files, under the names that the docs' commands use."""

import gzip
import json
import random
import shutil
import sys
import zipfile

from conftest import ROOT

sys.path.append(str(ROOT / "tests/cli"))
import toy_language as toy

WORDS = """the of a and as very I shall will must not never my king queen man woman paris guitar
    heart there eyes moor sorrow bank food take capitu saudade dinheiro janela coração"""
BOOKS = ["Dickens_Oliver_1839", "Eliot_Middlemarch_1871", "Doyle_Hound_1902", "Wells_Kipps_1905"]


def prose(seed, sentences=150):
    rng = random.Random(seed)
    return "".join(" ".join(rng.choices(WORDS.split(), k=12)) + " .\n" for _ in range(sentences))


def vertical(seed):
    rows = "".join(f"{word}\tNOUN\t{word}\tobj\n" for word in prose(seed, 20).split())
    return "<!-- #vrt positional-attributes: word pos lemma deprel -->\n" + "".join(
        f'<text date="2020-0{i + 1}-01">\n<u who="{who}">\n<s>\n{rows}</s>\n</u>\n</text>\n'
        for i, who in enumerate(["#Ana", "#Rui"])
    )


def rated_sentences(seed):
    lines = prose(seed, 20).splitlines()
    pairs = (
        f'<pair similarity="{1 + i % 5}"><t>{lines[i]}</t><h>{lines[i + 10]}</h></pair>'
        for i in range(10)
    )
    return f"<entailment-corpus>{''.join(pairs)}</entailment-corpus>"


def texts():
    treebank = toy.to_conllu(toy.sentences(1, 200))
    questions = ": people\nman king woman queen\n"
    pairs = "king\tqueen\t8\nman\twoman\t7\nparis\tguitar\t1\n"
    files = {
        "jobs.txt": "freq --limit 3\n",
        "stop.txt": "the\nof\n",
        "lines.csv": "left,kwic,right\nthe old,king,of the moor\n",
        "more.ttl": "<a:s> <a:p> <a:o> .\n",
        "words.tsv": "king\trules\tmoor\n",
        "debates/2020.vrt": vertical(1),
        "cluster.json": json.dumps({"kind": "local"}),
        "glove.6B.100d.txt": "".join(f"{word} {i} 1\n" for i, word in enumerate(WORDS.split())),
        "assin-ptbr-train.xml": rated_sentences(1),
        "assin-ptbr-test.xml": rated_sentences(2),
        "mirror/LICENSE.txt": "Made up.",
        "news/metadata.csv": "file,year,author\n0.txt,2000,A\n1.txt,2021,B\n",
        "novels/metadata.csv": "file,year,author\n"
        + "".join(f"{book}.txt,{book[-4:]},{book.split('_')[0]}\n" for book in BOOKS),
    }
    for name in "questions", "questions-words", "corpora/data/questions-words", "LX-4WAnalogiesBr":
        files[f"{name}.txt"] = questions
    for name in "wordsim353.tsv", "corpora/data/wordsim353.tsv":
        files[name] = pairs
    for name in "news", "reviews", "fi_tdt-ud-train", "fi_tdt-ud-dev", "mirror/en_ewt-ud-train":
        files[f"{name}.conllu"] = treebank
    plain = ["text.txt", "news.txt", "ptbr.txt", "oliver.txt"]
    plain += [f"novels/{book}.txt" for book in BOOKS]
    plain += [f"corpora/data/pg{number}.txt" for number in (730, 1260, 1400, 2852, 2021, 113)]
    for folder in "books", "news", "more-novels", "1850s", "1950s":
        plain += [f"{folder}/{number}.txt" for number in range(2)]
    # `cluster` is shown with 500 clusters, and `tune` with a least score that four words ensure.
    files["many-words.txt"] = prose(0) + " ".join(f"w{i % 520}" for i in range(2600))
    files["text8"] = "man king\nwoman queen\n" * 300
    return {name: prose(name) for name in plain} | files


def write_stand_ins(w2v, concord):
    folder = w2v.folder
    for name, text in texts().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "facts.nt.gz").write_bytes(gzip.compress(b"<a:s> <a:p> <a:q> .\n"))
    for name in "corpora/data/text8.zip", "machado.zip":
        with zipfile.ZipFile(folder / name, "w") as archive:
            archive.writestr("text", prose(name))
    w2v("--corpus", "many-words.txt", "--dim", 8, "-o", "text8.bin", "--report", "skipgram.json")
    for name in "novels.bin", "1850.bin", "1950.bin":
        shutil.copy(folder / "text8.bin", folder / name)
    shutil.copy(folder / "skipgram.json", folder / "cbow.json")
    (folder / "cc.pt.300.bin.gz").write_bytes(gzip.compress((folder / "text8.bin").read_bytes()))
    w2v(
        "--corpus",
        "ptbr.txt",
        "--dim",
        8,
        "--subwords",
        "3-4",
        "--buckets",
        100,
        "--format",
        "fasttext",
        "-o",
        "ptbr.bin",
    )
    for name in "wiki.index", "news.index":
        concord("index", "--corpus", "news", "-o", name)
    concord("train-tagger", "--language", "english", "--treebank", "news.conllu")
