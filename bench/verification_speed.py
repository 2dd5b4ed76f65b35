"""Time the ensemble on 500 PAN problems: python bench/verification_speed.py PAN [JOBS]

PAN is a folder of PAN 2014's training sets. The problems of four are answered after training on the English
essays' 200, with an empty cache. The target is 60 s on two cores.
"""

import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path

import compbench

TRAINING = "pan14_en_essays"
TESTED = ("pan14_en_essays", "pan14_en_novels", "pan14_gr_articles", "pan14_sp_articles")


def main(pan: Path, jobs: int | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        problems = Path(scratch, "problems")
        for name in TESTED:
            for folder in filter(Path.is_dir, (pan / name).iterdir()):
                shutil.copytree(folder, problems / f"{name}-{folder.name}")
        began = time.perf_counter()
        result = compbench.run_verify(
            pan / TRAINING, test=problems, jobs=jobs, no_cache=True, out=Path(scratch, "out")
        )
        seconds = time.perf_counter() - began
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        cpu = sum(usage.ru_utime + usage.ru_stime for usage in usages)
        print(f"{len(result.answers)} problems in {seconds:.1f} s ({cpu:.1f} s of CPU)")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else None)
