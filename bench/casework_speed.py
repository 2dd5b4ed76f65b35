"""The time of a plain case, against another installation's. Target: at most 1.5 times that of 0.1.0.

python bench/casework_speed.py OTHER_COMPBENCH attribute|verify ARGUMENTS...
"""

import subprocess
import sys
import tempfile
import time


def seconds(program, arguments):
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        subprocess.run([*program, *arguments, "--no-cache", "--out", out], check=True, capture_output=True)
        return time.perf_counter() - start


if __name__ == "__main__":
    other, *arguments = sys.argv[1:]
    ours, theirs = (seconds(program, arguments) for program in ([sys.executable, "-m", "compbench"], [other]))
    print(f"{ours:.1f} s against {theirs:.1f} s: {ours / theirs:.2f} times")
