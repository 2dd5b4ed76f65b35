"""Kernel ridge regression on n-grams of characters and tokens."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines.features import Ngrams, Vocabulary, tokens, unit_rows
from compbench.attribution.baselines.interface import Baseline, Fitted, HeldOut
from compbench.attribution.baselines.pieces import cut_all

if TYPE_CHECKING:
    from compbench.engine import Engine


class Ensemble(Baseline):
    name = "ensemble"
    prepares_text = True

    def fit(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        probe_size: int,
        engine: Engine,
        groups: Sequence[int] | None = None,
    ) -> Fitted:
        return FittedEnsemble(texts, labels, probe_size, range(len(texts)) if groups is None else groups)


class FittedEnsemble(Fitted):
    def __init__(self, texts: Sequence[str], labels: Sequence[int], size: int, groups: Sequence[int]) -> None:
        self.texts = texts
        pieces, text_of = cut_all(texts, size)
        step = 1 + len(pieces) // 3000
        pieces, text_of = pieces[::step], text_of[::step]
        label_of, group_of = np.asarray(labels)[text_of], np.asarray(groups)[text_of]
        kinds = Ngrams(str, 5), Ngrams(tokens, 2)
        self.vocabularies = [Vocabulary(kind, texts, 10_000, len(texts) * 15 // 100) for kind in kinds]
        roots = self._roots(pieces)
        self.mean, self.spread = roots.mean(axis=0), roots.std(axis=0) + 0.1
        rows = unit_rows((roots - self.mean) / self.spread)
        targets = np.eye(max(labels) + 1)[label_of] - 1 / (max(labels) + 1)
        sizes = np.bincount(label_of)
        inverse = np.linalg.inv(rows @ rows.T + np.diag(0.3 * sizes[label_of] / sizes.mean()))
        dual = inverse @ targets
        self.weights = rows.T @ dual
        for group in np.unique(group_of):
            own = group_of == group
            targets[own] -= np.linalg.solve(inverse[np.ix_(own, own)], dual[own])
        kept = np.array([len(set(group_of[label_of == k])) > 1 for k in range(len(sizes))])[label_of]
        self.held_out = HeldOut(-targets[kept], label_of[kept], text_of[kept])

    def _roots(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rates = np.hstack([vocabulary.counts(texts).toarray() for vocabulary in self.vocabularies])
        return np.sqrt(rates * np.array([[5000 / max(len(text), 1)] for text in texts], np.float32))

    def scores(self, probes: Sequence[str], engine: Engine) -> NDArray[np.float64]:
        return -unit_rows((self._roots(probes) - self.mean) / self.spread) @ self.weights

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        row = unit_rows((self._roots([probe]) - self.mean) / self.spread)[0]
        weights = row * (self.weights[:, first] - self.weights[:, second])
        return self.vocabularies[1].heaviest(weights[len(self.vocabularies[0]) :], self.texts)
