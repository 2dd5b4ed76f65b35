"""Verifiers that compress: the usual recipe, and costs standardised against a cohort."""

from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np

from compbench.data.excerpts import middle
from compbench.methods.attributors.measures import cbc
from compbench.methods.context import current
from compbench.methods.verifiers.sides import SMALLEST_COHORT, Array, Sides
from compbench.plugin import (
    Background,
    Compressor,
    Data,
    Pair,
    PairScorer,
    Verifier,
    Writing,
)
from compbench.plugin.options import Option
from compbench.plugin.registry import COMPRESSORS
from compbench.plugin.specs import Spec
from compbench.units import UNITS, Alphabet

_TEXT_UNITS = [units for units in UNITS if units != "bytes"]
_LONGEST_COHORT_TEXT = 10_000


class Compressing(Verifier):
    """Options that it does not know go to its compressor, as in `cbc:compressor=zstd:level=19`."""

    compressor: ClassVar[Option[str]]
    units: ClassVar[Option[str]]
    uses: Spec

    def __init__(self, **given: object) -> None:
        own = {key: given.pop(key) for key in self.declared_options() if key in given}
        super().__init__(**own)
        self.uses = Spec(self.compressor, {key: str(value) for key, value in given.items()})

    @property
    def spec(self) -> str:
        return str(Spec(super().spec, self.uses.options))

    def _tools(self, background: Background) -> tuple[Compressor, Callable[[Sequence[Writing]], list[Data]]]:
        """The compressor, and what turns texts into its input."""
        compressor = current().registry.choose(self.uses, COMPRESSORS).require()
        known = [middle(text, _LONGEST_COHORT_TEXT) for text in background.texts[:100]]
        alphabet = Alphabet(current().symbols(known, self.units, known))

        def data(texts: Sequence[Writing]) -> list[Data]:
            # Units may leave nothing of a text, and a cost per symbol needs one.
            symbols = current().symbols(texts, self.units, known)
            return [alphabet.data(own or " ", compressor.wants_text) for own in symbols]

        return compressor, data


class Cbc(Compressing):
    """The compression-based cosine of the two sides."""

    name = "cbc"
    longest_side = None
    compressor = Option("ppmd")
    units = Option("raw", choices=_TEXT_UNITS)

    def fit(self, background: Background) -> PairScorer:
        compressor, data = self._tools(background)

        def similarities(pairs: Sequence[Pair]) -> Array:
            sides = Sides.of(pairs)
            texts = data(sides.texts)
            sizes = current().engine.sizes(compressor, texts)
            references = [(text,) for text in texts]
            costs = current().engine.costs(compressor, references, texts, sides.known, sides.questioned)
            return -cbc(sizes[sides.known], sizes[sides.questioned], sizes[sides.known] + costs)[:, None]

        return similarities


class Cohort(Compressing):
    """Each side's cost after the other, less what the cohort shows to be due to either alone."""

    name = "cohort"
    compressor = Option("ngram")
    units = Option("masked", choices=_TEXT_UNITS)
    size = Option(48, SMALLEST_COHORT, 400, help="the most texts in a cohort")

    def __init__(self, **given: object) -> None:
        # Pinned, so that its answers do not move with the default of ngram, which suits long references.
        super().__init__(**({} if "compressor" in given else {"order": 4}) | given)

    def fit(self, background: Background) -> PairScorer:
        compressor, data = self._tools(background)
        others = data([middle(text, _LONGEST_COHORT_TEXT) for text in background.texts[: self.size]])

        def rates(references: Sequence[Data], probes: Sequence[Data]) -> Array:
            costs = current().engine.matrix(compressor, [(text,) for text in references], probes)
            return np.asarray(costs / [[len(probe)] for probe in probes])

        among_others = rates(others, others)
        np.fill_diagonal(among_others, 0)

        def standardised(pairs: Sequence[Pair]) -> Array:
            sides = Sides.of(pairs)
            texts = data(sides.texts)
            as_probe, as_reference = rates(others, texts), rates(texts, others).T
            references = np.column_stack([sides.known, sides.questioned])
            probes = references[:, ::-1]
            own = current().engine.costs(compressor, [(text,) for text in texts], texts, references, probes)
            own = own / np.array([len(text) for text in texts])[probes]
            scores = np.full((len(pairs), 1), np.nan)
            for row, cohort in enumerate(pair.cohort[: len(others)] for pair in pairs):
                if cohort.sum() >= SMALLEST_COHORT:
                    scores[row] = standardise(
                        own[row],
                        as_probe[probes[row]][:, cohort],
                        as_reference[references[row]][:, cohort],
                        among_others[cohort][:, cohort],
                    ).mean()
            return scores

        return standardised


def standardise(own: Array, as_probe: Array, as_reference: Array, among: Array) -> Array:
    """How far below expectation each of some pairs' costs lies, in spreads of the cohort's.

    All costs are per symbol: `as_probe` of each pair's probe after each cohort text, `as_reference` of each
    cohort text after the pair's reference, and `among` within the cohort, probes by references, with a
    diagonal of zeros. A cost is expected to be its probe's difficulty plus its reference's bias.
    """
    by_probe, by_reference = (among.sum(axis=axis) / (len(among) - 1) for axis in (1, 0))
    difficulty, bias = as_probe - by_reference, as_reference - by_probe
    gain = by_probe.mean() + difficulty.mean(axis=1) + bias.mean(axis=1) - own
    spreads = np.maximum([difficulty.std(axis=1), bias.std(axis=1)], 1e-6)
    return np.asarray((gain / spreads).mean(axis=0))
