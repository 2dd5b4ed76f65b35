"""How alike two texts' n-gram profiles are, beyond what a cohort explains."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.data.training import Mask
from compbench.features.ngrams import Ngrams, Vocabulary, unit_rows
from compbench.methods.verifiers.sides import SMALLEST_COHORT, Array

FEATURES = 8000
# A feature's weight is this power of its consistency over its spread, damped by a share of the mean spread.
_POWER, _DAMPING = 0.7, 0.1
# What a feature is worth though no author of the cohort is consistent in it.
_LEAST_CONSISTENCY = 0.06
_RIDGE = 0.15
# A text near many of the cohort is near anything, so this share of its nearness to so many is taken off.
_HUB_SHARE, _NEIGHBOURS = 0.5, 25
# Large enough to leave each author's mean free, so that only differences within an author are discounted.
_AUTHOR_VARIANCE = 100


class Profiles:
    """One kind of n-gram, counted in a background."""

    def __init__(self, kind: Ngrams, background: Sequence[str], authors: NDArray[np.intp]) -> None:
        self._vocabulary = Vocabulary(kind, background, FEATURES, min_texts=min(3, len(background)))
        self._background, self._authors = self._roots(background), authors

    def similarities(self, texts: Sequence[str], pairs: NDArray[np.intp], cohorts: Mask) -> Array:
        """One for each pair of indices into `texts`, in its own cohort."""
        roots = self._roots(texts)
        sharing = defaultdict(list)
        for row, cohort in enumerate(cohorts):
            if cohort.sum() >= SMALLEST_COHORT:
                sharing[cohort.tobytes()].append(row)
        scores = np.full(len(cohorts), np.nan)
        for rows in sharing.values():
            wccn = Wccn(self._background[cohorts[rows[0]]], self._authors[cohorts[rows[0]]])
            # A text at a time, so that no other problem can change even the last bits of a sum.
            placed = lru_cache(512)(lambda side, wccn=wccn: wccn.place(roots[side]))
            scores[rows] = [similarity(placed(one), placed(other)) for one, other in pairs[rows]]
        return scores

    def _roots(self, texts: Sequence[str]) -> Array:
        """Square roots of relative frequencies, whose noise is alike for common and rare n-grams."""
        counts = self._vocabulary.counts(texts).toarray()
        counts /= np.maximum([len(text) for text in texts], 1).astype(np.float32)[:, None]
        return np.asarray(np.sqrt(counts, out=counts))


class Placed(NamedTuple):
    scaled: Array
    #: Its coordinates along the discounted directions, and the length that it has without them.
    discounted: Array
    length: float
    nearness: float


class Wccn:
    """Profiles as a cohort sees them.

    A feature counts by how well it agrees between texts of one author. Then the directions in which one
    author's texts differ, as by topic and length, are discounted: within-class covariance normalisation,
    solved over the texts and not over the features.
    """

    def __init__(self, cohort: Array, authors: NDArray[np.intp]) -> None:
        from scipy.linalg import cholesky

        self._mean = cohort.mean(axis=0)
        centred = cohort - self._mean
        variance = np.einsum("tf,tf->f", centred, centred) / len(centred) + np.float32(1e-12)
        spread = np.sqrt(variance)
        consistency = np.maximum(_covariance_within_authors(centred, authors) / variance, 0)
        damped = spread + _DAMPING * spread.sum() / max(len(spread), 1)
        self._scale = (((consistency + _LEAST_CONSISTENCY) / damped) ** _POWER).astype(np.float32)
        self._cohort = unit_rows(centred * self._scale)
        self._kernel = (self._cohort @ self._cohort.T).astype(np.float64)
        penalties = _AUTHOR_VARIANCE * (authors[:, None] == authors) + _RIDGE * np.eye(len(authors))
        self._factor = cholesky(self._kernel + penalties, lower=True, check_finite=False)

    def place(self, profile: Array) -> Placed:
        from scipy.linalg import solve_triangular

        solve = partial(solve_triangular, self._factor, lower=True, check_finite=False)
        scaled = unit_rows(((profile - self._mean) * self._scale)[None])[0]
        products = self._cohort @ scaled
        discounted = solve(products)
        length = np.sqrt(max(1 - discounted @ discounted, 1e-6))
        to_cohort = products - self._kernel @ solve(discounted, trans="T")
        return Placed(scaled, discounted, length, np.sort(to_cohort)[-_NEIGHBOURS:].mean() / length)


def similarity(one: Placed, other: Placed) -> float:
    """The cosine without the discounted directions, less a share of how near both are to the cohort."""
    cosine = (one.scaled @ other.scaled - one.discounted @ other.discounted) / (one.length * other.length)
    return float(cosine - _HUB_SHARE * (one.nearness + other.nearness) / 2)


def _covariance_within_authors(centred: Array, authors: NDArray[np.intp]) -> Array:
    """For each feature, the mean product of a text's value with those of its author's other texts."""
    from scipy.sparse import csr_array

    _, numbers, sizes = np.unique(authors, return_inverse=True, return_counts=True)
    weights = np.where(sizes > 1, 1 / np.maximum(sizes - 1, 1), 0).astype(np.float32)
    sums = csr_array((np.ones(len(numbers), np.float32), (numbers, np.arange(len(numbers))))) @ centred
    products = weights @ np.square(sums) - weights[numbers] @ np.square(centred)
    return np.asarray(products / max(int(sizes[sizes > 1].sum()), 1))
