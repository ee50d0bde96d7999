"""A peer's time and result for a job on vectors: peer_vectors.py JOB REPORT VECTORS [TEST]."""

import json
import sys
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

job, report, path, *test = sys.argv[1:]
result = 0.0
started = time.perf_counter()
vectors = KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin"))
if job != "load":
    started = time.perf_counter()

if job == "analogies":
    result = vectors.evaluate_word_analogies(*test)[0]
elif job == "similarity":
    result = vectors.evaluate_word_pairs(*test)[1][0]
elif job == "neighbours":
    units = vectors.get_normed_vectors()
    for first in range(0, len(units), 512):
        np.argpartition(units[first : first + 512] @ units.T, -11)
Path(report).write_text(json.dumps([time.perf_counter() - started, float(result)]))
