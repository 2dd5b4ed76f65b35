"""Measures the leaderboard that ships with compbench, and puts its tables and chart into the docs.

    python bench/leaderboard.py                  every in-process compressor, in about 12 minutes
    python bench/leaderboard.py --docs-only      the docs alone, from the shipped rows

It needs the public corpora. Finished rows come from the cache, with the times that they first took.
"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from compbench.api.settings.suite import SuiteSettings
from compbench.api.suite import measure
from compbench.evaluation.leaderboard import BASELINE
from compbench.evaluation.suite import VERSION
from compbench.plugin.registry import COMPRESSORS, Registry
from compbench.reports.figures import figure
from compbench.reports.page import Table, number
from compbench.reports.suite import bits_chart, page_of
from compbench.results.suite import SHIPPED, SuiteResult, read_leaderboard

PAGE = Path(__file__).parent.parent / "docs" / "leaderboard.md"


def measure_all():
    registry = Registry()
    choices = registry.select([BASELINE, "all"], COMPRESSORS)
    in_process = [choice for choice in choices if "external" not in choice.plugin.groups]
    # In one worker, so that each row pays once for loading its code.
    heats, entrants = measure(SuiteSettings(say=print, jobs=1), registry, in_process)
    if failed := [entrant.method for entrant in entrants if entrant.status != "ok"]:
        raise SystemExit(f"The leaderboard stays as it was, since these failed: {failed}")
    shipped = [replace(entrant, measured_here=False, by_name=False) for entrant in entrants]
    shipped.sort(key=lambda entrant: entrant.method)
    SHIPPED.write_text(SuiteResult(VERSION, heats, shipped).as_json(), "utf-8")


def correlations(result):
    coded = [each for each in result.entrants if each.mean_bits]
    bits = np.array([[each.mean_bits, *each.bits] for each in coded])
    accuracies = np.array([[each.right.mean(), *each.accuracies] for each in coded])
    found = [number(spearmanr(-x, y).statistic) for x, y in zip(bits.T, accuracies.T, strict=True)]
    return Table("Correlations", ["whole suite", *(heat.title for heat in result.heats)], [found])


def markdown(table):
    rule = ["--:" if numeric else "---" for numeric in table.numeric]
    lines = (table.header, rule, *table.texts)
    return "".join(
        "| " + " | ".join(cell.strip().replace("*", r"\*") for cell in line) + " |\n" for line in lines
    )


def write_docs():
    """Each table goes under the comment that has its title."""
    result, text = SuiteResult(*read_leaderboard(SHIPPED)), PAGE.read_text("utf-8")
    for table in (*page_of(result).tables, correlations(result)):
        mark = f"<!-- {table.title} -->\n"
        text = re.sub(re.escape(mark) + r"(\|.*\n)*", (mark + markdown(table)).replace("\\", r"\\"), text)
    PAGE.write_text(text, "utf-8")
    PAGE.with_suffix(".svg").write_bytes(figure(bits_chart(result.placings), "svg"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--docs-only", action="store_true")
    if not parser.parse_args().docs_only:
        measure_all()
    write_docs()
