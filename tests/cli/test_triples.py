"""gpu_triples, held to pyoxigraph."""

import gzip
import json
import random
import re

import pyoxigraph as ox
import pytest
from conftest import Program
from graphs import NT, ask, load, random_graph, rows_of


def parsed(text, form=NT):
    graph = ox.Dataset(ox.parse(text, form))
    graph.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(graph)


def exported(triples):
    return triples("export", "--store", "s", "--format", "ntriples").stdout


@pytest.fixture
def large(tmp_path):
    """Several chunks, with duplicates, and enough terms for wide pairs."""
    rng = random.Random(1)
    lines = [
        f"<http://example.org/{rng.randrange(3000)}> <http://example.org/p{rng.randrange(7)}> "
        f"<http://example.org/{int(9000 ** rng.random())}> .\n"
        for _ in range(40000)
    ]
    (tmp_path / "large.nt").write_text("".join(lines))
    return lines


def test_threads_memory_and_ranks_give_the_same_bytes(triples, mpirun, large, tmp_path):
    (tmp_path / "r").write_text("an old report")
    triples("load", "large.nt", "--store", "s", "--report", "r")
    assert sorted(exported(triples).decode().splitlines(True)) == sorted(set(large))
    report = json.loads((tmp_path / "r").read_text())
    assert (report["read"], report["added"]) == (len(large), len(set(large)))
    triples("load", "large.nt", "--store", "small", "--memory", "64K", "--threads", 3)
    mpirun(triples, 3)("load", "large.nt", "--store", "ranks")
    assert len({(tmp_path / name).read_bytes() for name in ("s", "small", "ranks")}) == 1

    reference = ox.Store()
    reference.load("".join(large), NT)
    query = "PREFIX : <http://example.org/> SELECT * { ?a :p1 ?b . ?b :p2 ?c . ?a ?p :1 }"
    assert ask(triples, query) == ask(mpirun(triples, 3), query) == rows_of(reference.query(query))


def test_a_gpu_gives_the_same_bytes(triples, emulated_w2v, tmp_path):
    load(triples, "g.nt", random_graph(random.Random(1), 900))
    emulated = Program(emulated_w2v.path.with_name("gpu_triples"), tmp_path)
    result = emulated("load", "g.nt", "--store", "g", "--compare", "--gpu-memory", "16K")
    assert b"cuda-emulated" in result.stdout
    assert (tmp_path / "g").read_bytes() == (tmp_path / "s").read_bytes()


TURTLE = """# A comment
@prefix e: <http://e/> . PREFIX f: <http://f/#>
@base <http://b/c/d> .
e:a a f:Thing ; e:says "olá"@PT-br, \'\'\'two
lines\'\'\', 1, 2.5, true, "s"^^<http://www.w3.org/2001/XMLSchema#string> ;
  e:knows [ e:name "x" ], _:k, <../up>, e:odd\\~name ; e:list ( 1 e:b ) .
_:k e:knows _:k .
"""


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(text.encode("utf-8-sig")),
    ],
)
def test_turtle(triples, save):
    load(triples, "data", save(TURTLE))
    assert parsed(exported(triples)) == parsed(TURTLE, ox.RdfFormat.TURTLE)


def test_blank_nodes_belong_to_their_file(triples):
    for _ in range(2):
        load(triples, "a.nt", "_:x <a:p> _:x .\n<a:s> <a:p> <a:o> .")
    assert len(parsed(exported(triples))) == 3


