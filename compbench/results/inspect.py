"""What `inspect` found."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.diagnostics.inspection import Copy
from compbench.results.result import Files, Result
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import read_table, table_csv

if TYPE_CHECKING:
    pass


@dataclass(eq=False, repr=False)
class InspectResult(Result):
    kind = "inspect"
    patterns = "authors.csv", "documents.csv", "duplicates.csv"

    #: The lines of the files of these names.
    documents: Sequence[Mapping[str, Any]]
    duplicates: Sequence[Mapping[str, Any]]
    #: The fields of an `Inspection`, but for its duplicates.
    inspection: dict[str, Any] = field(kw_only=True)

    def files(self, folder: ResultFolder) -> Files:
        yield "documents.csv", table_csv(self.documents)
        yield "authors.csv", table_csv(self.inspection["authors"])
        yield "duplicates.csv", table_csv(self.duplicates, [each.name for each in fields(Copy)])

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[Any, ...]:
        return read_table(folder / "documents.csv"), read_table(folder / "duplicates.csv")
