"""Layers, regions and typed fields, from the files that bring them."""

import json
import random
import re
from collections import Counter

import pytest


def tabbed(text):
    return text.replace("⇥", "\t")


class Text:
    def __init__(self, concord, name, text, *flags):
        (concord.folder / name).write_text(tabbed(text))
        self.concord, self.flags = concord, ["--corpus", name, *flags]

    def rows(self, *flags):
        lines = self.concord(*flags, *self.flags).stdout.decode().splitlines()
        return [line.split("\t") for line in lines[1:]]

    def nodes(self, query, *flags):
        return [row[3] for row in self.rows("--query", query, *flags)]

    def count(self, word, *flags):
        return len(self.rows("--word", word, *flags))

    def values(self, layer, *flags):
        return {row[0]: int(row[1]) for row in self.rows("freq", "--layer", layer, *flags)}

    def shown(self):
        return "".join(self.rows("--word", "*", "--context", 100)[0][2:])

    def info(self):
        return json.loads(self.concord("info", "--format", "json", *self.flags).stdout)

    def said(self, *flags, status=0):
        return self.concord(*flags, *self.flags, status=status).stderr


@pytest.fixture
def text(concord):
    return lambda *arguments: Text(concord, *arguments)


TREEBANK = """# newdoc id = d
# newpar id = p1
# sent_id = s1
# text = It was seen.
1⇥It⇥it⇥PRON⇥PRP⇥Case=Nom⇥3⇥nsubj:pass⇥_⇥_
2⇥was⇥be⇥AUX⇥VBD⇥Tense=Past⇥3⇥aux:pass⇥_⇥_
3⇥seen⇥see⇥VERB⇥VBN⇥Tense=Past|VerbForm=Part⇥0⇥root⇥_⇥SpaceAfter=No
4⇥.⇥.⇥PUNCT⇥.⇥_⇥3⇥punct⇥_⇥_

# newpar
# sent_id = s2
# speaker = B
1⇥New York⇥New York⇥PROPN⇥NNP⇥_⇥2⇥nsubj⇥_⇥_
2⇥was⇥be⇥VERB⇥VBD⇥Tense=Past⇥0⇥root⇥_⇥_
"""


def test_a_treebank_keeps_its_columns_paragraphs_and_sentences(text):
    bank = text("a.conllu", TREEBANK)
    info = bank.info()
    assert (info["tokens"], info["documents"]) == (6, 1)
    assert info["layers"] == ["word", "lemma", "pos", "xpos", "feats", "head", "deprel"]
    assert info["regions"] == {"doc": ["id"], "s": ["id", "speaker"], "p": ["id"]}
    assert info["region_counts"] == {"doc": 1, "s": 2, "p": 2}
    assert bank.nodes('[tag="VBN"]') == bank.nodes('[feats=".*Part"]') == ["seen"]
    assert bank.nodes('[tag="VERB"]') == bank.nodes('[upos="VERB"]') == ["seen", "was"]
    assert "took pos" in bank.said("--query", '[tag="VERB"]')
    assert bank.nodes('[lc="it"] | [lemma_lc="new york"]') == ["It", "New York"]
    assert bank.nodes('[lemma="be" & deprel="root"]') == ["was"]
    assert bank.values("head") == {"3": 3, "0": 2, "2": 1}
    assert bank.count("root", "--layer", "deprel") == 2
    assert bank.nodes("<p> []") == ["It", "New York"]
    assert bank.nodes('"\\." [] within p') == []
    assert bank.values("word", "--where", "s_speaker = B") == {"new york": 1, "was": 1}
    assert "the layers are word, lemma" in bank.said("freq", "--layer", "nothing", status=2)


def test_a_word_may_be_a_token_with_a_space(text):
    lines = ["in", "New York", "or", "New", "York", "or", "10\u00a0000", "new york"]
    vertical = text("a.vrt", "".join(f"{line}⇥X⇥x\n" for line in lines))
    assert vertical.count("new york") == 3
    assert vertical.count("New York or", "--case-sensitive") == 2
    assert vertical.count("or 10 000 new york") == 1


