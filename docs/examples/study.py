"""Prints a word's hits, its collocates and its neighbours in meaning: study.py CORPUS WORD"""

import sys

import wordwarp

path, word = sys.argv[1:]

corpus = wordwarp.Corpus(path)
print(corpus.count(word), "hits")
print("collocates:", *corpus.collocates(word, limit=5)["word"])

model = wordwarp.Word2Vec(corpus_file=path, sg=1, epochs=20, tokenize="words", lowercase=True)
print("neighbours:", *(other for other, _ in model.wv.most_similar(word, topn=5)))
