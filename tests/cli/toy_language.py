"""A made-up language whose right tokens, tags and lemmas are known, as a treebank and as text.

Plurals end in -ek and past verbs in -ot. Some stems are nouns and verbs alike, and only their
place tells which. `zul` is written for `zu la`, and `-mi` after a verb is a word of its own.
"""

import random
from dataclasses import dataclass, field


@dataclass
class Token:
    text: str
    # Each is a form, a lemma, a UPOS and an XPOS.
    words: list = field(default_factory=list)
    space_after: bool = True


def word(form, lemma, upos, xpos):
    return Token(form, [(form, lemma, upos, xpos)])


def stems(seed, count):
    rng = random.Random(seed)
    return [
        "".join(rng.choice("bdfgnprs") + rng.choice("aeiou") for _ in range(3))
        for _ in range(count)
    ]


def noun_phrase(rng, vocabulary):
    stem = rng.choice(vocabulary)
    if rng.random() < 0.15:
        name = stem.capitalize()
        return [word("Dok.", "Dok.", "PROPN", "TITLE"), word(name, name, "PROPN", "NAME")]
    tokens = [word("la", "la", "DET", "ART")]
    if rng.random() < 0.4:
        adjective = rng.choice(vocabulary) + "lim"
        tokens.append(word(adjective, adjective, "ADJ", "A"))
    ending, xpos = rng.choice([("", "SG"), ("ek", "PL")])
    return [*tokens, word(stem + ending, stem, "NOUN", xpos)]


def sentence(rng, vocabulary):
    stem = rng.choice(vocabulary)
    ending, xpos = rng.choice([("", "NOW"), ("ot", "PAST")])
    verb = word(stem + ending, stem, "VERB", xpos)
    tokens = [*noun_phrase(rng, vocabulary), verb]
    if rng.random() < 0.2:
        tokens[-1] = Token(verb.text + "-mi", [*verb.words, ("mi", "mi", "PRON", "P")])
    tokens += noun_phrase(rng, vocabulary)
    if rng.random() < 0.4:
        tokens[-1].space_after = False
        noun = rng.choice(vocabulary)
        tokens += [
            word(",", ",", "PUNCT", ","),
            Token("zul", [("zu", "zu", "ADP", "PREP"), ("la", "la", "DET", "ART")]),
            word(noun, noun, "NOUN", "SG"),
        ]
    if tokens[0].text == "la":
        tokens[0] = word("La", "la", "DET", "ART")
    tokens[-1].space_after = False
    stop = rng.choice("..?")
    return [*tokens, word(stop, stop, "PUNCT", ".")]


def sentences(seed, count, vocabulary=300):
    """Those of different seeds have hardly a stem in common."""
    rng, own = random.Random(seed), stems(seed, vocabulary)
    return [sentence(rng, own) for _ in range(count)]


def text_of(tokens):
    return "".join(token.text + " " * token.space_after for token in tokens).strip()


def words_of(some):
    return [each for tokens in some for token in tokens for each in token.words]


def to_conllu(some):
    lines = []
    for number, tokens in enumerate(some):
        lines += [f"# sent_id = s{number}", f"# text = {text_of(tokens)}"]
        at = 0
        for token in tokens:
            misc = "_" if token.space_after else "SpaceAfter=No"
            if len(token.words) > 1:
                lines.append(f"{at + 1}-{at + 2}\t{token.text}" + "\t_" * 7 + f"\t{misc}")
                misc = "_"
            for each in token.words:
                at += 1
                lines.append("\t".join([str(at), *each, "_", str(at - 1), "dep", "_", misc]))
        lines.append("")
    return "\n".join(lines) + "\n"
