"""PAN's measures and Cllr. An answer lies in [0, 1], and exactly 0.5 leaves its problem unanswered."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ABSTAIN = 0.5


class Confusion(NamedTuple):
    """A positive is the answer "same author"."""

    true_positive: int
    false_positive: int
    true_negative: int
    false_negative: int
    unanswered: int

    @property
    def accuracy(self) -> float:
        """An unanswered problem counts as not right."""
        return (self.true_positive + self.true_negative) / sum(self)


def confusion(same: ArrayLike, answers: ArrayLike) -> Confusion:
    truth, values = np.asarray(same, bool), np.asarray(answers, float)
    yes, no = values > ABSTAIN, values < ABSTAIN
    cells = yes & truth, yes & ~truth, no & ~truth, no & truth, ~yes & ~no
    return Confusion(*(int(cell.sum()) for cell in cells))


def metrics(same: ArrayLike, answers: ArrayLike) -> dict[str, float]:
    """Every measure by its column's name. Those that need both kinds of problem are NaN without them."""
    truth, values = np.asarray(same, bool), np.asarray(answers, float)
    table = confusion(truth, values)
    hits, false_alarms, _, misses, unanswered = table
    pan = {
        "auc": auc(truth, values),
        "c_at_1": table.accuracy * (1 + unanswered / len(truth)),
        "f1": hits and 2 * hits / (2 * hits + false_alarms + misses),
        "f05u": hits and 1.25 * hits / (1.25 * hits + 0.25 * (misses + unanswered) + false_alarms),
        "brier": 1 - float(np.mean((values - truth) ** 2)),
    }
    return {
        "accuracy": table.accuracy,
        **pan,
        "overall": sum(pan.values()) / len(pan),
        "auc_x_c_at_1": pan["auc"] * pan["c_at_1"],
        "cllr": cllr(truth, values),
    }


def roc(same: ArrayLike, answers: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The false and the true positive rate as the threshold falls. Tied answers make one step."""
    truth = np.asarray(same, bool)
    _, step = np.unique(-np.asarray(answers, float), return_inverse=True)
    false, true = (np.r_[0, np.bincount(step, kind).cumsum()] / kind.sum() for kind in (~truth, truth))
    return false, true


def auc(same: ArrayLike, answers: ArrayLike) -> float:
    if not has_both_kinds(same):
        return math.nan
    false, true = roc(same, answers)
    return float(np.trapezoid(true, false))


def cllr(same: ArrayLike, answers: ArrayLike) -> float:
    """The cost in bits of reading each answer's odds as a likelihood ratio: 0 is perfect, 1 says nothing."""
    if not has_both_kinds(same):
        return math.nan
    truth, values = np.asarray(same, bool), np.asarray(answers, float)
    with np.errstate(divide="ignore"):
        return -float(np.log2(values[truth]).mean() + np.log2(1 - values[~truth]).mean()) / 2


def reliability(same: ArrayLike, answers: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """In up to ten groups of like answers: the mean answer, and the share that are by the same author."""
    truth, values = np.asarray(same, bool), np.asarray(answers, float)
    groups = min(10, max(2, len(values) // 20))
    edges = np.quantile(values, np.arange(1, groups) / groups)
    _, group, sizes = np.unique(np.searchsorted(edges, values), return_inverse=True, return_counts=True)
    return np.bincount(group, values) / sizes, np.bincount(group, truth) / sizes


def has_both_kinds(same: ArrayLike) -> bool:
    return len(np.unique(same)) == 2
