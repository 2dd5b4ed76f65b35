"""Distances between all documents, and the trees, maps and networks that they suggest."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

#: 25 million pairs, whose matrix alone is half a gigabyte of CSV.
MOST_DOCUMENTS = 5000


def as_distances(values: Matrix) -> Matrix:
    """The mean of both orders, with a zero diagonal, as every clustering program expects."""
    distances = np.maximum((values + values.T) / 2, 0)
    np.fill_diagonal(distances, 0)
    return distances


def to_others(distances: Matrix) -> Matrix:
    """A copy in which no document is its own nearest."""
    others = distances.copy()
    np.fill_diagonal(others, np.inf)
    return others
