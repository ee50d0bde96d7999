"""Structured and annotated files, as both programs read them."""

import gzip
import json
import zipfile

import pytest

WORDS = ["the", "cat", "sat", "on", "a", "mat", "café", "unbelievable", "then", "left"]

HTML = """<!DOCTYPE html><html lang="en"><head><title>Not text</title>
<style>p { color: red }</style><script>if (a </b) document.write("<p>no</p>")</script></head>
<body><h1>The cat</h1><p>sat on<br>a&nbsp;mat<!-- no --><ul><li>caf&eacute;<li>un<b>believ</b>able
</ul><table><tr><td>then<td>left</table>"""

TEI = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE TEI SYSTEM "tei.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>A
   Tale</title><author>Anon</author></titleStmt><publicationStmt><date>2020</date></publicationStmt>
<sourceDesc><bibl><date when="1887-05-01">May</date></bibl></sourceDesc></fileDesc></teiHeader>
<text><body><head>The cat</head><p>sat <del>down</del> on<lb/>a <choice><sic>matt</sic>
<corr>mat</corr></choice></p><p>caf&eacute; un<hi>believ</hi>
<lb break="no"/>able</p><l>then</l><l>left</l></body></text></TEI>""".replace("</hi>\n", "</hi>")

XML = """<records><one>The cat</one><two>sat on a <![CDATA[mat]]></two><one>caf&#233;
un<odd>believ</odd>able</one><x/><one>then left</one></records><!-- the end -->"""

CSV = 'id,text,year\n1,"The cat, sat ""on""\na mat",1900\n2,café unbelievable,1950\n3,then left,\n'

JSONL = "".join(
    json.dumps(record) + "\n"
    for record in [
        {"tags": ["no"], "text": "The cat sat\non a mat", "meta": {"year": 1900}},
        {"text": "café unbelievable", "meta": {"year": 1950}, "id": "b"},
        {"text": "then left"},
    ]
)

CONLLU = """# newdoc id = one
# text = Gosto do mar.
1 Gosto gostar VERB _ _ 0 root _ _
2-3 do _ _ _ _ _ _ _ _
2 de de ADP _ _ 4 case _ _
3 o o DET _ _ 4 det _ _
4 mar mar NOUN _ _ 1 obl _ SpaceAfter=No
4.1 vi ver VERB _ _ _ _ _ _
5 . . PUNCT _ _ 1 punct _ _

