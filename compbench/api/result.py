"""What `compbench.run` and `compbench.report` return."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.attribution.results import Run
from compbench.attribution.run_folder import PROBE_COLUMNS, author_records, probe_lines, rank_records
from compbench.attribution.tables import tabulate
from compbench.errors import CompbenchError
from compbench.reports.html import render_table
from compbench.reports.page import Page, Table, cell_value
from compbench.reports.run_page import answer, warnings
from compbench.reports.run_tables import rank_table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class RunResult:
    """A run and its folder. The frames have the columns of the CSV files of the same names."""

    run: Run
    path: Path

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return frame(rank_records(tabulate(self.run), self.run.finished))

    @cached_property
    def probes(self) -> pd.DataFrame:
        return frame(list(probe_lines(self.run)), columns=PROBE_COLUMNS)

    @cached_property
    def authors(self) -> pd.DataFrame:
        return frame(author_records(tabulate(self.run)))

    @property
    def failed(self) -> bool:
        return any(row.status == "failed" for row in self.run.rows)

    def scores(
        self, method: str, units: str | None = None, measure: str | None = None, **design: int | None
    ) -> pd.DataFrame:
        """Probes by candidates; lower is closer.

        The measure defaults to `conditional`. Where the run has several, choose also by `probe_size`,
        `reference_size` and `seed`.
        """
        wanted: dict[str, object] = {"method": method, "units": units, "measure": measure}
        wanted = {name: value for name, value in wanted.items() if value is not None} | design
        rows = self.run.rows
        for name in ("method", "units", "measure", "probe_size", "reference_size", "seed"):
            values = [getattr(row if name in ("method", "measure") else row.design, name) for row in rows]
            choices = list(dict.fromkeys(values))
            usual = "conditional" if "conditional" in choices else choices[0] if len(choices) == 1 else ...
            if (chosen := wanted.pop(name, usual)) not in choices:
                problem = f"Choose the {name}" if chosen is ... else f"The run has no {name} {chosen!r}"
                raise CompbenchError(f"{problem}: it has {', '.join(map(repr, choices))}.")
            rows = [row for row, value in zip(rows, values, strict=True) if value == chosen]
        if wanted:
            raise TypeError(f"scores() got an unexpected keyword argument {next(iter(wanted))!r}")
        row = rows[0]
        if row.scores is None:
            raise CompbenchError(f"{method} has no scores ({row.status}): {row.reason}")
        probes = [probe.id for probe in row.design.probes]
        return frame(row.scores, index=probes, columns=row.design.candidates).rename_axis("probe")

    def __repr__(self) -> str:
        return f"<RunResult in {self.path}: {answer(self.run, tabulate(self.run))}>"

    def _repr_html_(self) -> str:
        tables = tabulate(self.run)
        sentences = [answer(self.run, tables), *warnings(self.run)]
        return _notebook_html(sentences, [rank_table(self.run, table) for table in tables])


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The report of anything but a single run."""

    page: Page
    path: Path

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By title, with figures unrounded."""
        return {
            table.title: frame([list(map(cell_value, row)) for row in table.rows], columns=table.header)
            for table in self.page.tables
        }

    def __repr__(self) -> str:
        return f"<Report in {self.path}: {self.page.answer}>"

    def _repr_html_(self) -> str:
        return _notebook_html([self.page.answer, *self.page.warnings], self.page.opening_tables)


def _notebook_html(sentences: list[str], tables: list[Table]) -> str:
    body = "".join(f"<p>{escape(sentence)}</p>" for sentence in sentences) + "".join(
        map(render_table, tables)
    )
    # The classes keep a notebook from typesetting what lies between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def frame(data: Any, **options: Any) -> pd.DataFrame:
    import pandas as pd

    table: pd.DataFrame = pd.DataFrame(data, **options)
    return table
