"""SPARQL, held to pyoxigraph and to the standard's own rules."""

import random
import resource
from collections import Counter
from fractions import Fraction
from functools import partial

import pyoxigraph as ox
import pytest
from graphs import LITERALS, NODES, NT, PREDICATES, ask, load, random_graph, rows_of

XSD = "http://www.w3.org/2001/XMLSchema#"
PREFIXES = f"PREFIX e: <http://e/> PREFIX xsd: <{XSD}> "


def random_group(rng, depth=0):
    def slot(terms, chance):
        return f"?{rng.choice('abcd')}" if rng.random() < chance else rng.choice(terms)

    parts = []
    for _ in range(rng.randint(1, 3 - depth // 2 * 2)):
        if depth < 2 and rng.random() < 0.2:
            parts.append(" UNION ".join(random_group(rng, depth + 1) for _ in range(2)))
            continue
        subject = slot([*NODES, "[]", "e:absent"], 0.8)
        more = f"; e:p1 {slot(NODES, 0.5)}, ?d" * (rng.random() < 0.1)
        parts.append(f"{subject} {slot(PREDICATES, 0.2)} {slot(NODES + LITERALS, 0.8)} {more} .")
    return "{ " + " ".join(parts) + " }"


def random_query(rng):
    counts = "(COUNT(?a) AS ?n) (COUNT(DISTINCT ?b) AS ?m)"
    head = rng.choice(["*", "?b ?a", "DISTINCT ?c ?a", "(COUNT(*) AS ?n)", counts])
    return f"PREFIX e: <http://e/> SELECT {head} WHERE {random_group(rng)}"


@pytest.mark.parametrize(("ranks", "seed"), [(1, 1), (1, 2), (1, 3), (3, 4)])
def test_random_graphs_and_queries(triples, request, ranks, seed):
    program = request.getfixturevalue("mpirun")(triples, ranks) if ranks > 1 else triples
    rng = random.Random(seed)
    reference = ox.Store()
    for name in "first.nt", "second.ttl":
        text = random_graph(rng, 20 * seed)
        reference.load(text, NT)
        load(program, name, text)
    answered = 0
    for i in range(70 if ranks == 1 else 25):
        query = random_query(rng)
        names, expected = rows_of(reference.query(query))
        if names:
            assert ask(program, query, "json" if i % 2 else "tsv") == (names, expected), query
            answered += bool(expected)
        if names and i % 5 == 0:
            _, some = ask(program, query + " OFFSET 1 LIMIT 3")
            assert some <= expected
            assert some.total() == min(3, max(0, expected.total() - 1))
    assert answered > 10


def random_condition(rng, depth=0):
    a, b = (f"?{rng.choice('abcd')}" for _ in range(2))
    if depth < 2 and rng.random() < 0.3:
        left, right = (random_condition(rng, depth + 1) for _ in range(2))
        return rng.choice([f"({left} || {right})", f"({left} && {right})", f"!({left})"])
    node = rng.choice(NODES[:4])
    tests = [f"BOUND({a})", f"!BOUND({a})", f"{a} != {node}", f"STR({a}) < STR({b})"]
    return rng.choice([*tests, f"isIRI({a})", f"{a} > 1", f"{a} NOT IN ({node}, {NODES[0]})"])


def random_nested_group(rng, depth=0):
    """Variables are few, so that they meet across the groups in every way."""
    parts = []
    for _ in range(rng.randint(1, 3)):
        inner = partial(random_nested_group, rng, depth + 1)
        kind = rng.random() if depth < 3 else 1
        if kind < 0.25:
            parts.append(f"OPTIONAL {inner()}")
        elif kind < 0.4:
            parts.append(" UNION ".join(inner() for _ in range(rng.randint(1, 2))))
        else:
            subject, value = rng.sample("abcd", 2)
            parts.append(f"?{subject} e:p{rng.randrange(3)} ?{value} .")
    if rng.random() < 0.4:
        parts.insert(rng.randint(0, len(parts)), f"FILTER({random_condition(rng)})")
    return "{ " + " ".join(parts) + " }"


@pytest.mark.parametrize(("ranks", "seed"), [(1, 1), (1, 2), (3, 3)])
def test_random_optionals_and_filters(triples, request, ranks, seed):
    program = request.getfixturevalue("mpirun")(triples, ranks) if ranks > 1 else triples
    rng = random.Random(seed)
    values = NODES[:5] + [f'"{i}"^^<{XSD}integer>' for i in (1, 2)]
    text = "".join(
        f"{rng.choice(NODES[:5])} {rng.choice(PREDICATES[:3])} {rng.choice(values)} .\n"
        for _ in range(18)
    )
    load(triples, "g.nt", text)
    reference = ox.Store()
    reference.load(text, NT)
    answered = 0
    for _ in range(150 if ranks == 1 else 12):
        head, tail = rng.choice(
            [("?a ?b ?c ?d", "")] * 3
            + [
                (
                    "?a (COUNT(?b) AS ?n) (COUNT(DISTINCT ?c) AS ?m)",
                    "GROUP BY ?a HAVING(COUNT(*)>1)",
                )
            ]
        )
        query = f"{PREFIXES} SELECT {head} {random_nested_group(rng)} {tail}"
        expected = rows_of(reference.query(query))
        assert ask(program, query) == expected, query
        answered += bool(expected[1])
    assert answered > (50 if ranks == 1 else 3)


@pytest.fixture
def people(triples):
    """A store, and the same triples in pyoxigraph."""
    rng = random.Random(1)
    names = ["Ana", "ana maria", "Élise", "João", "李雷", "O'Neil", ""]
    lines = ["@prefix e: <http://e/> ."]
    for i in range(60):
        born = f"{rng.randint(1890, 2020)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        lines.append(
            f'e:n{i} e:team e:t{i % 5}; e:name "{rng.choice(names)}"{rng.choice(["", "@pt-br"])};'
            f" e:age {rng.randint(-5, 120)}; e:pay {rng.randint(-40, 400) / 4 + 0.125};"
            f' e:born "{born}T{rng.randrange(24):02}:30:05{rng.choice(["Z", "-03:00"])}"'
            f"^^<{XSD}dateTime> ."
        )
    load(triples, "people.ttl", "\n".join(lines))
    reference = ox.Store()
    reference.load("\n".join(lines), ox.RdfFormat.TURTLE)
    return reference


PERSON = "{ ?s e:team ?team; e:name ?name; e:age ?age; e:pay ?pay; e:born ?born }"
EXPRESSIONS = """
    ?age+?pay*2-1 | ?age -1 | -?pay | ?age/3 | 1/(?age-?age) | ?pay*1e0 | ?name+1 | ABS(?pay)
    ROUND(?pay*4) | CEIL(?pay) | FLOOR(?pay) | ?age<?pay | ?age>=30&&?pay<=50 | ?age IN (1,?age)
    ?name="Ana" | ?name!=?team | ?none||?age>9 | ?none&&?age>9 | COALESCE(?none,?name+1,?age)
    IF(?age,1,2.5) | STRLEN(?name) | STRLEN(?s) | SUBSTR(?name,2,3) | UCASE(?name) | LCASE(?name)
    CONCAT(?name,?name) | CONCAT(?name,"-",STR(?age)) | STRBEFORE(?name,"a") | STRAFTER(?name,"a")
    CONTAINS(?name,"n"@en) | STRSTARTS(STR(?s),"http://e/n1") | STRENDS(?name,"a") | LANG(?name)
    LANGMATCHES(LANG(?name),"PT") | DATATYPE(?name) | DATATYPE(?age/2) | ENCODE_FOR_URI(?name)
    REGEX(?name,"^[aé]","i") | REGEX(?name,"^\\\\w+$") | REPLACE(?name,"(a)(.)","$2$1") | isIRI(?s)
    isNUMERIC(?name) | isLITERAL(?born) | sameTerm(?name,"Ana") | IRI(CONCAT(STR(?s),"/x"))
    STRDT(STR(?age),xsd:integer) | STRLANG("a","en") | YEAR(?born) | MONTH(?born) | DAY(?born)
    HOURS(?born) | MINUTES(?born) | SECONDS(?born) | TZ(?born) | TIMEZONE(?born) | ?born<NOW()
    ?born>"1950-06-01T00:00:00Z"^^xsd:dateTime | xsd:integer(?pay) | xsd:decimal(STR(?pay))
    xsd:double(?age) | xsd:boolean(?age) | xsd:string(?pay) | xsd:integer(?name) | xsd:date(?born)
"""


def test_operators_and_functions(triples, people):
    for expression in EXPRESSIONS.strip().replace("\n", " | ").split(" | "):
        query = f"{PREFIXES} SELECT ?s ({expression} AS ?value) {PERSON}"
        assert ask(triples, query) == rows_of(people.query(query)), expression


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        ("?s", "ORDER BY DESC(?age) ?s"),
        ("?s", "ORDER BY ?born LIMIT 7 OFFSET 2"),
        ("DISTINCT ?team", "ORDER BY (?pay - ?age) ?s LIMIT 3"),
        ("?s (STRLEN(?name) AS ?n)", "ORDER BY ?none DESC(?n) STR(?name) ?s"),
        ("?team (SUM(?pay) AS ?a) (AVG(?age) AS ?b)", "GROUP BY ?team ORDER BY DESC(?a)"),
        ("?l (MIN(?born) AS ?a) (MAX(?age) AS ?b)", "GROUP BY (LANG(?name) AS ?l) ORDER BY ?l"),
        ("?team", "GROUP BY ?team HAVING (MAX(?age) - MIN(?age) > 100) ORDER BY SUM(?age)"),
        ("(SUM(DISTINCT ?age) AS ?a) (SUM(?name) AS ?b) (COUNT(DISTINCT *) AS ?c)", ""),
        ("(STRLEN(GROUP_CONCAT(STR(?name); SEPARATOR='--')) AS ?a) (isIRI(SAMPLE(?s)) AS ?b)", ""),
    ],
)
def test_order_and_aggregates(triples, people, head, tail):
    query = f"{PREFIXES} SELECT {head} {PERSON} {tail}"
    ours = ox.parse_query_results(triples("--store", "s", query).stdout, ox.QueryResultsFormat.TSV)
    expected = [list(row) for row in people.query(query)]
    assert [list(row) for row in ours] == expected
    assert expected


