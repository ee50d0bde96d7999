"""Laid out as gensim.models is, so that a script need only change the package's name."""

from wordwarp.models.callbacks import CallbackAny2Vec
from wordwarp.models.fasttext import FastText
from wordwarp.models.keyedvectors import KeyedVectors
from wordwarp.models.phrases import FrozenPhrases, Phrases
from wordwarp.models.sentences import LineSentence, PathLineSentences, Text8Corpus
from wordwarp.models.word2vec import Word2Vec

__all__ = [
    "CallbackAny2Vec",
    "FastText",
    "FrozenPhrases",
    "KeyedVectors",
    "LineSentence",
    "PathLineSentences",
    "Phrases",
    "Text8Corpus",
    "Word2Vec",
]
