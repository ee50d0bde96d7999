"""Corpora of tokens from elsewhere. The documents have just what spaCy's and Stanza's have."""

from types import SimpleNamespace as Fake

import pandas as pd
import pytest

import wordwarp


def cells(corpus, query, column="node", **options):
    return corpus.concordance(query=query, **options)[column]


def test_rows_of_any_kind():
    rows = [("The", "DET", "the"), ("cats", "NOUN", "cat"), ("#", "SYM"), "New\tYork"]
    corpus = wordwarp.Corpus.from_rows(rows)
    assert cells(corpus, '[lemma="cat"] [pos="SYM"] []') == ["cats # New York"]

    frame = pd.DataFrame(
        {
            "Form": ["Cats", "sleep", ".", "Dogs", "bark"],
            "UPOS": ["NOUN", "VERB", None, "NOUN", "VERB"],
            "head": [2, 0, None, 2, 0],
            "sentence": [1, 1, 1, 2, 2],
            "document": ["a", "a", "a", "b", "b"],
            "space_after": [True, False, True, True, True],
        }
    )
    for given in frame, frame.to_dict("records"):
        corpus = wordwarp.Corpus.from_rows(given)
        assert sorted(corpus.layers) == ["head", "pos", "word"]
        assert cells(corpus, '<s> [head="2"] []+ </s>') == ["Cats sleep.", "Dogs bark"]
        assert cells(corpus, '[pos="VERB"]', "document") == ["tokens#a", "tokens#b"]


def test_bad_rows_are_named():
    with pytest.raises(ValueError, match="row 2 has no word"):
        wordwarp.Corpus.from_rows([{"word": "a"}, {"lemma": "b"}])
    with pytest.raises(ValueError, match="row 1 has 4 cells"):
        wordwarp.Corpus.from_rows([("a", "b", "c", "d")])
    with pytest.raises(ValueError, match="no document of spaCy or Stanza"):
        wordwarp.Corpus.from_documents(["plain text"])


def test_spacy_s_spaces_are_no_words_and_heads_follow():
    rows = [("Kind", 2, "amod", ""), ("\n", 0, "dep", ""), ("hearts", 2, "ROOT", "")]
    rows.append(("!", 2, "punct", ""))
    tokens = [
        Fake(i=i, text=text, is_space=text.isspace(), whitespace_=space, dep_=label, morph="")
        for i, (text, _, label, space) in enumerate(rows)
    ]
    for token, (text, head, *_) in zip(tokens, rows, strict=True):
        vars(token).update(
            head=tokens[head], lemma_=text.rstrip("s"), pos_="X", tag_="", ent_type_=""
        )
    document = Fake(sents=[tokens], has_annotation=lambda name: True)
    corpus = wordwarp.Corpus.from_documents([(document, {"year": 1900}), document])
    assert cells(corpus, "[]{3}", where="year = 1900") == ["Kind hearts!"]
    sketch = corpus.sketch("heart")
    assert (sketch["relation"], sketch["word"], list(sketch["count"])) == (["amod"], ["kind"], [2])


def test_stanza_s_contractions():
    def token(text, *lemmas):
        others = dict.fromkeys(["upos", "xpos", "feats", "head", "deprel"])
        words = [Fake(text=lemma, lemma=lemma, **others) for lemma in lemmas]
        return Fake(text=text, words=words, ner=None, spaces_after=" ")

    document = Fake(sentences=[Fake(tokens=[token("do", "de", "o"), token("mar", "mar")])])
    assert cells(wordwarp.Corpus.from_documents(document), '[lemma="de"] [] "mar"') == ["do mar"]


def test_a_tagger_is_trained_and_used(tmp_path):
    line = "{}\t{}\t{}\t{}\t_\t_\t_\t_\t_\t_\n".format
    (tmp_path / "a.conllu").write_text(
        (line(1, "kind", "kind", "ADJ") + line(2, "hearts", "heart", "NOUN") + "\n") * 20
    )
    (tmp_path / "a.txt").write_text("kind hearts\n\nkind hearts")
    tagger = wordwarp.train_tagger(
        treebank=tmp_path / "a.conllu", output=tmp_path / "t", source="us"
    )
    corpus = wordwarp.Corpus(tmp_path / "a.txt", tagger=tagger, cache_dir=tmp_path / "cache")
    assert corpus.tagger_source == "us (40 words)"
    sketch = corpus.sketch("heart", pos="NOUN")
    assert (sketch["relation"], list(sketch["count"])) == (["modifier"], [2])
    assert "model-labelled" in sketch.method
    model = wordwarp.Word2Vec(
        corpus_file=tmp_path / "a.txt", tagger=tagger, layer="lemma", min_count=1
    )
    assert sorted(model.wv.index_to_key) == ["heart", "kind"]
