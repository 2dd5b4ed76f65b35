"""Runs with known ranks, for testing what is derived from a run."""

import numpy as np

from compbench.evaluation.rows import Design, Probe, Row
from compbench.results.run import RunResult

AWKWARD = ("007", "=1+1", "NA", "'x", "probe", "<b>&amp;</b>", r"a|b_$c$ \d%", "[red]\x1b[2J", "Ёж, " * 40)


def invented_run(ranks, authors=("Ann", "Bob", "Cyd"), name="novels", sizes=(None,), seeds=(0,), **fields):
    """A run in which, for each method, each probe's true author has the given rank.

    Probes go to the authors in turn, and the candidates that beat an author are the next ones along.
    """
    count, authors = len(authors), tuple(authors)
    corpus = {"name": name, "fingerprint": name * 2, "authors": count, "documents": 9, "characters": 900}
    run = RunResult(
        settings={"corpus": name, "protocol": "holdout"},
        corpus=corpus,
        versions={"compbench": "1"},
        baseline="markov",
    )
    truth = np.arange(len(next(iter(ranks.values())))) % count
    probes = tuple(Probe(f"p{n}", f"text{n}", authors[t], 0, 100, n) for n, t in enumerate(truth))
    for size in sizes:
        for seed in seeds:
            design = Design("letters", size, None, seed, authors, probes, ((100, 200, 600),) * count)
            for number, (method, wanted) in enumerate(ranks.items(), 1):
                scores = (np.arange(count) - truth[:, None]) % count / 3
                scores[np.arange(len(truth)), truth] = (np.array(wanted) + 0.5) / 3
                timing = {"seconds": number / 4, "cpu_seconds": number / 2, "bits_per_symbol": 2.0 + number}
                run.rows.append(Row(method, "conditional", design, "ok", scores, **timing | fields))
    return run
