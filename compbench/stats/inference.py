"""Intervals and paired tests for probes that come in clusters, such as those of one author."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL = 0.05
#: With fewer authors than this, too few clusters remain to resample, and documents take their place.
ENOUGH_AUTHORS = 10
_DRAWS = 4000
#: Past this many kinds of cluster, the resampled mean is as good as normal and fewer draws pin it down.
_MANY = 200


@dataclass(frozen=True)
class Estimate:
    value: float
    #: The ends of the 95% interval.
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Clusters:
    #: `author` or `document`.
    kind: str
    #: Each probe's cluster, counted from 0.
    index: NDArray[np.intp]

    @property
    def count(self) -> int:
        return int(self.index.max()) + 1

    def sums(self, values: ArrayLike) -> NDArray[np.float64]:
        return np.bincount(self.index, np.asarray(values, np.float64)).astype(np.float64)


def cluster(authors: Sequence[str], documents: Sequence[str]) -> Clusters:
    """Group probes by author when there are enough authors, else by document."""
    if len(set(authors)) >= ENOUGH_AUTHORS:
        return Clusters("author", numbered(authors))
    return Clusters("document", numbered(list(zip(authors, documents, strict=True))))


def numbered(labels: Sequence[Hashable]) -> NDArray[np.intp]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.intp)


def mean_interval(values: ArrayLike, clusters: Clusters, floor: float, ceiling: float) -> Estimate:
    """The mean over probes, with an interval from a Bayesian bootstrap of whole clusters.

    Half a cluster at `floor` and half at `ceiling` stand for the clusters not seen, so that a perfect score on
    few of them keeps an honest width. With one right-or-wrong probe a cluster, this is Jeffreys' interval.
    """
    sums, sizes = clusters.sums(values), np.bincount(clusters.index)
    mean, typical = sums.sum() / sizes.sum(), sizes.mean()
    ceiling = max(ceiling, (sums / sizes).max())
    # Equal clusters share one draw. That is faster, and leaves the result free of the probes' order.
    kinds, counts = np.unique(np.column_stack([sums, sizes]), axis=0, return_counts=True)
    kinds = np.vstack([kinds, [floor * typical, typical], [ceiling * typical, typical]])
    draws = _DRAWS if len(kinds) < _MANY else _DRAWS // 2
    weights = np.random.default_rng(0).standard_gamma([*counts, 0.5, 0.5], (draws, len(kinds)))
    totals = np.einsum("dk,kj->jd", weights, kinds)
    means = np.sort(totals[0] / totals[1])
    tail = round(draws * LEVEL / 2)
    return Estimate(float(mean), float(min(means[tail], mean)), float(max(means[-1 - tail], mean)))


def paired_test(differences: ArrayLike, clusters: Clusters) -> float:
    """The two-sided p-value that whole-number differences, one a probe, centre on zero.

    If two methods are interchangeable, each cluster's total is as likely to have either sign. This counts all
    the ways to flip the signs, exactly. With one probe a cluster it is McNemar's exact test.
    """
    totals = np.rint(clusters.sums(differences)).astype(np.int64)
    smaller_side = int(min(totals[totals > 0].sum(), -totals[totals < 0].sum()))
    # chance[s]: that the clusters which fall on one side add up to s.
    chance = np.zeros(smaller_side + 1)
    chance[0] = 1.0
    for size in np.sort(np.abs(totals[totals != 0])):
        chance[size:] = chance[size:] + chance[: max(len(chance) - size, 0)]
        chance /= 2
    return 1.0 if totals.sum() == 0 else float(min(1.0, 2 * chance.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for testing all of these at once."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values, np.float64)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return [float(p) for p in corrected]


def verdict(difference: float, p_value: float) -> str:
    if p_value >= LEVEL:
        return "no evidence"
    return "better" if difference > 0 else "worse"
