"""Calibrated code lengths of a view's n-grams, under each candidate's own frequencies."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.baselines.pieces import Indices, members
from compbench.attribution.calibration import calibrate

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FOLDS = 3


class Rows(NamedTuple):
    """Pieces in one view, with each one's candidate and group."""

    rows: csr_array
    labels: Indices
    groups: Indices


class Code:
    """Each candidate's n-gram frequencies, smoothed with an average reference's worth of everyone's."""

    def __init__(self, known: Rows, pieces: Rows, counted: NDArray[np.bool_] | bool = True) -> None:
        """Learn from the `counted` known rows, and calibrate on pieces that are like the probes."""
        from scipy.sparse import csr_array

        size = len(known.labels)
        owners = csr_array((np.ones(size, np.float32) * counted, (known.labels, np.arange(size))))
        counts = (owners @ known.rows).toarray().T
        common = counts.mean(axis=1, keepdims=True) + np.float32(1e-12)
        growth = 1 + counts.sum(axis=0) / max(common.sum(), np.float32(1e-12))
        # Bits beyond those of the common code, which are the same for every candidate.
        self._bits = -np.log2((1 + counts / common) / growth, order="C")
        others = pieces.labels[:, None] != np.arange(counts.shape[1])
        lengths = self._lengths(pieces.rows)
        self._calibration = calibrate(lengths, others)
        self.of_pieces = self._calibration.apply(lengths)

    def _lengths(self, rows: csr_array) -> NDArray[np.float64]:
        return np.asarray(rows @ self._bits / np.maximum(rows.sum(axis=1), 1e-9)[:, None], float)

    def scores(self, rows: csr_array) -> NDArray[np.float64]:
        return self._calibration.apply(self._lengths(rows))


def left_out_scores(known: Rows, pieces: Rows) -> NDArray[np.float64]:
    """The pieces' scores, each from a code that has not counted its group.

    A shorter reference shifts a candidate's costs, so whole folds are left out and each is calibrated anew.
    """
    fold_of: dict[int, int] = {}
    for label, own in enumerate(members(known.labels)):
        for turn, group in enumerate(dict.fromkeys(known.groups[own].tolist()), label):
            fold_of.setdefault(group, turn % _FOLDS)
    known_folds, folds = (np.array([fold_of[group] for group in each.groups]) for each in (known, pieces))
    scores = np.empty((len(folds), known.labels.max() + 1))
    for own in members(folds):
        scores[own] = Code(known, pieces, known_folds != folds[own[0]]).of_pieces[own]
    return scores