@pytest.mark.parametrize("subject", ["a", "ab"])
def test_a_format_is_told_from_a_head_that_ends_inside_a_letter(triples, subject):
    row = f'{subject}\tb\t"{"é" * 100_000}"'
    load(triples, "facts.txt", row)
    w = "urn:wordwarp:"
    assert parsed(exported(triples)) == parsed(f'<{w}{subject}> <{w}b> "{"é" * 100_000}" .')


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_tsv(triples, newline):
    lines = ["My facts", "", "Subject\tPredicate\tObject", 'cat\tsays\t"miau"@pt\t', "\t\t"]
    lines += ["hot dog\thttp://e/is\t<http://e/food>", '"a ""b"""\t"is"\t"c#"', "# the end"]
    load(triples, "facts.txt", newline.join(lines))
    w = "urn:wordwarp:"
    assert parsed(exported(triples)) == parsed(f"""<{w}cat> <{w}says> "miau"@pt .
        <{w}hot%20dog> <http://e/is> <http://e/food> .
        <{w}a%20%22b%22> <{w}is> <{w}c%23> .""")
    text = triples("--store", "s", "--format", "text", "SELECT ?who ?o { ?who :says ?o }").stdout
    assert text == b'who   o\n:cat  "miau"@pt\n'


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("x.nt", "<a:s> <a:p> <no scheme> ."),
        ("x.nt", "<a:s> <a:p> <relative> ."),
        ("x.nt", '<a:s> <a:p> "\\uD800" .'),
        ("x.nt", "<a:s> <a:p> <a:o>, <a:q> ."),
        ("x.nt", "<a:s> <a:p> [] ."),
        ("x.nt", "<a:s> <a:p> 1 ."),
        ("x.nt", '<a:s> <a:p> "cut'),
        ("x.ttl", "<a:s> <a:p> unknown:o ."),
        ("x.ttl", "<a:s> <a:p> " + "[ <a:p> " * 100000),
        ("x.ttl", "(" * 100000),
        ("x.tsv", "a\tb"),
        ("x.tsv", 'a\tb\t"c"@'),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_line_and_changes_nothing(triples, tmp_path, name, bad):
    load(triples, "good.nt", "<a:s> <a:p> <a:o> .")
    before = (tmp_path / "s").read_bytes()
    good = "subject1\tp\to\r\n" if name == "x.tsv" else "<a:s> <a:p> <a:other> .\r\n"
    (tmp_path / name).write_text(good * 90000 + bad)
    assert f"{name}, line 90001: " in triples.error("load", name, "--store", "s")
    assert (tmp_path / "s").read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {"good.nt", "s", name}


def test_columns_in_another_order_are_refused(triples):
    table = b"head\ttail\trelation\ncat\tanimal\tis\n"
    assert "in the order" in triples.error("load", "-", "--store", "s", stdin=table)


def test_no_other_file_is_taken_for_a_store(triples, tmp_path):
    (tmp_path / "a.nt").write_text("<a:s> <a:p> <a:o> .")
    assert "not a triple store" in triples.error("load", "a.nt", "--store", "a.nt")
    triples("load", "a.nt", "--store", "s")
    triples.error("export", "--store", "s", "--output", "s", status=2)
    assert b"1 triple" in triples("verify", "--store", "s").stdout


def test_loads_at_the_same_time_all_arrive(triples, large, tmp_path):
    for i in range(4):
        (tmp_path / f"{i}.nt").write_text("".join(large[i::4]))
    for process in [triples.start("load", f"{i}.nt", "--store", "s") for i in range(4)]:
        process.communicate()
        assert process.returncode == 0
    assert len(exported(triples).splitlines()) == len(set(large))


@pytest.mark.parametrize("ranks", [1, 3])
def test_subgraph(triples, request, ranks):
    program = request.getfixturevalue("mpirun")(triples, ranks) if ranks > 1 else triples
    text = random_graph(random.Random(3), 18)
    load(triples, "g.nt", text)
    start = ox.NamedNode(text[1 : text.index(">")])
    for direction, ends in {"both": (0, 2), "out": (0,), "in": (2,)}.items():
        reached, expected = {start}, set()
        for hops in 1, 2, 3:
            expected |= {q for q in parsed(text) if any(q[end] in reached for end in ends)}
            reached |= {q[e] for q in expected for e in (0, 2) if not isinstance(q[e], ox.Literal)}
            flags = ["--node", start.value, "--hops", hops, "--direction", direction]
            assert parsed(program("subgraph", "--store", "s", *flags).stdout) == expected
    assert "no node" in triples.error("subgraph", "--store", "s", "--node", "absent")


WORD = r"[^\W_]+(?:[-_'][^\W_]+)*"
SCRIPT = re.compile(
    r"\ufeff(?:table: \^ww_facts\(\^subject \^verb \^object\)\n"
    rf"\^createfact\(\^subject \^verb \^object\)\nDATA:\n(?P<facts>(?:{WORD} {WORD} {WORD}\n)+))?"
    rf"(?:\nconcept: ~ww_\w+ IGNORESPELLING \((?:\s+{WORD})+\n\)\n)*"
)


def test_a_corpus_becomes_a_script_in_three_commands(w2v, triples, topics):
    w2v("--corpus", topics, "--sample", 0, "--threads", 1, "--output", "v.bin")
    triples("from-vectors", "--vectors", "v.bin", "--store", "s", "--neighbours=3", "--clusters=4")
    triples("export", "--store", "s", "--format", "chatscript", "--output", "bot.top")
    script = (w2v.folder / "bot.top").read_text()
    facts = [line.split() for line in SCRIPT.fullmatch(script)["facts"].splitlines()]
    assert len(facts) == 120
    assert all(verb == "similar" and a[0] == b[0] and a != b for a, verb, b in facts)
    concepts = sorted(words.split() for words in re.findall(r"ING \(([^)]*)\)", script))
    assert concepts == [[f"{topic}{i}" for i in range(10)] for topic in "abcd"]


