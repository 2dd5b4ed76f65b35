"""A report as plain data, from which its HTML, Markdown, LaTeX, JSON, figures and terminal tables are made.

Every string here is text: each format escapes it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from compbench.reports.charts import Chart
from compbench.reports.shading import Shaded


@dataclass(frozen=True)
class Number:
    """A cell that shows `text` and sorts by `value`."""

    value: float
    text: str


Cell = str | int | Number | None


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    #: Printed underneath, a line each.
    notes: Sequence[str] = ()

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers, and so aligns to the right."""
        return [any(isinstance(row[i], int | Number) for row in self.rows) for i in range(len(self.header))]

    @property
    def texts(self) -> list[list[str]]:
        return [[cell_text(cell) for cell in row] for row in self.rows]


@dataclass(frozen=True)
class Items:
    """A bulleted list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str


#: A string is a paragraph.
Block = str | Table | Items | Code | Shaded | Chart


@dataclass(frozen=True)
class Section:
    """Left out of the page if it has no blocks."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    title: str
    #: What the reader came for, in a sentence or two.
    answer: str
    sections: Sequence[Section]
    #: What must not be missed, such as that the run is unfinished.
    warnings: Sequence[str] = ()
    #: Exact figures and settings, which only the JSON export carries.
    data: Mapping[str, object] = field(default_factory=dict)

    @property
    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def opening_tables(self) -> list[Table]:
        """Those of the first section that has any: what a terminal or a notebook shows."""
        groups = ([block for block in part.blocks if isinstance(block, Table)] for part in self.sections)
        return next(filter(None, groups), [])


def cell_text(cell: Cell) -> str:
    if isinstance(cell, int):
        return f"{cell:,}"
    return cell.text if isinstance(cell, Number) else cell or ""


def cell_value(cell: Cell) -> str | float | None:
    return cell.value if isinstance(cell, Number) else cell


def number(value: float | None, form: str = ".2f") -> Number | None:
    """A cell in one of Python's formats, such as `.1%`. None and NaN give an empty cell."""
    return None if value is None or value != value else Number(float(value), format(value, form))
