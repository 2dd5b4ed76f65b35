"""The stock recipe: a linear support vector machine on sublinear tf-idf of character n-grams."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compbench.data.pieces import cut_all
from compbench.features.ngrams import Ngrams, Vocabulary, characters
from compbench.plugin import Attributor, Fitted, Option, References
from compbench.storage.plain import plain

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Svm(Attributor):
    """A linear support vector machine on the tf-idf of character n-grams."""

    name = "svm"
    requires = ("numpy", "scipy", "scikit-learn")
    order = Option(4, 1, 8, help="the longest character n-gram")
    features = Option(100_000, 1, help="how many of the most frequent n-grams to keep")
    c = Option(10.0, 1e-6, 1e6, help="LinearSVC's C")

    def fit(self, references: References) -> Fitted:
        return FittedSvm(self, references)


@plain
class FittedSvm(Fitted):
    def __init__(self, options: Svm, references: References) -> None:
        from sklearn.feature_extraction.text import TfidfTransformer
        from sklearn.svm import LinearSVC

        texts, labels, _, probe_size = references
        pieces, text_of = cut_all(texts, probe_size)
        self.vocabulary = Vocabulary(Ngrams(characters, options.order), texts, options.features)
        tfidf = TfidfTransformer(sublinear_tf=True)
        rows = tfidf.fit_transform(self.vocabulary.counts(pieces))
        self.idf = tfidf.idf_
        machine = LinearSVC(C=options.c, class_weight="balanced", tol=0.01, random_state=0)
        machine.fit(rows, np.asarray(labels)[text_of])
        self.weights, self.bias = machine.coef_.T, machine.intercept_
        if len(machine.classes_) == 2:
            self.weights, self.bias = self.weights * [-1, 1], self.bias * [-1, 1]

    def _rows(self, texts: Sequence[str]) -> csr_array:
        from sklearn.feature_extraction.text import TfidfTransformer

        tfidf = TfidfTransformer(sublinear_tf=True)
        tfidf.idf_ = self.idf
        return tfidf.transform(self.vocabulary.counts(texts))

    def scores(self, probes: Sequence[str]) -> NDArray[np.float64]:
        return -np.asarray(self._rows(probes) @ self.weights + self.bias)

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        row = self._rows([probe]).toarray()[0]
        return self.vocabulary.heaviest(row * (self.weights[:, first] - self.weights[:, second]), [probe])
