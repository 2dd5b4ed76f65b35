"""Cosine Delta and Burrows's Delta: distances between z-scores of the most frequent words."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compbench.data.pieces import cut_all, members
from compbench.errors import CompbenchError
from compbench.features.ngrams import Ngrams, Vocabulary, unit_rows, words
from compbench.plugin import Attributor, Fitted, Option, References
from compbench.storage.plain import plain

if TYPE_CHECKING:
    from scipy.sparse import csr_array


_BATCH = 1000


class Delta(Attributor):
    """Distances between the z-scores of the most frequent words."""

    name = "delta"
    requires = ("numpy", "scipy", "scikit-learn")
    distance = Option("cosine", choices=("cosine", "burrows"))
    mfw = Option(5000, 1, help="how many of the most frequent words to keep")
    culling = Option(0, 0, 100, help="keep only words found in this percentage of the known texts")

    def fit(self, references: References) -> Fitted:
        return FittedDelta(self, references)


@plain
class FittedDelta(Fitted):
    """A candidate's profile is the mean of the z-scores of its probe-sized samples."""

    def __init__(self, options: Delta, references: References) -> None:
        texts, labels, _, probe_size = references
        self.texts, self.cosine = texts, options.distance == "cosine"
        fewest = math.ceil(options.culling * len(texts) / 100)
        self.vocabulary = Vocabulary(Ngrams(words, 1), texts, options.mfw, fewest)
        if not len(self.vocabulary):
            cause = f"in {options.culling}% of the known texts; lower culling" if fewest > 1 else "to count"
            raise CompbenchError(f"delta finds no word {cause}.")
        samples, text_of = cut_all(texts, probe_size)
        rates = self._rates(samples)
        self.mean = rates.mean(axis=0)
        variance = rates.power(2).mean(axis=0) - self.mean**2
        varies = variance > 1e-12 * self.mean**2
        self.spread = np.full_like(variance, np.inf)
        self.spread[varies] = np.sqrt(variance[varies] * len(samples) / max(len(samples) - 1, 1))
        means = [rates[own].mean(axis=0) for own in members(np.asarray(labels)[text_of])]
        self.profiles = self._standardised(np.array(means))

    def _rates(self, texts: Sequence[str]) -> csr_array:
        rates = self.vocabulary.counts(texts).astype(float)
        rates.data /= np.repeat([len(words(text)) for text in texts], np.diff(rates.indptr))
        return rates

    def _standardised(self, rates: NDArray[np.float64]) -> NDArray[np.floating]:
        z: NDArray[np.floating] = (rates - self.mean) / self.spread
        return unit_rows(z) if self.cosine else z

    def scores(self, probes: Sequence[str]) -> NDArray[np.float64]:
        from scipy.spatial.distance import cdist

        scores = np.empty((len(probes), len(self.profiles)))
        for start in range(0, len(probes), _BATCH):
            z = self._standardised(self._rates(probes[start : start + _BATCH]).toarray())
            if self.cosine:
                # Row by row, since a matrix product's rounding depends on the rows beside it.
                scores[start : start + _BATCH] = [1 - self.profiles @ row for row in z]
            else:
                scores[start : start + _BATCH] = cdist(z, self.profiles, "cityblock") / z.shape[1]
        return scores

    def tokens(self, text: str) -> list[str]:
        return words(text)

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        z = self._standardised(self._rates([probe]).toarray())[0]
        near, far = self.profiles[first], self.profiles[second]
        weights = z * (near - far) if self.cosine else (np.abs(z - far) - np.abs(z - near)) / len(z)
        return self.vocabulary.heaviest(weights, self.texts)