def test_a_limit_keeps_the_first_of_many_rows(triples):
    numbers = random.Random(1).sample(range(10**7), 150_000)
    load(triples, "a.ttl", "".join(f"<a:{n}> <a:p> {n} .\n" for n in numbers))
    query = "SELECT ?o { ?s ?p ?o } ORDER BY DESC(?o) OFFSET 2 LIMIT 5"
    shown = triples("--store", "s", "--format", "text", query).stdout.split()[1:]
    assert list(map(int, shown)) == sorted(numbers, reverse=True)[2:7]


def test_decimals_are_exact(triples):
    rng = random.Random(1)
    load(triples, "a.nt", "<a:s> <a:p> <a:o> .")
    pairs = [
        [f"{rng.randint(-(10**9), 10**9)}.{rng.randrange(1, 10**7):07}" for _ in range(2)]
        for _ in range(40)
    ]
    for operation, margin in ("+", 0), ("-", 0), ("*", 0), ("/", Fraction(1, 10**18)):
        columns = " ".join(f"({a} {operation} {b} AS ?v{i})" for i, (a, b) in enumerate(pairs))
        row = triples("--store", "s", f"SELECT {columns} {{}}").stdout.splitlines()[1].split(b'"')
        for (a, b), ours in zip(pairs, row[1::2], strict=True):
            a, b = Fraction(a), Fraction(b)
            exact = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[operation]
            assert abs(Fraction(ours.decode()) - exact) <= margin
    assert "over 36 digits" in triples.error(
        "--store", "s", f"ASK {{ FILTER({10**20} * {10**20}) }}"
    )


