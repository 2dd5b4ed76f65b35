"""Lays out a heat map."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from compbench.reports.charts import Heatmap
from compbench.reports.shapes import Box, Caption, Drawing, Shape, shortened, text_width, value_text

#: A heat map with more rows than this has no room for every label, and one with more than _CELLS is averaged.
LABELLED, _CELLS = 60, 120
#: A cell this wide has room for its value.
_FIGURED = 40


def heatmap(chart: Heatmap) -> Drawing:
    values = np.asarray(chart.values, np.float64)
    finite = values[np.isfinite(values)]
    low = chart.scale.low if chart.scale.low is not None else float(finite.min(initial=math.inf))
    high = chart.scale.high if chart.scale.high is not None else float(finite.max(initial=-math.inf))
    labelled = (lines := max(values.shape)) <= LABELLED
    # Cells that touch have whole pixels for sides, or seams would show.
    line = min(46.0, 530 / lines) if labelled else 600 // min(lines, _CELLS) * min(lines, _CELLS) / lines
    size = min(12.0, max(line - 1, 8)) if labelled else 9
    rows, columns = (list(_runs(names, line, size, labelled)) for names in (chart.rows, chart.columns))
    left = 36 + math.ceil(max((text_width(name, size) for _, name, _ in rows), default=0))
    top, width, height = 44.0, line * values.shape[1], line * values.shape[0]
    shapes: list[Shape] = [Box(left, top, width, height, "grid", 0.35)]
    shapes += [Caption(left - 8, top + at, name, "end", size=size, tip=full) for at, name, full in rows]
    for at, name, full in columns:
        shapes.append(Caption(left + at, top + height + 6, name, "end", angle=90, size=size, tip=full))

    strengths = np.nan_to_num(_averaged(_averaged(np.clip((values - low) / ((high - low) or 1), 0, 1)).T).T)
    across, down = width / strengths.shape[1], height / strengths.shape[0]
    for i, j in np.argwhere(np.isfinite(values) if line >= _FIGURED else strengths > 0.004).tolist():
        text, strength = value_text(chart.scale, values[i, j], 3), round(float(strengths[i, j]), 2)
        tip = f"{chart.rows[i]} → {chart.columns[j]}: {text}" if labelled else ""
        x, y = left + j * across, top + i * down
        shapes.append(Box(x, y, across - labelled, down - labelled, "s0", strength, tip))
        if line >= _FIGURED:
            ink = "paper" if strength > 0.65 else "ink"
            shapes.append(Caption(x + line / 2, y + line / 2, text, "middle", ink, size=11, tip=tip))

    bottom = top + height + 22 + max((text_width(name, size) for _, name, _ in columns), default=0)
    shapes.append(Caption(12, top + height / 2, chart.row_title, "middle", "muted", 90))
    shapes.append(Caption(left + width / 2, bottom, chart.column_title, "middle", "muted"))
    shapes += [Box(left + 14 * step, 6, 14, 10, "s0", (step + 0.5) / 10) for step in range(10)]
    shapes.append(Caption(left, 27, value_text(chart.scale, low, 3), "start", "muted", size=11))
    shapes.append(Caption(left + 140, 27, value_text(chart.scale, high, 3), "end", "muted", size=11))
    shapes.append(Caption(left + 150, 11, chart.scale.label, "start", "muted"))
    return Drawing(bottom + 14, shapes)


def _runs(names: Sequence[str], line: float, size: float, each: bool) -> Iterator[tuple[float, str, str]]:
    """The middle of each line, or of each run of one name that has room, with its name cut and whole."""
    start, free = 0.0, 0.0
    for name, run in ((name, [name]) for name in names) if each else groupby(names):
        extent = line * len(list(run))
        if each or (name and extent >= size / 2 and start + extent / 2 >= free):
            yield start + extent / 2, shortened(name, 180 if each else 120, size), name
            free = start + extent / 2 + size
        start += extent


def _averaged(values: NDArray[np.float64]) -> NDArray[np.float64]:
    starts = np.linspace(0, len(values), min(len(values), _CELLS), endpoint=False).round().astype(int)
    known = np.isfinite(values)
    counts = np.add.reduceat(known.astype(np.float64), starts)
    return np.asarray(np.add.reduceat(np.where(known, values, 0), starts) / np.where(counts, counts, np.nan))
