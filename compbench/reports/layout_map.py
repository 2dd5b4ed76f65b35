"""Lays out a map or a network."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from compbench.reports.charts import Map
from compbench.reports.layout_parts import RIGHT, Room, x_axis, y_axis
from compbench.reports.shapes import (
    DISTINCT_GROUPS,
    WIDTH,
    Caption,
    Drawing,
    Line,
    Point,
    Scale,
    Shape,
    group_colour,
    group_mark,
    shortened,
    text_width,
)

_TOP = 10
#: With more points, lines from each to its group's central one would hide them.
_MOST_SPOKES = 150


def plane(chart: Map) -> Drawing:
    points = np.asarray(chart.points, np.float64)
    count, low, high = len(points), points.min(axis=0), points.max(axis=0)
    left, margin = (72, 30) if chart.axes else (28, 50)
    width, tallest = RIGHT - left, 460 if count <= 20 else 700
    # The units to a pixel are the same in both directions, or distances could not be read off.
    unit = float(((high - low) / [width - 2 * margin, tallest - 60]).max()) or 1.0
    height, centre = max((high - low)[1] / unit + 60, 300), (low + high) / 2
    bottom, reach = _TOP + height, unit * np.array([width, height]) / 2
    pixels = (points - centre) / [unit, -unit] + [left + width / 2, _TOP + height / 2]
    places: list[Point] = [(across, down) for across, down in pixels.tolist()]

    shapes: list[Shape] = []
    if chart.axes:
        first, second = (
            replace(axis, low=middle - half, high=middle + half)
            for axis, middle, half in zip(chart.axes, centre.tolist(), reach.tolist(), strict=True)
        )
        shapes += x_axis(Scale(first, [], left, RIGHT), _TOP, bottom)
        shapes += y_axis(Scale(second, [], bottom, _TOP), left, RIGHT)
    scale = float(np.clip((150 / count) ** 0.3, 0.4, 1))
    central = dict(_central(chart.groups, pixels))
    shapes += _edges(chart, places, scale)
    if chart.axes and count <= _MOST_SPOKES:
        spokes = (
            (place, group) for place, group in zip(places, chart.groups, strict=True) if group in central
        )
        shapes += [
            Line([place, places[central[group or 0]]], group_colour(group), 0.8, opacity=0.3)
            for place, group in spokes
        ]
    for place, group, label in zip(places, chart.groups, chart.labels, strict=True):
        shapes.append(group_mark(*place, group, scale, label))

    room = Room((left if chart.axes else 2, 0, WIDTH - 2, bottom), places, 5 * scale)
    size = 11 if count <= 20 else 10
    if len(chart.named) < count:
        for group, point in central.items():
            name, ink = chart.group_names[group], group_colour(group)
            shapes += room.name(*places[point], name, ink, 11, rings=4, may_cover=True, backed=True)
        size -= 1
    for point in chart.named:
        shapes += room.name(
            *places[point], chart.labels[point], group_colour(chart.groups[point]), size, rings=5, backed=True
        )
    key, end = _key(chart.group_names, bottom + (62 if chart.axes else 16))
    return Drawing(end, [*shapes, *key])


def _edges(chart: Map, places: Sequence[Point], scale: float) -> Iterator[Line]:
    heaviest = max((edge.weight for edge in chart.edges), default=1)
    for source, target, weight in sorted(chart.edges, key=lambda edge: edge.weight):
        group, share = chart.groups[source], weight / heaviest
        ink = group_colour(group) if group is not None and group == chart.groups[target] else "muted"
        width, opacity = round(scale * (0.4 + 2.4 * share), 2), round(0.2 + 0.6 * share, 2)
        yield Line([places[source], places[target]], ink, width, opacity=opacity)


def _central(groups: Sequence[int | None], pixels: np.ndarray) -> Iterator[tuple[int, int]]:
    """The largest groups, each with a point from where its own lie thickest."""
    members = defaultdict(list)
    for point, group in enumerate(groups):
        if group is not None:
            members[group].append(point)
    for group, own in sorted(members.items(), key=lambda item: -len(item[1]))[:DISTINCT_GROUPS]:
        some = own[:: len(own) // 200 + 1]
        apart = np.linalg.norm(pixels[some, None] - pixels[some], axis=2)
        yield group, some[np.log1p(apart).sum(axis=1).argmin()]


def _key(names: Sequence[str], top: float) -> tuple[list[Shape], float]:
    """The groups in columns, if their marks all differ, and where the drawing ends."""
    if not 0 < len(names) <= DISTINCT_GROUPS:
        return [], top - 10
    shown = [shortened(name, 150, 10) for name in names]
    width = 30 + max(text_width(name, 10) for name in shown)
    rows = -(-len(names) // int((WIDTH - 40) // width))
    shapes: list[Shape] = []
    for place, group in enumerate(sorted(range(len(names)), key=lambda group: names[group].casefold())):
        x, y = 40 + place // rows * width, top + place % rows * 14
        shapes += [group_mark(x, y, group, 0.85), Caption(x + 10, y, shown[group], size=10, tip=names[group])]
    return shapes, top + 14 * rows
