"""Our best method: ridge regression and calibrated code lengths, over three views of the text."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import TYPE_CHECKING

import numpy as np

from compbench.attribution.baselines.codes import Code, Rows, left_out_scores
from compbench.attribution.baselines.fusion import Impostors, Scores, learn_weights
from compbench.attribution.baselines.interface import Baseline, Fitted, HeldOut
from compbench.attribution.baselines.pieces import Indices, Pieces, cut, cut_all, members
from compbench.attribution.baselines.ridge import Ridge
from compbench.attribution.baselines.training import (
    MANY_CANDIDATES,
    has_second_group,
    piece_size,
    shortened,
    training_pieces,
)
from compbench.attribution.baselines.views import View
from compbench.plugin.options import Option

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from compbench.engine import Engine

#: Each view's share of the ridge's kernel.
VIEWS = {"characters": 0.3, "tokens": 0.45, "skeleton": 0.25}
#: A code length's weight beside the ridge's 1, until held-out documents say otherwise.
_CODE_PRIOR = 0.05
#: Below this many pieces, starting workers takes longer than counting.
_WORTH_WORKERS = 500
_BATCH = 1000


class Ensemble(Baseline):
    name = "ensemble"
    prepares_text = True
    without = Option(
        "nothing", choices=("nothing", *VIEWS, "codes"), help="a part to leave out, to see what it earns"
    )

    def fit(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        probe_size: int,
        engine: Engine,
        groups: Sequence[int] | None = None,
    ) -> Fitted:
        label_of, group_of = np.array(labels), np.array(range(len(texts)) if groups is None else groups)
        return FittedEnsemble(self, texts, label_of, group_of, probe_size, engine)


def _learn_view(known: Pieces, name: str) -> tuple[View, csr_array]:
    view = View(name, known.strings)
    return view, view.learn_rows(known.groups)


class FittedEnsemble(Fitted):
    def __init__(
        self,
        options: Ensemble,
        texts: Sequence[str],
        labels: Indices,
        groups: Indices,
        probe_size: int,
        engine: Engine,
    ) -> None:
        self.piece_size = piece_size(texts, labels, groups, probe_size)
        known = training_pieces(texts, labels, groups, self.piece_size)
        learn, names = partial(_learn_view, known), [name for name in VIEWS if name != options.without]
        learned = engine.map(learn, names) if len(known.strings) > _WORTH_WORKERS else map(learn, names)
        self.views: tuple[View, ...]
        self.views, rows = zip(*learned, strict=True)

        tests, test_rows = known, rows
        if 1.5 * probe_size < median(map(len, known.strings)):
            tests = shortened(known, probe_size)
            test_rows = tuple(view.rows(tests.strings) for view in self.views)
        parts = [self._fit_ridge(known, rows, tests, test_rows)]
        self._codes = []
        if options.without != "codes" and labels.max() + 1 >= MANY_CANDIDATES:
            for view_rows, view_tests in zip(rows, test_rows, strict=True):
                counted = Rows(view_rows, known.labels, known.groups)
                tested = Rows(view_tests, tests.labels, tests.groups)
                self._codes.append(Code(counted, tested))
                parts.append(left_out_scores(counted, tested))

        kept = np.flatnonzero(has_second_group(labels, groups)[tests.texts])
        held, tests = np.stack(parts, axis=-1)[kept], tests.take(kept)
        prior = np.array([1, *[_CODE_PRIOR] * len(self._codes)])
        self.weights = learn_weights(held, tests.labels, tests.groups, prior)
        self.held_out = _joined(held @ self.weights, tests, max(1, round(probe_size / self.piece_size)))

    def _fit_ridge(
        self, known: Pieces, rows: Sequence[csr_array], tests: Pieces, test_rows: Sequence[csr_array]
    ) -> Scores:
        """Returns the held-out scores of the test pieces."""
        shares = np.array([VIEWS[view.name] for view in self.views])
        ridge = Ridge(rows, shares / shares.sum(), known.labels)
        self._coefficients, self._intercepts = ridge.coefficients()
        outputs = ridge.left_out(known.groups, test_rows, tests.groups).astype(float)
        self._impostors = Impostors(outputs, tests.labels)
        for own in members(tests.groups):
            outputs[own] = self._impostors.standardised(outputs[own], tests.labels[own])
        return -outputs

    def scores(self, probes: Sequence[str], engine: Engine) -> Scores:
        """A long probe gets the mean of its pieces' scores."""
        pieces, probe_of = cut_all(probes, self.piece_size)
        totals = np.zeros((len(probes), len(self._intercepts)))
        for start in range(0, len(pieces), _BATCH):
            batch = slice(start, start + _BATCH)
            np.add.at(totals, probe_of[batch], self._piece_scores(pieces[batch]))
        return totals / np.bincount(probe_of)[:, None]

    def _piece_scores(self, pieces: Sequence[str]) -> Scores:
        rows = [view.rows(pieces) for view in self.views]
        outputs = sum(own @ table for own, table in zip(rows, self._coefficients, strict=True))
        parts = [-self._impostors.standardised(np.asarray(outputs + self._intercepts, float))]
        parts += [code.scores(own) for code, own in zip(self._codes, rows, strict=False)]
        return np.asarray(sum(weight * part for weight, part in zip(self.weights, parts, strict=True)))

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        """Words and pairs of words that the probe uses more, or less, than the known texts do."""
        at = next((at for at, view in enumerate(self.views) if view.name == "tokens"), -1)
        view, slopes = self.views[at], self._impostors.slopes
        rows = view.rows(cut(probe, self.piece_size))
        table = self._coefficients[at]
        contrast = table[:, first] * slopes[first] - table[:, second] * slopes[second]
        return view.vocabulary.heaviest(
            (rows.sum(axis=0) / rows.shape[0] - view.mean) * contrast, view.pieces
        )


def _joined(scores: Scores, pieces: Pieces, count: int) -> HeldOut:
    """The means of runs of about `count` pieces of one text, as a longer probe would get."""
    runs: list[Indices] = [
        run for own in members(pieces.texts) for run in np.array_split(own, max(1, round(len(own) / count)))
    ]
    firsts = np.array([run[0] for run in runs], np.intp)
    means = np.array([scores[run].mean(axis=0) for run in runs]).reshape(len(runs), scores.shape[1])
    return HeldOut(means, pieces.labels[firsts], pieces.texts[firsts])
