"""The report of `distances`."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from rich.console import RenderableType

from compbench.reports.charts import Axis, Heatmap, Tree
from compbench.reports.page import Items, Page, Section, Table, number
from compbench.reports.terminal import closing
from compbench.reports.wording import counted
from compbench.results.distances import MATRIX, TREE, DistancesResult

_PRINTED_ROWS = 40
_MEASURES = {"ncd": "NCD", "cbc": "CBC", "delta": "Delta"}


def printed(result: DistancesResult, page: Page) -> list[RenderableType]:
    return closing(page) if len(result.names) <= _PRINTED_ROWS else ["", page.answer]


def page_of(result: DistancesResult) -> Page:
    from scipy.cluster.hierarchy import leaves_list

    settings, authors, linkage = result.settings, result.authors, np.array(result.linkage)
    names, matrix = result.names, result.values.copy()
    measure = _MEASURES[settings["measure"].partition(":")[0]]
    # The diagonal would take up most of the colour scale, and be everyone's nearest.
    np.fill_diagonal(matrix, np.nan)
    nearest = np.nanargmin(matrix, axis=1).tolist()
    order = leaves_list(linkage)
    ordered = [names[index] for index in order]
    low, high = float(np.nanmin(matrix)), float(np.nanmax(matrix))
    heat = matrix[np.ix_(order, order)]
    rows = [(names[i], names[nearest[i]], number(matrix[i, nearest[i]], ".4f")) for i in order]
    part = (
        f"the first {settings['size']:,} symbols of each document" if settings["size"] else "whole documents"
    )
    method = (
        f"{measure} by {result.method}, on {part}, in the units {settings['units']}. "
        "A distance is the mean of both orders, and the tree joins by average linkage. "
        f"The figures are in {MATRIX} and {TREE}."
    )
    versions = [f"Version of {name}: {version}." for name, version in result.versions.items() if version]
    return Page(
        f"Distances in {result.corpus['name']}",
        _answer(measure, names, authors, matrix, nearest),
        [
            Section("Tree", [Tree("Dendrogram", Axis(measure), names, linkage)]),
            Section(
                "Matrix",
                [
                    Heatmap(
                        "Distances, in the order of the tree",
                        ordered,
                        ordered,
                        heat,
                        Axis(measure, high, low),
                    )
                ],
            ),
            Section("Neighbours", [Table("Each document's nearest", ["Document", "Nearest", measure], rows)]),
            Section(
                "Method",
                [
                    method,
                    Items(
                        [
                            *result.notes,
                            *versions,
                            f"The corpus's fingerprint is {result.corpus['fingerprint']}.",
                        ]
                    ),
                ],
            ),
        ],
        result.warnings,
    )


def _answer(
    measure: str, names: list[str], authors: list[str], matrix: NDArray[np.float64], nearest: list[int]
) -> str:
    first, second = divmod(int(np.nanargmin(matrix)), len(names))
    answer = (
        f"Of {counted(len(names), 'document')}, the closest are {names[first]} and {names[second]} "
        f"({measure} {matrix[first, second]:.3f})."
    )
    counts = Counter(filter(None, authors))
    paired = [i for i, author in enumerate(authors) if counts[author] > 1]
    if len(counts) < 2 or not paired:
        return answer
    right = sum(authors[nearest[i]] == authors[i] for i in paired)
    return f"{answer} The nearest has the same author in {right:,} of {len(paired):,} possible cases."
