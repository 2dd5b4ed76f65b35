"""Charts as plain data. `layout` turns one into shapes, which `svg` and `figures` draw."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from compbench.methods.distances.maps import Edge
from compbench.methods.distances.trees import Fork


@dataclass(frozen=True)
class Axis:
    label: str
    #: The ends; by default, round numbers that hold the data.
    low: float | None = None
    high: float | None = None
    log: bool = False
    #: Whether 0.5 reads 50%.
    percent: bool = False


@dataclass(frozen=True)
class Series:
    #: Shown in the legend, unless empty.
    name: str
    x: ArrayLike
    y: ArrayLike
    line: bool = True
    marks: bool = True
    #: A name for each point, printed beside it where there is room.
    labels: Sequence[str] = ()
    #: The ends of each point's interval.
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    #: Grey and dashed: a diagonal, a threshold, the chance level.
    guide: bool = False


@dataclass(frozen=True)
class Plot:
    """Points and lines."""

    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]


@dataclass(frozen=True)
class Intervals:
    """A line for each label, with a dot on its value and a bar over its interval."""

    title: str
    axis: Axis
    labels: Sequence[str]
    values: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]
    #: Named values to rule a line at.
    guides: Sequence[tuple[str, float]] = ()


@dataclass(frozen=True)
class Bars:
    """A bar for each label, stacked from ordered parts, each a name and a value for each label."""

    title: str
    axis: Axis
    labels: Sequence[str]
    parts: Sequence[tuple[str, Sequence[float]]]


@dataclass(frozen=True)
class Heatmap:
    """A matrix, blank where it is NaN. A large one is averaged, and labels only runs of one name."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: ArrayLike
    #: What the values are. The strongest colour is at `high`, which may be less than `low`.
    scale: Axis
    row_title: str = ""
    column_title: str = ""


@dataclass(frozen=True)
class Tree:
    """A dendrogram or, with no axis, a consensus tree whose branches show their support."""

    title: str
    axis: Axis | None
    labels: Sequence[str]
    forks: Sequence[Fork]
    #: Each leaf's group, which gives it a colour and an outline, or None.
    groups: Sequence[int | None]


@dataclass(frozen=True)
class Map:
    """Points on a plane that has one scale in both directions or, with no axes, a network."""

    title: str
    axes: tuple[Axis, Axis] | None
    labels: Sequence[str]
    points: ArrayLike
    #: As in a tree.
    groups: Sequence[int | None]
    #: Each group's name, which stands in the legend and beside its most central point.
    group_names: Sequence[str]
    #: The points whose labels are printed if there is room, those that matter most first.
    named: Sequence[int]
    edges: Sequence[Edge] = ()


Chart = Plot | Intervals | Bars | Heatmap | Tree | Map
