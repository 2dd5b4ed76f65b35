"""What `run` measured. It is saved after each row, and everything in its tables is derived from it."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.data.protocols import USUAL_CONTROLS
from compbench.errors import CompbenchError
from compbench.evaluation.rows import Row
from compbench.evaluation.tables import RankTable, tabulate
from compbench.results import run_files
from compbench.results.result import Files, Result, any_failed, frame
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import csv_lines, table_csv

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False)
class RunResult(Result):
    """The frames have the columns of the CSV files of the same names."""

    kind = "run"
    patterns, varying = ("ranks.csv", "probes.csv", "authors.csv", "scores/*.seed*.csv"), ("ranks.csv",)

    _designs_saved = 0

    rows: list[Row] = field(default_factory=list)
    #: The `method` that every row is compared with, if any.
    baseline: str | None = field(default=None, kw_only=True)
    #: The measure that the tables and the verdicts lead with.
    leading: str = field(default="conditional", kw_only=True)

    @property
    def failed(self) -> bool:
        return any_failed(self.rows)

    @property
    def label(self) -> str:
        """What a candidate is: an `author`, or a `class` where the corpus's table says so."""
        return "class" if self.corpus.get("label") == "class" else "author"

    @property
    def rank_tables(self) -> list[RankTable]:
        return tabulate(self.rows, self.baseline, self.leading)

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return frame(run_files.rank_records(self.rank_tables, self.finished))

    @cached_property
    def probes(self) -> pd.DataFrame:
        return frame(list(run_files.probe_lines(self.rows)), columns=run_files.PROBE_COLUMNS)

    @cached_property
    def authors(self) -> pd.DataFrame:
        return frame(run_files.author_records(self.rank_tables))

    def scores(
        self, method: str, units: str | None = None, measure: str | None = None, **design: int | None
    ) -> pd.DataFrame:
        """Probes by candidates; lower is closer.

        The measure defaults to `conditional`. Where the run has several, choose also by `probe_size`,
        `reference_size` and `seed`.
        """
        wanted: dict[str, object] = {"method": method, "units": units, "measure": measure}
        wanted = {name: value for name, value in wanted.items() if value is not None} | design
        rows = self.rows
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

    def signature(self, table: RankTable) -> str:
        """One line that says what a table's figures rest on. Tables with one signature are comparable."""
        (units, probe_size, reference_size), settings = table.condition, self.settings
        corpora = [corpus["fingerprint"][:8] for corpus in (self.corpus, self.corpus.get("test")) if corpus]
        protocol, per_text, seeds = settings.get("protocol"), settings.get("probes_per_text", 1), table.seeds
        consecutive = len(seeds) > 1 and seeds[-1] - seeds[0] == len(seeds) - 1
        parts = [
            f"v{self.versions.get('compbench')}",
            f"c:{'+'.join(corpora)}",
            f"kfold{settings.get('folds') or ''}" if protocol == "kfold" else protocol,
            units,
            protocol == "holdout"
            and settings.get("controls") not in (None, USUAL_CONTROLS)
            and f"n:{settings['controls']}",
            probe_size and f"p:{probe_size}" + (f"x{per_text}" if per_text > 1 else ""),
            reference_size and f"r:{reference_size}",
            *(f"{name}:{settings[name]}" for name in ("language", "group_by") if settings.get(name)),
            settings.get("keep_duplicates") and "duplicates",
            f"seed:{seeds[0]}-{seeds[-1]}" if consecutive else f"seed:{','.join(map(str, seeds))}",
            f"m:{_methods_digest(table)}",
        ]
        return "|".join(str(part) for part in parts if part)

    def files(self, folder: ResultFolder) -> Files:
        """Each score matrix is written once."""
        tables, rows = self.rank_tables, self.rows
        unsaved = [
            row for row in rows if row.status == "ok" and run_files.scores_name([row]) not in folder.written
        ]
        if "probes.csv" not in folder.written or len(run_files.designs_of(rows)) > self._designs_saved:
            self._designs_saved = len(run_files.designs_of(rows))
            yield "probes.csv", csv_lines([run_files.PROBE_COLUMNS, *run_files.probe_lines(rows)])
        pools = [
            entry.rows
            for table in tables
            for part in (table, table.plain)
            if part
            for entry, _ in part.scored
        ]
        for pool in [
            *([row] for row in unsaved),
            *(pool for pool in pools if self.finished and len(pool) > 1),
        ]:
            yield run_files.scores_name(pool), run_files.scores_csv(pool)
        if self.finished and (authors := run_files.author_records(tables)):
            yield "authors.csv", table_csv(authors)
        yield "ranks.csv", table_csv(run_files.rank_records(tables, self.finished))

    def details(self) -> dict[str, Any]:
        designs = run_files.designs_of(self.rows)
        numbers = {key: number for number, key in enumerate(designs)}
        return {
            "signatures": list(map(self.signature, self.rank_tables)),
            "rows": [
                run_files.row_record(row, numbers[run_files.design_key(row.design)]) for row in self.rows
            ],
            "designs": list(map(run_files.design_record, designs.values())),
        }

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[Row]]:
        if record["format"] == 1:
            # What it left unsaid was no choice by the corpus's shape, as it is now.
            settings = record["settings"]
            settings |= {name: settings.get(name) or "all" for name in ("probe_size", "reference_size")}
        probes = run_files.read_probes(folder / "probes.csv")
        designs = [run_files.read_design(saved, probes) for saved in record["designs"]]
        return ([run_files.read_row(folder, saved, designs[saved["design"]]) for saved in record["rows"]],)


def _methods_digest(table: RankTable) -> str:
    methods = sorted(
        {f"{entry.row.spec or entry.row.method} {entry.row.version}" for entry, _ in table.scored}
    )
    return hashlib.sha256("\n".join(methods).encode("utf-8", "backslashreplace")).hexdigest()[:6]