@pytest.mark.parametrize(
    ("name", "content", "flags", "expected"),
    [
        (
            "a.vrt",
            "went⇥VERB⇥go⇥VBD\n",
            ["--vrt-columns", "word,pos,lemma,xpos"],
            {"pos": "VERB", "lemma": "go", "xpos": "VBD"},
        ),
        (
            "a.vrt",
            "7⇥went⇥VBD⇥x\n",
            ["--vrt-columns", "-,word,tag"],
            {"pos": "VBD", "column4": "x"},
        ),
        (
            "a.vert",
            "<s>\nVamos⇥Vamos⇥ir⇥VERB⇥Person=1\n</s>\n",
            [],
            {"norm": "Vamos", "lemma": "ir", "pos": "VERB", "feats": "Person=1"},
        ),
        ("a.vrt", "went⇥VVD⇥go-v\n", [], {"pos": "VVD", "lempos": "go-v", "lemma": "go"}),
        ("a.txt", "cats⇥NNS⇥cat\n", [], {"pos": "NNS", "lemma": "cat"}),
        (
            "a.txt",
            "# global.columns = ID FORM UPOS PARSEME:MWE\n1⇥up⇥ADP⇥1:VPC\n",
            [],
            {"pos": "ADP", "parseme_mwe": "1:VPC"},
        ),
        ("a.conllup", "# global.columns = FORM XPOS\n#⇥SYM\n", [], {"xpos": "SYM"}),
        (
            "a.xml",
            '<TEI><w xml:id="w1" msd="UPosTag=NOUN|Number=Sing" lemma="cat">cat</w></TEI>',
            [],
            {"pos": "NOUN", "feats": "Number=Sing", "lemma": "cat"},
        ),
        (
            "a.xml",
            '<bncDoc><w c5="PNP" hw="we" pos="PRON">We</w></bncDoc>',
            [],
            {"c5": "PNP", "lemma": "we", "pos": "PRON"},
        ),
        (
            "a.xml",
            '<TEI><w lemma="love" pos="vvb" reg="love">loue</w></TEI>',
            [],
            {"lemma": "love", "pos": "vvb", "reg": "love"},
        ),
    ],
)
def test_each_column_or_attribute_is_a_layer(text, name, content, flags, expected):
    corpus = text(name, content, *flags)
    info = corpus.info()
    assert (info["tokens"], set(info["layers"])) == (1, {"word", *expected})
    assert {layer: corpus.values(layer) for layer in expected} == {
        layer: {value: 1} for layer, value in expected.items()
    }


def test_a_guess_at_many_columns_is_stated(text):
    said = text("a.vert", "Vamos⇥Vamos⇥ir⇥VERB⇥Person=1⇥t1\n").said("freq")
    assert "a.vert for word,norm,lemma,pos,feats,column6; if that is wrong, give --vrt-c" in said


def test_a_table_in_a_text_file_is_no_tagger_output(text):
    assert text("a.txt", "Lisbon⇥PT⇥capital\nPorto⇥PT⇥town\n").info()["layers"] == ["word"]


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ('<w lemma="the"><choice><sic>teh</sic>\n<corr>the</corr></choice></w>', "the"),
        ('an exam\n  <lb break="no"/>ple', "an example"),
        ('<w>exam\n  <lb break="no"/>\n ple</w>', "example"),
        ("one <gap><desc>1 page missing</desc></gap> two", "one two"),
        ('<w join="right">end</w>\n<pc>.</pc>\n<w>a</w> <pc join="left">!</pc>', "end. a!"),
        ('<w c5="PNP">We</w><w c5="VBB">\'re </w><pause/><w c5="AVP">back</w>', "We're back"),
        ("The king<note>See <hi>p.</hi> 3.</note> died.", "The king died.  See p. 3."),
        ("king<note>n</note>died", "king died  n"),
    ],
)
def test_tei_is_read_as_a_reader_would(text, body, shown):
    assert text("a.xml", f"<TEI><text><p>{body}</p></text></TEI>").shown() == shown


@pytest.mark.parametrize(
    "wrapper", ["{}", "<p>{}</p>", "<lg><l>{}</l></lg>", "<u><seg>{}</seg></u>"]
)
def test_a_note_parts_no_phrase_and_is_searchable(text, wrapper):
    body = wrapper.format('The king<note place="foot">See p. 3.</note> died')
    tei = text("a.xml", f"<all><doc>{body}</doc><doc>Other</doc></all>")
    assert tei.count("king died") == 1
    assert [row[0] for row in tei.rows("--word", "see")] == ["a.xml#1"]
    assert tei.nodes('[] within <note place="foot"/>') == ["See", "p", "3"]


