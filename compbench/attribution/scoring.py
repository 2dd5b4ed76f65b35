"""One method on one set of trials, as rows of a run: timed, remembered, and with a failure kept to itself."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import compbench
import compbench_compressors
from compbench.attribution.baselines import Baseline
from compbench.attribution.fitting import fitted_scores
from compbench.attribution.measures import Measures, Scores
from compbench.attribution.methods import Method
from compbench.attribution.results import Design, Probe, Row
from compbench.attribution.trials import Trials
from compbench.cache import key_of
from compbench.engine import Engine
from compbench.engine.coordinator import Timing
from compbench.engine.pairs import Pairs
from compbench.engine.pricing import describe
from compbench.errors import CompbenchError
from compbench.plugin import Compressor, Data


def design_of(trials: Trials, seed: int) -> Design:
    material, probes = trials.material, []
    for span in trials.probes:
        document = material.documents[span.document]
        whole = span == material.wholes[span.document]
        name = document.id if whole else f"{document.id}@{span.start}"
        key = int(key_of(document.digest, str(span.start))[:16], 16)
        probes.append(Probe(name, document.id, document.author, span.start, span.length, key))
    sizes = tuple(tuple(material.wholes[index].length for index in owned) for owned in material.by_candidate)
    return Design(
        material.units,
        trials.probe_size,
        trials.reference_size,
        seed,
        material.candidates,
        tuple(probes),
        sizes,
    )


class Scoring:
    def __init__(
        self,
        engine: Engine,
        method: Method,
        trials: Trials,
        design: Design,
        measure_window: Callable[[Compressor], float],
    ) -> None:
        self.engine, self.method, self.trials, self.design = engine, method, trials, design
        self._measure_window = measure_window

    def estimate(self) -> tuple[float, float]:
        """The seconds of work still to do, and the wall seconds that it should take. Zero if unknown."""
        compressor = self.method.scorer
        if not isinstance(compressor, Compressor):
            return 0.0, 0.0
        rehearsal = _Rehearsal(self.engine)
        try:
            measures = self._measures(rehearsal, compressor)
            for measure in self.method.measures:
                if not (self.engine.cache.path and self.engine.cache.get(self._key(measure))):
                    measures.scores(measure)
        except Exception:
            # The same failure comes again in `rows`, which reports it.
            return 0.0, 0.0
        return rehearsal.work, rehearsal.wall

    def rows(self) -> Iterator[Row]:
        method, scorer = self.method, self.method.scorer
        blank = Row(
            method.label,
            method.measures[0],
            self.design,
            "unavailable",
            reason=method.reason,
            baseline=method.baseline,
            spec=scorer.spec if scorer else "",
            version=method.version,
            stand_in=method.stand_in,
            by_name=method.by_name,
        )
        for measure in method.measures:
            if scorer is not None and blank.status != "failed":
                try:
                    yield self._scored(replace(blank, measure=measure, status="ok"), scorer)
                    continue
                except Exception as error:
                    reason = str(error) if isinstance(error, CompbenchError) else describe(error)
                    blank = replace(blank, status="failed", reason=reason)
            yield replace(blank, measure=measure)

    def _scored(self, row: Row, scorer: Compressor | Baseline) -> Row:
        scores, timing = self._remembered(row.measure, scorer)
        row = replace(row, scores=scores, seconds=timing.seconds, cpu_seconds=timing.cpu_seconds)
        if not isinstance(scorer, Compressor) or scorer.baseline:
            return row
        best, lengths = scores.min(axis=1), np.array([probe.length for probe in self.trials.probes])
        priced = np.isfinite(best)
        bits = (
            8 * best[priced].sum() / lengths[priced].sum()
            if row.measure == "conditional" and priced.any()
            else None
        )
        return replace(row, seen=self._seen(scorer, row.measure), bits_per_symbol=bits)

    def _remembered(self, measure: str, scorer: Compressor | Baseline) -> tuple[Scores, Timing]:
        store, key = self.engine.cache, self._key(measure) if self.engine.cache.path else ""
        if (timing_json := store.get(key)) and (stored := store.get(key_of(key, "scores"))):
            scores = np.frombuffer(stored).reshape(self.trials.reference_of.shape)
            return scores, Timing(**json.loads(timing_json))
        if isinstance(scorer, Compressor):
            # The trial and the measuring of a window are no part of a row's time.
            self.engine.try_out([scorer])
            measures = self._shared_measures
        with self.engine.timed() as timing:
            if isinstance(scorer, Compressor):
                scores = measures.scores(measure)
            else:
                scores = fitted_scores(scorer, self.trials, self.engine)
        if key:
            store.put_all(
                [(key_of(key, "scores"), scores.tobytes()), (key, json.dumps(asdict(timing)).encode())]
            )
        return scores, timing

    @cached_property
    def _shared_measures(self) -> Measures:
        assert isinstance(self.method.scorer, Compressor)
        return self._measures(self.engine, self.method.scorer)

    def _measures(self, engine: "Engine | _Rehearsal", compressor: Compressor) -> Measures:
        window = self._window(compressor) if "chunked" in self.method.measures else math.inf
        return Measures(engine, compressor, self.trials, window)

    def _window(self, compressor: Compressor) -> float:
        return compressor.window or self._measure_window(compressor)

    def _seen(self, compressor: Compressor, measure: str) -> float:
        if measure == "chunked":
            return 1.0
        trials = self.trials
        lengths = trials.reference_lengths()
        uses = np.bincount(trials.reference_of.ravel(), minlength=len(lengths))
        if measure in ("ncd", "cbc"):
            lengths = np.array(
                [span.length for span in {span for spans in trials.references for span in spans}]
            )
            uses = np.ones_like(lengths)
        if compressor.window is None:
            seen = np.minimum(lengths, self._window(compressor))
        else:
            seen = np.array([compressor.seen(length) for length in lengths.tolist()])
        return float(uses @ seen) / max(int(uses @ lengths), 1)

    def _key(self, measure: str) -> str:
        scorer = self.method.scorer
        assert scorer is not None
        method = (
            self.engine.key(scorer) if isinstance(scorer, Compressor) else scorer.spec + self.method.version
        )
        return key_of("row", _own_source(), method, measure, self.trials.digest)


class _Rehearsal:
    """Stands in for the engine, and adds up how long what it is asked would take."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.work = self.wall = 0.0

    def costs(
        self,
        compressor: Compressor,
        references: Sequence[Sequence[Data]],
        probes: Sequence[Data],
        reference_of: ArrayLike,
        probe_of: ArrayLike,
    ) -> Scores:
        if compressor.cache_costs:
            work, workers = self._engine.estimate(
                compressor, Pairs(references, probes, reference_of, probe_of)
            )
            self.work += work
            self.wall += work / workers
        return np.ones(np.broadcast_shapes(np.shape(reference_of), np.shape(probe_of)))

    def sizes(self, compressor: Compressor, texts: Sequence[Data]) -> Scores:
        return self.costs(compressor, [()], texts, 0, np.arange(len(texts)))


@cache
def _own_source() -> str:
    """Measures and baselines are code too, and a remembered row must not outlive a change to them."""
    root = Path(compbench.__file__).parent
    folders = root / "attribution", root / "units", Path(compbench_compressors.__file__).parent / "kernels"
    return key_of(*(file.read_bytes() for folder in folders for file in sorted(folder.rglob("*.py"))))
