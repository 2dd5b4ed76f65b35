"""Measures: ways to score trials with one compressor's costs. Lower is closer."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from compbench.data.spans import Reference, Span, usual_length
from compbench.data.trials import ReferenceGroup, Trials
from compbench.engine import Engine
from compbench.errors import CompbenchError, Unavailable
from compbench.methods.attributors.bias import BiasPieces
from compbench.methods.attributors.mixing import mixed_costs
from compbench.methods.context import current
from compbench.methods.window import window_of
from compbench.plugin import Compressor, Data
from compbench.plugin.interface import offers
from compbench.plugin.options import parse_count
from compbench.plugin.specs import look_up, parse_specs
from compbench.stats.normalisation import BiasNorm, Scores

MEASURES = ("conditional", "calibrated", "mixed", "chunked", "ncd", "cbc")
#: Those that compare a probe with each known document by itself.
NEAREST = ("ncd", "cbc")

#: `calibrated` learns from pieces of the probes' length, up to this.
LONGEST_PIECE = 10_000
# A chunk leaves some of the window to the probe.
_CHUNK_SHARE = 7 / 8
_TIE_BREAK = 1e-3


class Costs(Protocol):
    """What measures need of the engine."""

    def costs(
        self,
        compressor: Compressor,
        references: Sequence[Sequence[Data]],
        probes: Sequence[Data],
        reference_of: ArrayLike,
        probe_of: ArrayLike,
    ) -> Scores: ...

    def sizes(self, compressor: Compressor, texts: Sequence[Data]) -> Scores: ...


def check_measure(spec: str) -> str:
    """A measure's name, with its `k` if that is not 1."""
    if len(specs := parse_specs(spec)) != 1:
        raise CompbenchError(f"Name one measure here; {spec!r} names {len(specs)}.")
    name, options = specs[0].name, specs[0].options
    look_up(name, dict.fromkeys(MEASURES), "measure")
    if options and (name not in NEAREST or options.keys() != {"k"} or parse_count(options["k"]) < 1):
        raise CompbenchError(
            f"Cannot use the measure {spec!r}: only ncd and cbc take an option, k=1 or more."
        )
    return f"{name}:k={k}" if (k := parse_count(options.get("k", "1"))) > 1 else name


def sizes(engine: Costs, compressor: Compressor, texts: Sequence[Data]) -> Scores:
    """For `ncd` and `cbc`, which divide by them."""
    if compressor.baseline or not (found := engine.sizes(compressor, texts)).all():
        raise Unavailable(f"{compressor.name} gives a text no size by itself, so it has no ncd or cbc")
    return found


def ncd(first: Scores, second: Scores, joint: Scores) -> Scores:
    """The normalised compression distance, from the sizes of two texts and of both together."""
    return (joint - np.minimum(first, second)) / np.maximum(first, second)


def cbc(first: Scores, second: Scores, joint: Scores) -> Scores:
    """The compression-based cosine, from the same sizes."""
    return 1 - (first + second - joint) / np.sqrt(first * second)


