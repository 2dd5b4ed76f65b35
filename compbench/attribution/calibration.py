"""Corrects costs for each candidate's bias: a long or varied reference is cheap for every text."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Each candidate's spread is drawn towards the common one, as if by this many pieces.
_PRIOR_PIECES = 10
_ROUNDS = 20


class Calibration(NamedTuple):
    bias: NDArray[np.float64]
    spread: NDArray[np.float64]

    def apply(self, costs: NDArray[np.float64]) -> NDArray[np.float64]:
        """Standardise per-symbol costs, probes by candidates."""
        corrected = costs - self.bias
        return np.asarray((corrected - corrected.mean(axis=1, keepdims=True)) / self.spread)


def calibrate(costs: NDArray[np.float64], usable: NDArray[np.bool_]) -> Calibration:
    """Learn from the per-symbol costs of pieces of known texts, pieces by candidates, where `usable`.

    A cost is taken as the piece's difficulty plus the candidate's bias. The two are fitted in turn, since
    each piece lacks its own author's column, and a plain mean over the others would inherit that gap.
    """
    telling = usable.sum(axis=1) > 1
    weights, costs = usable[telling].astype(np.float64), np.where(usable, costs, 0.0)[telling]
    per_piece, per_candidate = weights.sum(axis=1), weights.sum(axis=0)
    by_piece, by_candidate = costs.sum(axis=1), costs.sum(axis=0)
    bias = np.zeros(costs.shape[1])
    for _ in range(_ROUNDS):
        difficulty = (by_piece - weights @ bias) / per_piece
        bias = (by_candidate - difficulty @ weights) / np.maximum(per_candidate, 1)
    squares = (weights * (costs - difficulty[:, None] - bias) ** 2).sum(axis=0)
    common = squares.sum() / max(per_candidate.sum(), 1)
    if common < 1e-24:
        return Calibration(bias, np.ones_like(bias))
    return Calibration(bias, np.sqrt((squares + _PRIOR_PIECES * common) / (per_candidate + _PRIOR_PIECES)))
