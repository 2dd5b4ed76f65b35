"""Documents on a plane: by classical scaling, and as a network of nearest neighbours."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.methods.distances import Matrix, to_others

#: What a document gives its nearest neighbour and the two runners-up, as in Eder's consensus networks.
LINK_WEIGHTS = (3, 2, 1)
_STEPS, _GRAVITY = 300, 0.6


class Edge(NamedTuple):
    source: int
    target: int
    weight: int


class Scaling(NamedTuple):
    points: Matrix
    #: Each axis's eigenvalue, as a share of all the positive ones.
    shares: list[float]


def classical_scaling(distances: Matrix) -> Scaling:
    from scipy.linalg import eigh

    products = -0.5 * distances**2
    for axis in (0, 1):
        products -= products.mean(axis, keepdims=True)
    values, vectors = eigh(products, overwrite_a=True, driver="evd")
    values = np.where(values > 1e-12 * values[-1], values, 0)[::-1]
    points = vectors[:, :-3:-1] * np.sqrt(values[:2])
    # An eigenvector's sign is arbitrary, and the map should not flip from one machine to the next.
    points *= np.sign(points[np.abs(points).argmax(axis=0), [0, 1]])
    return Scaling(points, (values[:2] / (values.sum() or 1)).tolist())


def links(distances: Matrix, precedence: NDArray[np.intp]) -> Counter[tuple[int, int]]:
    """The weight that each pair gets from both of its ends. Ties go by the order in `precedence`."""
    others, documents = to_others(distances)[:, precedence], np.arange(len(distances))
    weights: Counter[tuple[int, int]] = Counter()
    for weight in LINK_WEIGHTS[: len(distances) - 1]:
        nearest = others.argmin(axis=1)
        others[documents, nearest] = np.inf
        for document, other in enumerate(precedence[nearest].tolist()):
            weights[min(document, other), max(document, other)] += weight
    return weights


def force_layout(edges: Sequence[Edge], order: Sequence[int]) -> Matrix:
    """Fruchterman and Reingold's, from a circle in the given order, with a pull that keeps islands near."""
    count = len(order)
    sources, targets, weights = np.array(edges).T
    pulls = 4 * (weights / weights.max()) ** 2
    angles = 2 * np.pi * np.argsort(order) / count
    places = (np.sqrt(count) * np.exp(1j * angles)).astype(np.complex64)
    for heat in np.geomspace(np.sqrt(count) / 5, 0.01, _STEPS if count <= 2000 else _STEPS // 4):
        forces = _repulsion(places) - _GRAVITY * places
        along = places[targets] - places[sources]
        along *= np.abs(along) * pulls
        np.add.at(forces, sources, along)
        np.subtract.at(forces, targets, along)
        places += forces * np.minimum(0.2, heat / (np.abs(forces) + 1e-9))
    return np.column_stack([places.real, places.imag]).astype(np.float64)


def _repulsion(places: NDArray[np.complex64]) -> NDArray[np.complex64]:
    """The sum of the others' pushes, each as strong as one over its distance."""
    forces = np.empty_like(places)
    x, y = places.real.copy(), places.imag.copy()
    # A few rows at a time stay in the processor's cache.
    for start in range(0, len(places), 64):
        rows = slice(start, start + 64)
        across, down = x[rows, None] - x, y[rows, None] - y
        strengths = 1 / (across * across + down * down + 1e-4)
        forces[rows] = np.vecdot(across, strengths) + 1j * np.vecdot(down, strengths)
    return forces
