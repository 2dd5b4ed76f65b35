"""The report of `distances`, and its tree in Newick's form."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from compbench.reports.charts import Axis, Heatmap, Tree
from compbench.reports.page import Items, Page, Section, Table, number
from compbench.reports.wording import counted, printable
from compbench.storage.folder import read_record
from compbench.storage.tables import read_matrix

MATRIX, TREE = "distances.csv", "tree.nwk"
_MEASURES = {"ncd": "NCD", "cbc": "CBC", "delta": "Delta"}


def newick(names: Sequence[str], linkage: NDArray[np.float64]) -> str:
    """The path between two leaves is as long as the distance at which they join. Every name is quoted."""
    nodes = ["'{}'".format(printable(name).replace("'", "''")) for name in names]
    heights = [0.0] * len(names)
    for *children, distance, _ in linkage.tolist():
        branches = []
        for child in map(int, children):
            branches.append(f"{nodes[child]}:{max(distance / 2 - heights[child], 0):.9f}")
            nodes[child] = ""
        nodes.append(f"({','.join(branches)})")
        heights.append(distance / 2)
    return f"{nodes[-1]};\n"


def distances_page(folder: Path) -> Page:
    from scipy.cluster.hierarchy import leaves_list

    record = read_record(folder)
    settings, authors, linkage = record["settings"], record["authors"], np.array(record["linkage"])
    names, _, matrix = read_matrix(folder / MATRIX)
    measure = _MEASURES[settings["measure"]]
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
        f"{measure} by {settings['method']}, on {part}, in the units {settings['units']}. "
        "A distance is the mean of both orders, and the tree joins by average linkage. "
        f"The figures are in {MATRIX} and {TREE}."
    )
    versions = [f"Version of {name}: {version}." for name, version in record["versions"].items() if version]
    return Page(
        f"Distances in {record['corpus']['name']}",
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
                            *record["notes"],
                            *versions,
                            f"The corpus's fingerprint is {record['corpus']['fingerprint']}.",
                        ]
                    ),
                ],
            ),
        ],
        record["warnings"],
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
