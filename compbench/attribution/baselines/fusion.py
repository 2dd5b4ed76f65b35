"""Puts the ensemble's parts on one scale, and learns how much each should count."""

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines.pieces import Indices, members

Scores = NDArray[np.float64]

#: A candidate's spread is drawn towards the common one, as if by this many pieces.
_PRIOR_PIECES = 5
#: The cost of straying from the prior weights, against the log-loss summed over documents.
_PRIOR_STRENGTH = 100.0


class Impostors:
    """The mean and spread of each candidate's output on the other candidates' held-out pieces.

    Unlike code lengths, ridge outputs share no per-piece difficulty, so this works for two candidates too.
    """

    def __init__(self, outputs: Scores, labels: Indices) -> None:
        others = labels[:, None] != np.arange(outputs.shape[1])
        self._sums = _moments(outputs, others)

    def standardised(self, outputs: Scores, labels: Indices | None = None) -> Scores:
        """Given their labels, the outputs are of held-out pieces, which are first taken out of the sums."""
        count, total, squares = self._sums
        if labels is not None:
            own = _moments(outputs, labels[:, None] != np.arange(outputs.shape[1]))
            count, total, squares = self._sums - own
        mean = total / np.maximum(count, 1)
        scatter = np.maximum(squares - total * mean, 0)
        common = max(scatter.sum() / max(count.sum(), 1), 1e-6)
        return np.asarray(
            (outputs - mean) / np.sqrt((scatter + _PRIOR_PIECES * common) / (count + _PRIOR_PIECES))
        )

    @property
    def slopes(self) -> Scores:
        """How fast each candidate's standard score grows with its output."""
        width = self._sums.shape[1]
        return self.standardised(np.ones(width)) - self.standardised(np.zeros(width))


def _moments(outputs: Scores, counted: NDArray[np.bool_]) -> Scores:
    return np.array([(counted * outputs**power).sum(axis=0) for power in range(3)])


def learn_weights(parts: Scores, labels: Indices, groups: Indices, prior: Scores) -> Scores:
    """Weights for held-out scores, pieces by candidates by parts. The first part's stays as it is."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    if not len(labels):
        return prior
    # A document is one piece of evidence, however many pieces it was cut into.
    votes = np.empty(len(labels))
    for own in members(groups):
        votes[own] = 1 / len(own)
    true = parts[np.arange(len(labels)), labels]

    def loss(values: Scores) -> tuple[float, Scores]:
        sharpness, weights = values[0], np.r_[prior[0], values[1:]]
        logs = log_softmax(-sharpness * (parts @ weights), axis=1)
        slopes = votes @ (true - np.einsum("pc,pcw->pw", np.exp(logs), parts))
        stray = values[1:] - prior[1:]
        value = _PRIOR_STRENGTH * stray @ stray - votes @ logs[np.arange(len(labels)), labels]
        return value, np.r_[slopes @ weights, sharpness * slopes[1:] + 2 * _PRIOR_STRENGTH * stray]

    bounds = [(0.1, 10), *[(0, None)] * (len(prior) - 1)]
    return np.asarray(np.r_[prior[0], minimize(loss, np.r_[2, prior[1:]], jac=True, bounds=bounds).x[1:]])
