"""grow_text.py TEXT COPIES FOLDER writes copies of a text, whose vocabulary grows with each.

Every copy after the first gives an ending of its own to a fifth of the rare words. The vocabulary
so grows in step with the text, which is faster than a real one does.
"""

import re
import string
import sys
from collections import Counter
from pathlib import Path

import numpy as np

RARE_BELOW = 20
RESPELT_SHARE = 0.2
WORD = re.compile(rb"[A-Za-z\x80-\xff]*[A-Za-z]")


def ending_of(copy: int) -> bytes:
    letters = string.ascii_lowercase
    return f"q{letters[copy // 26 % 26]}{letters[copy % 26]}".encode()


def main() -> None:
    text, copies, folder = Path(sys.argv[1]).read_bytes(), int(sys.argv[2]), Path(sys.argv[3])
    lower = text.lower()
    counts = Counter(WORD.findall(lower))
    rare = {word: i for i, word in enumerate(w for w, n in counts.items() if n < RARE_BELOW)}
    ends, words = np.array(
        [(found.end(), rare[found[0]]) for found in WORD.finditer(lower) if found[0] in rare]
    ).T
    original = np.frombuffer(text, np.uint8)
    random = np.random.default_rng(1)
    folder.mkdir(exist_ok=True)
    for copy in range(copies):
        respelt = random.random(len(rare)) < (RESPELT_SHARE if copy else 0)
        places = ends[respelt[words]]
        ending = np.frombuffer(ending_of(copy), np.uint8)
        grown = np.insert(original, places.repeat(len(ending)), np.tile(ending, len(places)))
        grown.tofile(folder / f"{copy:03}.txt")


if __name__ == "__main__":
    main()
