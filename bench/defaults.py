"""The libraries' defaults beside other settings, on the suite's Russian and Czech trials, in Markdown.

python bench/defaults.py [SPECS]
"""

import sys

import numpy as np

from compbench.api.command import working
from compbench.api.settings import MethodSettings
from compbench.evaluation.contenders import Contender
from compbench.evaluation.leaderboard import cpu_seconds
from compbench.evaluation.scoring import Scoring, stage_of
from compbench.evaluation.suite import TASKS, trials_of
from compbench.plugin.registry import COMPRESSORS, Registry

SPECS = (
    "zstd:block=8KiB,zstd,zstd:block=128KiB,brotli:block=8KiB,brotli:level=9,brotli,"
    "lzma:finder=bt4,lzma,ppmd:order=4,ppmd"
)


def main(specs=SPECS):
    registry = Registry()
    with working(MethodSettings(jobs=1), registry):
        trials = [trials_of(task) for task in TASKS if task.title in ("ru", "cs")]
        print("| Setting | Accuracy | CPU seconds |\n| --- | --: | --: |")
        for choice in registry.select(specs, COMPRESSORS):
            scorings = (Scoring(Contender(choice), ["conditional"], stage_of(each, 0)) for each in trials)
            rows = [row for scoring in scorings for row in scoring.rows()]
            right = np.concatenate([row.ranking.ranks == 0 for row in rows])
            print(f"| `{choice.label}` | {right.mean():.0%} | {cpu_seconds(rows):.0f} |", flush=True)
    print(f"\n{len(right)} probes")


if __name__ == "__main__":
    main(*sys.argv[1:])
