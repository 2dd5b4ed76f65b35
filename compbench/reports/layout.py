"""Lays a chart out as shapes, once, for the page and for exported figures alike."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from compbench.reports.charts import Bars, Chart, Heatmap, Intervals, Map, Plot, Series, Tree
from compbench.reports.layout_heatmap import heatmap
from compbench.reports.layout_map import plane
from compbench.reports.layout_parts import RIGHT, Room, legend, side_names, x_axis, y_axis
from compbench.reports.layout_tree import tree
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
    value_text,
)

#: Ordered parts run from strong blue through pale to orange.
_PARTS = (("s0", 1.0), ("s0", 0.62), ("s0", 0.4), ("s0", 0.24), ("s1", 0.35), ("s1", 0.9))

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
            return heatmap(chart)
        case Tree():
            return tree(chart)
        case Map():
            return plane(chart)


def _plot(plot: Plot) -> Drawing:
    coloured = [series for series in plot.series if not series.guide]
    numbers = {id(series): number for number, series in enumerate(coloured)}
    shapes: list[Shape] = []
    named = [series for series in plot.series if series.name]
    top = 14.0
    for series, (left, row, name) in zip(named, legend([series.name for series in named]), strict=True):
        shapes += _key(series, numbers.get(id(series), 0), left, row, name)
        top = row + 26
    bottom = top + 290
    x = Scale(plot.x, [v for series in plot.series for v in _floats(series.x)], 72, RIGHT)
    heights = [
        v for s in plot.series for part in (s.y, s.low, s.high) if part is not None for v in _floats(part)
    ]
    y = Scale(plot.y, heights, bottom, top)
    shapes += x_axis(x, top, bottom)
    shapes += y_axis(y, x.start, x.stop)
    names: list[_Name] = []
    barred = [id(series) for series in plot.series if series.low is not None]
    for series in plot.series:
        # Intervals at the same x stand a little apart, or each would hide the others.
        nudge = 4 * (barred.index(id(series)) - (len(barred) - 1) / 2) if id(series) in barred else 0
        shapes += _series(series, numbers.get(id(series), 0), x, y, nudge, names)
    room = Room((72, top - 18, WIDTH, bottom + 2), [(across, down) for across, down, *_ in names])
    for across, down, name, on_line in names:
        shapes += room.name(across, down, name, on_line=on_line)
    return Drawing(bottom + 48, shapes)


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


def _intervals(chart: Intervals) -> Drawing:
    top = 26 if chart.guides else 6
    shapes, left, rows = side_names(chart.labels, top, 22)
    bottom = top + 22 * len(rows)
    x = Scale(chart.axis, [*chart.low, *chart.high, *(value for _, value in chart.guides)], left, RIGHT - 30)
    shapes += x_axis(x, top, bottom)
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
    shapes, left, rows = side_names(chart.labels, 30, 22)
    bottom = 30 + 22 * len(rows)
    values = np.array([part for _, part in chart.parts], np.float64)
    ends = values.cumsum(axis=0)
    x = Scale(chart.axis, [0, *ends[-1]], left, RIGHT)
    shapes += x_axis(x, 30, bottom)
    entries = legend([name for name, _ in chart.parts], left)
    for number, (key, row, name) in enumerate(entries):
        ink, opacity = _PARTS[number % len(_PARTS)]
        shapes += [Box(key, row - 6, 14, 12, ink, opacity), Caption(key + 20, row, name)]
        for row, label, value, end in zip(rows, chart.labels, values[number], ends[number], strict=True):
            if value > 0:
                tip = f"{label}, {name}: {value_text(chart.axis, value)}"
                start = x(end - value)
                shapes.append(Box(start, row - 8, max(x(end) - start - 1, 0.5), 16, ink, opacity, tip))
    return Drawing(bottom + 48, shapes)


def _floats(values: ArrayLike) -> list[float]:
    return [float(value) for value in np.asarray(values, np.float64).ravel()]
