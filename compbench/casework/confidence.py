"""From scores to probabilities and verdicts, learned on pieces of known texts that were held out."""

import numpy as np
from numpy.typing import NDArray

from compbench.plugin import HeldOut
from compbench.stats.normalisation import Scores
from compbench.storage.plain import plain

#: The probability at which one candidate is clearly the closest.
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


@plain
class Confidence:
    """Every candidate counts as equally likely beforehand, however much of their writing is known."""

    def __init__(self, held_out: HeldOut) -> None:
        whole = np.isfinite(held_out.scores).all(axis=1)
        scores, labels, texts = held_out.scores[whole], held_out.labels[whole], held_out.texts[whole]
        self.held_out = HeldOut(scores, labels, texts)
        self.documents = len(set(texts.tolist()))
        self._inverse_temperature = 0.0
        #: Weights on `strength`, and the sum above which the author counts as absent.
        self._absence: tuple[Scores, float] | None = None
        if not len(labels) or not scores.std(axis=1).any():
            return
        weights = 1 / np.bincount(labels)[labels]
        weights *= self.documents / weights.sum()
        self._inverse_temperature = _fit_inverse_temperature(scores, labels, weights)
        # With two candidates, taking one away leaves nothing to stand out from.
        if scores.shape[1] > 2 and self.documents >= FEWEST_DOCUMENTS:
            self._fit_absence(weights)

    @property
    def without_author(self) -> Scores:
        """The held-out scores as if each piece's author were no candidate."""
        scores, labels = self.held_out.scores, self.held_out.labels
        others: Scores = scores[np.arange(scores.shape[1]) != labels[:, None]]
        return others.reshape(len(labels), scores.shape[1] - 1)

    @property
    def noise(self) -> float | None:
        """The spread, within one document, of the gap between its author's score and another's."""
        scores, labels, texts = self.held_out.scores, self.held_out.labels, self.held_out.texts
        gaps = scores - scores[np.arange(len(labels)), labels][:, None]
        steps = np.diff(gaps, axis=0)[texts[1:] == texts[:-1]]
        return (
            float(np.sqrt((steps**2).sum(axis=1).mean() / (2 * scores.shape[1] - 2))) if len(steps) else None
        )

    @property
    def knows_absence(self) -> bool:
        return self._absence is not None

    def probabilities(self, scores: Scores) -> Scores:
        """Given that the author is among the candidates."""
        return _softmax(-self._inverse_temperature * scores)

    def absent(self, scores: Scores) -> NDArray[np.bool_]:
        if self._absence is None:
            return np.zeros(len(scores), bool)
        weights, alarm = self._absence
        return np.asarray((strength(scores) * weights).sum(axis=1) > alarm)

    def sure(self, scores: Scores) -> NDArray[np.bool_]:
        likely = self.probabilities(scores).max(axis=1) >= SURE
        return np.asarray(likely & (self.documents >= FEWEST_DOCUMENTS))

    def _fit_absence(self, weights: Scores) -> None:
        from sklearn.linear_model import LogisticRegression

        present, absent = strength(self.held_out.scores), strength(self.without_author)
        both = np.vstack([present, absent])
        mean, spread = both.mean(axis=0), np.maximum(both.std(axis=0), 1e-300)
        model = LogisticRegression().fit(
            (both - mean) / spread, np.repeat([0, 1], len(present)), np.tile(weights, 2)
        )
        slopes = model.coef_[0] / spread
        at_odds = np.log(_ABSENT_ODDS) - model.intercept_[0] + mean @ slopes
        self._absence = (
            slopes,
            max(float(at_odds), float(np.quantile(present @ slopes, 1 - _MOST_FALSE_ALARMS))),
        )


def _fit_inverse_temperature(scores: Scores, labels: NDArray[np.intp], weights: Scores) -> float:
    """The softmax's inverse temperature with the least Brier score.

    Under log-loss, one book that is far from its author's others would flatten every probability. As in
    Platt's method, one more document is taken to have gone wrong. A few documents that were all told apart
    then give a probability near n / (n + 1), and never certainty.
    """
    scale, rows = scores.std(axis=1).mean(), np.arange(len(labels))
    rivals = np.where(np.arange(scores.shape[1]) == labels[:, None], np.inf, scores).argmin(axis=1)
    doubt = 1 / (weights.sum() + 2)

    def loss(log_inverse_temperature: float) -> float:
        shares = _softmax(-np.exp(log_inverse_temperature) / scale * scores)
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
