"""Word sketches, against counts made in plain Python and by the matching CQL."""

import math
import random
from collections import Counter

import pytest
from conftest import ROOT

WORDS = {
    "NOUN": ["heart", "mind", "light"],
    "VERB": ["break", "light"],
    "ADJ": ["kind", "light"],
    "ADV": ["very"],
    "DET": ["the"],
    "ADP": ["of"],
    "AUX": ["be"],
    "CCONJ": ["and"],
}


@pytest.fixture
def sentences(tmp_path):
    """Of a lemma, a tag, a head and a relation. plain.conllu has only the first two."""
    rng = random.Random(1)
    kinds = [(lemma, tag) for tag, lemmas in WORDS.items() for lemma in lemmas]
    made = [
        [
            (*rng.choice(kinds), rng.randint(0, size), rng.choice(["obj", "amod", "punct"]))
            for _ in range(size)
        ]
        for size in rng.choices(range(1, 15), k=2000)
    ]
    for name, has_links in ("linked.conllu", True), ("plain.conllu", False):
        lines = []
        for sentence in made:
            for at, (lemma, tag, head, label) in enumerate(sentence, 1):
                link = f"{head}\t{label}" if has_links else "_\t_"
                lines.append(f"{at}\t{lemma}s\t{lemma}\t{tag}\t_\t_\t{link}\t_\t_\n")
            lines.append("\n")
        (tmp_path / name).write_text("".join(lines))
    return made


def table(concord, *arguments):
    header, *rows = (line.split("\t") for line in concord(*arguments).stdout.decode().splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def counts(rows, column="count"):
    return {(row["relation"], row["word"]): int(row[column]) for row in rows if row[column] != "0"}


def linked_to(sentences, *node):
    pairs = Counter()
    for sentence in sentences:
        for token in sentence:
            if token[2] == 0 or token[3] == "punct":
                continue
            head = sentence[token[2] - 1]
            pairs[token[3] + "_of", head[0]] += token[: len(node)] == node
            pairs[token[3], token[0]] += head[: len(node)] == node
    return +pairs


def test_by_dependencies(concord, sentences):
    rows = table(concord, "sketch", "--corpus", "linked.conllu", "--word", "Light", "--pos", "ADJ")
    assert list(rows[0])[:4] == ["relation", "word", "count", "log_dice"]
    assert counts(rows) == linked_to(sentences, "light", "ADJ")
    tokens = [token for sentence in sentences for token in sentence]
    hits = sum(token[:2] == ("light", "ADJ") for token in tokens)
    frequency = Counter(token[0] for token in tokens)
    for row, after in zip(rows, [*rows[1:], rows[-1]], strict=True):
        dice = 2 * int(row["count"]) / (hits + frequency[row["word"]])
        assert float(row["log_dice"]) == pytest.approx(14 + math.log2(dice), abs=1e-5)
        assert row["relation"] != after["relation"] or float(row["log_dice"]) >= float(
            after["log_dice"]
        )


def test_differences_keep_both_ends_of_each_relation(concord, sentences):
    command = ["sketch", "--corpus", "linked.conllu", "--word", "heart", "--word", "mind"]
    rows = table(concord, *command)
    assert counts(rows) == linked_to(sentences, "heart")
    assert counts(rows, "count_2") == linked_to(sentences, "mind")
    for row in rows:
        gap = float(row["log_dice"]) - float(row["log_dice_2"])
        assert float(row["difference"]) == pytest.approx(gap, abs=1e-5)
    own = [row for row in rows if row["relation"] == "obj"]
    kept = [row for row in table(concord, *command, "--limit", "3") if row["relation"] == "obj"]
    assert kept == [own[0], own[1], own[-1]]


@pytest.mark.parametrize("lemma", ["light", "very"])
def test_the_grammar_is_that_of_the_docs_and_counts_as_its_queries_do(concord, sentences, lemma):
    grammar = (ROOT / "docs/lists.md").read_text().split("```grammar\n")[1].split("```")[0]
    expected = Counter()
    for line in grammar.splitlines():
        relation, cql = line.split(maxsplit=1)
        query = cql.replace("NODE", f'lemma="{lemma}"') + " within s"
        for row in table(
            concord, "freq", "--corpus", "plain.conllu", "--query", query, "--layer", "lemma"
        ):
            expected[relation, row["word"]] += int(row["count"])
    assert counts(table(concord, "sketch", "--corpus", "plain.conllu", "--word", lemma)) == expected
    assert expected


def test_a_grammar_of_one_s_own(concord, sentences, tmp_path):
    (tmp_path / "g").write_text('\ufeff# Mine\r\n\r\nnext\t[NODE] @[word!="NODE"]\r\n')
    command = ["sketch", "--corpus", "linked.conllu", "--word", "heart", "--grammar", "g"]
    assert counts(table(concord, *command)) == Counter(
        ("next", after[0])
        for sentence in sentences
        for own, after in zip(sentence, sentence[1:], strict=False)
        if own[0] == "heart"
    )
    for text, status in ("\nnext [] @[]", 1), ("\nnext [NODE] []", 2), ("\nnext [NODE] @[", 2):
        (tmp_path / "g").write_text(text)
        assert "line 2" in concord.error(*command, status=status)


def test_a_lemma_is_text_and_plain_text_needs_a_tagger(concord, sentences, tmp_path):
    assert table(concord, "sketch", "--corpus", "plain.conllu", "--word", '.*"] | [') == []
    (tmp_path / "a.txt").write_text("a kind heart")
    assert "--tagger" in concord.error("sketch", "--corpus", "a.txt", "--word", "heart", status=2)


@pytest.mark.parametrize("corpus", ["linked.conllu", "plain.conllu"])
@pytest.mark.usefixtures("sentences")
def test_a_row_has_as_many_lines_as_it_counts(concord, corpus):
    light = "--corpus", corpus, "--word", "light", "--pos", "NOUN"
    rows = table(concord, "sketch", *light, "--limit", 2)
    assert len(rows) > 3
    for row in rows:
        lines = table(concord, *light, "--relation", row["relation"], "--form", row["word"])
        assert len(lines) == int(row["count"]), row


def test_matched_forms_and_documents_by_lemma(concord, sentences):
    tokens = [token for sentence in sentences for token in sentence]
    tags = Counter(token[1] for token in tokens if token[0] == "light")
    light = "--corpus", "plain.conllu", "--word", "light"
    rows = table(concord, "freq", *light, "--search-layer", "lemma", "--layer", "pos")
    assert {row["word"]: int(row["count"]) for row in rows} == tags
    lines = table(
        concord, *light, "--layer", "lemma", "--form", "ADJ", "--form-layer", "pos", "--show", "pos"
    )
    assert [line["pos"] for line in lines] == ["ADJ"] * tags["ADJ"]
    [row] = table(concord, "documents", *light, "--layer", "lemma")
    assert (int(row["count"]), int(row["tokens"])) == (tags.total(), len(tokens))
