"""Print Tables 1, 2, 3 and 5 of Kukushkina, Polikarpov and Khmelev (2001) for a corpus.

python bench/paper_tables.py CORPUS [--tables 1 2 3 5] [--control-size 50000] [--jobs N] [--no-cache]
"""

import argparse
import tempfile
import time
from pathlib import Path

import pandas as pd

import compbench

CASES = {"wordforms": "(a)", "lemmas": "(b)", "pos": "(c)", "tags": "(d)"}
STATISTICS = {"markov:smoothing=0": "pairs", "markov:order=0:smoothing=0": "single"}
PAIRS = next(iter(STATISTICS))
# The paper cuts nothing, and corrects nothing.
DESIGN = {"probe_size": "all", "reference_size": "all", "measures": "conditional"}
RANKS = {"r0": "0", "r1": "1", "r2": "2", "r3": "3", "r4": "4", "r5plus": "5+"}


def rank_table(ranks: pd.DataFrame, names: pd.Series) -> str:
    scored = ranks["status"] == "ok"
    table = ranks.loc[scored, list(RANKS)].astype(int).rename(columns=RANKS)
    table["M"] = ranks["mean_rank"][scored].map("{:.2f}".format)
    table["accuracy"] = ranks["accuracy"][scored].map("{:.0%}".format)
    table = table.astype(str).reindex(ranks.index, fill_value="")
    table.loc[~scored, "accuracy"] = ranks["status"]
    return table.set_axis(list(names)).to_string()


def case_table(ranks: pd.DataFrame, cases: list[str]) -> str:
    rows = pd.concat(
        ranks[(ranks["units"] == units) & (ranks["method"] == method)]
        for units in cases
        for method in STATISTICS
    )
    return rank_table(
        rows, rows["units"].map(CASES) + " " + rows["units"] + ", " + rows["method"].map(STATISTICS)
    )


def author_table(authors: pd.DataFrame) -> str:
    """Each cell is the least, (the mean) and the greatest."""
    pairs = authors[authors["method"] == PAIRS].set_index("author")

    def spread(rows: pd.DataFrame, name: str, unit: int = 1) -> pd.Series:
        columns = rows[[f"least_{name}", f"mean_{name}", f"greatest_{name}"]].dropna() / unit
        return columns.apply(lambda row: "{:.0f} ({:.1f}) {:.0f}".format(*row), axis=1)

    words = pairs[pairs["units"] == "wordforms"]
    ranks = {case: spread(pairs[pairs["units"] == units], "rank") for units, case in CASES.items()}
    table = pd.DataFrame({"texts": words["texts"], "thousand letters": spread(words, "size", 1000), **ranks})
    return table.fillna("").to_string()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--tables", nargs="+", type=int, choices=(1, 2, 3, 5), default=(1, 2, 3, 5))
    parser.add_argument(
        "--control-size", type=int, default=50_000, help="letters in a control text of Table 5"
    )
    parser.add_argument("--language")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--no-cache", action="store_true")
    asked = parser.parse_args()

    def run(**settings):
        started = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            shared = {"language": asked.language, "jobs": asked.jobs, "no_cache": asked.no_cache}
            result = compbench.run(asked.corpus, out=Path(folder, "run"), **shared, **settings)
        print(f"\nComputed in {time.perf_counter() - started:.0f} s")
        return result

    if {1, 2, 3} & set(asked.tables):
        result = run(
            protocol="loo", compressors="none", baselines=list(STATISTICS), units=list(CASES), **DESIGN
        )
        if 1 in asked.tables:
            print("\nTable 1. Sequences of letters", case_table(result.ranks, list(CASES)[:2]), sep="\n")
        if 2 in asked.tables:
            print("\nTable 2. Grammatical classes", case_table(result.ranks, list(CASES)[2:]), sep="\n")
        if 3 in asked.tables:
            print("\nTable 3. Sizes and ranks by author", author_table(result.authors), sep="\n")
    if 5 in asked.tables:
        result = run(compressors="paper", probe_size=asked.control_size, probes_per_text=1)
        stand_ins = {row.method for row in result.rows if row.stand_in}
        ranks = result.ranks.sort_values("method", key=lambda methods: methods.replace(PAIRS, "~"))
        names = ranks["method"].map(lambda method: f"{method} (stand-in)" if method in stand_ins else method)
        print("\nTable 5. Compression programs", rank_table(ranks, names), sep="\n")
        if short := int((result.probes["length"] < asked.control_size).sum()):
            print(f"{short} control texts are under {asked.control_size:,} letters, for want of longer.")


if __name__ == "__main__":
    try:
        main()
    except compbench.CompbenchError as error:
        raise SystemExit(error) from None
