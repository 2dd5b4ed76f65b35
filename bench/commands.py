"""Time and peak memory of every command, from the command line and from Python, on three invented shapes.

python bench/commands.py [--scales 1,10] [--shapes books,short,crowd] [--only run,attribute]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress

import psutil
from shapes import invent

# Authors, documents an author, their length, probes an author, their length.
SHAPES = {
    "books": lambda scale: (6, 3, 100_000 * scale, 2, 20_000),
    "short": lambda scale: (20, 25 * scale, 1500, 5 * scale, 1500),
    "crowd": lambda scale: (100 * scale, 2, 2000, 10, 150),
}
ONE, OTHER = "test/author0/0.txt", "known/author0/0.txt"
# The command, its arguments, and its options.
COMMANDS = {
    "run ngram": ("run", ["known"], {"test": "test", "compressors": "ngram", "no_cache": True, "out": "o"}),
    "report": ("report", ["o"], {}),
    "run zlib,ppm": ("run", ["known"], {"compressors": "zlib,ppm", "probe_size": 150, "no_cache": True}),
    "attribute": ("attribute", ["known", ONE], {"no_cache": True}),
    "verify": ("verify", [OTHER, ONE], {"background": "known", "no_cache": True}),
    "run-verify": ("run-verify", ["known"], {"no_cache": True}),
    "inspect": ("inspect", ["known"], {}),
    "distances": ("distances", ["known/author0"], {"compressor": "zlib", "no_cache": True}),
    "audit": ("audit", ["known"], {"compressors": "zlib", "no_cache": True}),
    "cost": ("cost", [ONE, OTHER], {}),
}


def measure(line, folder):
    """Wall seconds, and the peak of the memory that the process and its workers hold together."""
    began, peak = time.perf_counter(), 0
    environment = os.environ | {"COMPBENCH_CACHE_DIR": f"{folder}/cache"}
    process = psutil.Popen(line, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.1)
            return "failed" if status else f"{time.perf_counter() - began:.1f} s, {peak / 1e6:,.0f} MB"


def both_ways(name, arguments, options, folder):
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}")
        for key, value in options.items()
    ]
    call = f"import compbench; compbench.{name.replace('-', '_')}(*{arguments}, **{options})"
    lines = [sys.executable, "-m", "compbench", name, *arguments, *flags], [sys.executable, "-c", call]
    return [measure(line, folder) for line in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("scales", "1,10"), ("shapes", ",".join(SHAPES)), ("only", "")):
        parser.add_argument(f"--{name}", default=default)
    asked = parser.parse_args()
    print("| Shape | Scale | Command | Command line | Python |\n| --- | --- | --- | --- | --- |")
    for shape in asked.shapes.split(","):
        for scale in map(int, asked.scales.split(",")):
            with tempfile.TemporaryDirectory() as folder:
                invent(folder, *SHAPES[shape](scale))
                for label, (name, arguments, options) in COMMANDS.items():
                    if not asked.only or name in asked.only.split(","):
                        cells = [shape, str(scale), label, *both_ways(name, arguments, options, folder)]
                        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