# newdoc id = two
1 de de ADP _ _ 2 case _ _
2 os o DET _ _ 2 det _ _
3 mares mar NOUN _ _ 0 root _ _
"""
CONLLU = "".join(
    line if line.startswith("#") else line.replace(" ", "\t") for line in CONLLU.splitlines(True)
)

ANNOTATED = {
    "a.vrt": "<text id='t'>\n<s>\n"
    "Cats\tNNS\tcat\n&amp;\tCC\t&amp;\nmice\tNNS\tmouse\n</s>\n</text>",
    "lemma-first.txt": "<doc>\nCats\tcat\tNNS\n&\t&\tCC\nmice\tmouse\tNNS\n</doc>\n",
    "declared.vrt": "<!-- #vrt positional-attributes: ref word x pos lemma -->\n"
    "1\tCats\t_\tNNS\tcat\n2\t&\t_\tCC\t&\n3\tmice\t_\tNNS\tmouse\n",
    "tei.xml": '<TEI><text><s><w lemma="cat" pos="NNS">Cats</w> <w lemma="&amp;" pos="CC">&amp;</w>'
    '<w lemma="mouse" pos="NNS">mi<hi>ce</hi></w></s></text></TEI>',
}


def docx(path, body):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", f"<w:document {space}>{body}</w:document>")
        notes = "<w:p><w:r><w:t>then left</w:t></w:r></w:p>"
        archive.writestr("word/footnotes.xml", f"<w:footnotes {space}>{notes}</w:footnotes>")


def rows(result):
    return [line.split("\t") for line in result.stdout.decode().splitlines()[1:]]


def words_of(concord, name, *flags):
    return [row[3].lower() for row in rows(concord("--corpus", name, "--word", "*", *flags))]


def counts_of(concord, name, *flags):
    return {row[0]: int(row[1]) for row in rows(concord("freq", "--corpus", name, *flags))}


SAVINGS = {
    "plain": str.encode,
    "crlf and bom": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "gzip": lambda text: gzip.compress(("\n" + text + "\n\n").encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", HTML),
        ("page", HTML),
        ("tei", TEI),
        ("a.XML", XML),
        ("a.csv", CSV),
        ("titled.csv", "My corpus;;\n;;\n" + CSV.replace(",", ";") + ";;\n"),
        ("a.tsv", 'n\tpassage\n1\tThe "cat sat on a mat\n2\tcafé unbelievable then left\n'),
        ("one.csv", "text\nThe cat, sat on\na mat\ncafé\nunbelievable, then, left\n"),
        ("records", JSONL),
        ("a.json", json.dumps([json.loads(line) for line in JSONL.splitlines()], indent=1)),
        ("tagged.txt", " ".join(f"{word}_NN" for word in WORDS)),
    ],
)
def test_each_format_gives_the_same_words_however_saved(concord, w2v, tmp_path, name, text, saving):
    (tmp_path / name).write_bytes(SAVINGS[saving](text))
    assert words_of(concord, name) == WORDS
    flags = [
        "--tokenize",
        "words",
        "--lowercase",
        "--min-count",
        "1",
        "--count-only",
        "--save-vocab",
        "-",
    ]
    assert set(w2v("--corpus", name, *flags).stdout.decode().split()[::2]) == set(WORDS)


def test_docx_joins_runs_and_accepts_tracked_changes(concord, tmp_path):
    run = "<w:r><w:t xml:space='preserve'>{}</w:t></w:r>".format
    (tmp_path / "in").mkdir()
    docx(
        tmp_path / "in/a.docx",
        f"<w:p>{run('The c')}{run('at ')}<w:del><w:r><w:delText>no</w:delText></w:r></w:del>"
        f"{run('sat')}<w:r><w:tab/><w:instrText>NO</w:instrText></w:r>{run('on a mat')}</w:p>"
        f"<w:p><w:ins>{run('café unbelievable')}</w:ins></w:p>",
    )
    assert words_of(concord, "in") == WORDS
    whole = (tmp_path / "in/a.docx").read_bytes()
    (tmp_path / "cut.docx").write_bytes(whole[:-30])
    assert "cut.docx" in concord.error("--corpus", "cut.docx", "--word", "a")


def test_markup_may_declare_its_encoding_and_files_may_be_joined(concord, tmp_path):
    xml = '<?xml version="1.0" encoding="KOI8-R"?>\n<doc>мир и труд</doc>\n'
    (tmp_path / "a.xml").write_bytes(2 * xml.encode("koi8-r"))
    (tmp_path / "b.html").write_bytes('<meta charset="windows-1251"><p>мир'.encode("cp1251"))
    (tmp_path / "resaved.xml").write_text(xml)
    assert words_of(concord, "a.xml") == 2 * ["мир", "и", "труд"]
    assert words_of(concord, "b.html") == ["мир"]
    assert words_of(concord, "resaved.xml") == ["мир", "и", "труд"]


def test_text_that_only_resembles_a_format_stays_text(concord, tmp_path):
    (tmp_path / "a.txt").write_text("<script>alert(1)</script> new_york MAX_SIZE and {more}")
    (tmp_path / "b.html").write_text("<p>one</p>")
    assert words_of(concord, "a.txt")[:5] == ["script", "alert", "1", "script", "new_york"]
    assert words_of(concord, "b.html", "--input-format", "text") == ["p", "one", "p"]


@pytest.mark.parametrize("name", ANNOTATED)
def test_layers_are_kept(concord, tmp_path, name):
    (tmp_path / name).write_text(ANNOTATED[name])
    assert counts_of(concord, name, "--layer", "lemma") == {"cat": 1, "&": 1, "mouse": 1}
    assert counts_of(concord, name, "--layer", "pos") == {"NNS": 2, "CC": 1}
    found = concord("--corpus", name, "--query", '[lemma="cat"] [] [word="mice" & pos="N.*"]')
    assert [row[3] for row in rows(found)] == ["Cats & mice"]


def test_a_contraction_is_two_words_and_one_surface_form(concord, tmp_path):
    (tmp_path / "a").write_text(CONLLU)

    def find(*flags):
        return [
            row[:2] + [cell.strip() for cell in row[2:]]
            for row in rows(concord("--corpus", "a", *flags))
        ]

    assert find("--word", "do") == [["a#one", "1", "Gosto", "do", "mar."]]
    assert find("--word", "gosto do mar") == [["a#one", "0", "", "Gosto do mar", "."]]
    assert find("--word", "de o") == find("--word", "do")
    assert find("--query", '[lemma="o"] [lemma="mar"]') == [
        ["a#one", "2", "Gosto", "do mar", "."],
        ["a#two", "1", "de", "os mares", ""],
    ]
    assert find("--word", "de", "--where", "id=two") == [["a#two", "0", "", "de", "os mares"]]
    assert counts_of(concord, "a")["de"] == 2
    assert "vi" not in counts_of(concord, "a")


def test_training_on_a_layer(w2v, tmp_path, mpirun):
    (tmp_path / "a").write_text("\n".join(30 * [CONLLU]))
    (tmp_path / "plain").write_text("some words")

    def vocabulary(program, *flags):
        program("--corpus", "a", "--dim", 4, "--save-vocab", "counts", *flags)
        return dict(line.split() for line in (tmp_path / "counts").read_text().splitlines())

    lemmas = {"de": "60", "o": "60", "mar": "60", "gostar": "30", ".": "30"}
    assert vocabulary(w2v, "--layer", "lemma") == lemmas
    assert vocabulary(w2v, "--layer", "pos", "--tokenize", "words").keys() == {
        "ADP",
        "DET",
        "NOUN",
        "VERB",
    }
    assert "plain has no lemma layer" in w2v.error("--corpus", "plain", "--layer", "lemma")
    assert vocabulary(mpirun(w2v, 3), "--layer", "lemma") == lemmas


def test_metadata_comes_from_files_and_from_a_table(concord, tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name, text in {
        "a.csv": CSV,
        "b.jsonl": JSONL,
        "c.xml": TEI,
        "sub/D.txt": "plain",
        "e.txt": "other",
    }.items():
        (tmp_path / "in" / name).write_text(text)
    (tmp_path / "in/metadata.csv").write_text("Text genre;File\nnews;d\nverse;c.xml\nlost;zzz\n")
    (tmp_path / "more.tsv").write_text("name\tyear\nin\\e.txt\t2001\n")

    def documents(where, *flags):
        result = concord("--corpus", "in", "--word", "*", "--where", where, *flags)
        return sorted({row[0] for row in rows(result)})

    assert "no document fits 1 row of in/metadata.csv" in concord("freq", "--corpus", "in").stderr
    assert documents("year > 1900 | meta.year = 1900") == ["in/a.csv#2", "in/b.jsonl#1"]
    assert documents('title = "A Tale" & author = anon %c & date <= 1887') == ["in/c.xml"]
    assert documents('text_genre = "news|verse" & document != ".*xml"') == ["in/sub/D.txt"]
    assert documents("year >= 2000", "--metadata", "more.tsv") == ["in/e.txt"]
    assert "news" not in counts_of(concord, "in")
    assert counts_of(concord, "in", "--where", "Text_genre=news") == {"plain": 1}


BOMB = "".join(f'<!ENTITY e{i + 1} "{10 * f"&e{i};"}">' for i in range(10))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.xml", "<a>\n<b>\n</a>", "a.xml, line 3: the XML is broken (mismatched tag)"),
        ("a.xml", "<a>x</a>\n\n<a>\n<b>cut", "a.xml, line 4: the XML ends"),
        ("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "{99 * " "}">{BOMB}]>\n<a>&e10;</a>', "without bound"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "a.jsonl, line 3"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c,d\n3,e\n', "a.csv, line 4: the row has 3 cells"),
        ("a.conllu", CONLLU + "4\tx\tx\n", "a.conllu, line 15: it has 3 columns"),
        ("a.conllu", CONLLU[: CONLLU.index("3\to\t")], "inside a contraction"),
    ],
)
def test_broken_files_name_their_line(concord, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    assert message in concord.error("freq", "--corpus", name)


def test_external_entities_are_not_read(concord, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    (tmp_path / "outer.dtd").write_text('<!ENTITY other "secret">')
    (tmp_path / "a.xml").write_text(
        f'<!DOCTYPE a SYSTEM "outer.dtd" [<!ENTITY s SYSTEM "{tmp_path}/secret.txt">'
        '<!ENTITY own "inner">]><a>open &s; &own; &other;</a>'
    )
    assert words_of(concord, "a.xml") == ["open", "inner", "other"]


def test_a_nul_in_a_single_column_is_a_space(concord, tmp_path):
    (tmp_path / "a.csv").write_text("the old grey cat\0sat\n" + "on a mat\n" * 99)
    assert counts_of(concord, "a.csv") == {
        **dict.fromkeys(["the", "old", "grey", "cat", "sat"], 1),
        **dict.fromkeys(["on", "a", "mat"], 99),
    }


def test_the_text_column_can_be_named(concord, tmp_path):
    (tmp_path / "a.csv").write_text("Title,Abstract\nshort,a much longer one\n")
    assert 'took "Abstract" for the text' in concord("freq", "--corpus", "a.csv").stderr
    assert words_of(concord, "a.csv", "--text-column", "title") == ["short"]
    assert "it has Title, Abstract" in concord.error(
        "freq", "--corpus", "a.csv", "--text-column", "x"
    )


def test_records_that_cross_chunks_keep_their_edges(concord, tmp_path):
    texts = [f"first {'word ' * (i % 97)}last" for i in range(6000)]
    (tmp_path / "a.csv").write_text(
        "text,n\n" + "".join(f'"{t}\n",{i}\n' for i, t in enumerate(texts))
    )
    (tmp_path / "a.xml").write_text("<r>" + "".join(f"<doc>{t}</doc>" for t in texts) + "</r>")
    for name in "a.csv", "a.xml":
        found = rows(concord("--corpus", name, "--word", "last", "--context", 0))
        assert [row[:2] for row in found] == [
            [f"{name}#{i + 1}", str(1 + i % 97)] for i in range(6000)
        ]
