"""Columns and tables as text, and vectors in model2vec's layout."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

import wordwarp

TEXTS = ['The cat, "the" dog.', None, "<html> the\nend", ""]


@pytest.fixture(params=[pd.DataFrame, pa.table])
def table(request):
    dates = pd.to_datetime(["1999-12-25", None, "2001-02-03", "2005-01-01"])
    return request.param(
        {"title": list("wxyz"), "review": TEXTS, "year": [1999, None, 2001, 2005], "day": dates}
    )


def test_a_table_is_a_corpus_with_fields(table):
    corpus = wordwarp.Corpus(table, text_column="review")
    assert corpus.tokens == 7
    lines = corpus.concordance("the", show="title,year,day", where="year > 2000")
    assert (lines["title"], lines["year"], lines["day"]) == (["y"], ["2001"], ["2001-02-03"])
    assert wordwarp.Corpus(table["review"]).count("the") == 3
    with pytest.raises(ValueError, match="the columns are title, review"):
        wordwarp.Corpus(table)


def test_a_model_reads_a_column_of_texts_or_of_tokens(table):
    options = {"min_count": 1, "sample": 0}
    cut = {"tokenize": "words", "lowercase": True, **options}
    for model in (
        wordwarp.Word2Vec(table["review"], **cut),
        wordwarp.Word2Vec(table, text_column="review", **cut),
    ):
        assert model.wv.index_to_key == ["the", "cat", "dog", "end", "html"]
    tokens = [["New York", "b"], None, ["b"]]
    for column in pd.Series(tokens), pa.array(tokens):
        assert wordwarp.Word2Vec(column, **options).wv.index_to_key == ["b", "New York"]


def test_model2vecs_libraries_read_the_export(tmp_path):
    vectors = wordwarp.KeyedVectors(2)
    vectors.add_vectors(["don't", "new_york", "ação", "हिन्दी", "!"], np.arange(10).reshape(5, 2))
    vectors.save_model2vec(tmp_path / "out")
    ids = (
        Tokenizer.from_file(str(tmp_path / "out/tokenizer.json"))
        .encode("Don't, New_York! AÇÃO हिन्दी")
        .ids
    )
    rows = load_file(tmp_path / "out/model.safetensors")["embeddings"]
    assert rows[ids].tolist() == [[0, 1], [0, 0], [2, 3], [8, 9], [4, 5], [6, 7]]
    assert json.loads((tmp_path / "out/config.json").read_text())["hidden_dim"] == 2
