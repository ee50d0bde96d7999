"""The standard run in a peer: peer_train.py PEER VARIANT CORPUS THREADS EPOCHS OUTPUT [SEED]."""

import sys
from pathlib import Path

peer, variant, corpus, threads, epochs, output, *seed = sys.argv[1:]
alpha = 0.05 if variant in {"cbow", "subwords"} else 0.025

if peer == "gensim":
    from gensim.models import FastText, Word2Vec

    (FastText if variant == "subwords" else Word2Vec)(
        corpus_file=corpus,
        sg=variant != "cbow",
        hs=variant == "hs",
        alpha=alpha,
        vector_size=100,
        window=8,
        negative=0 if variant == "hs" else 5,
        sample=1e-4,
        min_count=5,
        epochs=int(epochs),
        seed=int(seed[0]) if seed else 1,
        workers=int(threads),
    ).wv.save_word2vec_format(output, binary=True)
else:
    import fasttext

    model = fasttext.train_unsupervised(
        corpus, lr=alpha, ws=8, neg=5, t=1e-4, epoch=int(epochs), thread=int(threads), verbose=0
    )
    # The words' vectors alone, as the others write.
    with Path(output).open("wb") as file:
        file.write(f"{len(model.words)} 100\n".encode())
        for word in model.words:
            file.write(word.encode() + b" " + model.get_word_vector(word).tobytes() + b"\n")
