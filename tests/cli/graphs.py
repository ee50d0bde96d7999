"""What the tests of the triple store share."""

from collections import Counter

import pyoxigraph as ox

NT = ox.RdfFormat.N_TRIPLES
NODES = [f"<http://e/n{i}>" for i in range(12)]
PREDICATES = [f"<http://e/p{i}>" for i in range(5)] + NODES[:1]
LITERALS = ['"a"', '"a"@en', r'"t\tb \"q\" é\n"', '""', '"7"^^<http://e/type>']


def random_graph(rng, size):
    rows = [
        (rng.choice(NODES), rng.choice(PREDICATES), rng.choice(NODES + LITERALS))
        for _ in range(size)
    ]
    return "".join(f"{s} {p} {o} .\n" for s, p, o in rows)


def rows_of(solutions):
    names = sorted(solutions.variables, key=str)
    return names, Counter(tuple(str(row[name]) for name in names) for row in solutions)


def ask(program, query, form="tsv"):
    output = program("query", "--store", "s", "--format", form, query).stdout
    return rows_of(ox.parse_query_results(output, ox.QueryResultsFormat.from_extension(form)))


def load(program, name, content, *flags):
    (program.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return program("load", name, "--store", "s", *flags)
