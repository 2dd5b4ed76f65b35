"""One method on one set of trials, as rows of a run: timed, remembered, and with a failure kept to itself."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from compbench.cache import key_of
from compbench.data.preparation import OUTSIDER
from compbench.data.trials import Trials
from compbench.engine.coordinator import Timing
from compbench.engine.pairs import Pairs
from compbench.engine.pricing import describe
from compbench.errors import CompbenchError, Unavailable
from compbench.evaluation.contenders import Contender
from compbench.evaluation.open_set import OpenSet
from compbench.evaluation.rows import Design, Probe, Row, Status
from compbench.methods.attributors.fitting import trial_scores
from compbench.methods.attributors.measures import NEAREST, Measures
from compbench.methods.context import current
from compbench.methods.fits import fit_key, own_source
from compbench.plugin import Attributor, Compressor, Data
from compbench.stats.normalisation import Scores

# A model too quick to cache is not worth planning twice for more pairs than this.
_MOST_ESTIMATED = 50_000


class Stage(NamedTuple):
    """Trials, with what the rows that are scored on them share."""

    trials: Trials
    design: Design
    open_set: OpenSet | None


def stage_of(trials: Trials, seed: int) -> Stage:
    corpus, probes = trials.corpus, []
    for span in trials.probes:
        document = corpus.documents[span.document]
        whole = span == corpus.wholes[span.document]
        name = document.id if whole else f"{document.id}@{span.start}"
        key = int(key_of(document.digest, str(span.start))[:16], 16)
        probes.append(Probe(name, document.id, document.author, span.start, span.length, key))
    sizes = tuple(tuple(corpus.wholes[index].length for index in owned) for owned in corpus.by_candidate)
    design = Design(
        corpus.units,
        trials.probe_size,
        trials.reference_size,
        seed,
        corpus.candidates,
        tuple(probe for probe in probes if probe.author != OUTSIDER or OUTSIDER in corpus.candidates),
        sizes,
        trials.length_ranges(),
    )
    has_outsiders = len(design.probes) < len(probes)
    return Stage(trials, design, OpenSet(trials, [probe.key for probe in probes]) if has_outsiders else None)


def failure(error: Exception) -> tuple[Status, str]:
    """The status and the reason of a row whose method raised."""
    status: Status = "unavailable" if isinstance(error, Unavailable) else "failed"
    return status, str(error) if isinstance(error, CompbenchError) else describe(error)


class Scoring:
    def __init__(self, contender: Contender, measures: Sequence[str], stage: Stage) -> None:
        choice, self.engine = contender.choice, current().engine
        self.trials, design, self._open_set = stage
        self.method, self.measures = choice.plugin, contender.measures(measures)
        self._blank = Row(
            choice.label,
            "",
            design,
            "unavailable",
            reason=choice.reason,
            baseline=contender.baseline,
            spec=self.method.spec if self.method else "",
            version=choice.version,
            stand_in=choice.stand_in,
            by_name=choice.by_name,
        )

    def estimate(self) -> tuple[float, float]:
        """The seconds of work still to do, and the wall seconds that it should take. Zero if unknown."""
        rehearsal = _Rehearsal()
        if isinstance(self.method, Compressor):
            measures = Measures(self.method, self.trials, rehearsal)
            for measure in self.measures:
                # A failure comes again in `rows`, which reports it.
                with suppress(Exception):
                    if not self._recalled(measure):
                        measures.scores(measure)
        return rehearsal.work, rehearsal.wall

    def rows(self) -> Iterator[Row]:
        row = self._blank
        for measure in self.measures:
            row = replace(self._blank if row.status != "failed" else row, measure=measure)
            if self.method and row.status != "failed":
                try:
                    row = self._scored(replace(row, status="ok"))
                except Exception as error:
                    status, reason = failure(error)
                    row = replace(row, status=status, reason=reason)
            yield row

    def skipped(self, reason: str, estimate: float | None) -> Iterator[Row]:
        for measure in self.measures:
            yield replace(self._blank, measure=measure, status="skipped", reason=reason, estimate=estimate)

    def _scored(self, row: Row) -> Row:
        scores, timing = self._recalled(row.measure) or self._computed(row.measure)
        figures = self._open_set.figures(scores, row.design) if self._open_set else None
        row = replace(row, scores=scores[: len(row.design.probes)], open_set=figures, **asdict(timing))
        if not isinstance(self.method, Compressor) or self.method.baseline:
            return row
        best, lengths = scores.min(axis=1), np.array([probe.length for probe in self.trials.probes])
        priced = np.isfinite(best)
        bits = (
            8 * best[priced].sum() / lengths[priced].sum()
            if row.measure == "conditional" and priced.any()
            else None
        )
        return replace(row, seen=self._seen(self.method, row.measure), bits_per_symbol=bits)

    def _recalled(self, measure: str) -> tuple[Scores, Timing] | None:
        store, key = self.engine.cache, self._key(measure)
        if key and (timing := store.get(key)) and (stored := store.get(key_of(key, "scores"))):
            return np.frombuffer(stored).reshape(self.trials.reference_of.shape), Timing(**json.loads(timing))
        return None

    def _computed(self, measure: str) -> tuple[Scores, Timing]:
        with self.engine.timed() as timing:
            if isinstance(self.method, Attributor):
                scores = trial_scores(self.method, self.trials)
            else:
                scores = self._shared.scores(measure)
        # Only now, since the work may have revealed a file that a plugin reads.
        if key := self._key(measure):
            entries = [(key_of(key, "scores"), scores.tobytes()), (key, json.dumps(asdict(timing)).encode())]
            self.engine.cache.put_all(entries)
        return scores, timing

    @cached_property
    def _shared(self) -> Measures:
        assert isinstance(self.method, Compressor)
        return Measures(self.method, self.trials)

    def _seen(self, compressor: Compressor, measure: str) -> float | None:
        if measure == "chunked":
            return 1.0
        references = self.trials.references
        uses = np.bincount(self.trials.reference_of.ravel(), minlength=len(references))
        if measure.startswith(NEAREST):
            references = [(span,) for span in {span for spans in references for span in spans}]
            uses = np.ones(len(references), int)
        lengths = np.array([sum(span.length for span in spans) for spans in references])
        if seen_in := getattr(compressor, "seen_in", None):
            # A language model's window is counted in tokens.
            seen = np.array([seen_in("".join(self.trials.corpus.data(spans, True))) for spans in references])
        elif compressor.window is not None:
            seen = np.array([compressor.seen(length) for length in lengths.tolist()])
        elif self.engine.is_model(compressor):
            # Measuring its window could cost more than the run.
            return None
        else:
            seen = np.minimum(lengths, self._shared.window)
        return float(uses @ seen) / max(int(uses @ lengths), 1)

    def _key(self, measure: str) -> str | None:
        if not (self.method and self.engine.cache.path):
            return None
        if isinstance(self.method, Attributor):
            return fit_key(self.method, "row", self._blank.version, self.trials.digest)
        return key_of("row", own_source(), self.engine.key(self.method), measure, self.trials.digest)


class _Rehearsal:
    """Stands in for the engine, and adds up how long what it is asked would take."""

    def __init__(self) -> None:
        self.work = self.wall = 0.0

    def costs(
        self,
        compressor: Compressor,
        references: Sequence[Sequence[Data]],
        probes: Sequence[Data],
        reference_of: ArrayLike,
        probe_of: ArrayLike,
    ) -> Scores:
        if compressor.cache_costs or np.size(reference_of) < _MOST_ESTIMATED:
            work, workers = current().engine.estimate(
                compressor, Pairs(references, probes, reference_of, probe_of)
            )
            self.work += work
            self.wall += work / workers
        return np.ones(np.broadcast_shapes(np.shape(reference_of), np.shape(probe_of)))

    def sizes(self, compressor: Compressor, texts: Sequence[Data]) -> Scores:
        return self.costs(compressor, [()], texts, 0, np.arange(len(texts)))
