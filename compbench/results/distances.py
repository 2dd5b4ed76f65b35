"""The distances between documents, and their tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from compbench.results.result import Files, Result, frame
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import matrix_csv, read_matrix
from compbench.storage.text import printable

if TYPE_CHECKING:
    import pandas as pd

MATRIX, TREE = "distances.csv", "tree.nwk"


@dataclass(eq=False, repr=False)
class DistancesResult(Result):
    kind = "distances"
    patterns = MATRIX, "*.nwk"

    names: list[str]
    values: NDArray[np.float64]
    #: The compressor's or Delta's spec.
    method: str = field(kw_only=True)
    authors: list[str] = field(kw_only=True)
    #: In SciPy's form.
    linkage: list[list[float]] = field(kw_only=True)

    @cached_property
    def matrix(self) -> pd.DataFrame:
        return frame(self.values, index=self.names, columns=self.names).rename_axis("document")

    @property
    def newick(self) -> str:
        return newick(self.names, self.linkage)

    def files(self, folder: ResultFolder) -> Files:
        yield MATRIX, matrix_csv("document", self.names, self.names, self.values)
        yield TREE, self.newick

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[str], NDArray[np.float64]]:
        if record["format"] == 1:
            record["method"] = record["settings"].pop("method")
        names, _, values = read_matrix(folder / MATRIX)
        return names, values


def newick(names: Sequence[str], linkage: Sequence[Sequence[float]]) -> str:
    """The path between two leaves is as long as the distance at which they join. Every name is quoted."""
    nodes = ["'{}'".format(printable(name).replace("'", "''")) for name in names]
    heights = [0.0] * len(names)
    for *children, distance, _ in linkage:
        branches = []
        for child in map(int, children):
            branches.append(f"{nodes[child]}:{max(distance / 2 - heights[child], 0):.9f}")
            nodes[child] = ""
        nodes.append(f"({','.join(branches)})")
        heights.append(distance / 2)
    return f"{nodes[-1]};\n"
