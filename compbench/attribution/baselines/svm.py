"""The stock recipe: a linear support vector machine on sublinear tf-idf of character n-grams."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines.features import Ngrams, Vocabulary
from compbench.attribution.baselines.interface import Baseline, Fitted
from compbench.attribution.baselines.pieces import cut_all
from compbench.plugin.options import Option

if TYPE_CHECKING:
    from compbench.engine import Engine


class Svm(Baseline):
    name = "svm"
    order = Option(4, 1, 8, help="the longest character n-gram")
    features = Option(100_000, 1, help="how many of the most frequent n-grams to keep")
    c = Option(10.0, 1e-6, 1e6, help="LinearSVC's C")

    def fit(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        probe_size: int,
        engine: Engine,
        groups: Sequence[int] | None = None,
    ) -> Fitted:
        return FittedSvm(self, texts, labels, probe_size)


class FittedSvm(Fitted):
    def __init__(self, options: Svm, texts: Sequence[str], labels: Sequence[int], probe_size: int) -> None:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.svm import LinearSVC

        pieces, text_of = cut_all(texts, probe_size)
        self.vocabulary = Vocabulary(Ngrams(str, options.order), texts, options.features)
        self.tfidf = TfidfTransformer(sublinear_tf=True)
        rows = self.tfidf.fit_transform(self.vocabulary.counts(pieces))
        machine = LinearSVC(C=options.c, class_weight="balanced", tol=0.01, random_state=0)
        machine.fit(rows, np.asarray(labels)[text_of])
        self.weights, self.bias = machine.coef_.T, machine.intercept_
        if len(machine.classes_) == 2:
            self.weights, self.bias = self.weights * [-1, 1], self.bias * [-1, 1]

    def scores(self, probes: Sequence[str], engine: Engine) -> NDArray[np.float64]:
        return -np.asarray(self.tfidf.transform(self.vocabulary.counts(probes)) @ self.weights + self.bias)

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        row = self.tfidf.transform(self.vocabulary.counts([probe])).toarray()[0]
        return self.vocabulary.heaviest(row * (self.weights[:, first] - self.weights[:, second]), [probe])
