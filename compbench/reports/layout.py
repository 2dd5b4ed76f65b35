"""Lays a chart out as shapes, once, for the page and for exported figures alike."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from compbench.reports.charts import Bars, Chart, Heatmap, Intervals, Plot, Series, Tree
from compbench.reports.shapes import (
    WIDTH,
    Box,
    Caption,
    Drawing,
    Line,
    Scale,
    Shape,
    colour,
    mark,
    shortened,
    text_width,
    value_text,
)

_RIGHT = WIDTH - 28
_NAMES = 230
#: A heat map with more rows than this has no room for labels, and one with more than _CELLS is averaged.
_LABELLED, _CELLS = 60, 120
#: A cell this wide has room for its value.
_FIGURED = 40
#: Ordered parts run from strong blue through pale to orange.
_PARTS = (("s0", 1.0), ("s0", 0.62), ("s0", 0.4), ("s0", 0.24), ("s1", 0.35), ("s1", 0.9))
#: Where a point's name may go, as (left or right, pixels down). The first ones stay clear of a rising line.
_SIDES = ((-1, -11), (1, 11), (1, -11), (-1, 11), (-1, 0), (1, 0))

#: A point's place, its name, and whether a line runs through it.
_Name = tuple[float, float, str, bool]


def lay_out(chart: Chart) -> Drawing:
    match chart:
        case Plot():
            return _plot(chart)
        case Intervals():
            return _intervals(chart)
        case Bars():
            return _bars(chart)
        case Heatmap():
            return _heatmap(chart)
        case Tree():
            return _tree(chart)


def _plot(plot: Plot) -> Drawing:
    coloured = [series for series in plot.series if not series.guide]
    numbers = {id(series): number for number, series in enumerate(coloured)}
    shapes: list[Shape] = []
    named = [series for series in plot.series if series.name]
    top = 14.0
    for series, (left, row, name) in zip(named, _legend([series.name for series in named]), strict=True):
        shapes += _key(series, numbers.get(id(series), 0), left, row, name)
        top = row + 26
    bottom = top + 290
    x = Scale(plot.x, [v for series in plot.series for v in _floats(series.x)], 72, _RIGHT)
    heights = [
        v for s in plot.series for part in (s.y, s.low, s.high) if part is not None for v in _floats(part)
    ]
    y = Scale(plot.y, heights, bottom, top)
    shapes += _x_axis(x, top, bottom)
    for tick in y.ticks:
        shapes.append(Line([(x.start, y(tick)), (x.stop, y(tick))], "grid"))
        shapes.append(Caption(x.start - 8, y(tick), value_text(plot.y, tick), "end", "muted"))
    shapes.append(Caption(12, (top + bottom) / 2, shortened(plot.y.label, 320), "middle", "muted", 90))
    names: list[_Name] = []
    barred = [id(series) for series in plot.series if series.low is not None]
    for series in plot.series:
        # Intervals at the same x stand a little apart, or each would hide the others.
        nudge = 4 * (barred.index(id(series)) - (len(barred) - 1) / 2) if id(series) in barred else 0
        shapes += _series(series, numbers.get(id(series), 0), x, y, nudge, names)
    return Drawing(bottom + 48, [*shapes, *_point_names(names, top, bottom)])


def _series(
    series: Series, number: int, x: Scale, y: Scale, nudge: float, names: list[_Name]
) -> Iterator[Shape]:
    xs, ys = _floats(series.x), _floats(series.y)
    places = {i: (x(xs[i]) + nudge, y(ys[i])) for i in range(len(xs)) if x.holds(xs[i]) and y.holds(ys[i])}
    ink = "muted" if series.guide else colour(number)
    if series.low is not None and series.high is not None:
        low, high = _floats(series.low), _floats(series.high)
        for i, (across, _) in places.items():
            if y.holds(low[i]) and y.holds(high[i]):
                yield Line([(across, y(low[i])), (across, y(high[i]))], ink, 1.5, opacity=0.45)
    if series.line:
        yield Line(list(places.values()), ink, 1.2 if series.guide else 2, series.guide)
    for i, place in places.items() if series.marks and not series.guide else ():
        name = series.labels[i] if len(series.labels) else series.name
        yield mark(*place, number, f"{name}: {value_text(x.axis, xs[i])}, {value_text(y.axis, ys[i])}")
        if len(series.labels):
            names.append((*place, name, series.line))


def _key(series: Series, number: int, left: float, row: float, name: str) -> Iterator[Shape]:
    if series.line:
        ink = "muted" if series.guide else colour(number)
        yield Line([(left, row), (left + 22, row)], ink, 1.2 if series.guide else 2, series.guide)
    if series.marks and not series.guide:
        yield mark(left + 11, row, number)
    yield Caption(left + 28, row, name, tip=series.name)


def _legend(names: Sequence[str], start: float = 72) -> Iterator[tuple[float, float, str]]:
    """Where each entry goes, and its name cut to fit."""
    left, row = start, 12.0
    for name in (shortened(name, 300) for name in names):
        width = text_width(name) + 42
        if left + width > WIDTH:
            left, row = start, row + 20
        yield left, row, name
        left += width


def _point_names(names: Sequence[_Name], top: float, bottom: float) -> Iterator[Caption]:
    """Name each point on the first side where nothing is in the way. The rest keep their tips."""
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y, *_ in names]
    for x, y, full, on_line in names:
        name = shortened(full, 170, 11)
        width = text_width(name, 11)
        for side, rise in _SIDES if on_line else reversed(_SIDES):
            near, middle = x + side * (6 if rise else 8), y + rise
            box = (min(near, near + side * width), middle - 6, max(near, near + side * width), middle + 6)
            inside = box[0] >= 72 and box[2] <= WIDTH and top - 12 <= middle <= bottom - 4
            if inside and not any(
                box[0] < r and a < box[2] and box[1] < b and t < box[3] for a, t, r, b in taken
            ):
                taken.append(box)
                yield Caption(near, middle, name, "start" if side > 0 else "end", size=11, tip=full)
                break


def _intervals(chart: Intervals) -> Drawing:
    top = 26 if chart.guides else 6
    shapes, left, rows = _names(chart.labels, top, 22)
    bottom = top + 22 * len(rows)
    x = Scale(chart.axis, [*chart.low, *chart.high, *(value for _, value in chart.guides)], left, _RIGHT - 30)
    shapes += _x_axis(x, top, bottom)
    for name, value in chart.guides:
        shapes.append(Line([(x(value), top - 4), (x(value), bottom)], "muted", 1.2, dashed=True))
        # Names lean away from each other where there are two.
        side: Literal["start", "end"] = "start" if value == max(v for _, v in chart.guides) else "end"
        shapes.append(
            Caption(x(value) + (-2 if side == "start" else 2), 12, shortened(name, 70), side, "muted")
        )
    for row, label, value, low, high in zip(
        rows, chart.labels, chart.values, chart.low, chart.high, strict=True
    ):
        value_name, low_name, high_name = (value_text(chart.axis, number) for number in (value, low, high))
        shapes.append(Line([(x(low), row), (x(high), row)], "s0", 3, opacity=0.4))
        shapes.append(mark(x(value), row, 0, f"{label}: {value_name} ({low_name} to {high_name})"))
        shapes.append(Caption(WIDTH - 4, row, f"{value:.1%}" if chart.axis.percent else value_name, "end"))
    return Drawing(bottom + 48, shapes)


def _bars(chart: Bars) -> Drawing:
    shapes, left, rows = _names(chart.labels, 30, 22)
    bottom = 30 + 22 * len(rows)
    values = np.array([part for _, part in chart.parts], np.float64)
    ends = values.cumsum(axis=0)
    x = Scale(chart.axis, [0, *ends[-1]], left, _RIGHT)
    shapes += _x_axis(x, 30, bottom)
    legend = _legend([name for name, _ in chart.parts], left)
    for number, (key, row, name) in enumerate(legend):
        ink, opacity = _PARTS[number % len(_PARTS)]
        shapes += [Box(key, row - 6, 14, 12, ink, opacity), Caption(key + 20, row, name)]
        for row, label, value, end in zip(rows, chart.labels, values[number], ends[number], strict=True):
            if value > 0:
                tip = f"{label}, {name}: {value_text(chart.axis, value)}"
                start = x(end - value)
                shapes.append(Box(start, row - 8, max(x(end) - start - 1, 0.5), 16, ink, opacity, tip))
    return Drawing(bottom + 48, shapes)


def _heatmap(chart: Heatmap) -> Drawing:
    values = np.asarray(chart.values, np.float64)
    finite = values[np.isfinite(values)]
    low = chart.scale.low if chart.scale.low is not None else float(finite.min(initial=math.inf))
    high = chart.scale.high if chart.scale.high is not None else float(finite.max(initial=-math.inf))
    labelled = max(values.shape) <= _LABELLED
    values = _averaged(_averaged(values).T).T
    cell = min(46.0, (530 if labelled else 640) / max(values.shape))
    size = min(12.0, max(cell - 1, 8))
    top, width, height = 44.0, cell * values.shape[1], cell * values.shape[0]
    shapes, left, rows = _names(chart.rows if labelled else [], top, cell, size, 180, 26)
    shapes.append(Box(left, top, width, height, "grid", 0.35))
    strengths = np.nan_to_num(np.clip((values - low) / ((high - low) or 1), 0, 1))
    for i, j in np.argwhere(np.isfinite(values) if cell >= _FIGURED else strengths > 0.004).tolist():
        text, strength = value_text(chart.scale, values[i, j]), round(float(strengths[i, j]), 2)
        tip = f"{chart.rows[i]} → {chart.columns[j]}: {text}" if labelled else ""
        side = cell - labelled
        shapes.append(Box(left + j * cell, top + i * cell, side, side, "s0", strength, tip))
        if cell >= _FIGURED:
            ink = "paper" if strength > 0.65 else "ink"
            shapes.append(Caption(left + (j + 0.5) * cell, rows[i], text, "middle", ink, size=11, tip=tip))
    names = [shortened(name, 180, size) for name in chart.columns] if labelled else []
    for j, name in enumerate(names):
        x = left + (j + 0.5) * cell
        shapes.append(Caption(x, top + height + 6, name, "end", angle=90, size=size, tip=chart.columns[j]))
    bottom = top + height + 22 + max((text_width(name, size) for name in names), default=0)
    shapes.append(Caption(12, top + height / 2, chart.row_title, "middle", "muted", 90))
    shapes.append(Caption(left + width / 2, bottom, chart.column_title, "middle", "muted"))
    shapes += [Box(left + 14 * step, 6, 14, 10, "s0", (step + 0.5) / 10) for step in range(10)]
    shapes.append(Caption(left, 27, value_text(chart.scale, low), "start", "muted", size=11))
    shapes.append(Caption(left + 140, 27, value_text(chart.scale, high), "end", "muted", size=11))
    shapes.append(Caption(left + 150, 11, chart.scale.label, "start", "muted"))
    return Drawing(bottom + 14, shapes)


def _averaged(values: NDArray[np.float64]) -> NDArray[np.float64]:
    starts = np.arange(0, len(values), math.ceil(len(values) / _CELLS))
    known = np.isfinite(values)
    counts = np.add.reduceat(known.astype(np.float64), starts)
    return np.asarray(np.add.reduceat(np.where(known, values, 0), starts) / np.where(counts, counts, np.nan))


def _tree(chart: Tree) -> Drawing:
    leaves = len(chart.labels)
    merges = [(int(a), int(b), float(height)) for a, b, height, *_ in np.asarray(chart.linkage).tolist()]
    order, pending = [], [leaves + len(merges) - 1]
    while pending:
        node = pending.pop()
        if node < leaves:
            order.append(node)
        else:
            pending += reversed(merges[node - leaves][:2])
    shapes, left, rows = _names([chart.labels[leaf] for leaf in order], 6, 16, 11, 300)
    bottom = 6 + 16 * leaves
    x = Scale(chart.axis, [height for *_, height in merges], left + 8, _RIGHT)
    shapes += _x_axis(x, 6, bottom)
    places = {leaf: (left, row) for leaf, row in zip(order, rows, strict=True)}
    for node, (a, b, height) in enumerate(merges, leaves):
        first, second = places[a], places[b]
        shapes.append(Line([first, (x(height), first[1]), (x(height), second[1]), second], "s0", 1.3))
        places[node] = x(height), (first[1] + second[1]) / 2
    return Drawing(bottom + 48, shapes)


def _names(
    labels: Sequence[str], top: float, step: float, size: float = 12, room: float = _NAMES, margin: float = 4
) -> tuple[list[Shape], float, list[float]]:
    """Labels down the left side, the x at which the chart starts, and the y of each line."""
    names = [shortened(label, room, size) for label in labels]
    left = margin + 10 + max((text_width(name, size) for name in names), default=0)
    rows = [top + step * (line + 0.5) for line in range(len(names))]
    places = zip(rows, names, labels, strict=True)
    return (
        [Caption(left - 8, row, name, "end", size=size, tip=full) for row, name, full in places],
        left,
        rows,
    )


def _x_axis(x: Scale, top: float, bottom: float) -> Iterator[Shape]:
    for tick in x.ticks:
        yield Line([(x(tick), top), (x(tick), bottom)], "grid")
        yield Caption(x(tick), bottom + 13, value_text(x.axis, tick), "middle", "muted")
    yield Line([(x.start, bottom), (x.stop, bottom)], "muted")
    yield Caption((x.start + x.stop) / 2, bottom + 35, shortened(x.axis.label, 600), "middle", "muted")


def _floats(values: ArrayLike) -> list[float]:
    return [float(value) for value in np.asarray(values, np.float64).ravel()]
