"""Cosine Delta and Burrows's Delta: distances between z-scores of the most frequent words."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines.features import Ngrams, Vocabulary, unit_rows, words
from compbench.attribution.baselines.interface import Baseline, Fitted
from compbench.plugin.options import Option

if TYPE_CHECKING:
    from compbench.engine import Engine


class Delta(Baseline):
    name = "delta"
    distance = Option("cosine", choices=("cosine", "burrows"))
    mfw = Option(2000, 1, help="how many of the most frequent words to keep")
    culling = Option(0, 0, 100, help="keep only words found in this percentage of the known texts")

    def fit(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        probe_size: int,
        engine: Engine,
        groups: Sequence[int] | None = None,
    ) -> Fitted:
        return FittedDelta(self, texts, labels)


class FittedDelta(Fitted):
    def __init__(self, options: Delta, texts: Sequence[str], labels: Sequence[int]) -> None:
        self.texts = texts
        self.vocabulary = Vocabulary(
            Ngrams(words, 1), texts, options.mfw, math.ceil(options.culling * len(texts) / 100)
        )
        known = self._frequencies(texts)
        self.mean, self.spread = known.mean(axis=0), known.std(axis=0) + 1e-12
        z = (known - self.mean) / self.spread
        self.profiles = unit_rows(
            np.array([z[np.equal(labels, k)].mean(axis=0) for k in range(max(labels) + 1)])
        )

    def _frequencies(self, texts: Sequence[str]) -> NDArray[np.float64]:
        counts = self.vocabulary.counts(texts).toarray().astype(float)
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def scores(self, probes: Sequence[str], engine: Engine) -> NDArray[np.float64]:
        return 1 - unit_rows((self._frequencies(probes) - self.mean) / self.spread) @ self.profiles.T

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        z = unit_rows((self._frequencies([probe]) - self.mean) / self.spread)[0]
        return self.vocabulary.heaviest(z * (self.profiles[first] - self.profiles[second]), self.texts)