def test_parlamint_has_contractions_and_links(text):
    tei = text(
        "a.xml",
        """<TEI><text><u who="#A"><s xml:id="s">
        <w xml:id="s.1" lemma="casa">casa</w>
        <w xml:id="s.2">da<w xml:id="s.2.1" norm="de" lemma="de"/><w xml:id="s.2.2" norm="a"
          lemma="o"/></w> <name type="PER"><w xml:id="s.3" lemma="Ana">Ana</w></name>
        <linkGrp type="UD-SYN"><link ana="ud-syn:root" target="#s #s.1"/>
        <link ana="ud-syn:case" target="#s.3 #s.2.1"/><link ana="ud-syn:det" target="#s.3 #s.2.2"/>
        <link ana="ud-syn:nmod_poss" target="#s.1 #s.3"/></linkGrp></s></u></text></TEI>""",
    )
    assert tei.shown() == "casa da Ana"
    assert tei.nodes('[lemma="de"]') == tei.nodes('"a" [head="1"] | [deprel="det"]') == ["da"]
    assert tei.values("head") == {"4": 2, "0": 1, "1": 1}
    assert tei.nodes('<name type="PER"> [deprel="nmod:poss"] </name>') == ["Ana"]
    assert tei.count("*", "--where", 'u_who = "#A"') == 4


def test_parlamint_vertical_has_a_contraction_on_one_line(text):
    vertical = text(
        "a.vert",
        """<s>
Vamos⇥Vamos⇥ir⇥VERB⇥Number=Plur Person=1⇥1⇥root⇥-⇥-⇥-⇥-
todos⇥todos⇥todo⇥PRON⇥Number=Plur⇥2⇥nsubj⇥ir⇥VERB⇥Person=1⇥1
aos⇥a|os⇥a|o⇥ADP|DET⇥-⇥3|4⇥case|det⇥voto⇥NOUN⇥Number=Plur⇥5
votos⇥votos⇥voto⇥NOUN⇥Number=Plur⇥5⇥obl⇥ir⇥VERB⇥Person=1⇥1
agora⇥agora⇥agora⇥ADV⇥-⇥6⇥advmod⇥ir⇥VERB⇥Person=1⇥1
a|b⇥a|b⇥a|b⇥X⇥-⇥7⇥dep⇥ir⇥VERB⇥Person=1⇥1
</s>
""",
    )
    assert vertical.shown() == "Vamos todos aos votos agora a|b"
    assert (vertical.info()["tokens"], vertical.count("aos")) == (7, 1)
    assert vertical.nodes('[lemma="a" & dep="case"] [word="os" & pos="DET"]') == ["aos"]
    assert vertical.values("dep_head_lemma") == {"ir": 4, "voto": 2, "-": 1}


def test_regions_of_one_name_may_nest(text):
    chapters = '<div type="chapter">b c</div><div type="chapter">d</div>'
    tei = text("a.xml", f'<TEI><div type="part">a {chapters}</div>e</TEI>')
    assert tei.nodes("[]", "--where", "div_type = chapter") == ["b", "c", "d"]
    assert tei.nodes("[]", "--where", "div_type != part") == ["e"]
    assert tei.nodes('[] [] within <div type="chapter"/>') == ["b c"]
    assert tei.nodes("[] </div>") == ["c", "d"]
    assert "div has no such attribute" in tei.said("--query", '<div n="1"> []', status=2)
    deep = text("deep.xml", "<a>" + "<div>x " * 40 + "</div>" * 40 + "</a>")
    assert "kept only the text of 8 regions" in deep.said("freq")


def random_debate(rng):
    """Each token as its document, its turn, the speaker, the word and the value of a free layer."""
    lines, tokens = [], []
    for document in range(4):
        lines.append(f'<text year="{1900 + document}">')
        for turn in range(rng.randint(1, 30)):
            who = rng.choice(["A", "B", ""])
            lines += [f'<u who="{who}">'] if who else []
            for _ in range(rng.randint(1, 6)):
                word, role = rng.choice("abc"), rng.choice(["r", "s", f"t{rng.randrange(900)}"])
                lines.append(f"{word}\t{role}")
                tokens.append((document, turn, who, word, role))
            lines += ["</u>"] if who else []
        lines.append("</text>")
    return "\n".join(lines), tokens


