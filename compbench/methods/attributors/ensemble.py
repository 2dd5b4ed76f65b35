"""Our best attributor: ridge regression over three views of the text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from statistics import median
from typing import TYPE_CHECKING

import numpy as np

from compbench.data.pieces import Indices, Pieces, cut_all, members
from compbench.methods.attributors.likeness import FEWEST_AUTHORS, Likeness
from compbench.methods.attributors.ridge import Matrix, Ridge, Tested
from compbench.methods.attributors.training import has_second_group, piece_size, shortened, training_pieces
from compbench.methods.attributors.views import View
from compbench.methods.context import current
from compbench.plugin import Attributor, Fitted, HeldOut, Option, References
from compbench.plugin.methods import cut
from compbench.stats.normalisation import Scores, ZNorm
from compbench.storage.plain import plain

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: Each view's share of the ridge's kernel.
VIEWS = {"characters": 0.3, "tokens": 0.45, "skeleton": 0.25}
#: Below this many pieces, starting workers takes longer than counting.
_WORTH_WORKERS = 500
_BATCH = 1000
#: At most so many authors are left out in turn.
_MOST_OUTSIDERS = 60

plain(HeldOut)


class RidgeEnsemble(Attributor):
    """Ridge regression on characters, words and the skeleton of function words, weighted against topic."""

    name = "ensemble"
    requires = ("numpy", "scipy")
    prepares_text = True
    without = Option("nothing", choices=("nothing", *VIEWS), help="a view to leave out, to see what it earns")

    def fit(self, references: References) -> Fitted:
        return self.fit_each(references, [references.probe_size])[0]

    def fit_each(self, references: References, probe_sizes: Sequence[int]) -> list[Fitted]:
        """Probe sizes that learn from the same pieces share a ridge, and differ only in normalisation."""
        known = references.texts, np.array(references.labels), np.array(references.groups)
        names, fits = [name for name in VIEWS if name != self.without], list[Fitted]()
        for size, sharing in groupby(probe_sizes, partial(piece_size, *known)):
            fits += map(_Learned(names, *known, size).for_probes, sharing)
        return fits


def _learn_view(known: Pieces, name: str) -> tuple[View, csr_array]:
    view = View(name)
    return view, view.learn(known.strings, known.groups)


class _Learned:
    """The views and the ridge, for one size of pieces."""

    def __init__(
        self, names: Sequence[str], texts: Sequence[str], labels: Indices, groups: Indices, size: int
    ) -> None:
        self.size, self.known = size, training_pieces(texts, labels, groups, size)
        self.testable = has_second_group(labels, groups)
        mapper = current().engine.map if len(self.known.strings) > _WORTH_WORKERS else map
        self.views, self.rows = zip(*mapper(partial(_learn_view, self.known), names), strict=True)
        shares = np.array([VIEWS[name] for name in names])
        self.ridge = Ridge(self.rows, shares / shares.sum(), self.known.labels)
        self.coefficients = self.ridge.coefficients()

    def for_probes(self, probe_size: int) -> FittedEnsemble:
        tests, rows = self.known, self.rows
        if 1.5 * probe_size < median(map(len, tests.strings)):
            tests = shortened(tests, probe_size)
            rows = tuple(view.rows(tests.strings) for view in self.views)
        tested, joined = self.ridge.tested(rows), max(1, round(probe_size / self.size))
        outputs = self.ridge.left_out(self.known.groups, tested, tests.groups).astype(float)
        kept = np.flatnonzero(self.testable[tests.texts])
        likeness = self._likeness(
            tests, rows[0], tested, joined, _joined(outputs[kept], tests.take(kept), joined)
        )
        norm = ZNorm(outputs, tests.labels)
        for own in members(tests.groups):
            outputs[own] = norm.standardised(outputs[own], tests.labels[own])
        held_out = _joined(-outputs[kept], tests.take(kept), joined)
        return FittedEnsemble(self.size, self.views, *self.coefficients, norm, held_out, likeness)

    def _likeness(
        self, tests: Pieces, rows: csr_array, tested: Tested, joined: int, held_out: HeldOut
    ) -> Likeness | None:
        by_author = members(tests.labels)
        if len(by_author) < FEWEST_AUTHORS:
            return None
        outsiders = []
        for asked in by_author[:: 1 + len(by_author) // _MOST_OUTSIDERS]:
            outputs, precision = self.ridge.without_candidate(author := tests.labels[asked[0]], tested, asked)
            outsiders.append(
                (author, _joined(outputs.astype(float), tests.take(asked), joined).scores, precision)
            )
        # A known piece is part of the mean, as no probe is.
        count, typicality = len(self.known.strings), rows @ self.views[0].mean
        typicality = (count * typicality - 1) / (count - 1) if tests is self.known else typicality
        typicality = _joined(typicality[:, None], tests, joined).scores[:, 0]
        return Likeness(self.ridge.precision, self.ridge.neutral, outsiders, typicality, held_out)


@plain
@dataclass
class FittedEnsemble(Fitted):
    piece_size: int
    views: Sequence[View]
    #: For each view, n-grams by candidates.
    coefficients: list[Matrix]
    intercepts: Matrix
    norm: ZNorm
    held_out: HeldOut
    likeness: Likeness | None = None

    def scores(self, probes: Sequence[str]) -> Scores:
        return self.weigh(probes)[0]

    def weigh(self, probes: Sequence[str]) -> tuple[Scores, Scores | None]:
        """The scores and the likeness. A long probe gets the mean of its pieces' outputs."""
        pieces, probe_of = cut_all(probes, self.piece_size)
        totals = np.zeros((len(probes), len(self.intercepts) + 1))
        for start in range(0, len(pieces), _BATCH):
            rows = [view.rows(pieces[start : start + _BATCH]) for view in self.views]
            outputs = sum(own @ table for own, table in zip(rows, self.coefficients, strict=True))
            measured = np.column_stack([outputs + self.intercepts, rows[0] @ self.views[0].mean])
            np.add.at(totals, probe_of[start : start + _BATCH], measured)
        means = totals / np.bincount(probe_of)[:, None]
        outputs, typicality = means[:, :-1], means[:, -1]
        likeness = self.likeness.standardised(outputs, typicality) if self.likeness else None
        return -self.norm.standardised(outputs), likeness

    def tokens(self, text: str) -> Sequence[str]:
        view = self.views[self._explaining]
        return view.vocabulary.kind.split(view.prepared(text))

    @property
    def _explaining(self) -> int:
        return next((at for at, view in enumerate(self.views) if view.name == "tokens"), -1)

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        """Words and pairs of words that the probe uses more, or less, than the known texts do."""
        view, table, slopes = (
            self.views[self._explaining],
            self.coefficients[self._explaining],
            self.norm.slopes,
        )
        pieces = cut(probe, self.piece_size)
        surplus = view.rows(pieces).sum(axis=0) / len(pieces) - view.mean
        contrast = table[:, first] * slopes[first] - table[:, second] * slopes[second]
        return view.vocabulary.heaviest(surplus * contrast, [*map(view.prepared, pieces), *view.examples])


def _joined(scores: Scores, pieces: Pieces, count: int) -> HeldOut:
    """The means of runs of about `count` pieces of one text, as a longer probe would get."""
    runs: list[Indices] = [
        run for own in members(pieces.texts) for run in np.array_split(own, max(1, round(len(own) / count)))
    ]
    firsts = np.array([run[0] for run in runs], np.intp)
    means = np.array([scores[run].mean(axis=0) for run in runs]).reshape(len(runs), scores.shape[1])
    return HeldOut(means, pieces.labels[firsts], pieces.texts[firsts])
