"""Scores to likelihood ratios, and likelihood ratios to the probabilities that the training can support."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.stats.normalisation import Scores

# Inverse variances of the prior on the weights of standardised scores: of their common size, and of how
# far they stray from the expected proportions.
_SIZE_PENALTY, _STRAY_PENALTY = 0.2, 20.0
# A score that taught nothing still orders the problems.
_LEAST_WEIGHT = 0.01


def logistic_calibrator(
    scores: Scores,
    same: NDArray[np.bool_],
    support: int,
    expected: Sequence[float] = (),
    counts: Scores | None = None,
) -> Callable[[Scores], Scores]:
    """Logistic regression from scores, problems by columns, to log likelihood ratios.

    Each kind of problem weighs as `support` problems, so the result is free of the training's prior odds.
    The weights stay positive, and near the `expected` proportions until the training shows otherwise.
    `counts` says how many times each problem is counted, as in a bootstrap.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    mean, spread = scores.mean(axis=0), np.where(np.ptp(scores, axis=0) > 1e-9, scores.std(axis=0), np.inf)
    design = np.column_stack([(scores - mean) / spread, np.ones(len(scores))])
    counts = np.ones(len(same)) if counts is None else counts
    signs, shares = np.where(same, 1, -1), support * counts / np.where(same, counts @ same, counts @ ~same)
    expected = expected or [1.0] * scores.shape[1]
    direction = np.array(expected) / np.linalg.norm(expected)
    penalty = np.zeros((design.shape[1],) * 2)
    penalty[:-1, :-1] = _STRAY_PENALTY * np.eye(len(direction))
    penalty[:-1, :-1] += (_SIZE_PENALTY - _STRAY_PENALTY) * np.outer(direction, direction)

    def loss(weights: Scores) -> tuple[float, Scores]:
        margins = signs * (design @ weights)
        value = shares @ np.logaddexp(0, -margins) + weights @ penalty @ weights / 2
        return float(value), penalty @ weights - (shares * signs * expit(-margins)) @ design

    bounds = [*((_LEAST_WEIGHT * share, None) for share in direction), (None, None)]
    *weights, intercept = minimize(loss, [*direction, 0], jac=True, bounds=bounds, tol=1e-10).x
    return lambda new: ((new - mean) / spread * weights).sum(axis=1) + intercept


def probability(log_ratios: Scores, support: Scores) -> Scores:
    """From even odds. The odds stay within `support` to 1 either way: so few problems show no rarer error."""
    floor = 1 / (support + 1)
    return 0.5 + (0.5 - floor) * np.tanh(log_ratios / 2)
