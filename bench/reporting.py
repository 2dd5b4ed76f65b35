"""Time what a run spends on statistics, saving and its report, on invented scores of any shape.

python bench/reporting.py AUTHORS PROBES METHODS
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def timed(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{step:<22}{time.perf_counter() - wall:6.2f} s, {time.process_time() - cpu:6.2f} s of CPU")


def main(authors: int, probes: int, methods: int) -> None:
    with timed("imports"):
        from rich.console import Console

        from compbench.api.command import finish
        from compbench.evaluation.rows import Design, Probe, Row
        from compbench.reports.terminal import row_line
        from compbench.results.run import RunResult

    names = tuple(f"author {number}" for number in range(authors))
    cut = tuple(Probe(f"text {n}", f"text {n}", names[n % authors], 0, 3000, n) for n in range(probes))
    design = Design("letters", None, None, 0, names, cut, ((3000,) * 50,) * authors)
    random, rows = np.random.default_rng(0), []
    for method in range(methods):
        scores = random.normal(1000, 10, (probes, authors))
        scores[np.arange(probes), design.truth] -= 25
        rows.append(Row(f"m{method}", "conditional", design, "ok", scores, seconds=1, cpu_seconds=1 + method))
    corpus = {
        "name": "invented",
        "fingerprint": "0",
        "authors": authors,
        "documents": probes,
        "characters": 0,
    }
    run, console = RunResult(corpus=corpus, baseline="m0", finished=False), Console(quiet=True)
    with tempfile.TemporaryDirectory() as out:
        folder = RunResult.folder(out)
        with timed("after each row"):
            for row in rows:
                run.rows.append(row)
                run.save(folder)
                console.print(row_line(run, row))
        with timed("tables and report"):
            finish(run, folder, console.print)
        with timed("reading it back"):
            RunResult.load(out)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
