"""Distances between all documents, and the tree that they suggest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines import Baseline
from compbench.attribution.measures import cbc, ncd
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.plugin.interface import Compressor, Data

Matrix = NDArray[np.float64]

FORMULAS = {"ncd": ncd, "cbc": cbc}
#: 25 million pairs, whose matrix alone is half a gigabyte of CSV.
MOST_DOCUMENTS = 5000


def compression_distances(
    engine: Engine, compressor: Compressor, texts: Sequence[Data], measure: str
) -> Matrix:
    sizes = engine.sizes(compressor, texts)
    if not sizes.all():
        raise CompbenchError(f"{compressor.name} gives a text no size by itself, so it has no {measure}.")
    pairs = np.nonzero(~np.eye(len(texts), dtype=bool))
    joint = np.zeros((len(texts), len(texts)))
    joint[pairs] = sizes[pairs[0]] + engine.costs(compressor, [(text,) for text in texts], texts, *pairs)
    return _as_distances(FORMULAS[measure](sizes[:, None], sizes, joint))


def delta_distances(engine: Engine, delta: Baseline, texts: Sequence[str]) -> Matrix:
    """Each document is a candidate of its own."""
    fitted = delta.fit(texts, range(len(texts)), max(map(len, texts)), engine)
    return _as_distances(fitted.scores(texts, engine))


def _as_distances(values: Matrix) -> Matrix:
    """The mean of both orders, with a zero diagonal, as every clustering program expects."""
    distances = np.maximum((values + values.T) / 2, 0)
    np.fill_diagonal(distances, 0)
    return distances


def average_linkage(distances: Matrix) -> Matrix:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    return np.asarray(linkage(squareform(distances), "average"))
