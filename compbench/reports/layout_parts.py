"""What several kinds of chart have: axes, legends, and names that keep clear of each other."""

from collections.abc import Iterator, Sequence

import numpy as np

from compbench.reports.shapes import (
    FONT,
    WIDTH,
    Box,
    Caption,
    Line,
    Point,
    Scale,
    Shape,
    shortened,
    text_width,
    value_text,
)

RIGHT = WIDTH - 28
#: Where a point's name may go, as (left or right, lines down). The last ones stay clear of a rising line.
_SIDES = np.array([(1, 0), (-1, 0), (-1, 1), (1, -1), (1, 1), (-1, -1)])


def x_axis(x: Scale, top: float, bottom: float) -> Iterator[Shape]:
    for tick in x.ticks:
        yield Line([(x(tick), top), (x(tick), bottom)], "grid")
        yield Caption(x(tick), bottom + 13, value_text(x.axis, tick), "middle", "muted")
    yield Line([(x.start, bottom), (x.stop, bottom)], "muted")
    yield Caption((x.start + x.stop) / 2, bottom + 35, shortened(x.axis.label, 600), "middle", "muted")


def y_axis(y: Scale, left: float, right: float) -> Iterator[Shape]:
    for tick in y.ticks:
        yield Line([(left, y(tick)), (right, y(tick))], "grid")
        yield Caption(left - 8, y(tick), value_text(y.axis, tick), "end", "muted")
    yield Caption(12, (y.start + y.stop) / 2, shortened(y.axis.label, 320), "middle", "muted", 90)


def legend(names: Sequence[str], start: float = 72) -> Iterator[tuple[float, float, str]]:
    """Where each entry goes, and its name cut to fit."""
    left, row = start, 12.0
    for name in (shortened(name, 300) for name in names):
        width = text_width(name) + 42
        if left + width > WIDTH:
            left, row = start, row + 20
        yield left, row, name
        left += width


def side_names(
    labels: Sequence[str], top: float, step: float, size: float = FONT, room: float = 230, margin: float = 4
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


class Room:
    """The free space among points. Boxes are (left, top, right, bottom)."""

    def __init__(self, bounds: Sequence[float], points: Sequence[Point], radius: float = 5) -> None:
        self._bounds, self._radius = bounds, radius
        centres = np.reshape(points, (-1, 2))
        self._marks, self._names = np.hstack([centres - radius, centres + radius]), np.empty((0, 4))

    def name(
        self,
        x: float,
        y: float,
        full: str,
        ink: str = "ink",
        size: float = 11,
        *,
        on_line: bool = False,
        rings: int = 1,
        may_cover: bool = False,
        backed: bool = False,
    ) -> Iterator[Shape]:
        """A point's name in the nearest free place, if there is one. From an outer ring a line leads to it.

        A name that `may_cover` points takes the place where it covers fewest. One that is `backed`
        fades what lies under it.
        """
        name = shortened(full, 190, size)
        sides = np.tile(_SIDES[::-1] if on_line else _SIDES, (rings, 1))
        ring = np.arange(len(sides)) // len(_SIDES)
        near = x + sides[:, 0] * (self._radius + np.where(sides[:, 1], 1, 3) + 9 * ring)
        middle, far = y + sides[:, 1] * size * (1 + ring), near + sides[:, 0] * text_width(name, size)
        half = size / 2 + 0.5
        boxes = np.column_stack([np.minimum(near, far), middle - half, np.maximum(near, far), middle + half])
        inside = (boxes[:, :2] >= self._bounds[:2]).all(axis=1) & (boxes[:, 2:] <= self._bounds[2:]).all(
            axis=1
        )
        covered = _overlaps(boxes, self._marks)
        free = np.flatnonzero(inside & (_overlaps(boxes, self._names) == 0) & (may_cover | (covered == 0)))
        if not len(free):
            return
        best = free[covered[free].argmin()]
        self._names = np.vstack([self._names, boxes[best]])
        if ring[best]:
            yield Line([(x, y), (near[best] - sides[best, 0], middle[best])], ink, 0.6, opacity=0.8)
        if backed:
            left, top, right, bottom = boxes[best].tolist()
            yield Box(left, top, right - left, bottom - top, "paper", 0.7)
        yield Caption(
            near[best], middle[best], name, "start" if sides[best, 0] > 0 else "end", ink, 0, size, full
        )


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the others each box meets."""
    meets = (boxes[:, None, :2] < others[:, 2:]) & (others[:, :2] < boxes[:, None, 2:])
    return np.asarray(meets.all(axis=2).sum(axis=1))
