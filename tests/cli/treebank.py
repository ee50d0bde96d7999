"""Random annotated text, and plain Python that knows the right answers about it."""

import itertools
from dataclasses import dataclass

WORDS = [
    ("the", "the", "DET", "Definite=Def"),
    ("The", "the", "DET", "Definite=Def"),
    ("and", "and", "CCONJ", ""),
    ("go", "go", "VERB", "Mood=Imp|Tense=Pres"),
    ("went", "go", "VERB", "Mood=Ind|Tense=Past"),
    ("go", "go", "NOUN", "Number=Sing"),
    ("dogs", "dog", "NOUN", "Number=Plur"),
    ('"', '"', "PUNCT", ""),
]


@dataclass
class Token:
    word: str
    lemma: str
    pos: str
    feats: str
    document: int
    position: int
    year: int
    u_who: str
    # The numbers of its regions.
    u: int
    s: int


def random_tokens(rng, documents=6):
    tokens, numbers = [], itertools.count()
    for document in range(documents):
        year, start = rng.choice([1895, 1899, 1900, 1912]), len(tokens)
        for _ in range(rng.randint(1, 5)):
            turn = rng.choice("AB"), next(numbers)
            for sentence in itertools.islice(numbers, rng.randint(1, 3)):
                for word in rng.choices(WORDS, k=rng.randint(1, 8)):
                    tokens.append(
                        Token(*word, document, len(tokens) - start, year, *turn, sentence)
                    )
    return tokens


def groups(tokens, name):
    return [list(own) for _, own in itertools.groupby(tokens, lambda token: getattr(token, name))]


def to_vertical(tokens):
    lines = ["<!-- #vrt positional-attributes: word lemma pos feats -->"]
    for document in groups(tokens, "document"):
        lines.append(f'<text id="{document[0].document}" year="{document[0].year}">')
        for turn in groups(document, "u"):
            lines.append(f'<u who="{turn[0].u_who}">')
            for sentence in groups(turn, "s"):
                rows = [f"{t.word}\t{t.lemma}\t{t.pos}\t{t.feats or '_'}" for t in sentence]
                lines += ["<s>", *rows, "</s>"]
            lines.append("</u>")
        lines.append("</text>")
    return "\n".join(lines) + "\n"
