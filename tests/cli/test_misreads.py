"""Files that are easy to read wrongly without a word: each gives its right value, or says why."""

import json
import shutil
import zipfile

import pandas
import pytest


def write(program, files):
    for name, content in files.items():
        path = program.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def rows(result):
    return [line.split("\t") for line in result.stdout.decode().splitlines()[1:]]


def words(concord, corpus, *flags):
    return " ".join(row[3] for row in rows(concord("--corpus", corpus, "--query", "[]", *flags)))


def count(concord, corpus, *flags):
    return int(concord("--corpus", corpus, "--count", *flags).stdout)


def test_a_late_second_cell_costs_no_row(concord):
    lines = [f"row w{i}" + (",note" if i == 900 else "") for i in range(1000)]
    write(concord, {"a.csv": "text,\n" + "\n".join(lines)})
    assert count(concord, "a.csv", "--word", "row") == 1000


def test_a_stray_quote_joins_no_rows(concord):
    write(concord, {"a.tsv": 'id\ttext\n1\t"one\n2\ttwo\n3\tthree"\n4\tfour\n'})
    result = concord("--corpus", "a.tsv", "--query", "[]")
    assert [(row[0], row[3]) for row in rows(result)] == [
        (f"a.tsv#{i + 1}", word) for i, word in enumerate(["one", "two", "three", "four"])
    ]
    assert "line 2" in result.stderr


@pytest.mark.parametrize(
    "table",
    [
        '"year"\n"a.txt"\t1850\n"b.txt"\t1900\n',
        '"year"\n"a.txt" 1850\n"b.txt" 1900\n',
        '"","file","year"\n"1","a.txt",1850\n"2","b.txt",1900\n',
        ",name,year\n0,a.txt,1850\n1,b.txt,1900\n",
        "\ufeffsep=;\r\nMy books;\r\nfile;year\r\na;1850\r\nb;1900\r\n;\r\n",
        '[{"file": "a.txt", "year": 1850}, {"file": "b.txt", "year": 1900}]',
    ],
)
def test_metadata_as_tools_write_it(concord, table):
    write(concord, {"c/a.txt": "old", "c/b.txt": "new", "table": table})
    assert words(concord, "c", "--metadata", "table", "--where", "year = 1850") == "old"


def test_a_table_joins_by_a_field_of_the_same_name(concord):
    corpus, table = "doc_id,text\n2,one\n1,two\n", "doc_id,year\n1,1850\n2,1900\n7,1950\n"
    write(concord, {"a.csv": corpus, "m.csv": table})
    flags = ["--corpus", "a.csv", "--metadata", "m.csv", "--query", "[]", "--where", "year=1850"]
    # The second run is served by the cache, which repeats the warning.
    for result in concord(*flags), concord(*flags):
        assert [row[3] for row in rows(result)] == ["two"]
        assert "no document fits 1 row of m.csv, from line 4" in result.stderr


FRAME = pandas.DataFrame({"id": ["d1", "d2"], "text": ["the cat sat", "on the mat"]})


@pytest.mark.parametrize(
    "content",
    [
        '{"id":"d1","text":["the cat sat","on the mat"]}',
        '{"version":"1.0","data":[{"text":"the cat sat"},{"text":"on the mat"}]}',
        '["the cat sat", "on the mat"]',
        '{"text":"the cat sat","score":NaN}\n{"text":"on the \\ud83d mat","score":-Infinity}\n',
        FRAME.to_json(orient="records", lines=True),
        *(FRAME.to_json(orient=way) for way in ("columns", "index", "records", "split", "table")),
        FRAME.assign(id=[1, 2]).to_json(orient="values"),
        json.dumps(FRAME.to_dict("list"), indent=2),
    ],
)
def test_json_in_every_layout(concord, content):
    write(concord, {"a.json": content})
    assert words(concord, "a.json") == "the cat sat on the mat"


