"""The leaderboard: each compressor's ranks on the suite's probes, and the standings that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.evaluation.rows import Design, Row, Status
from compbench.evaluation.suite import SuiteTask
from compbench.evaluation.tables import Comparison
from compbench.stats.inference import Clusters, Estimate, cluster, holm, mean_interval, numbered, paired_test

BASELINE, TIME_UNIT = "markov", "zlib"


class Heat(NamedTuple):
    """One corpus's trials, as far as the figures need them."""

    corpus: str
    title: str
    units: str
    probe_size: int
    reference_size: int
    candidates: int
    #: Of the symbols that were compressed.
    digest: str
    #: For each probe, the number of its author or, among few authors, of its document.
    clusters: list[int]


@dataclass(frozen=True)
class Entrant:
    """One compressor on the whole suite. Its lists have an item for each corpus, unless it failed."""

    method: str
    spec: str
    version: str
    status: Status = "ok"
    reason: str = ""
    by_name: bool = True
    #: False for a row that came with compbench.
    measured_here: bool = True
    #: CPU time over that of zlib on the same machine.
    time: float | None = None
    bits: list[float | None] = field(default_factory=list)
    #: The true author's rank for each probe, where 0 is right.
    ranks: list[list[int]] = field(default_factory=list)

    @cached_property
    def right(self) -> NDArray[np.int64]:
        return np.array([rank == 0 for ranks in self.ranks for rank in ranks], np.int64)

    @cached_property
    def accuracies(self) -> list[float]:
        return [ranks.count(0) / len(ranks) for ranks in self.ranks]

    @property
    def mean_bits(self) -> float | None:
        known = [bits for bits in self.bits if bits is not None]
        return fmean(known) if known else None


class Placing(NamedTuple):
    entrant: Entrant
    #: Places count from 1 in each corpus, and equal accuracies share one.
    mean_place: float
    accuracy: Estimate
    #: None for the baseline and the leader themselves.
    against_baseline: Comparison | None
    against_leader: Comparison | None


def heat_of(task: SuiteTask, design: Design, digest: str) -> Heat:
    clusters = cluster([probe.author for probe in design.probes], [probe.document for probe in design.probes])
    sizes = task.probe_size, task.reference_size, len(design.candidates)
    return Heat(task.corpus, task.title, task.units, *sizes, digest, clusters.index.tolist())


def entrant_of(rows: Sequence[Row], unit_seconds: float) -> Entrant:
    """From a compressor's row on each corpus."""
    row = next((row for row in rows if row.status != "ok"), rows[0])
    named = row.method, row.spec, row.version, row.status, row.reason, row.by_name
    if row.status != "ok":
        return Entrant(*named)
    return Entrant(
        *named,
        time=round(cpu_seconds(rows) / unit_seconds, 3) if unit_seconds else None,
        bits=[row.bits_per_symbol and round(float(row.bits_per_symbol), 4) for row in rows],
        ranks=[row.ranking.ranks.tolist() for row in rows],
    )


def cpu_seconds(rows: Sequence[Row]) -> float:
    return sum(row.cpu_seconds or 0 for row in rows)


def placings(heats: Sequence[Heat], entrants: Sequence[Entrant]) -> list[Placing]:
    """Best mean place first. Intervals and tests pool the probes of all the corpora."""
    placed = [entrant for entrant in entrants if entrant.status == "ok"]
    places = mean_places(np.array([entrant.accuracies for entrant in placed]))
    order = sorted(
        range(len(placed)), key=lambda at: (places[at], -placed[at].right.sum(), placed[at].method)
    )
    pooled = Clusters("author", numbered([(heat.corpus, each) for heat in heats for each in heat.clusters]))
    baseline = next(entrant for entrant in placed if entrant.method == BASELINE)
    comparisons = [_against(rival, placed, pooled) for rival in (baseline, placed[order[0]])]
    return [
        Placing(
            placed[at],
            float(places[at]),
            mean_interval(placed[at].right, pooled, 0, 1),
            *(compared.get(placed[at].method) for compared in comparisons),
        )
        for at in order
    ]


def mean_places(accuracies: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of methods by corpora."""
    others, own = accuracies[None], accuracies[:, None]
    places = (others > own).sum(axis=1) + ((others == own).sum(axis=1) + 1) / 2
    return np.asarray(places.mean(axis=1))


def _against(rival: Entrant, entrants: Sequence[Entrant], clusters: Clusters) -> dict[str, Comparison]:
    gains = {entrant.method: entrant.right - rival.right for entrant in entrants if entrant is not rival}
    p_values = [paired_test(gain, clusters) for gain in gains.values()]
    return {
        method: Comparison(float(gain.mean()), p_value, corrected)
        for (method, gain), p_value, corrected in zip(gains.items(), p_values, holm(p_values), strict=True)
    }