def test_no_word_changes_the_structure_of_a_script(triples):
    rng = random.Random(1)
    odd = [*"()[]{}#~^$%@*!?<>=\\\"':;.,|`&+-_ \t\r\n\0", "data:", "concept:", "##<<", "\u2028"]
    odd += ["“", "ʺ", "\ufeff", "\x85", "null", "...", "é", "a", "B", "7", "a", "b", "c"] * 3

    def word():
        text = "".join(rng.choices(odd, k=rng.randint(0, 3)))
        return "<urn:wordwarp:" + "".join(f"%{byte:02X}" for byte in text.encode()) + ">"

    member, plain = "<urn:wordwarp:member>", "<urn:wordwarp:plain>"
    rows = set()
    for _ in range(3000):
        text = ox.Literal("".join(rng.choices(odd, k=rng.randint(0, 3))))
        rows |= {f"{word()} {plain} {plain}", f"{plain} {word()} {plain}"}
        rows |= {f"{word()} {member} {word()}", f"{plain} {plain} {text}"}
    load(triples, "odd.nt", "".join(f"{row} .\n" for row in rows))
    result = triples("export", "--store", "s", "--format", "chatscript")
    script = result.stdout.decode()
    assert SCRIPT.fullmatch(script)
    assert "ʺ" not in script
    assert "null" not in script.split()
    names = re.findall(r"concept: (\S+)", script)
    assert len(set(map(str.lower, names))) == len(names) > 10
    assert "left out" in result.stderr


def test_relative_iris_are_resolved_as_the_reference_does(triples):
    rng = random.Random(1)
    bases = ["http://e.test/a/doc#", "http://e.test", "http://e.test/a/b/?q", "file:///a/b"]
    lines = []
    for i in range(300):
        path = "/".join(rng.choices([".", "..", "x", "y."], k=rng.randrange(5)))
        iri = rng.choice(["", "/"]) + path + rng.choice(["", "/", "?a/../b", "#c/./d"])
        if not iri.startswith("//"):
            lines.append(f"@base <{rng.choice(bases)}> . <a:{i}> <a:p> <{iri}> .\n")
    load(triples, "a.ttl", "".join(lines))
    assert parsed(exported(triples)) == parsed("".join(lines), ox.RdfFormat.TURTLE)


@pytest.mark.parametrize("labels", [("B1", "b1"), ("b1", "B1")])
def test_blank_labels_that_differ_in_case_are_two_nodes(triples, labels):
    text = '@prefix a_: <a:> . _:{} a_:B2 "_:B3", [], _:{} . # _:B4\n'.format(*labels)
    load(triples, "a.ttl", text)
    assert parsed(exported(triples)) == parsed(text, ox.RdfFormat.TURTLE)


def test_under_mpirun_a_query_gives_tsv(triples, mpirun):
    load(triples, "a.tsv", "source\trelation\ttarget\ncat\teats\tfish\n")
    result = mpirun(triples, 2)("query", "--store", "s", "SELECT ?s { ?s ?p ?o }")
    assert result.stdout == b"?s\n<urn:wordwarp:cat>\n"


def test_a_script_avoids_the_engines_verbs_and_warns_of_merged_names(triples):
    load(triples, "a.nt", "<http://a/Paris> <http://xmlns.com/foaf/0.1/member> <http://b/Paris> .")
    result = triples("export", "--store", "s", "--format", "chatscript")
    assert b"\nParis ww_member Paris\n" in result.stdout
    assert "<http://a/Paris> and <http://b/Paris>" in result.stderr


def test_an_extension_in_capitals_names_the_same_format(triples):
    load(triples, "a.tsv", "cat\tlike\tfish\n")
    triples("query", "--store", "s", "--output", "OUT.JSON", "ASK { ?s ?p ?o }")
    assert json.loads((triples.folder / "OUT.JSON").read_text())["boolean"] is True
    triples("export", "--store", "s", "--output", "BOT.TOP")
    assert SCRIPT.fullmatch((triples.folder / "BOT.TOP").read_text())


@pytest.mark.parametrize(("facts", "warns"), [(636_999, False), (637_000, True)])
def test_a_script_that_outgrows_the_engine_says_so(triples, facts, warns):
    load(triples, "a.tsv", "".join(f"w{i // 1000}\tlike\tw{i % 1000}\n" for i in range(facts)))
    assert ("fact=" in triples("export", "--store", "s", "--output", "bot.top").stderr) == warns
