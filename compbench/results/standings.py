"""How methods place across several runs, each corpus counting once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from compbench.evaluation.rows import Row
from compbench.evaluation.tables import Entry, RankTable, Summary
from compbench.results.run import RunResult
from compbench.stats.inference import LEVEL, Estimate, holm

Method = tuple[str, str]


@dataclass(frozen=True)
class Contest:
    """One table of one run."""

    run: RunResult
    table: RankTable

    @property
    def scored(self) -> dict[Method, tuple[Entry, Summary]]:
        """A method's leading rows are set side by side, whichever measure leads in each run."""
        return {
            (row.method, "" if row.measure == self.table.leading else row.measure): (entry, summary)
            for entry, summary in self.table.scored
            if (row := entry.row)
        }


@dataclass(frozen=True)
class Standing:
    #: A row of the method, and its run, to name it by.
    row: Row
    run: RunResult
    #: In each contest; None where the method has no result.
    accuracies: list[Estimate | None]
    #: The rest are None unless it has a result in all. Places count from 1; equal accuracies share one.
    mean_accuracy: float | None = None
    mean_place: float | None = None
    worst_place: float | None = None
    #: The contests in which a paired test does not find it worse than their best method.
    with_the_best: int | None = None
    #: The contests in which it is better, and worse, than the baseline.
    better: int | None = None
    worse: int | None = None


def contests(runs: Sequence[RunResult]) -> list[Contest]:
    return [Contest(run, table) for run in runs for table in run.rank_tables if table.scored]


def standings(held: Sequence[Contest]) -> list[Standing]:
    """Best mean place first, then the methods that missed a contest."""
    results = [contest.scored for contest in held]
    methods = {
        method: (entry.row, contest.run)
        for contest, scored in zip(held, results, strict=True)
        for method, (entry, _) in scored.items()
    }
    common = [method for method in methods if all(method in scored for scored in results)]
    leaders = [
        _leaders({m: summary for m, (_, summary) in scored.items() if m in common}) for scored in results
    ]
    placed, rest = [], []
    for method, (row, run) in methods.items():
        estimates = [scored[method][1].accuracy if method in scored else None for scored in results]
        if method not in common:
            rest.append(Standing(row, run, estimates))
            continue
        accuracies = [scored[method][1].top(1) for scored in results]
        places = [
            _place(accuracy, [scored[other][1].top(1) for other in common])
            for accuracy, scored in zip(accuracies, results, strict=True)
        ]
        verdicts = [found.verdict for scored in results if (found := scored[method][0].comparison)]
        placed.append(
            Standing(
                row,
                run,
                estimates,
                _mean_by_corpus(held, accuracies),
                _mean_by_corpus(held, places),
                max(places),
                sum(method in group for group in leaders),
                *((verdicts.count("better"), verdicts.count("worse")) if verdicts else ()),
            )
        )
    return sorted(placed, key=lambda line: (line.mean_place, -(line.mean_accuracy or 0))) + rest


def _place(accuracy: float, field: Sequence[float]) -> float:
    return sum(other > accuracy for other in field) + (field.count(accuracy) + 1) / 2


def _leaders(summaries: dict[Method, Summary]) -> set[Method]:
    """The first method, which is the best, and those that cannot be told from it."""
    if not summaries:
        return set()
    best, *others = summaries
    tests = (summaries[other].against(summaries[best]) for other in others)
    p_values = holm([test[1] if test else 1.0 for test in tests])
    return {best, *(other for other, p_value in zip(others, p_values, strict=True) if p_value >= LEVEL)}


def _mean_by_corpus(held: Sequence[Contest], values: Sequence[float]) -> float:
    by_corpus = defaultdict(list)
    for contest, value in zip(held, values, strict=True):
        by_corpus[contest.run.corpus["fingerprint"]].append(value)
    return fmean(map(fmean, by_corpus.values()))
