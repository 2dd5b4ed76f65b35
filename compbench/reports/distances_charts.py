"""The figures of `distances`, made to be read for ten documents or for thousands."""

import numpy as np

from compbench.methods.distances.maps import force_layout
from compbench.methods.distances.trees import forks_of, leaf_order
from compbench.reports.charts import Axis, Heatmap, Map, Tree
from compbench.reports.folding import folded
from compbench.reports.layout_heatmap import LABELLED
from compbench.reports.layout_tree import PAGE_LEAVES
from compbench.results.distances import DistancesResult

#: A map names every document up to the first of these numbers, and never more than the second.
_ALL_NAMED, _MOST_NAMED = 40, 120


class Figures:
    def __init__(self, result: DistancesResult, measure: str) -> None:
        self._result, self._measure = result, measure
        self._order = leaf_order(forks_of(result.linkage))
        # Numbered along the tree, so that authors who stand near each other differ in colour.
        self._authors = list(dict.fromkeys(filter(None, (result.authors[leaf] for leaf in self._order))))
        numbers = {author: number for number, author in enumerate(self._authors)}
        self._groups = [numbers.get(author) for author in result.authors]

    def dendrogram(self) -> Tree:
        result = self._result
        title = "Dendrogram of the mean distances" if result.consensus else "Dendrogram"
        axis = Axis(self._measure + ", by Ward's method" * (result.settings["linkage"] == "ward"))
        return Tree(title, axis, result.labels, forks_of(result.linkage), self._groups)

    def consensus(self) -> Tree:
        return Tree("Consensus tree", None, self._result.labels, self._result.consensus, self._groups)

    def on_one_page(self, tree: Tree) -> Tree:
        return folded(tree, self._authors) if len(tree.labels) > PAGE_LEAVES else tree

    def map(self) -> Map:
        points, shares = self._result.scaling
        first, second = (
            Axis(f"Dimension {at} ({share:.1%} of the variance)") for at, share in enumerate(shares, 1)
        )
        return Map(
            "Map by classical scaling",
            (first, second),
            self._result.labels,
            points,
            self._groups,
            self._authors,
            self._named(),
        )

    def network(self) -> Map:
        result = self._result
        points = force_layout(result.links, self._order)
        return Map(
            "Network of nearest neighbours",
            None,
            result.labels,
            points,
            self._groups,
            self._authors,
            self._named(),
            result.links,
        )

    def heatmap(self) -> Heatmap:
        result, order = self._result, self._order
        names = [(result.labels if len(order) <= LABELLED else result.authors)[leaf] for leaf in order]
        # The diagonal's zeros would take up most of the scale. They get the strongest colour.
        apart = result.values[~np.eye(len(order), dtype=bool)]
        # Among many, so would a few duplicates.
        beyond = 0 if len(order) <= LABELLED else 0.005
        closest, farthest = np.quantile(apart, [beyond, 1 - beyond]).tolist()
        scale = Axis(
            self._measure + ", with the extreme 1% clipped" * bool(beyond),
            farthest or 1.0,
            closest if closest < farthest else 0.0,
        )
        return Heatmap(
            "Distances, in the order of the tree", names, names, result.values[np.ix_(order, order)], scale
        )

    def _named(self) -> list[int]:
        """Among many, those that their author's name does not place: the unlabelled and the strays."""
        result = self._result
        if len(result.names) <= _ALL_NAMED:
            return sorted(self._order, key=lambda document: bool(result.authors[document]))
        unlabelled = [document for document in self._order if not result.authors[document]]
        strays = result.agreement.strays if result.agreement else []
        return [*unlabelled[:: len(unlabelled) // _MOST_NAMED + 1], *(strays if len(strays) <= 12 else [])]