@pytest.mark.parametrize(
    "content",
    [
        "Word\tFREQcount\tCDcount\nthe\t5000\t80\ncat\t7\t2\n",
        "Word\tFREQcount\tCDcount\nthe\t5000\t80\n",
        "rank,wort,anzahl\n1,the,5000\n2,of,70\n3,cat,7\n",
        '"","word","n"\n"1","the",5000\n"2","cat",7\n',
        '{"the": 5000, "cat": 7}',
    ],
)
def test_a_frequency_list_is_not_prose(concord, content):
    write(concord, {"a.txt": "the cat", "list": content})
    result = concord("keywords", "--corpus", "a.txt", "--reference", "list")
    assert {row[0]: row[4] for row in rows(result)}["the"] == "5000"


@pytest.mark.parametrize(
    "content",
    [
        "the,of",
        "the, of\n",
        '["the","of"]',
        '{"stopwords": ["the", "of"]}',
        "word\nthe\nof\n",
        ",0\n0,the\n1,of\n",
        '"","x"\n"1","the"\n"2","of"\n',
        " | A king of lists\nthe  | no king\nof\n",
        "the 20\nof 10\n",
    ],
)
def test_a_stop_list_in_any_form(concord, content):
    write(concord, {"a.txt": "the king of the word", "stop": content})
    result = concord("freq", "--corpus", "a.txt", "--stop-list", "stop")
    assert [row[0] for row in rows(result)] == ["king", "word"]


@pytest.mark.parametrize("name", ["x.csv", "x.tsv", "x.jsonl"])
def test_our_own_list_is_a_stop_list(concord, name):
    write(concord, {"a.txt": "the of the of 2 count"})
    concord("freq", "--corpus", "a.txt", "--limit", 2, "--output", name)
    result = concord("freq", "--corpus", "a.txt", "--stop-list", name)
    assert [row[0] for row in rows(result)] == ["2", "count"]


def test_a_stop_list_that_leaves_nothing_out_says_so(concord):
    write(concord, {"a.txt": "the king", "stop": "der die das"})
    assert (
        "leaves nothing out" in concord("freq", "--corpus", "a.txt", "--stop-list", "stop").stderr
    )


def test_fields_compare_by_their_type_and_go_by_their_whole_name(concord):
    table = "text;nota;date;year\none;3,5;25/12/1999;1950\ntwo;3;01/02/2005;1850\n"
    write(concord, {"a.csv": table})
    for where in "nota > 3", "date < 2000", "text_year > 1900":
        assert words(concord, "a.csv", "--where", where) == "one"
    flags = ["--corpus", "a.csv", "--word", "one", "--where", "birth_year > 1900"]
    assert 'no document has a field "birth_year"' in concord(*flags, status=2).stderr


@pytest.mark.parametrize("name", ["hits.tsv", "hits.csv", "hits.jsonl", "hits.html"])
def test_an_output_does_not_join_the_corpus(concord, name):
    write(concord, {"a.txt": "the cat and the dog"})
    for _ in range(2):
        result = concord("--corpus", ".", "--word", "the", "--output", name)
        assert "lies inside the corpus" in result.stderr
        assert count(concord, ".", "--word", "the") == 2


def test_a_folder_may_mix_encodings(concord):
    lines = {
        "utf-8": "Это была тёмная ночь, и никто не знал дороги домой.",
        "cp1251": "Вчера вечером мы долго гуляли по городу и говорили о книгах.",
        "cp1250": "Wczoraj wieczorem długo chodziliśmy po mieście, mówiąc o książkach.",
        "shift_jis": "昨日の夜、私たちは静かな町を長い間歩いて、本について話しました。",
        "latin-1": "Não é café.",
    }
    for encoding, line in lines.items():
        text = f"{line}\n" * (1 if encoding == "latin-1" else 5)
        write(concord, {f"mixed/{encoding}.txt": text.encode(encoding), f"plain/{encoding}": text})
    mixed = concord("freq", "--corpus", "mixed")
    assert mixed.stdout == concord("freq", "--corpus", "plain").stdout
    assert "windows-1251" in mixed.stderr


