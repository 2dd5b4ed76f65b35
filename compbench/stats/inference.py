"""Intervals and paired tests for probes that come in clusters, such as those of one author."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL = 0.05
#: With fewer authors than this, too few clusters remain to resample, and documents take their place.
ENOUGH_AUTHORS = 10
_DRAWS = 4000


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

    Half a cluster stands for those not seen: at `floor` for the low end, at `ceiling` for the high. So a
    perfect score on few clusters keeps an honest width. With x right of n independent probes, the ends are
    quantiles of Beta(x, n - x + 1/2) and Beta(x + 1/2, n - x): between Jeffreys' and Clopper and Pearson's.
    """
    sums, sizes = clusters.sums(values), np.bincount(clusters.index)
    mean, ceiling = float(sums.sum() / sizes.sum()), max(ceiling, (sums / sizes).max())
    # Equal clusters share one draw. That is faster, and leaves the result free of the probes' order.
    kinds, counts = np.unique(np.column_stack([sums, sizes]), axis=0, return_counts=True)
    random = np.random.default_rng(0)
    # The unseen cluster is as large as the one that a typical probe lies in.
    unseen = random.standard_gamma(0.5, _DRAWS) * (sizes**2).sum() / sizes.sum()
    total, size = np.einsum("dk,kj->jd", random.standard_gamma(counts, (_DRAWS, len(kinds))), kinds)
    lows, highs = (np.sort((total + end * unseen) / (size + unseen)) for end in (floor, ceiling))
    tail = round(_DRAWS * LEVEL / 2)
    return Estimate(mean, min(float(lows[tail]), mean), max(float(highs[-1 - tail]), mean))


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


def can_differ(clusters: Clusters, tests: int) -> bool:
    """Whether one of so many corrected tests could find a difference, if every cluster agreed."""
    return tests * 2.0 ** (1 - clusters.count) < LEVEL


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