def test_doubles_past_their_range(triples):
    load(triples, "a.nt", "<a:s> <a:p> <a:o> .")
    for number in "0." + "0" * 400 + "1", "1" + "0" * 400, "-1e400", "1e-400":
        query = f"{PREFIXES} SELECT (xsd:double('{number}') AS ?n) {{}}"
        assert float(triples("--store", "s", query).stdout.split(b'"')[1]) == float(number)


def test_ask_and_aggregates_of_nothing(triples):
    load(triples, "a.nt", "<a:s> <a:p> <a:o> .")
    assert triples("--store", "s", "ASK { ?s ?p ?o }").stdout == b"true\n"
    output = triples("--store", "s", "--format", "json", "ASK { ?s ?p ?s }").stdout
    assert not ox.parse_query_results(output, ox.QueryResultsFormat.JSON)
    query = "SELECT (SUM(?s) AS ?a) (MAX(?s) AS ?b) (GROUP_CONCAT(?s) AS ?c) { ?s ?p ?s }"
    assert ask(triples, query)[1] == {(f'"0"^^<{XSD}integer>', "None", '""'): 1}
    assert not ask(triples, "SELECT (COUNT(*) AS ?n) { ?s ?p ?s } GROUP BY ?s")[1]


def test_what_looks_like_a_mistake_is_told(triples):
    load(triples, "a.tsv", "king\trules\tland\n")
    assert "STR(?x)" in triples("--store", "s", 'ASK { ?s ?p ?o FILTER REGEX(?s, "k") }').stderr
    assert not triples("--store", "s", 'ASK { ?s ?p ?o FILTER REGEX(STR(?s), "z") }').stderr
    assert "only one group" in triples("--store", "s", "ASK { _:a ?p ?o { _:a ?q ?r } }").stderr