SRT = """1
00:00:01,000 --> 00:00:02,500
<i>The cat</i>
{\\an8}sat

2
00:00:03,000 --> 00:00:04,000
1984
"""
VTT = """WEBVTT - no text

NOTE no text

STYLE
::cue { color: red }

first-cue
00:01.000 --> 00:02.500 align:start
<v Ann>The <00:01.500>cat</v>&nbsp;sat

00:03.000 --> 00:04.000
1984
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT), ("a.txt", SRT)])
def test_subtitles_give_their_text(concord, name, content, line_end):
    write(concord, {name: content.replace("\n", line_end)})
    assert words(concord, name) == "The cat sat 1984"


def test_an_epub_is_read_in_the_order_of_its_spine(concord):
    with zipfile.ZipFile(concord.folder / "a.epub", "w") as book:
        book.writestr("mimetype", "application/epub+zip")
        book.writestr(
            "META-INF/container.xml",
            '<container><rootfiles><rootfile full-path="O/p.opf"/></rootfiles></container>',
        )
        book.writestr(
            "O/p.opf",
            """<package xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>
            <dc:title>Tale</dc:title></metadata><manifest>
            <item id="a" href="a%20b.xhtml" media-type="application/xhtml+xml"/>
            <item id="z" href="t/z.xhtml" media-type="application/xhtml+xml"/></manifest>
            <spine><itemref idref="z"/><itemref idref="a"/></spine></package>""",
        )
        for name, text in ("a b", "sat"), ("t/z", "The cat"):
            book.writestr(f"O/{name}.xhtml", f"<html><head><title/></head><p>{text}</p></html>")
    assert words(concord, "a.epub", "--where", 'title = "Tale"') == "The cat sat"


def pdf(text):
    stream = f"BT /F 12 Tf 20 50 Td ({text}) Tj ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
    ]
    body = "".join(f"{i + 1} 0 obj\n{own}\nendobj\n" for i, own in enumerate(objects))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Size 5>>\n%%EOF\n"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler is not installed")
def test_a_pdf_is_read_by_the_users_pdftotext(concord):
    write(concord, {"c/-a; b.pdf": pdf("The cat"), "c/b.txt": "sat", "scan.pdf": pdf("")})
    without = concord("--corpus", "c", "--word", "cat", "--count", env={"PATH": "/nowhere"})
    assert (int(without.stdout), "install poppler-utils" in without.stderr) == (0, True)
    assert words(concord, "c") == "The cat sat"
    assert "no text layer" in concord.error("freq", "--corpus", "scan.pdf")


def test_parquet_is_refused_by_name(concord):
    write(concord, {"a.parquet": b"PAR1\x15\x04\x15\x20" + b"dGhlIGNhdA " * 99 + b"PAR1"})
    message = concord.error("freq", "--corpus", "a.parquet")
    assert "Parquet" in message
    assert "Python" in message


def test_an_output_named_for_another_format_is_refused(concord, w2v, triples):
    write(concord, {"a.txt": "a", "a.vec": "1 2\na 1 2\n", "a.tsv": "a\tb\tc\n"})
    triples("load", "a.tsv", "--store", "s")
    for program, flags, name, own in [
        (concord, ["freq", "--corpus", "a.txt", "--output"], "o.ods", "csv"),
        (concord, ["--word", "a", "--corpus", "a.txt", "--output"], "o.PDF", "tsv"),
        (w2v, ["convert", "a.vec"], "x.safetensors", "npy"),
        (triples, ["query", "SELECT * {?s ?p ?o}", "--store", "s", "--output"], "o.parquet", "tsv"),
    ]:
        assert "cannot write" in program.error(*flags, name, status=2)
        assert not (concord.folder / name).exists()
        program(*flags, name, "--format", own)
        program(*flags, "other.name")


@pytest.mark.parametrize("header", ["2 2\n", ""])
def test_a_word_of_a_vec_file_may_hold_a_space(w2v, header):
    write(w2v, {"a.vec": f"{header}new york 0.5 0.25\nrome 1.5 2.0\n"})
    w2v("convert", "a.vec", "a.tsv")
    assert "0.25" in w2v("vector", "--vectors", "a.vec", "new york").stdout.decode()


def test_only_what_a_reader_sees_is_text(concord):
    def run(text, style=""):
        return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"

    ruby = f"<w:ruby><w:rt>{run('no')}</w:rt><w:rubyBase>{run('cat')}</w:rubyBase></w:ruby>"
    body = f"{run('The')}<w:r><w:ptab/></w:r><w:r>{ruby}</w:r>{run('no', '<w:vanish/>')}"
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(concord.folder / "a.docx", "w") as file:
        file.writestr("[Content_Types].xml", "<Types/>")
        file.writestr("word/document.xml", f"<w:document {space}><w:p>{body}</w:p></w:document>")
    page = '<p>The <b hidden>no <i>no</i></b><div style="display: none"><p>no</div>cat'
    write(concord, {"a.html": page})
    assert words(concord, "a.docx") == words(concord, "a.html") == "The cat"


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("a.tsv", "source\trelation\ttarget\ncat\tis\tpet, too\n"),
        ("a.tsv", "\tsubject\tpredicate\tobject\n0\tcat\tis\tpet, too\n"),
        ("a.tsv", '"s"\t"p"\t"o"\n"1"\t"cat"\t"is"\t"pet, too"\n'),
        ("a.csv", 'head,tail,relation\r\ncat,"pet, too",is\r\n'),
        ("a.csv", "cat;is;pet, too\n"),
        ("a.csv", "subject;predicate;object;\ncat;is;pet, too;\n"),
        ("a.csv", "cat;is;pet, too;;\n"),
    ],
)
def test_triples_come_from_any_table(triples, name, table):
    write(triples, {name: table, "plain.tsv": "cat\tis\tpet, too\n"})
    triples("load", name, "--store", "own")
    triples("load", "plain.tsv", "--store", "plain")
    assert (
        triples("export", "--store", "own").stdout == triples("export", "--store", "plain").stdout
    )


def test_a_fourth_cell_of_a_triple_is_refused_by_its_line(triples):
    write(triples, {"a.csv": "cat,is,pet,\ndog,is,pet,too\n"})
    assert "line 2" in triples("load", "a.csv", "--store", "own", status=1).stderr


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        ("kwic --word cat", "--span L1-R1"),
        ("kwic --word cat", "--neighbours 3"),
        ("kwic --word cat --count", "--sample 1"),
        ("kwic --word cat --count", "--limit 1"),
        ("kwic --word cat --count", "--show doc"),
        ("freq", "--ignore-accents"),
        ("freq", "--match longest"),
        ("freq --word cat", "--span L1-R1"),
        ("trend --by document --word cat", "--span L1-R1"),
        ("trend --by document --word cat --format svg", "--limit 1"),
        ("dispersion --word cat", "--min-count 9"),
        ("dispersion --word cat", "--min-documents 9"),
        ("dispersion --word cat --by-part", "--pattern x.*"),
        ("dispersion --word cat", "--stop-list texts/b.txt"),
    ],
)
def test_an_option_with_no_effect_says_so(concord, command, unused):
    write(concord, {"texts/a.txt": "the cat sat, the cát ran", "texts/b.txt": "a cat"})
    plain = concord(*command.split(), "--corpus", "texts")
    result = concord(*command.split(), *unused.split(), "--corpus", "texts")
    assert result.stdout == plain.stdout
    assert "ignored" not in plain.stderr
    assert any(
        unused.split()[0] in line and "ignored" in line for line in result.stderr.splitlines()
    )


@pytest.mark.parametrize(
    "command", ["collocates", "kwic --with sat", "trend --by document --without sat"]
)
def test_a_span_that_is_used_gets_no_note(concord, command):
    write(concord, {"a.txt": "the cat sat"})
    result = concord(*command.split(), "--word", "cat", "--span", "R1", "--corpus", "a.txt")
    assert "ignored" not in result.stderr
