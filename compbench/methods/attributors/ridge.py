"""Kernel ridge regression on several views at once, with groups left out in closed form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.data.pieces import Indices, members

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix = NDArray[np.float32]

#: Small, because each piece's own rare n-grams already swell the kernel's diagonal.
PENALTY = 0.1
#: Added to every product, it gives the model an intercept.
CONSTANT = 1.0
#: Dense multiplication is quicker for an n-gram in more than this share of the pieces.
_DENSE_SHARE = 0.025
_BLOCK = 2000
_LEAST_KEPT = 0.1


class Tested(NamedTuple):
    """Some rows' outputs, and how each known piece bears on them. None stands for the known pieces."""

    outputs: Matrix
    influence: Matrix | None


class Ridge:
    """One output for each candidate, fitted to 1 on that candidate's pieces and 0 on the rest."""

    def __init__(self, rows: Sequence[csr_array], shares: Iterable[float], labels: Indices) -> None:
        from scipy.linalg import lapack

        self._rows = rows
        # A view counts by how much its rows vary, since they all point much the same way.
        variances = [1 - np.square(view.sum(axis=0, dtype=float) / len(labels)).sum() for view in rows]
        self._scales = [float(share / max(each, 0.01)) for share, each in zip(shares, variances, strict=True)]
        kernel = self._kernel(rows)
        kernel.flat[:: len(labels) + 1] += PENALTY
        factor, _ = lapack.spotrf(kernel.T, overwrite_a=True)
        self._inverse, _ = lapack.spotri(factor, overwrite_c=True)
        self._inverse += np.triu(self._inverse, 1).T
        self._targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        self._dual = self._inverse @ self._targets

    def coefficients(self) -> tuple[list[Matrix], Matrix]:
        """For each view, n-grams by candidates; and the intercepts, which put a neutral text at 0."""
        by_view = [
            scale * (view.T @ self._dual) for view, scale in zip(self._rows, self._scales, strict=True)
        ]
        return by_view, CONSTANT * self._dual.sum(axis=0) - _neutral(self._dual.sum(axis=0))

    @cached_property
    def precision(self) -> NDArray[np.float64]:
        """Of the candidates' means, by candidates."""
        return np.asarray(self._targets.T @ self._dual, np.float64)

    @property
    def neutral(self) -> Matrix:
        return _neutral(self._dual.sum(axis=0))

    def tested(self, rows: Sequence[csr_array]) -> Tested:
        if rows is self._rows:
            return Tested(self._targets, None)
        kernel = self._kernel(rows)
        return Tested(kernel @ self._dual, kernel @ self._inverse)

    def left_out(self, groups: Indices, tested: Tested, sources: Indices) -> Matrix:
        """The outputs for some rows, each from a fit without the group that it comes from.

        Losing a group lowers and flattens its candidate's output for every text, which would count against
        the true author. So each fit's outputs are centred, and scaled to the full fit's size.
        """
        size, sums = (self._targets * self._dual).sum(axis=0), self._dual.sum(axis=0)
        pull, outputs = self._inverse.sum(axis=0), np.empty_like(tested.outputs)
        for asked in members(sources):
            own = np.flatnonzero(groups == sources[asked[0]])
            outputs[asked], residuals = self._without(own, tested, asked)
            outputs[asked] -= _neutral(sums - pull[own] @ residuals)
            kept = 1 - (self._dual[own] * residuals).sum(axis=0) / size
            outputs[asked] /= np.sqrt(np.maximum(kept, _LEAST_KEPT))
        return outputs

    def without_candidate(
        self, candidate: int, tested: Tested, asked: Indices
    ) -> tuple[Matrix, NDArray[np.float64]]:
        """The outputs for some of a candidate's rows, and the precision, of a fit that never saw them."""
        own = np.flatnonzero(self._targets[:, candidate])
        outputs, residuals = self._without(own, tested, asked)
        return outputs, self.precision - self._dual[own].T @ residuals

    def _without(self, own: Indices, tested: Tested, asked: Indices) -> tuple[Matrix, Matrix]:
        residuals = np.linalg.solve(self._inverse[np.ix_(own, own)], self._dual[own])
        change = residuals if tested.influence is None else tested.influence[np.ix_(asked, own)] @ residuals
        return tested.outputs[asked] - change, residuals

    def _kernel(self, rows: Sequence[csr_array]) -> Matrix:
        kernel = np.full((rows[0].shape[0], self._rows[0].shape[0]), CONSTANT, np.float32)
        for new, known, scale in zip(rows, self._rows, self._scales, strict=True):
            common = np.bincount(known.indices, minlength=known.shape[1]) > _DENSE_SHARE * known.shape[0]
            dense = known[:, common].toarray()
            # NumPy halves the work when it sees one array on both sides.
            products = (dense if new is known else new[:, common].toarray()) @ dense.T
            del dense
            new_rare, known_rare = new[:, ~common], known[:, ~common].T.tocsr()
            for start in range(0, len(kernel), _BLOCK):
                products[start : start + _BLOCK] += (new_rare[start : start + _BLOCK] @ known_rare).toarray()
            products *= scale
            kernel += products
        return kernel


def _neutral(dual_sums: Matrix) -> Matrix:
    """The outputs for a text that is equally like every known piece. They add up to 1."""
    return np.asarray(dual_sums / max(dual_sums.sum(), 1e-6))
