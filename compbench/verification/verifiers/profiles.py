"""How alike two texts' n-gram profiles are, beyond what a cohort explains."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines.features import Ngrams, Vocabulary, unit_rows
from compbench.verification.training import Mask
from compbench.verification.verifiers.interface import SMALLEST_COHORT, Array, Sides

FEATURES = 6000
# A feature is divided by this power of its spread, damped by this share of the mean spread.
_POWER, _DAMPING = 0.7, 0.1
# What a feature is worth though no author of the cohort is consistent in it.
_LEAST_CONSISTENCY = 0.03
_RIDGE = 0.3
# Large enough to leave each author's mean free, so that only differences within an author are discounted.
_AUTHOR_VARIANCE = 100


class Profiles:
    """One kind of n-gram, counted in a background."""

    def __init__(self, kind: Ngrams, background: Sequence[str], authors: NDArray[np.intp]) -> None:
        self._vocabulary = Vocabulary(kind, background, FEATURES, min_texts=min(3, len(background)))
        self._background, self._authors = self._roots(background), authors

    def similarities(self, symbols: Sequence[str], sides: Sides, cohorts: Mask) -> Array:
        """A cosine for each problem. `symbols` are those of `sides.texts`."""
        roots = self._roots(symbols)
        sharing = defaultdict(list)
        for row, cohort in enumerate(cohorts):
            if cohort.sum() >= SMALLEST_COHORT:
                sharing[cohort.tobytes()].append(row)
        cosines = np.full(len(cohorts), np.nan)
        for rows in sharing.values():
            space = Space(self._background[cohorts[rows[0]]], self._authors[cohorts[rows[0]]])
            # A text at a time, so that no other problem can change even the last bits of a sum.
            placed = lru_cache(512)(lambda side, space=space: space.place(roots[side]))
            cosines[rows] = [cosine(placed(sides.known[row]), placed(sides.questioned[row])) for row in rows]
        return cosines

    def _roots(self, texts: Sequence[str]) -> Array:
        """Square roots of relative frequencies, whose noise is alike for common and rare n-grams."""
        counts = self._vocabulary.counts(texts).toarray()
        counts /= np.maximum([len(text) for text in texts], 1).astype(np.float32)[:, None]
        return np.asarray(np.sqrt(counts, out=counts))


class Space:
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
        self._scale = (np.sqrt(consistency + _LEAST_CONSISTENCY) / damped**_POWER).astype(np.float32)
        self._cohort = unit_rows(centred * self._scale)
        kernel = self._cohort @ self._cohort.T + _AUTHOR_VARIANCE * (authors[:, None] == authors)
        self._factor = cholesky(kernel + _RIDGE * np.eye(len(kernel)), lower=True, check_finite=False)

    def place(self, profile: Array) -> tuple[Array, Array]:
        """The scaled profile, and its coordinates along the discounted directions."""
        from scipy.linalg import solve_triangular

        scaled = unit_rows(((profile - self._mean) * self._scale)[None])[0]
        return scaled, solve_triangular(self._factor, self._cohort @ scaled, lower=True, check_finite=False)


def cosine(one: tuple[Array, Array], other: tuple[Array, Array]) -> float:
    """Of two placed profiles, without their discounted parts."""
    product = one[0] @ other[0] - one[1] @ other[1]
    return float(product / np.sqrt(max((1 - one[1] @ one[1]) * (1 - other[1] @ other[1]), 1e-12)))


def _covariance_within_authors(centred: Array, authors: NDArray[np.intp]) -> Array:
    """For each feature, the mean product of a text's value with those of its author's other texts."""
    from scipy.sparse import csr_array

    _, numbers, sizes = np.unique(authors, return_inverse=True, return_counts=True)
    weights = np.where(sizes > 1, 1 / np.maximum(sizes - 1, 1), 0).astype(np.float32)
    sums = csr_array((np.ones(len(numbers), np.float32), (numbers, np.arange(len(numbers))))) @ centred
    products = weights @ np.square(sums) - weights[numbers] @ np.square(centred)
    return np.asarray(products / max(int(sizes[sizes > 1].sum()), 1))
