"""Time `distances` on a labelled corpus, and say how well each grouping agrees with the labels.

python bench/distances.py CORPUS [NAME...]
"""

import subprocess
import sys
import tempfile
import time

from compbench.results.distances import DistancesResult

SETTINGS = {
    "default": "",
    "consensus": "--consensus",
    "delta": "--measure delta",
    "sweep": "--measure delta:mfw=200..2000/200 --consensus",
    "characters": "--measure delta:features=characters:n=4",
    "eder": "--measure delta:distance=eder:mfw=1000 --linkage ward",
}
#: On 100 English novels and two cores: the most seconds, and the least share of nearest neighbours.
TARGETS = {"sweep": (20, 0.9), "consensus": (120, 0.9)}


def main(corpus: str, *names: str) -> None:
    for name in names or SETTINGS:
        with tempfile.TemporaryDirectory() as out:
            command = [sys.executable, "-m", "compbench", "distances", corpus, *SETTINGS[name].split()]
            began = time.perf_counter()
            subprocess.run([*command, "--no-cache", "--out", out], check=True, stdout=subprocess.DEVNULL)
            seconds, found = time.perf_counter() - began, DistancesResult.load(out).agreement
        assert found, "the corpus needs labels"
        target = "  target {} s, {:.0%}".format(*TARGETS[name]) if name in TARGETS else ""
        print(
            f"{name:<11}{seconds:6.1f} s  nearest {found.nearest:4.0%} of {found.documents}  "
            f"branches {found.branches} of {len(found.authors)}  Rand {found.rand_index:.2f}{target}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
