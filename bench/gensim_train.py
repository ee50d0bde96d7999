"""The standard run in gensim: gensim_train.py CORPUS MODEL THREADS OUTPUT."""

import sys

from gensim.models import Word2Vec

corpus, model, threads, output = sys.argv[1:]
Word2Vec(
    corpus_file=corpus,
    sg=model == "skipgram",
    alpha=0.025 if model == "skipgram" else 0.05,
    vector_size=100,
    window=8,
    negative=5,
    sample=1e-4,
    min_count=5,
    epochs=5,
    workers=int(threads),
).wv.save_word2vec_format(output, binary=True)
