"""What many cores would do, counted on one."""

import json
from dataclasses import replace
from statistics import fmean

from measure import Command, Cost, output_of
from results import Results, Table
from training import SIMULATE, Setting, run_ours, scored


def contention(setting: Setting) -> Results:
    """Cache lines that change hands among 2, 16 and 64 interleaved workers, with their scores."""
    rows = []
    for model in setting.models:
        for workers in 1, 2, 16, 64:
            simulation: Command = [
                *(SIMULATE, "cores", "--quiet", "--threads", workers, "--model", model),
                *("--corpus", setting.corpus, "--output", setting.vectors),
            ]
            lines, runs = [], []
            for seed in range(setting.repeat):
                lines.append(json.loads(output_of([*simulation, "--seed", seed + 1])))
                runs.append(scored(setting, Cost(0, 0)))
            # Memory is the program's own, with as many real threads.
            real = run_ours(replace(setting, threads=workers, repeat=1), model)
            rows.append(
                [
                    f"{model}, {workers}",
                    f"{fmean(each['lines_taken'] for each in lines):.2f}",
                    f"{fmean(each['lines_copied'] for each in lines):.2f}",
                    f"{fmean(each.analogies for each in runs):.3f}",
                    f"{fmean(each.similarity for each in runs):.3f}",
                    f"{real[0].cost.peak_megabytes:.0f}",
                ]
            )
    header = ["Workers", "Lines taken", "Lines copied", "Analogies", "WordSim-353", "Peak MB"]
    yield Table("Cache lines for each trained word", header, rows)
