#!/usr/bin/env bash
# The main jobs, with whatever installation is on PATH.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder/cache XDG_STATE_HOME=$folder/state

for _ in {1..200}; do echo "the cat sat on the mat"; done >text
gpu_w2v --corpus text --quiet
[[ $(gpu_w2v similar --vectors text.bin cat) == *mat* ]]
[[ $(gpu_concord --word ferry --quiet) == *en-the-ferry.txt* ]]
gpu_concord freq --output words.xlsx --quiet
gpu_triples from-vectors --vectors text.bin --store store --neighbours 2 --quiet
[[ $(gpu_triples --store store --format text 'SELECT (COUNT(*) AS ?n) { ?a :similar ?b }') == *10 ]]
wordwarp wait "$(wordwarp submit --corpus text)"

python - <<'END'
import subprocess
import urllib.request

import wordwarp

model = wordwarp.Word2Vec(corpus_file="text", vector_size=7)
assert model.wv.vectors.shape == (5, 7)
assert wordwarp.Corpus("text").count("the") == 400
assert wordwarp.Corpus().freq(output="words.xlsx")["word"]
assert wordwarp.Corpus().documents == 2
assert len(wordwarp.TripleStore("store")) == 15
serve = ["gpu_concord", "serve", "--port=0", "--no-browser", "-q"]
with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
    try:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"<title>" in direct.open(server.stdout.readline().decode().strip()).read()
    finally:
        server.terminate()
END
