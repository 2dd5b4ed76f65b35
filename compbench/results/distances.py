"""The distances between documents, with their trees, their map and their network."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from compbench.methods.distances import Matrix
from compbench.methods.distances.agreement import Agreement, agreement_of
from compbench.methods.distances.maps import Edge, Scaling, classical_scaling, links
from compbench.methods.distances.trees import Fork, forks_of
from compbench.results.newick import cladogram, dendrogram, tip_labels
from compbench.results.result import Files, Result, frame
from compbench.results.short_names import short_names
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import matrix_csv, read_matrix, read_table, table_csv

if TYPE_CHECKING:
    import pandas as pd

MATRIX, TREE, TREES, EDGES, NODES = "distances.csv", "tree.nwk", "trees.nwk", "edges.csv", "nodes.csv"


@dataclass(eq=False, repr=False)
class DistancesResult(Result):
    kind = "distances"
    patterns = MATRIX, "*.nwk", EDGES, NODES

    names: list[str]
    #: For a consensus, the mean of all the matrices.
    values: Matrix
    links: list[Edge]
    #: Those that a consensus is made of, in Newick's form.
    trees: list[str]
    #: Each setting of the sweep, and the part of the documents that it compared.
    methods: list[dict[str, Any]] = field(kw_only=True)
    authors: list[str] = field(kw_only=True)
    #: What the labels are, if not authors.
    label_name: str = field(default="author", kw_only=True)
    #: The tree of `values`, in SciPy's form.
    linkage: list[list[float]] = field(kw_only=True)
    consensus: list[Fork] = field(default_factory=list, kw_only=True)

    @cached_property
    def matrix(self) -> pd.DataFrame:
        return frame(self.values, index=self.names, columns=self.names).rename_axis("document")

    @property
    def newick(self) -> str:
        return (cladogram if self.consensus else dendrogram)(tip_labels(self.names), self.forks)

    @property
    def nodes(self) -> pd.DataFrame:
        return frame(self._node_rows()).set_index("Id")

    @property
    def edges(self) -> pd.DataFrame:
        return frame(self._edge_rows())

    @cached_property
    def forks(self) -> list[Fork]:
        return self.consensus or forks_of(self.linkage)

    @cached_property
    def labels(self) -> list[str]:
        """The names as figures show them."""
        return short_names(self.names, self.authors)

    @cached_property
    def scaling(self) -> Scaling:
        return classical_scaling(self.values)

    @cached_property
    def agreement(self) -> Agreement | None:
        return agreement_of(self.authors, self.values, self.linkage, self.forks)

    def files(self, folder: ResultFolder) -> Files:
        yield MATRIX, matrix_csv("document", self.names, self.names, self.values)
        yield TREE, self.newick
        if self.trees:
            yield TREES, "".join(self.trees)
        yield EDGES, table_csv(self._edge_rows())
        yield NODES, table_csv(self._node_rows())

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[str], Matrix, list[Edge], list[str]]:
        names, _, values = read_matrix(folder / MATRIX)
        if record["format"] == 1:
            _upgrade(record)
            return names, values, edges_of(links(values, np.arange(len(names)))), []
        record["consensus"] = [Fork(*fork) for fork in record["consensus"]]
        number = {name: index for index, name in enumerate(names)}
        edges = [
            Edge(number[row["Source"]], number[row["Target"]], int(row["Weight"]))
            for row in read_table(folder / EDGES)
        ]
        trees = (folder / TREES).read_text("utf-8").splitlines(keepends=True) if record["consensus"] else []
        return names, values, edges, trees

    def _edge_rows(self) -> list[dict[str, object]]:
        """Under the headings that Gephi knows."""
        return [
            {
                "Source": self.names[source],
                "Target": self.names[target],
                "Weight": weight,
                "Type": "Undirected",
            }
            for source, target, weight in self.links
        ]

    def _node_rows(self) -> list[dict[str, object]]:
        columns = (
            self.names,
            self.labels,
            self.authors,
            tip_labels(self.names),
            *self.scaling.points.T.tolist(),
        )
        headings = "Id", "Label", "author", "tip", "dimension_1", "dimension_2"
        return [dict(zip(headings, row, strict=True)) for row in zip(*columns, strict=True)]


def edges_of(weights: Counter[tuple[int, int]]) -> list[Edge]:
    return [Edge(*pair, weight) for pair, weight in sorted(weights.items())]


def _upgrade(record: dict[str, Any]) -> None:
    """Format 1 had one setting, on whole documents or their starts, and counted headers."""
    settings = record["settings"]
    method, measure = settings.pop("method"), settings["measure"]
    setting = method if measure.startswith("delta") else f"{measure}:header=true by {method}"
    record["methods"] = [{"setting": setting, "sample": None}]
    settings["linkage"] = "average"