def test_ranks_draw_the_same_random_numbers(triples, mpirun):
    load(triples, "a.tsv", "".join(f"w{i}\tp{i % 7}\tv{i}\n" for i in range(2000)))
    query = "SELECT ?s { ?s ?p ?o FILTER(RAND() < 0.5) OPTIONAL { ?s ?q ?r } } ORDER BY RAND()"
    rows = ask(mpirun(triples, 3), query)[1]
    assert 800 < len(rows) == rows.total() < 1200


@pytest.mark.parametrize("ranks", [1, 3])
def test_hubs_many_predicates_and_long_chains(triples, request, ranks):
    program = request.getfixturevalue("mpirun")(triples, ranks) if ranks > 1 else triples
    rng = random.Random(1)
    edges = {(0, i) for i in range(1, 300)} | {(i, 0) for i in range(1, 300)}
    edges |= {(rng.randrange(300), rng.randrange(300)) for _ in range(200)}
    text = "".join(f"<a:{a}> <a:p> <a:{b}> .\n" for a, b in edges)
    text += "".join(f"<b:{i}> <b:next> <b:{i + 1}> .\n" for i in range(260))
    text += "".join(f"<c:{i % 500}> <c:p{i % 701}> <c:{i * i % 499}> .\n" for i in range(1500))
    load(triples, "g.nt", text)
    reference = ox.Store()
    reference.load(text, NT)
    for where in (
        "?a <a:p> ?b . ?b <a:p> ?c . ?c <a:p> ?a",
        "?a ?p ?b . ?b ?q ?c . ?c ?r ?a",
        "?a ?p ?b . ?c ?q ?b FILTER(?p != <a:p>)",
    ):
        query = f"SELECT * {{ {where} }}"
        assert ask(program, query) == rows_of(reference.query(query)), where
    links = [f"?v{i} <b:next> ?v{i + 1} ." for i in range(200)]
    rng.shuffle(links)
    starts = ask(program, f"SELECT ?v0 {{ {' '.join(links)} }}")[1]
    assert starts == Counter((f"<b:{i}>",) for i in range(61))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { ?s ?p ?o MINUS { ?s ?p 1 } }", "MINUS is not supported"),
        ("SELECT * { ?s ?p ?o BIND(1 AS ?n) }", "BIND is not supported"),
        ("SELECT * { ?s ?p ?o FILTER NOT EXISTS {} }", "NOT EXISTS is not supported"),
        ("SELECT (MD5(?o) AS ?n) { ?s ?p ?o }", "MD5 is not supported"),
        ("SELECT (<a:f>(?o) AS ?n) { ?s ?p ?o }", "the function <a:f> is not supported"),
        ("SELECT * FROM <a:g> { ?s ?p ?o }", "FROM is not supported"),
        ("SELECT * { ?s ?p ?o } ORDER BY ?s VALUES ?s { 1 }", "VALUES is not supported"),
        ("SELECT * { SERVICE <a:b> { ?s ?p ?o } }", "SERVICE is not supported"),
        ("SELECT * { { SELECT * { ?s ?p ?o } } }", "a subquery is not supported"),
        ("SELECT * { ?s :a/:b ?o }", "a property path is not supported"),
        ("SELECT * { ?s :a? ?o }", "a property path is not supported"),
        ("SELECT * { ?s a+ ?o }", "a property path is not supported"),
        ("SELECT * { ?s ^:a ?o }", "a property path is not supported"),
        ("SELECT * { ?s :a (1) }", "a collection is not supported"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", "CONSTRUCT is not supported"),
        ("DELETE WHERE { ?s ?p ?o }", "DELETE is not supported"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "must be in GROUP BY"),
        ("SELECT (COUNT(*) AS ?n) { ?s ?p ?o } HAVING (?n > 1)", "repeat its expression"),
        ("SELECT * { ?s ?p ?o } GROUP BY ?s", "cannot be grouped"),
        ("SELECT (1 AS ?s) { ?s ?p ?o }", "AS needs a new one"),
        ("SELECT * { ?s ?p ?o FILTER(COUNT(*) > 1) }", "an aggregate may stand only"),
        ("SELECT (SUBSTR(?o) AS ?n) { ?s ?p ?o }", "SUBSTR takes 2 or 3 arguments"),
        ("SELECT * { ?s <a b> ?o }", "this IRI has no >"),
        ("ASK { FILTER REGEX('a', '(a') }", "cannot be used: missing )"),
        ("ASK { FILTER" + "(" * 101 + "1" + ")" * 101 + "}", "100 deep"),
    ],
)
def test_refusals_name_their_cause(triples, query, message):
    load(triples, "a.nt", "<a:s> <a:p> <a:o> .")
    assert message in triples("--store", "s", query, status=2).stderr


def test_the_limits_of_a_query(triples):
    load(triples, "a.nt", "<a:s> <a:p> <a:s> .")
    for query in ["{" * 100 + "?s ?p ?o" + "}" * 100, "{ ?s ?p ?o" + ",?o" * 20000 + "}"]:
        assert ask(triples, f"SELECT * {query}")[1].total() == 1
    small_stack = partial(resource.setrlimit, resource.RLIMIT_STACK, (1 << 20, 1 << 20))
    query = "SELECT ?o { ?s ?p ?o" + ",?o" * 20000 + "}"
    assert b"<a:s>" in triples("--store", "s", query, preexec_fn=small_stack).stdout
    assert "100 deep" in triples("--store", "s", "SELECT * " + "{" * 101, status=2).stderr
    assert "65,536" in triples.error("--store", "s", "SELECT * {}" + " " * 70000, status=2)
