"""`align` and `change` in Python."""

import numpy as np
import pandas as pd

import wordwarp


def test_align_rotates_a_copy_with_its_ngrams(lines):
    vectors = wordwarp.FastText(lines, vector_size=4, bucket=99, sample=0).wv
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(4, 4)))[0]
    to = vectors.vectors_for_all(vectors.index_to_key)
    to.vectors = to.vectors @ rotation
    aligned = wordwarp.align(vectors, to)
    np.testing.assert_allclose(
        aligned[["a1", "unseen"]], vectors[["a1", "unseen"]] @ rotation, atol=1e-3
    )


def test_change_compares_two_parts_of_a_table(lines):
    later = [
        [{"a0": "b0"}.get(word, "a0" if word == "b0" else word) for word in line] for line in lines
    ]
    corpus = wordwarp.Corpus(
        pd.DataFrame({"text": map(" ".join, lines + later), "year": [1] * 200 + [2] * 200})
    )
    table = wordwarp.change(
        corpus,
        corpus,
        before_where="year = 1",
        after_where="year = 2",
        dim=6,
        epochs=20,
        sample=0,
        resamples=3,
        limit=2,
    )
    assert sorted(zip(table["word"], (own[0] for own in table["after"]), strict=True)) == [
        ("a0", "b"),
        ("b0", "a"),
    ]
