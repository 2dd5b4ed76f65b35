"""A run's rank tables: its rows pooled over seeds, summarised, and compared with the baseline."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from compbench.evaluation.rows import Design, Probe, Row
from compbench.stats.inference import Clusters, Estimate, cluster, holm, mean_interval, paired_test, verdict
from compbench.stats.ranks import Ranking, macro_f1

#: The paper's columns: ranks 0 to 4 each, then all the rest.
RANK_COLUMNS = 6


class Condition(NamedTuple):
    """What the designs that differ only in seed share. A run has one table for each."""

    units: str
    probe_size: int | None
    reference_size: int | None

    @classmethod
    def of(cls, design: Design) -> "Condition":
        return cls(design.units, design.probe_size, design.reference_size)


class Summary:
    """The figures for one method's probes, over all its seeds. It keeps no scores."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.parts: list[tuple[Design, Ranking]] = [(row.design, row.ranking) for row in rows]
        self.probes: list[Probe] = [probe for row in rows for probe in row.design.probes]
        self.candidates = sorted({name for row in rows for name in row.design.candidates})
        index = {name: number for number, name in enumerate(self.candidates)}
        renumbered = [
            (np.array([index[name] for name in row.design.candidates]), row.ranking) for row in rows
        ]
        self.truth: NDArray[np.intp] = np.concatenate([new[ranking.truth] for new, ranking in renumbered])
        self.closest: NDArray[np.intp] = np.concatenate([new[ranking.closest] for new, ranking in renumbered])
        self.ranks: NDArray[np.intp] = np.concatenate([row.ranking.ranks for row in rows])
        self.ties = sum(int(row.ranking.tied.sum()) for row in rows)
        self.n = len(self.ranks)
        self.chance = sum(len(row.design.probes) / len(row.design.candidates) for row in rows) / self.n
        self.counts: list[int] = np.bincount(
            np.minimum(self.ranks, RANK_COLUMNS - 1), minlength=RANK_COLUMNS
        ).tolist()
        self.macro_f1 = macro_f1(self.truth, self.closest)
        self.reciprocal_rank = float(np.mean(1 / (np.sort(self.ranks) + 1)))
        self._tests: WeakKeyDictionary[Summary, tuple[float, float] | None] = WeakKeyDictionary()

    @cached_property
    def clusters(self) -> Clusters:
        return _clusters(self.probes)

    @cached_property
    def accuracy(self) -> Estimate:
        return mean_interval(self.ranks == 0, self.clusters, 0, 1)

    @cached_property
    def mean_rank(self) -> Estimate:
        # A cluster that the method cannot place ranks at chance, not last.
        return mean_interval(self.ranks, self.clusters, 0, (len(self.candidates) - 1) / 2)

    def top(self, k: int) -> float:
        """The share of probes whose true author is among the k closest candidates."""
        return float(np.mean(self.ranks < k))

    def against(self, other: "Summary") -> tuple[float, float] | None:
        """The gain in accuracy and its uncorrected p-value, over the seeds that both have."""
        if other not in self._tests:
            theirs = {design.seed: ranking for design, ranking in other.parts}
            shared = [(design, ranking) for design, ranking in self.parts if design.seed in theirs]
            self._tests[other] = None
            if shared:
                gains = np.concatenate(
                    [
                        (ours.ranks == 0).astype(int) - (theirs[design.seed].ranks == 0)
                        for design, ours in shared
                    ]
                )
                clusters = _clusters([probe for design, _ in shared for probe in design.probes])
                self._tests[other] = float(gains.mean()), paired_test(gains, clusters)
        return self._tests[other]


class Comparison(NamedTuple):
    #: In accuracy, from the baseline.
    difference: float
    p_uncorrected: float
    #: After Holm's correction.
    p_value: float

    @property
    def verdict(self) -> str:
        return verdict(self.difference, self.p_value)


@dataclass(eq=False)
class Entry:
    """One line of a table: the rows of one method and measure, one a seed."""

    rows: list[Row]
    #: None unless every row is ok: figures from the seeds that happened to work would mislead.
    summary: Summary | None
    comparison: Comparison | None = None
    #: Beside a leading `calibrated` entry, the same method's plain C(A|B).
    plain: "Entry | None" = None

    @property
    def row(self) -> Row:
        """The row that speaks for all: the first that is not ok, if any."""
        return next((row for row in self.rows if row.status != "ok"), self.rows[0])

    @property
    def plain_accuracy(self) -> float | None:
        return self.plain.summary.top(1) if self.plain and self.plain.summary else None

    @property
    def whole(self) -> "Entry":
        """For its times and its compression, which it shares with its plain entry."""
        return Entry(self.plain.rows + self.rows, None) if self.plain else self

    def total(self, field: str) -> float | None:
        values = [getattr(row, field) for row in self.rows]
        return None if None in values else float(sum(values))

    def mean(self, field: str) -> float | None:
        values = [value for row in self.rows if (value := getattr(row, field)) is not None]
        return sum(values) / len(values) if values else None


