"""What `audit` measured."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.diagnostics.audit import Audit
from compbench.results.result import Files, Result, frame
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import read_table, table_csv

if TYPE_CHECKING:
    import pandas as pd

_TEXTS = ("method", "status", "reason", "version")


@dataclass(eq=False, repr=False)
class AuditResult(Result):
    kind = "audit"
    patterns = ("audit.csv",)

    audits: list[Audit]
    #: The length of each sample, and the compressors that were asked for by name.
    samples: list[int] = field(kw_only=True)
    by_name: list[str] = field(default_factory=list, kw_only=True)

    @property
    def failed(self) -> bool:
        return any(
            each.status == "failed" or (each.status != "ok" and each.method in self.by_name)
            for each in self.audits
        )

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns of audit.csv."""
        return frame(self.audits)

    def files(self, folder: ResultFolder) -> Files:
        yield "audit.csv", table_csv(map(vars, self.audits))

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[Audit]]:
        return (list(map(_audit, read_table(folder / "audit.csv"))),)


def _audit(row: Mapping[str, str]) -> Audit:
    values: dict[str, Any] = {name: row[name] for name in _TEXTS}
    values["round_trip"] = {"True": True, "False": False}.get(row["round_trip"])
    figures = (each.name for each in fields(Audit) if each.name not in values)
    values |= {name: float(row[name]) if row[name] else None for name in figures}
    return Audit(**values)
