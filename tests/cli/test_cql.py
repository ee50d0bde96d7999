"""Labels, regions and clauses, beside a matcher that tries every way."""

import json
import random
import shlex
from collections import Counter

import pytest
from treebank import groups, random_tokens, to_vertical


class Queries:
    """Each method gives CQL, and a function that says in Python what it means."""

    def __init__(self, rng, tokens):
        self.rng = rng
        self.tokens = tokens
        self.labels = []

    def shares(self, i, j, region):
        inside = 0 <= j < len(self.tokens)
        return inside and getattr(self.tokens[i], region) == getattr(self.tokens[j], region)

    def plain_test(self):
        t = self.tokens
        counts = Counter(token.word for token in t)
        least = sorted(counts.values())[len(counts) // 2]
        return self.rng.choice(
            [
                ('lemma="go"', lambda i: t[i].lemma == "go"),
                ('pos="DET" | pos="NOUN"', lambda i: t[i].pos in ("DET", "NOUN")),
                ('word!=""""', lambda i: t[i].word != '"'),
                ("word=lemma", lambda i: t[i].word == t[i].lemma),
                ("word!=lemma %c", lambda i: t[i].word.lower() != t[i].lemma),
                ('feats contains "Tense=P.st"', lambda i: t[i].word == "went"),
                ('feats not contains "Mood=.*"', lambda i: t[i].pos != "VERB"),
                ('feats matches "(Mood|Number)=.*s?[^s]"', lambda i: t[i].pos == "NOUN"),
                ('lempos="go-v"', lambda i: t[i].pos == "VERB"),
                ('pos="VERB" -> word="go"', lambda i: t[i].word != "went"),
                (f"f(word) >= {least}", lambda i: counts[t[i].word] >= least),
                ("strlen(word) < 3", lambda i: len(t[i].word) < 3),
                ("ambiguity(feats) = 2", lambda i: t[i].pos == "VERB"),
                ("lbound(s)", lambda i: not self.shares(i, i - 1, "s")),
                ("!rbound(u)", lambda i: self.shares(i, i + 1, "u")),
                ('_.u_who="A"', lambda i: t[i].u_who == "A"),
            ]
        )

    def labelled_test(self):
        """Its function takes a token and the labels."""
        t, label = self.tokens, self.rng.choice(self.labels)
        cql, holds = self.rng.choice(
            [
                (f"pos={label}.pos", lambda i, j: t[i].pos == t[j].pos),
                (f"word!={label}.word", lambda i, j: t[i].word != t[j].word),
                (f"distabs(_, {label}) > 1", lambda i, j: abs(i - j) > 1),
            ]
        )
        return cql, lambda i, labels: label in labels and holds(i, labels[label])

    def token_test(self):
        if self.labels and self.rng.random() < 0.3:
            return self.labelled_test()
        cql, holds = self.plain_test() if self.rng.random() < 0.75 else ("", lambda i: True)
        return cql, lambda i, labels: holds(i)

    def pattern(self, depth):
        """Its function takes a place, the labels and the limit, and yields places and labels."""
        kind = self.rng.choice(["then", "then", "or", "repeat", "ahead", "tag"]) if depth else ""
        if not kind:
            cql, holds = self.token_test()
            label = self.rng.choice(["a", "b", "1", ""])
            self.labels += [label] if label else []
            return (
                f"{label}{':' * bool(label)}[{cql}]",
                lambda i, labels, limit: (
                    [(i + 1, {**labels, label: i})] if i < limit and holds(i, labels) else []
                ),
            )
        cql, first = self.pattern(depth - 1)
        if kind == "repeat":
            return (
                f"({cql}){{0,2}}",
                lambda i, labels, limit: (
                    [(i, labels)]
                    + [
                        last
                        for way in first(i, labels, limit)
                        for last in [way, *first(*way, limit)]
                    ]
                ),
            )
        if kind == "or":
            other, second = self.pattern(depth - 1)
            return f"({cql} | {other})", lambda *way: first(*way) + second(*way)
        other, second = {"ahead": self.look_ahead, "tag": self.tag}.get(kind, self.pattern)(
            depth - 1
        )
        return f"{cql} {other}", lambda i, labels, limit: [
            last for way in first(i, labels, limit) for last in second(*way, limit)
        ]

    def look_ahead(self, _):
        cql, holds = self.token_test()
        return (
            f"[: {cql} :]",
            lambda i, labels, limit: (
                [(i, labels)] if i < len(self.tokens) and holds(i, labels) else []
            ),
        )

    def tag(self, _):
        turns = self.regions("u")
        first = {start for start, _ in turns if self.tokens[start].u_who == "A"}
        cql, ends = self.rng.choice(
            [
                ("</u>", {end: end for _, end in turns}),
                ('<u_who="A">', {start: start for start in first}),
                ('<u who="A"/>', {start: end for start, end in turns if start in first}),
                ("/region[s]", dict(self.regions("s"))),
            ]
        )
        return (
            cql,
            lambda i, labels, limit: [(ends[i], labels)] if i in ends and ends[i] <= limit else [],
        )

    def regions(self, name):
        ends = [i + 1 for i in range(len(self.tokens)) if not self.shares(i, i + 1, name)]
        return list(zip([0, *ends], ends, strict=False))

    def constraint(self):
        if not self.labels or self.rng.random() < 0.4:
            return "", lambda labels: True
        t, (a, b) = self.tokens, self.rng.choices(self.labels, k=2)
        cql, holds = self.rng.choice(
            [
                (f"{a}.lemma = {b}.lemma", lambda i, j: t[i].lemma == t[j].lemma),
                (f"{a}.u_who != {b}.u_who", lambda i, j: t[i].u_who != t[j].u_who),
                (f'{a}.pos="DET" & {b}.pos!="DET"', lambda i, j: t[i].pos == "DET" != t[j].pos),
            ]
        )
        sign = self.rng.choice(["::", "&"])
        return f" {sign} {cql}", lambda own: a in own and b in own and holds(own[a], own[b])

    def search(self, depth):
        """CQL and its hits."""
        self.labels = []
        cql, ways = self.pattern(depth)
        constraint, holds = self.constraint()
        region = self.rng.choice(["document", "s", "u"])
        most = self.rng.choice([1000, 1000, 3])
        pick = self.rng.choice([min, max])
        hits = []
        for begin, limit in self.regions(region):
            for start in range(begin, limit):
                found = ways(start, {}, limit)
                ends = [end for end, labels in found if 0 < end - start <= most and holds(labels)]
                if ends and (not hits or pick(ends) > hits[-1][1]):
                    hits.append((start, pick(ends)))
        strategy = "(?longest)" if pick is max else "(?standard)"
        within = "doc" if region == "document" else region
        return f"{strategy} {cql}{constraint} within {within} within {most - 1}", hits

    def nearness(self):
        (one, is_one), (other, is_other) = self.plain_test(), self.plain_test()
        window, reach = self.rng.choice(
            [("-2 1", range(-2, 2)), ("1 3", range(1, 4)), ("s", range(-9, 9))]
        )
        everywhere = range(len(self.tokens))

        def is_in_reach(i, j):
            return self.shares(i, j, "s") if window == "s" else j in everywhere

        places = [
            i
            for i in everywhere
            if is_one(i) and any(is_in_reach(i, i + d) and is_other(i + d) for d in reach)
        ]
        return f"{self.rng.choice(['MU', ''])}(meet [{one}] [{other}] {window})", [
            (i, i + 1) for i in places
        ]

    def query(self):
        cql, hits = self.rng.choice(
            [self.nearness, lambda: ("<u/>", self.regions("u")), *[lambda: self.search(3)] * 6]
        )()
        if self.rng.random() < 0.4:
            other, others = self.rng.choice([self.nearness(), ("<s/>", self.regions("s"))])
            clause = self.rng.choice(["containing", "!containing", "not within"])

            def fits(a, b):
                outer, inner = (a, b) if "containing" in clause else (b, a)
                return outer[0] <= inner[0] and inner[1] <= outer[1]

            cql += f" {clause} {other}"
            hits = [a for a in hits if any(fits(a, b) for b in others) == (clause == "containing")]
        if self.rng.random() < 0.15:
            cql, hits = cql + " cut 5", hits[:5]
        if self.rng.random() < 0.15:
            sentences = self.regions("s")
            cql += " expand to s"
            wide = {
                (max(s for s, _ in sentences if s <= a), min(e for _, e in sentences if e >= b))
                for a, b in hits
            }
            hits = sorted(a for a in wide if sum(b[0] <= a[0] and a[1] <= b[1] for b in wide) == 1)
        return cql, hits


@pytest.mark.parametrize("seed", range(12))
def test_random_queries_find_what_trying_every_way_does(concord, seed):
    rng = random.Random(seed)
    tokens = random_tokens(rng)
    (concord.folder / "a.vrt").write_text(to_vertical(tokens))
    queries = [Queries(rng, tokens).query() for _ in range(60)]
    jobs = [f"--query {shlex.quote(cql)} -o {i}.jsonl" for i, (cql, _) in enumerate(queries)]
    (concord.folder / "jobs").write_text("\n".join(jobs))
    concord("batch", "jobs", "--corpus", "a.vrt")
    starts = [tokens.index(document[0]) for document in groups(tokens, "document")]
    for i, (cql, hits) in enumerate(queries):
        found = []
        for line in map(json.loads, (concord.folder / f"{i}.jsonl").read_text().splitlines()):
            start = starts[int(line["document"].split("#")[1])] + line["position"]
            found.append((start, start + len(line["node"].split())))
        assert found == hits, cql
    assert sum(bool(hits) for _, hits in queries) > 15


def count(concord, text, *flags):
    (concord.folder / "a.txt").write_text(text)
    return int(concord("--corpus", "a.txt", "--count", *flags).stdout)


@pytest.mark.parametrize(
    ("flags", "hits"),
    [
        (["--query", '"we""shall"'], 1),
        (["--query", "'can''t'"], 1),
        (["--query", 'TAB "we" {0,2} "go"'], 2),
        (["--query", 'MU(union "shall" (meet "go" not "shall" -1 -1))'], 2),
        (["--query", 'TAB <s/> ? "we"'], 1),
        (["--query", '"we" !"shall"'], 1),
        (["--query", '"go" within ("we" []{0,2} "go" containing "must")'], 1),
        (["--query", '"go" within "shall" []'], 1),
        (["--query", '(<s/> containing "go") containing "we"'], 2),
        (["--query", '"we" a:"must"? [] :: a'], 1),
        (["--query", '"we" []+ "go" :: distabs(match, matchend) = 3'], 1),
        (["--query", '"we" []* "go" within 2'], 1),
        (["--query", "[_ = 1]"], 1),
        (["--query", "[] cut 2 4"], 3),
        (["--word", "shall|must"], 2),
        (["--word", "shall go | must not|zebra"], 2),
        (["--word", "go", "--with", "sh*", "--span", "L1"], 1),
        (["--word", "go", "--with", "must not", "--span", "L2-L1"], 1),
        (["--word", "go", "--with", "must not", "--span", "L1"], 0),
        (["--word", "go", "--without", '"shall|can.*"', "--span", "L1-R3"], 0),
        (["--word", "go", "--without", "can't", "--within", "s"], 2),
    ],
)
def test_counts_by_eye(concord, flags, hits):
    assert count(concord, "So we shall go. Now we must not go. You can't.", *flags) == hits


def test_a_bar_may_be_a_tokens_own(concord):
    text, flags = "a|b a b c", ["--tokenize", "whitespace", "--word"]
    assert [count(concord, text, *flags, word) for word in ("a|b", r"a\|b", "|")] == [3, 1, 0]


def test_company_may_be_cql(concord):
    (concord.folder / "a.txt").write_text("good_ADJ food_NOUN is_VERB the_DET food_NOUN\n" * 9)
    flags = ["--corpus", "a.txt", "--word", "food", "--span", "L2-L1", "--count"]
    assert concord(*flags, "--with", '[pos="ADJ"]').stdout == b"9\n"


def test_a_region_too_long_for_a_hit_is_counted_and_cut(concord):
    (concord.folder / "a.txt").write_text("word " * 1500 + "end")
    result = concord("--corpus", "a.txt", "--query", '<doc/> containing "end"', "--count")
    assert result.stdout == b"1\n"
    assert "the end is cut off 1 hit" in result.stderr


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ('"un(?!der).*"', "look-around"),
        (r'"(.)\1"', "back-reference"),
        ('A = "a"', "named query"),
        ("sort by word", "command sort"),
        ("/np[]", "macros"),
        ("[word = $week]", "word lists"),
        ('"a" :EUROPARL "b"', "aligned corpora"),
        ('"a" within europarl: "b"', "aligned corpora"),
        ('[ws("a", "object", "b")]', "function ws"),
        ('[word~"a"]', "thesaurus"),
        ('"a"+?', "lazy repetition"),
        ('"a" []* "b" within 2 s', "several regions"),
        ('"a" expand to 2 s', "by a number"),
        ('x:("a" "b")', "label on more than one token"),
        ('(meet ("a" "b") "c" -1 1)', "sequence in meet"),
        ('"a" ("b" within s)', "one part of a query"),
        ('[word >= "m"]', "text by size"),
        ('(?traditional) "a"', "matching strategy"),
    ],
)
def test_what_other_tools_have_is_refused_by_name(concord, query, name):
    message = concord("--query", query, status=2).stderr
    assert name in message
    assert "not supported" in message