@pytest.mark.parametrize("seed", range(3))
def test_searches_and_lists_in_regions_equal_brute_force(text, seed):
    content, tokens = random_debate(random.Random(seed))
    debate = text("a.vrt", content, "--vrt-columns", "word,role")
    where = ["--where", "u_who != B & year > 1900 | u_who = B & year = 1900"]
    inside = [(who == "B") == (document == 0) for document, _, who, _, _ in tokens]
    kept = [token for token, fits in zip(tokens, inside, strict=True) if fits]
    pairs = [
        (tokens[i], tokens[i + 1])
        for i in range(len(tokens) - 1)
        if inside[i] and inside[i + 1] and tokens[i][0] == tokens[i + 1][0]
    ]

    def counts(*flags):
        return {row[0]: int(row[1]) for row in debate.rows(*flags, *where)}

    frequencies = debate.rows("freq", "--layer", "role", *where)
    assert {row[0]: (int(row[1]), int(row[3])) for row in frequencies} == {
        role: (count, len({token[0] for token in kept if token[4] == role}))
        for role, count in Counter(token[4] for token in kept).items()
    }
    assert counts("ngrams", "--layer", "role") == Counter(f"{a[4]} {b[4]}" for a, b in pairs)
    assert counts("collocates", "--word", "a", "--span", "R1") == Counter(
        b[3] for a, b in pairs if a[3] == "a"
    )
    assert counts("dispersion", "--word", "a", "--by-part") == {
        f"a.vrt#{document + 1}": sum(token[0] == document and token[3] == "a" for token in kept)
        for document in {token[0] for token in kept}
    }
    assert {row[0]: int(row[4]) for row in debate.rows("keywords", *where)} == Counter(
        token[3] for token, fits in zip(tokens, inside, strict=True) if not fits
    )
    query = '[role="t.*" | word="a"] [word!="c" & role!="s"]'
    found = [
        (a, b)
        for a, b in pairs
        if (re.match("t", a[4]) or a[3] == "a") and b[3] != "c" and b[4] != "s"
    ]
    assert debate.nodes(query, *where) == [f"{a[3]} {b[3]}" for a, b in found]
    assert debate.nodes(query + " within u", *where) == [
        f"{a[3]} {b[3]}" for a, b in found if a[2] and a[1] == b[1]
    ]


def table(text, values):
    records = [{"text": f"w{i}", "v": value} for i, value in enumerate(values)]
    return text("a.jsonl", "\n".join(map(json.dumps, records)))


@pytest.mark.parametrize(
    ("values", "kind", "where", "fitting"),
    [
        (["3,5", "3", "2,75", "NA"], "number", "v > 3", [0]),
        (["3,5", "3,25"], "number", 'v < "3,4"', [1]),
        (["1.234,5", "999", "12.000"], "number", "v >= 1234.5", [0, 2]),
        (["1,234.5", "999", "12,000"], "number", "v < 2000", [0, 1]),
        (["1 234", "12\u202f345,5", "\u22125"], "number", "v <= 1234", [0, 2]),
        (["0.125", "1.250", "1e-3"], "number", "v > 1", [1]),
        (["25/12/1999", "01/02/2005"], "date", "v < 2000", [0]),
        (["25.12.1999", "01.02.2005"], "date", "v > 2005-01-15", [1]),
        (["12/25/1999", "01/02/2005"], "date", "v > 2005-01-15", []),
        (["25/12/1999", "01/02/2005"], "date", 'v >= "01/02/2005"', [1]),
        (["1887-05-01", "1887", "1888-01", "c. 1850", "1890s"], "date", "v <= 1887", [0, 1, 3]),
        (["3 May 1999", "May 4th, 1999", "5 de maio de 1999"], "date", "v > 1999-05-03", [1, 2]),
        (
            ["2020-01-05T09:00:00Z", "2020-01-05 1:30 PM", "Sun Jan 05 12:01:00 +0000 2020"],
            "date",
            'v > "2020-01-05 12:00"',
            [1, 2],
        ),
        (["pear", "apple"], "text", "v < b", [1]),
    ],
)
def test_fields_are_compared_by_their_type(text, values, kind, where, fitting):
    corpus = table(text, values)
    assert corpus.info()["fields"] == {"v": kind}
    assert corpus.nodes("[]", "--where", where) == [f"w{i}" for i in fitting]


@pytest.mark.parametrize(
    ("values", "where", "cause"),
    [
        (["01/02/2005", "03/04/2006"], "v < 2006", "may have the day first or the month first"),
        (["25/12/1999", "12/25/1999"], "v < 2006", '"12/25/1999" has the month first'),
        (["1,234", "2,500"], "v > 3", "may have a decimal point or a decimal comma"),
        (["3,5", "2.5"], "v > 3", '"2.5" has a decimal point and "3,5" has a decimal comma'),
        (["1.234,5", "7"], "v > 1.000", "can be read in two ways"),
        (["01/02/05", "03/04/06"], "v > 3", 'v is text, such as "01/02/05"'),
        (["1", "2"], "v > many", "v is a number, and this is none"),
    ],
)
def test_what_cannot_be_compared_is_refused_with_its_cause(text, values, where, cause):
    corpus = table(text, values)
    assert cause in corpus.said("freq", "--where", where, status=2)
    assert corpus.nodes("[]", "--where", f'v == "{values[0]}"') == ["w0"]


def test_a_stray_value_among_numbers_gets_a_warning(text):
    corpus = table(text, ["1850", "1900", "some time"])
    assert corpus.nodes("[]", "--where", "v > 1800") == ["w0", "w1"]
    assert 'such as "some time"' in corpus.said("freq", "--where", "v > 1800")
