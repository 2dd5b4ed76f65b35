"""From scores to probabilities and verdicts, learned on pieces of known texts that were held out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines import HeldOut
from compbench.attribution.measures import Scores

UNDECIDED = "undecided"
NONE_OF_THESE = "none of these"
#: The probability at which the closest candidate is named.
SURE = 0.8
#: Fewer held-out documents than this support no verdict.
FEWEST_DOCUMENTS = 4
#: "None of these" needs these odds, and is said of at most this share of held-out pieces.
_ABSENT_ODDS = 2.0
_MOST_FALSE_ALARMS = 0.05


def strength(scores: Scores) -> Scores:
    """How far each row's closest candidate stands from the rest: from their mean, and from the second."""
    ordered = np.sort(scores, axis=1)
    return np.column_stack([ordered[:, 1:].mean(axis=1), ordered[:, 1]]) - ordered[:, :1]


class Confidence:
    """Every candidate counts as equally likely beforehand, however much of their writing is known."""

    def __init__(self, held_out: HeldOut) -> None:
        whole = np.isfinite(held_out.scores).all(axis=1)
        self.held_out = HeldOut(*(part[whole] for part in held_out))  # type: ignore[arg-type]
        scores, labels, texts = self.held_out
        self.documents = len(set(texts.tolist()))
        self._sharpness = 0.0
        self._absence: Any = None
        if not len(labels) or not scores.std(axis=1).any():
            return
        weights = 1 / np.bincount(labels)[labels]
        weights *= self.documents / weights.sum()
        self._sharpness = _fit_sharpness(scores, labels, weights)
        # With two candidates, taking one away leaves nothing to stand out from.
        if scores.shape[1] > 2 and self.documents >= FEWEST_DOCUMENTS:
            self._fit_absence(weights)

    @property
    def without_author(self) -> Scores:
        """The held-out scores as if each piece's author were no candidate."""
        scores, labels, _ = self.held_out
        others: Scores = scores[np.arange(scores.shape[1]) != labels[:, None]]
        return others.reshape(len(labels), scores.shape[1] - 1)

    @property
    def knows_absence(self) -> bool:
        return self._absence is not None

    def probabilities(self, scores: Scores) -> Scores:
        """Given that the author is among the candidates."""
        return _softmax(-self._sharpness * scores)

    def absent(self, scores: Scores) -> NDArray[np.bool_]:
        if self._absence is None:
            return np.zeros(len(scores), bool)
        return np.asarray(self._absence.decision_function(strength(scores)) > self._alarm)

    def sure(self, scores: Scores) -> NDArray[np.bool_]:
        likely = self.probabilities(scores).max(axis=1) >= SURE
        return np.asarray(likely & ~self.absent(scores) & (self.documents >= FEWEST_DOCUMENTS))

    def _fit_absence(self, weights: Scores) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        present, absent = strength(self.held_out.scores), strength(self.without_author)
        self._absence = make_pipeline(StandardScaler(), LogisticRegression()).fit(
            np.vstack([present, absent]),
            np.repeat([0, 1], len(present)),
            logisticregression__sample_weight=np.tile(weights, 2),
        )
        rare = np.quantile(self._absence.decision_function(present), 1 - _MOST_FALSE_ALARMS)
        self._alarm = max(float(np.log(_ABSENT_ODDS)), float(rare))


def _fit_sharpness(scores: Scores, labels: NDArray[np.intp], weights: Scores) -> float:
    """The softmax's inverse temperature with the least Brier score.

    Under log-loss, one book that is far from its author's others would flatten every probability. As in
    Platt's method, one more document is taken to have gone wrong. A few documents that were all told apart
    then give a probability near n / (n + 1), and never certainty.
    """
    scale, rows = scores.std(axis=1).mean(), np.arange(len(labels))
    rivals = np.where(np.arange(scores.shape[1]) == labels[:, None], np.inf, scores).argmin(axis=1)
    doubt = 1 / (weights.sum() + 2)

    def loss(log_sharpness: float) -> float:
        shares = _softmax(-np.exp(log_sharpness) / scale * scores)
        earned = (1 - doubt) * shares[rows, labels] + doubt * shares[rows, rivals]
        return float(weights @ ((shares**2).sum(axis=1) - 2 * earned))

    # The loss is flat at both ends, so it is searched on ever finer grids.
    best = 0.0
    for step in (1, 1 / 6, 1 / 36):
        best = min(best + step * np.arange(-6, 7), key=loss)
    return float(np.exp(best) / scale)


def _softmax(values: Scores) -> Scores:
    powers = np.exp(values - values.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
