"""Why did full grammatical classes, case (d), give the first paper only 4%?

python bench/paper_question.py CORPUS [--jobs N]

Its formula charges nothing for a transition that a candidate never made, so a sparse reference is cheap where
the alphabet is large. If that is the cause, short references draw the probes, and any smoothing cures it.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

import compbench
from compbench.corpus import read_corpus
from compbench.engine import Engine
from compbench.units import prepare

#: The deciles of the letters that an author has in the paper's Table 3, in thousands.
PAPER_DECILES = (141, 255, 363, 538, 774, 909, 1116, 1396, 1802, 2118, 6912)
CLASSES_PER_LETTER = 20_262_449 / 96_209_964
METHODS = ("markov:smoothing=0", "markov:smoothing=0.01", "markov:smoothing=0.5")
SHORTEST = 3


def with_paper_sizes(authors: dict[str, list[str]]) -> dict[str, list[str]]:
    """Cut each author to the size at the same quantile of the paper's authors, where that is smaller."""
    totals = {author: sum(map(len, texts)) for author, texts in authors.items()}
    quantiles = np.linspace(0, 1, len(totals)), np.linspace(0, 1, len(PAPER_DECILES))
    sizes = np.interp(*quantiles, PAPER_DECILES) * 1000 * CLASSES_PER_LETTER
    return {
        author: [text[: round(len(text) * size / totals[author])] for text in authors[author]]
        for author, size in zip(sorted(totals, key=totals.get), sizes, strict=True)
    }


def measure(authors: dict[str, list[str]], jobs: int | None, **settings) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        shared = {"protocol": "loo", "units": "raw", "compressors": "none", "keep_duplicates": True}
        settings = {"probe_size": "all", "reference_size": "all", "measures": "conditional"} | settings
        result = compbench.run(
            authors, baselines=METHODS, jobs=jobs, out=Path(folder, "run"), **shared, **settings
        )
    accuracy = result.ranks.set_index("method")["accuracy"]
    shortest = sorted(authors, key=lambda author: sum(map(len, authors[author])))[:SHORTEST]
    drawn = result.scores(METHODS[0]).idxmin(axis=1).isin(shortest).mean()
    return {method: f"{accuracy[method]:.0%}" for method in METHODS} | {
        f"to the {SHORTEST} shortest": f"{drawn:.0%}"
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    documents, rows = read_corpus(asked.corpus).documents, {}
    for units in ("pos", "tags"):
        with Engine(asked.jobs) as engine:
            prepared = prepare(documents, units, cache=engine.cache, map=engine.map)
        authors = defaultdict(list)
        for document, symbols in zip(documents, prepared, strict=True):
            authors[document.author].append(symbols)
        # The longest reference that every author can fill, whichever text is left out.
        equal = min(sum(sorted(map(len, texts))[:-1]) for texts in authors.values() if len(texts) > 1)
        name = f"{units}, {len(set().union(*prepared))} classes"
        rows[name, "as they are"] = measure(authors, asked.jobs)
        rows[name, "the paper's sizes"] = measure(with_paper_sizes(authors), asked.jobs)
        rows[name, f"all cut to {equal:,}"] = measure(authors, asked.jobs, reference_size=equal)
    print(pd.DataFrame.from_dict(rows, orient="index").rename_axis(["units", "references"]).to_string())


if __name__ == "__main__":
    main()
