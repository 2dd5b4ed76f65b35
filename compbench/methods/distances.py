"""Distances between all documents, and the tree that they suggest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.methods.attributors.measures import cbc, ncd, sizes
from compbench.methods.context import current
from compbench.plugin import Attributor, Compressor, Data, References

Matrix = NDArray[np.float64]

FORMULAS = {"ncd": ncd, "cbc": cbc}
#: 25 million pairs, whose matrix alone is half a gigabyte of CSV.
MOST_DOCUMENTS = 5000


def compression_distances(compressor: Compressor, texts: Sequence[Data], measure: str) -> Matrix:
    engine = current().engine
    alone, pairs = sizes(engine, compressor, texts), np.nonzero(~np.eye(len(texts), dtype=bool))
    joint = np.zeros((len(texts), len(texts)))
    joint[pairs] = alone[pairs[0]] + engine.costs(compressor, [(text,) for text in texts], texts, *pairs)
    return _as_distances(FORMULAS[measure](alone[:, None], alone, joint))


def delta_distances(delta: Attributor, texts: Sequence[str]) -> Matrix:
    """Each document is a candidate of its own."""
    each = range(len(texts))
    return _as_distances(
        np.asarray(delta.fit(References(texts, each, each, max(map(len, texts)))).scores(texts))
    )


def _as_distances(values: Matrix) -> Matrix:
    """The mean of both orders, with a zero diagonal, as every clustering program expects."""
    distances = np.maximum((values + values.T) / 2, 0)
    np.fill_diagonal(distances, 0)
    return distances


def average_linkage(distances: Matrix) -> Matrix:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    return np.asarray(linkage(squareform(distances), "average"))
