"""Default settings on corpora of the size that most people have."""

import re
from itertools import islice

from measure import Command
from results import Results
from training import GPU_W2V, Run, Setting, run, table_of_runs

SIZES = 100_000, 500_000, 2_000_000
EFFORTS = "", "--epochs 25 --sample 1e-4", "--epochs 5"


def small_corpora(setting: Setting) -> Results:
    """The corpus's first 0.1, 0.5 and 2 M words: with no flags, tuned by hand, and for 5 epochs."""
    with setting.corpus.open("rb") as file:
        text = file.read(20 * max(SIZES))
    part = setting.scratch / "part.txt"
    command: Command = [
        *(GPU_W2V, "--quiet", "--backend", "cpu", "--threads", setting.threads),
        *("--corpus", part, "--output", setting.vectors),
    ]
    groups: list[dict[str, list[Run]]] = []
    for size in SIZES:
        last_word = next(islice(re.finditer(rb"\S+\s*", text), size - 1, None), None)
        part.write_bytes(text[: last_word.end()] if last_word else text)
        groups.append(
            {
                f"{size / 1e6:g} M, {flags or 'no flags'}": [
                    run(setting, [*command, *flags.split(), "--seed", seed + 1])
                    for seed in range(setting.repeat)
                ]
                for flags in EFFORTS
            }
        )
    yield table_of_runs("Small corpora", groups)
