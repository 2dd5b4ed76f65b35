"""Reports in the terminal. Names are printed as text, and no figure is ever cut to fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table as RichTable
from rich.text import Text

from compbench.evaluation.rows import Row
from compbench.evaluation.tables import Condition, Entry, RankTable, Summary, baseline_row
from compbench.reports.page import Page, Table
from compbench.reports.wording import (
    RANK_NAMES,
    length_sentence,
    method_name,
    percent_range,
    points,
    share_seen,
    table_notes,
    table_title,
)
from compbench.results.run import RunResult
from compbench.storage.text import duration, printable

_STYLES = {"better": "bold", "baseline": "italic"}
#: These columns give way to names up to this long. A longer name gets a line to itself.
_NAME_ROOM = {"ties": 20, "seen": 14, "time": 9}
#: The least that a column of longer text wraps to.
_TEXT_ROOM = 12
_SPELT_OUT = {"ties": "Ties broken by the seed", "seen": "Share of the references seen"}


def rich_table(table: Table) -> RenderableType:
    """Any report's table. Where it is too wide, text wraps and further columns continue underneath."""
    heading = [Text(printable(table.title), style="bold")] if table.title else []
    return Group(*heading, _Grid(table), *_notes(table.notes))


def closing(page: Page) -> list[RenderableType]:
    """A page's first tables, and its answer."""
    return [*map(rich_table, page.opening_tables), "", page.answer]


def row_line(run: RunResult, row: Row) -> str:
    """What to print as a row finishes. The verdict waits for the table, as it depends on all the rows."""
    name = f"{method_name(run, row):<14}{_design_name(run, row)}"
    if row.status != "ok":
        return printable(
            f"{row.method:<14} skipped: {row.reason}"
            if row.status == "skipped"
            else f"{name} {row.status}: {row.reason}"
        )
    ranks = row.ranking.ranks
    right = int((ranks == 0).sum())
    line = f"{name} {right / len(ranks):6.1%} ({right:,} of {len(ranks):,})  M {ranks.mean():.2f}"
    peers = (other for other in run.rows if other.design is row.design and other.status == "ok")
    if (baseline := baseline_row(peers, run.baseline, row.measure, run.leading)) and baseline is not row:
        difference = (right - int((baseline.ranking.ranks == 0).sum())) / len(ranks)
        line += f"  {points(difference)} on {baseline.method}"
    return printable(f"{line}  {duration(row.seconds)}".rstrip())


def rank_tables(run: RunResult) -> list[RenderableType]:
    """The paper's table for each of the run's units and sizes."""
    return [_rank_table(run, table) for table in run.rank_tables]


@dataclass(frozen=True)
class _Grid:
    table: Table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        header, numeric = [printable(title) for title in self.table.header], self.table.numeric
        texts = [[printable(cell) for cell in row] for row in self.table.texts]
        widest = [
            max(map(cell_len, ["", *title.split(), *(row[column] for row in texts)]))
            for column, title in enumerate(header)
        ]
        least = [
            size if exact else min(size, _TEXT_ROOM) for size, exact in zip(widest, numeric, strict=True)
        ]
        # Each block repeats the first column, which names the rows.
        blocks = [[0]] if header else []
        for column in range(1, len(header)):
            if (
                len(blocks[-1]) > 1
                and sum(least[c] + 1 for c in blocks[-1]) + least[column] > options.max_width
            ):
                blocks.append([0])
            blocks[-1].append(column)
        for block in blocks:
            grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
            for column in block:
                if numeric[column]:
                    grid.add_column(Text(header[column]), justify="right", width=widest[column])
                else:
                    grid.add_column(Text(header[column]), overflow="fold")
            for row in texts:
                grid.add_row(*(Text(row[column]) for column in block))
            yield grid


@dataclass(frozen=True)
class _Columns:
    """Names beside columns of figures. The last columns become lines underneath if there is no room."""

    names: Sequence[str]
    #: Each is a title, then a cell for each name.
    columns: Sequence[Sequence[str]]
    styles: Sequence[str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        names, width = ["method", *self.names], options.max_width
        longest = max(map(cell_len, names))
        kept = list(self.columns)
        while len(kept) > 1 and _span(kept) + min(longest, _NAME_ROOM.get(kept[-1][0], 6)) > width:
            kept.pop()
        room = max(min(longest, width - _span(kept)), 1)
        gap = " " * (2 if room + _span(kept) + len(kept) <= width else 1)
        sizes = [max(map(cell_len, column)) for column in kept]
        for line, (name, style) in enumerate(zip(names, ["bold", *self.styles], strict=True)):
            if cell_len(name) > room:
                yield from (Text(piece, style) for piece in chop_cells(name, width))
                name = ""
            cells = "".join(gap + column[line].rjust(size) for column, size in zip(kept, sizes, strict=True))
            yield Text((name + " " * (room - cell_len(name)) + cells).rstrip(), style)
            if line == 0:
                yield Text("─" * (room + len(cells)), "dim")
        for title, *values in self.columns[len(kept) :]:
            pairs = (f"{name} {value}" for name, value in zip(self.names, values, strict=True) if value)
            yield Text(f"{_SPELT_OUT.get(title, title)}: {', '.join(pairs)}", overflow="fold")


def _span(columns: Sequence[Sequence[str]]) -> int:
    return sum(1 + max(map(cell_len, column)) for column in columns)


def _rank_table(run: RunResult, table: RankTable) -> RenderableType:
    title = table_title(run, table)
    body: list[RenderableType] = []
    if scored := table.scored:
        lines = [_figures(table, entry, summary) for entry, summary in scored]
        columns = [[key, *(line[key] for line in lines)] for key in lines[0]]
        names = [printable(method_name(run, entry.row)) for entry, _ in scored]
        styles = [_STYLES.get(line["verdict"], "") for line in lines]
        body.append(_Columns(names, [column for column in columns if any(column[1:])], styles))
    if not table.plain and (warning := length_sentence(table)):
        body.append(Text(printable(f"Warning: {warning}"), overflow="fold"))
    return Group(Text(), Text(printable(title), "bold"), *body, *_notes(table_notes(run, table)))


def _figures(table: RankTable, entry: Entry, summary: Summary) -> dict[str, str]:
    return {
        **dict(zip(RANK_NAMES, map(str, summary.counts), strict=True)),
        "M": f"{summary.mean_rank.value:.2f}",
        "acc.": f"{summary.accuracy.value:.1%}",
        "95%": percent_range(summary.accuracy),
        "Δ": points(entry.comparison.difference) if entry.comparison else "",
        "verdict": table.verdict(entry),
        "plain": "" if entry.plain_accuracy is None else f"{entry.plain_accuracy:.1%}",
        "time": duration(entry.whole.total("seconds")),
        "seen": share_seen(entry.whole.mean("seen")),
        "ties": str(summary.ties or ""),
    }


def _notes(notes: Sequence[str]) -> list[Text]:
    return [Text(printable(note), "dim", overflow="fold") for note in notes]


def _design_name(run: RunResult, row: Row) -> str:
    """What sets this row's design apart, in a run that has several."""
    parts = []
    for name in (*Condition._fields, "seed"):
        value, asked = getattr(row.design, name), run.settings.get(name)
        planned = run.settings.get("repeats") if name == "seed" else isinstance(asked, list) and len(asked)
        if (planned or 1) > 1 or any(getattr(other.design, name) != value for other in run.rows):
            parts.append(f" {name.removesuffix('_size')}={'whole' if value is None else value}")
    return "".join(parts)