@dataclass(frozen=True)
class RankTable:
    condition: Condition
    #: The most accurate first, then those that did not run.
    entries: list[Entry]
    baseline: Entry | None
    #: The measure that a method's name stands for by itself.
    leading: str = "conditional"

    @property
    def plain(self) -> "RankTable | None":
        """The same methods by plain C(A|B), where another measure leads."""
        entries = sorted((entry.plain for entry in self.entries if entry.plain), key=_standing)
        baseline = self.baseline and self.baseline.plain
        return RankTable(self.condition, entries, baseline) if entries else None

    def verdict(self, entry: Entry) -> str:
        if entry.comparison:
            return entry.comparison.verdict
        is_baseline = self.baseline and entry.summary and entry.row.method == self.baseline.row.method
        return "baseline" if is_baseline else ""

    @property
    def scored(self) -> list[tuple[Entry, Summary]]:
        return [(entry, entry.summary) for entry in self.entries if entry.summary]

    @property
    def seeds(self) -> list[int]:
        return sorted({row.design.seed for entry in self.entries for row in entry.rows})


def tabulate(rows: Iterable[Row], baseline: str | None, leading: str = "conditional") -> list[RankTable]:
    """Cheap to call after every row: only what has changed is computed."""
    groups: dict[Condition, dict[tuple[str, str], list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        groups[Condition.of(row.design)][row.method, row.measure].append(row)
    return [_table(condition, pools.values(), baseline, leading) for condition, pools in groups.items()]


def baseline_row(rows: Iterable[Row], method: str | None, measure: str, leading: str) -> Row | None:
    """What a row is compared with: the baseline under the same measure, or else under the leading one."""
    own = [row for row in rows if row.method == method]
    return min(
        own, key=lambda row: (row.measure != measure, row.measure != leading, row.measure), default=None
    )


def summarise(rows: Sequence[Row]) -> Summary:
    rankings = tuple(row.ranking for row in rows)
    known = _summaries.get(rows[-1])
    if known is None or tuple(ranking for _, ranking in known.parts) != rankings:
        known = _summaries[rows[-1]] = Summary(rows)
    return known


_summaries: WeakKeyDictionary[Row, Summary] = WeakKeyDictionary()


def _table(condition: Condition, pools: Iterable[list[Row]], baseline: str | None, leading: str) -> RankTable:
    by_seed = [sorted(rows, key=lambda row: row.design.seed) for rows in pools]
    entries = [
        Entry(rows, summarise(rows) if all(r.status == "ok" for r in rows) else None) for rows in by_seed
    ]
    entries.sort(key=_standing)
    by_name = {(entry.row.method, entry.row.measure): entry for entry in entries}
    for entry in entries:
        if entry.row.measure == leading != "conditional":
            entry.plain = by_name.get((entry.row.method, "conditional"))
    plain = [entry.plain for entry in entries if entry.plain]

    def rival(measure: str) -> Entry | None:
        row = baseline_row((entry.row for entry in entries), baseline, measure, leading)
        return by_name[row.method, row.measure] if row else None

    shown = [entry for entry in entries if entry not in plain]
    # The plain rows are corrected apart, so that showing them costs the verdicts no power.
    for family in (shown, plain):
        tests = {
            entry: test
            for entry in family
            if entry.summary and (other := rival(entry.row.measure)) and other is not entry and other.summary
            if (test := entry.summary.against(other.summary))
        }
        for (entry, test), corrected in zip(tests.items(), holm([p for _, p in tests.values()]), strict=True):
            entry.comparison = Comparison(*test, corrected)
    return RankTable(condition, shown, rival(leading), leading)


def _standing(entry: Entry) -> tuple[float, float, str, str]:
    summary, row = entry.summary, entry.row
    if summary is None:
        return 1, row.status != "failed", row.method, row.measure
    return -summary.top(1), float(summary.ranks.mean()), row.method, row.measure


def _clusters(probes: Sequence[Probe]) -> Clusters:
    return cluster([probe.author for probe in probes], [probe.document for probe in probes])
