"""Where a text changes hands, from the scores of a window that moves along it."""

from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from compbench.stats.normalisation import Scores

#: To count for a rival, a window must make up this share of the main hand's usual lead, and so many spreads.
_LEAD_SHARE, _LEAST_SPREADS = 0.8, 2.5
#: What a change of hands costs, in spreads of one window.
_CHANGE = 1.1
#: The held-out pieces' noise counts as so many windows of the text's own.
_PRIOR_WINDOWS = 6
# The median of a squared normal value, and the normal's lower quartile.
_MEDIAN_SQUARE, _QUARTILE = 0.455, 0.674


def find_hands(scores: Scores, overlap: int, noise: float | None = None) -> list[tuple[int, int, int]]:
    """(first window, window after the last, candidate) for each hand, in order.

    Every text has stretches that are closer to someone else. So a rival must gain on the main hand by more
    than this text's own noise explains, and for long enough. `overlap` windows cover each point of the text,
    and `noise` is the usual spread of the difference between two candidates' scores within one document.
    """
    main = int(np.bincount(scores.argmin(axis=1)).argmax())
    if len(scores) <= overlap:
        return [(0, len(scores), int(scores.mean(axis=0).argmin()))]
    gains = scores[:, [main]] - scores
    variance = np.median((gains[overlap:] - gains[:-overlap]) ** 2, axis=0) / (2 * _MEDIAN_SQUARE)
    if noise is not None:
        windows = len(scores) / overlap - 1
        variance = (windows * variance + _PRIOR_WINDOWS * noise**2) / (windows + _PRIOR_WINDOWS)
    spread = np.sqrt(variance) + 1e-12
    # The quartile still lies in the main hand where another wrote half.
    usual = np.minimum(np.median(gains, axis=0), np.quantile(gains, 0.25, axis=0) + _QUARTILE * spread)
    evidence = (gains - usual) / spread - np.maximum(_LEAST_SPREADS, -_LEAD_SHARE * usual / spread)
    evidence[:, main] = 0
    path = _best_path(evidence / overlap, main)
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(scores)]
    for start, stop in pairwise(edges):
        path[start:stop] = scores[start:stop].mean(axis=0).argmin()
    hands = [int(hand) for hand, _ in groupby(path)]
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(scores)]
    for at, (before, after) in enumerate(pairwise(hands), 1):
        edges[at] = _boundary(scores[:, before] - scores[:, after], *edges[at - 1 : at + 2])
    return [(start, stop, hand) for (start, stop), hand in zip(pairwise(edges), hands, strict=True)]


def _best_path(evidence: Scores, main: int) -> NDArray[np.intp]:
    """By Viterbi's algorithm. The text is taken to lie between two stretches of the main hand."""
    outside = np.where(np.arange(evidence.shape[1]) == main, 0, -_CHANGE)
    totals, origins = outside, []
    for row in evidence:
        changed = totals.max() - _CHANGE
        origins.append(np.where(totals >= changed, np.arange(len(row)), totals.argmax()))
        totals = np.maximum(totals, changed) + row
    path = [int((totals + outside).argmax())]
    for origin in reversed(origins[1:]):
        path.append(origin[path[-1]])
    return np.array(path[::-1], np.intp)


def _boundary(difference: Scores, start: int, near: int, stop: int) -> int:
    """Where the difference rises through the middle of its levels on the two sides."""
    middle = (np.median(difference[start:near]) + np.median(difference[near:stop])) / 2
    return start + 1 + int(np.cumsum(difference[start : stop - 1] - middle).argmin())