class Measures:
    """One compressor on one set of trials. What one measure has compressed, the next does not."""

    def __init__(self, compressor: Compressor, trials: Trials, engine: Costs | None = None) -> None:
        self.compressor, self.trials, self.engine = compressor, trials, engine or current().engine

    @cached_property
    def window(self) -> float:
        return window_of(self.compressor, int(self.trials.reference_lengths().max() / _CHUNK_SHARE))

    def scores(self, measure: str) -> Scores:
        name, _, k = measure.partition(":k=")
        methods: dict[str, Callable[[], Scores]] = {
            "conditional": lambda: self._conditional,
            "calibrated": self._calibrated,
            "mixed": self._mixed,
            "chunked": self._chunked,
            "ncd": lambda: self._nearest(ncd, int(k or 1)),
            "cbc": lambda: self._nearest(cbc, int(k or 1)),
        }
        scores = methods[name]()
        # A candidate with nothing left but the probe's duplicates cannot be its closest.
        empty = np.array([not reference for reference in self.trials.references])
        return np.where(empty[self.trials.reference_of], np.inf, scores) if empty.any() else scores

    def _data(self, spans: Sequence[Span]) -> list[Data]:
        return self.trials.corpus.data(spans, self.compressor.wants_text)

    def _costs(
        self,
        references: Sequence[Reference],
        probes: Sequence[Span],
        reference_of: ArrayLike,
        probe_of: ArrayLike,
    ) -> Scores:
        texts = [self._data(reference) for reference in references]
        return self.engine.costs(self.compressor, texts, self._data(probes), reference_of, probe_of)

    @cached_property
    def _conditional(self) -> Scores:
        trials = self.trials
        return self._costs(
            trials.references, trials.probes, trials.reference_of, np.arange(len(trials.probes))[:, None]
        )

    def _calibrated(self) -> Scores:
        trials = self.trials
        lengths = np.array([probe.length for probe in trials.probes])
        per_symbol = self._conditional / lengths[:, None]
        # Each probe's own length sets its pieces', so that no other probe bears on its scores.
        batches: dict[tuple[int, int], list[ReferenceGroup]] = defaultdict(list)
        for group in trials.groups:
            by_size = defaultdict(list)
            for probe in group.probes:
                by_size[min(LONGEST_PIECE, trials.probe_size or usual_length(lengths[probe]))].append(probe)
            for size, probes in by_size.items():
                batches[group.split, size].append(group._replace(probes=probes))
        scores = np.empty_like(per_symbol)
        pieces = [BiasPieces(trials, split, size, groups) for (split, size), groups in batches.items()]
        for group, norm in zip(chain(*batches.values()), self._norms(pieces), strict=True):
            scores[group.probes] = norm.apply(per_symbol[group.probes])
        return np.asarray(scores)

    def norms(self, split: int, size: int, groups: list[ReferenceGroup]) -> Iterator[BiasNorm]:
        """For each group, the candidates' bias on pieces of this size from the documents that it may meet."""
        return self._norms([BiasPieces(self.trials, split, size, groups)])

    def _norms(self, batches: Sequence[BiasPieces]) -> Iterator[BiasNorm]:
        """In one call of the engine, so that each reference is read once."""
        starts = accumulate((len(batch.spans) for batch in batches), initial=0)
        pairs = [
            np.argwhere(batch.wanted) + np.array([0, start])
            for batch, start in zip(batches, starts, strict=False)
        ]
        spans = [span for batch in batches for span in batch.spans]
        costs = self._costs(self.trials.references, spans, *np.concatenate(pairs).T)
        for batch, own in zip(batches, np.split(costs, np.cumsum(list(map(len, pairs)))), strict=False):
            yield from batch.norms(own)

    def _mixed(self) -> Scores:
        if not offers(self.compressor, "symbol_costs"):
            raise Unavailable(
                f"{self.compressor.name} gives no cost for each symbol, so it has no measure mixed; "
                "ngram and ppm do"
            )
        # What only estimates the work is shown the same pairs.
        real = isinstance(self.engine, Engine)
        return mixed_costs(self.compressor, self.trials) if real else self._conditional

    def _chunked(self) -> Scores:
        """The mean cost after each chunk. All are as long, the last reaching back into the one before."""
        if self.trials.reference_lengths().max() <= self.window * _CHUNK_SHARE:
            return self._conditional
        size = max(1, int(self.window * _CHUNK_SHARE))
        parts = _Parts(self.trials, [_chunks(reference, size) for reference in self.trials.references])
        return parts.reduce(self._part_costs(parts), np.mean)

    def _nearest(self, distance: Callable[[Scores, Scores, Scores], Scores], k: int) -> Scores:
        """The least distance or, for several neighbours, the votes that a candidate did not get."""
        parts, known, probes, joint = self._document_sizes
        distances = np.where(parts.wanted, distance(known, probes, joint), np.inf)
        nearest = parts.reduce(distances, np.min)
        if k == 1:
            return nearest
        last = np.sort(distances, axis=0)[min(k, len(distances)) - 1]
        inside, tied = distances < last, (distances == last) & parts.wanted
        # Documents that tie for the last place share its votes, and the nearest document breaks a tied vote.
        votes = inside + tied * (k - inside.sum(axis=0)) / np.maximum(tied.sum(axis=0), 1)
        return np.where(np.isfinite(nearest), k - parts.reduce(votes, np.sum), k) + nearest * _TIE_BREAK

    @cached_property
    def _document_sizes(self) -> tuple["_Parts", Scores, Scores, Scores]:
        parts = _Parts(self.trials, [[(span,) for span in reference] for reference in self.trials.references])
        known = sizes(self.engine, self.compressor, self._data([span for (span,) in parts.distinct]))[:, None]
        probes = sizes(self.engine, self.compressor, self._data(self.trials.probes))
        return parts, known, probes, known + self._part_costs(parts)

    def _part_costs(self, parts: "_Parts") -> Scores:
        costs = np.zeros(parts.wanted.shape)
        costs[parts.wanted] = self._costs(parts.distinct, self.trials.probes, *np.nonzero(parts.wanted))
        return costs


class _Parts:
    """References cut into parts, of which a probe meets only those in its own references."""

    def __init__(self, trials: Trials, cut: Sequence[Sequence[Reference]]) -> None:
        numbers: dict[Reference, int] = {}
        self._rows = [[numbers.setdefault(part, len(numbers)) for part in parts] for parts in cut]
        self._reference_of = trials.reference_of
        self.distinct = list(numbers)
        #: Parts by probes.
        self.wanted = np.zeros((len(numbers), len(trials.probes)), bool)
        for rows, probes, _ in self._meetings():
            self.wanted[np.ix_(rows, probes)] = True

    def reduce(self, values: Scores, over_parts: Callable[..., Scores]) -> Scores:
        scores = np.full(self._reference_of.shape, np.inf)
        for rows, probes, candidate in self._meetings():
            scores[probes, candidate] = over_parts(values[np.ix_(rows, probes)], axis=0)
        return scores

    def _meetings(self) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], int]]:
        for candidate, column in enumerate(self._reference_of.T):
            for reference in np.unique(column).tolist():
                if self._rows[reference]:
                    yield np.array(self._rows[reference]), np.flatnonzero(column == reference), candidate


def _chunks(reference: Reference, size: int) -> list[Reference]:
    ends = np.cumsum([span.length for span in reference], dtype=int).tolist()
    if not ends or ends[-1] <= size:
        return [reference] if reference else []
    return [
        tuple(
            Span(
                span.document,
                max(span.start, span.stop - end + start),
                min(span.stop, span.stop - end + start + size),
            )
            for span, end in zip(reference, ends, strict=True)
            if end > start and end - span.length < start + size
        )
        for start in [*range(0, ends[-1] - size, size), ends[-1] - size]
    ]
