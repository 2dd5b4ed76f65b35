"""The few shapes that every chart is made of, in pixels from the top left, and the scales that place them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rich.cells import cell_len

from compbench.reports.charts import Axis
from compbench.storage.text import printable

WIDTH = 760
FONT = 12
#: For a light page and for a dark one. The series' colours follow Okabe and Ito, for the colour-blind.
COLOURS = {
    "ink": ("#1c2430", "#e4e8ee"),
    "muted": ("#5d6878", "#9ba6b5"),
    "grid": ("#e1e5eb", "#2d3541"),
    "paper": ("#ffffff", "#14181f"),
    "s0": ("#0072b2", "#56b4e9"),
    "s1": ("#d55e00", "#f0883e"),
    "s2": ("#009e73", "#2fc79b"),
    "s3": ("#cc79a7", "#e49ac3"),
    "s4": ("#e69f00", "#f0e442"),
    "s5": ("#56b4e9", "#7f8cff"),
    "s6": ("#4d4d4d", "#c8c8c8"),
    # For groups, such as authors. Each is strong enough for small text, and far from the next.
    "g0": ("#0067a5", "#62b5f0"),
    "g1": ("#c44e00", "#f59a57"),
    "g2": ("#007d5a", "#3ecfa2"),
    "g3": ("#b03a8a", "#ee92d0"),
    "g4": ("#8a6d00", "#e3c84c"),
    "g5": ("#5b3fc4", "#ab9bff"),
    "g6": ("#c21f39", "#ff8593"),
    "g7": ("#007c8f", "#4fd3e6"),
    "g8": ("#74452a", "#cfa588"),
    "g9": ("#27348b", "#b9c6ff"),
    "g10": ("#527d0e", "#a5d660"),
}
SERIES, _GROUPS = 7, 11
#: Corners, the angle of the first, and a radius at which all look equally large.
_OUTLINES = ((16, 0, 4.2), (4, 45, 5.2), (3, 90, 5.8), (4, 0, 5.4), (3, 270, 5.8), (5, 90, 5.0))
#: So many groups differ in colour or in outline.
DISTINCT_GROUPS = _GROUPS * len(_OUTLINES)

Point = tuple[float, float]


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str
    opacity: float = 1.0
    tip: str = ""


@dataclass(frozen=True)
class Line:
    points: Sequence[Point]
    colour: str
    width: float = 1.0
    dashed: bool = False
    opacity: float = 1.0


@dataclass(frozen=True)
class Mark:
    """A filled polygon."""

    points: Sequence[Point]
    colour: str
    tip: str = ""


@dataclass(frozen=True)
class Caption:
    x: float
    #: The middle of the line of text.
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "start"
    colour: str = "ink"
    #: Degrees anticlockwise.
    angle: int = 0
    size: float = FONT
    tip: str = ""


Shape = Box | Line | Mark | Caption


@dataclass
class Drawing:
    height: float
    shapes: list[Shape] = field(default_factory=list)
    width: float = WIDTH


def mark(x: float, y: float, series: int, tip: str = "") -> Mark:
    """Each series has its own outline, so that colour is never the only cue."""
    return Mark(_outline(x, y, series, 1), colour(series), tip)


def group_mark(x: float, y: float, group: int | None, scale: float = 1, tip: str = "") -> Mark:
    return Mark(_outline(x, y, group or 0, scale), group_colour(group), tip)


def _outline(x: float, y: float, number: int, scale: float) -> list[Point]:
    corners, turn, radius = _OUTLINES[number % len(_OUTLINES)]
    angles = (math.radians(turn + 360 * corner / corners) for corner in range(corners))
    return [(x + scale * radius * math.cos(a), y - scale * radius * math.sin(a)) for a in angles]


def colour(series: int) -> str:
    return f"s{series % SERIES}"


def group_colour(group: int | None) -> str:
    return "ink" if group is None else f"g{group % _GROUPS}"


def text_width(text: str, size: float = FONT) -> float:
    """A generous guess, since the reader's font is unknown."""
    broad = sum(letter.isupper() or letter in "mwжмшщюыф%" for letter in text)
    return size * (0.6 * cell_len(text) + 0.2 * broad)


def shortened(text: str, width: float, size: float = FONT) -> str:
    """The text without as much of its middle as it must lose, since long names often differ at the end."""
    short = text = printable(text)
    keep = min(len(text), int(width / size * 2))
    while text_width(short, size) > width and keep > 1:
        keep -= 1
        tail = keep // 3
        short = f"{text[: keep - tail]}…{text[len(text) - tail :]}"
    return short


class Scale:
    """Maps an axis's values to the pixels from `start` to `stop`."""

    def __init__(self, axis: Axis, values: Iterable[float], start: float, stop: float) -> None:
        self.axis, self.start, self.stop = axis, start, stop
        ends = [end for end in (axis.low, axis.high) if end is not None]
        usable = [self._straight(value) for value in [*values, *ends] if self.holds(value)] or [0.0, 1.0]
        low = min(usable) if axis.low is None else self._straight(axis.low)
        high = max(usable) if axis.high is None else self._straight(axis.high)
        if high - low <= 1e-9 * abs(high):
            low, high = low - 0.5, high + 0.5
        step = _round_step((high - low) / 6)
        if axis.log:
            margin = (high - low) * 0.06
            self.low, self.high = low - margin * (axis.low is None), high + margin * (axis.high is None)
            self.ticks = _log_ticks(self.low, self.high)
        else:
            self.low = math.floor(low / step + 1e-9) * step if axis.low is None else low
            self.high = math.ceil(high / step - 1e-9) * step if axis.high is None else high
            self.ticks = _ticks(self.low, self.high, step)

    def __call__(self, value: float) -> float:
        share = (self._straight(value) - self.low) / (self.high - self.low)
        return self.start + min(max(share, 0.0), 1.0) * (self.stop - self.start)

    def holds(self, value: float) -> bool:
        return math.isfinite(value) and (value > 0 or not self.axis.log)

    def _straight(self, value: float) -> float:
        return math.log10(value) if self.axis.log else value


def value_text(axis: Axis, value: float, digits: int = 4) -> str:
    if axis.percent:
        return f"{round(value * 100, 1):g}%"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.{digits}g}"


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _ticks(low: float, high: float, step: float) -> list[float]:
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    if high - low < 0.7:
        return _ticks(10**low, 10**high, _round_step((10**high - 10**low) / 6))
    factors = (1, 2, 5) if high - low < 3 else (1,)
    values = (
        factor * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for factor in factors
    )
    return [value for value in values if low - 1e-9 <= math.log10(value) <= high + 1e-9]
