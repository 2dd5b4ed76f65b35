"""Score normalisation: a candidate with a long or varied reference is close to every text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from compbench.storage.plain import plain

Scores = NDArray[np.float64]

# Each candidate's spread is drawn towards the common one, as if by this many pieces.
_PRIOR_PIECES, _ZNORM_PRIOR_PIECES = 10, 5
_ROUNDS = 20


@plain
@dataclass(frozen=True)
class BiasNorm:
    bias: Scores
    spread: Scores

    def apply(self, costs: Scores) -> Scores:
        """Standardise per-symbol costs, probes by candidates."""
        corrected = costs - self.bias
        return np.asarray((corrected - corrected.mean(axis=1, keepdims=True)) / self.spread)


def fit_bias(costs: Scores, usable: NDArray[np.bool_]) -> BiasNorm:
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
        return BiasNorm(bias, np.ones_like(bias))
    return BiasNorm(bias, np.sqrt((squares + _PRIOR_PIECES * common) / (per_candidate + _PRIOR_PIECES)))


@plain
class ZNorm:
    """The mean and spread of each candidate's output on the other candidates' held-out pieces.

    Unlike costs, ridge outputs share no per-piece difficulty, so this works for two candidates too.
    """

    def __init__(self, outputs: Scores, labels: NDArray[np.intp]) -> None:
        others = labels[:, None] != np.arange(outputs.shape[1])
        self._sums = _moments(outputs, others)

    def standardised(self, outputs: Scores, labels: NDArray[np.intp] | None = None) -> Scores:
        """Given their labels, the outputs are of held-out pieces, which are first taken out of the sums."""
        count, total, squares = self._sums
        if labels is not None:
            own = _moments(outputs, labels[:, None] != np.arange(outputs.shape[1]))
            count, total, squares = self._sums - own
        mean = total / np.maximum(count, 1)
        scatter = np.maximum(squares - total * mean, 0)
        common = max(scatter.sum() / max(count.sum(), 1), 1e-6)
        return np.asarray(
            (outputs - mean)
            / np.sqrt((scatter + _ZNORM_PRIOR_PIECES * common) / (count + _ZNORM_PRIOR_PIECES))
        )

    @property
    def slopes(self) -> Scores:
        """How fast each candidate's standard score grows with its output."""
        width = self._sums.shape[1]
        return self.standardised(np.ones(width)) - self.standardised(np.zeros(width))


def _moments(outputs: Scores, counted: NDArray[np.bool_]) -> Scores:
    return np.array([(counted * outputs**power).sum(axis=0) for power in range(3)])
