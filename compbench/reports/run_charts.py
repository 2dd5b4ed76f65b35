"""The charts in a run's report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compbench.evaluation.breakdowns import confusions
from compbench.evaluation.tables import RankTable, Summary
from compbench.reports.charts import Axis, Bars, Heatmap, Intervals, Plot, Series
from compbench.reports.page import Block, Table, number
from compbench.reports.shapes import SERIES
from compbench.reports.wording import RANK_NAMES, counted, method_name
from compbench.results.run import RunResult

_ACCURACY = Axis("Accuracy", percent=True)
#: The most authors that a confusion matrix can name legibly.
_MATRIX = 50
_COMMONEST = 10


class _Point(NamedTuple):
    x: float
    accuracy: float
    name: str


def accuracies(run: RunResult, table: RankTable) -> Intervals:
    estimates = [summary.accuracy for _, summary in table.scored]
    guides = [("chance", table.scored[0][1].chance)]
    if table.baseline and table.baseline.summary:
        guides.append(("baseline", table.baseline.summary.accuracy.value))
    return Intervals(
        "Accuracy, with 95% intervals",
        Axis(f"Probes given to the right {run.label}", 0, 1, percent=True),
        _names(run, table),
        [estimate.value for estimate in estimates],
        [estimate.low for estimate in estimates],
        [estimate.high for estimate in estimates],
        guides,
    )


def rank_shares(run: RunResult, table: RankTable) -> Bars:
    parts = [
        (
            f"rank {name}" if rank == 0 else name,
            [summary.counts[rank] / summary.n for _, summary in table.scored],
        )
        for rank, name in enumerate(RANK_NAMES[: len(table.scored[0][1].candidates)])
    ]
    axis = Axis("Share of the probes", 0, 1, percent=True)
    return Bars(f"Where the true {run.label} ranks", axis, _names(run, table), parts)


def trade_offs(run: RunResult, table: RankTable) -> Iterator[Block]:
    timed = [
        _Point(max(seconds, 0.001), summary.accuracy.value, method_name(run, entry.row))
        for entry, summary in table.scored
        if (seconds := entry.whole.total("cpu_seconds")) is not None
    ]
    if timed:
        best = best_trade_offs(timed)
        series = [_series("Best trade-offs", best, line=True)]
        if others := [point for point in timed if point not in best]:
            series.append(_series("Others", others))
        yield "A method is a best trade-off if no other is both faster and more accurate."
        yield Plot("Accuracy against CPU time", Axis("CPU seconds", log=True), _ACCURACY, series)
    ratios = [
        _Point(8 / bits, summary.accuracy.value, method_name(run, entry.row))
        for entry, summary in table.scored
        if (bits := entry.whole.mean("bits_per_symbol")) and bits > 0
    ]
    if ratios:
        axis = Axis("Compression ratio of a probe after its closest reference (symbols a byte)")
        yield Plot("Accuracy against compression ratio", axis, _ACCURACY, [_series("", ratios)])


def best_trade_offs(points: Sequence[_Point]) -> list[_Point]:
    """The Pareto front, fastest first."""
    front: list[_Point] = []
    for point in sorted(points, key=lambda point: (point.x, -point.accuracy)):
        if not front or point.accuracy > front[-1].accuracy:
            front.append(point)
    return front


def learning_curves(run: RunResult, tables: Sequence[RankTable]) -> Iterator[Block]:
    """A chart for each size that varies while the rest of the condition stays fixed."""
    for varied, fixed in (("probe_size", "reference_size"), ("reference_size", "probe_size")):
        groups: dict[tuple[str, int | None], list[RankTable]] = defaultdict(list)
        for table in tables:
            # Whole texts have no place on the axis.
            if getattr(table.condition, varied):
                groups[table.condition.units, getattr(table.condition, fixed)].append(table)
        for (units, size), group in groups.items():
            if len(group) > 1:
                held = f", {fixed.replace('_', ' ')} {size:,}" if size else ""
                yield from _curves(
                    run, group, varied, f"Accuracy by {varied.replace('_', ' ')}: {units}{held}"
                )


def confusion(run: RunResult, table: RankTable) -> Iterator[Block]:
    entry, summary = table.scored[0]
    pairs = confusions(summary)
    probes = Counter(probe.author for probe in summary.probes)
    mistakes = sorted(((-n, *pair) for pair, n in pairs.items() if pair[0] != pair[1]))
    names, title = summary.candidates, f"Whom {method_name(run, entry.row)} named"
    if len(names) > _MATRIX:
        involved = dict.fromkeys([*(name for _, *pair in mistakes for name in pair), *names])
        title += f": the {_MATRIX} most confused of {counted(len(names), run.label)}"
        names = sorted(list(involved)[:_MATRIX])
    rows = [name for name in names if probes[name]]
    if rows:
        shares = [[pairs[row, column] / probes[row] for column in names] for row in rows]
        scale = Axis(f"Share of the {run.label}'s probes", 0, 1, percent=True)
        yield Heatmap(title, rows, names, shares, scale, f"True {run.label}", "Closest candidate")
    if mistakes:
        yield Table(
            "The commonest confusions",
            [f"True {run.label}", "Taken for", "Probes", f"Share of the {run.label}'s"],
            [[true, named, -n, number(-n / probes[true], ".0%")] for n, true, named in mistakes[:_COMMONEST]],
        )


def _curves(run: RunResult, tables: Sequence[RankTable], varied: str, title: str) -> Iterator[Plot]:
    curves: dict[str, list[tuple[float, Summary]]] = defaultdict(list)
    # Largest size first, so that methods come in the order of their final accuracy.
    for table in sorted(tables, key=lambda table: -getattr(table.condition, varied)):
        for entry, summary in table.scored:
            curves[method_name(run, entry.row)].append((getattr(table.condition, varied), summary))
    series = [
        Series(
            name,
            [size for size, _ in curve],
            [summary.accuracy.value for _, summary in curve],
            low=[summary.accuracy.low for _, summary in curve],
            high=[summary.accuracy.high for _, summary in curve],
        )
        for name, curve in curves.items()
    ]
    axis = Axis(f"{varied.replace('_', ' ').capitalize()}, in symbols", log=True)
    # More lines than colours cannot be told apart.
    for start in range(0, len(series), SERIES):
        heading = f"{title} (continued)" if start else title
        yield Plot(heading, axis, Axis("Accuracy", 0, 1, percent=True), series[start : start + SERIES])


def _series(name: str, points: Sequence[_Point], line: bool = False) -> Series:
    xs, ys, names = zip(*points, strict=True)
    return Series(name, xs, ys, line=line, labels=names)


def _names(run: RunResult, table: RankTable) -> list[str]:
    return [method_name(run, entry.row) for entry, _ in table.scored]
