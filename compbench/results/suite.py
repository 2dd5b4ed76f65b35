"""What `suite` measured, among the rows that come with compbench."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.evaluation.leaderboard import Entrant, Heat, Placing, placings
from compbench.results.result import Files, Result, any_failed, frame
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import table_csv

if TYPE_CHECKING:
    import pandas as pd

LEADERBOARD = "leaderboard.json"
#: Written by bench/leaderboard.py.
SHIPPED = Path(__file__).with_name(LEADERBOARD)


@dataclass(eq=False, repr=False)
class SuiteResult(Result):
    kind = "suite"
    patterns = varying = (LEADERBOARD, "leaderboard.csv")

    #: The version of the suite's design.
    suite: int
    heats: list[Heat]
    entrants: list[Entrant] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        return any_failed(self.entrants)

    @cached_property
    def placings(self) -> list[Placing]:
        return placings(self.heats, self.entrants)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns of leaderboard.csv."""
        return frame(list(self._records()))

    def files(self, folder: ResultFolder) -> Files:
        yield LEADERBOARD, self.as_json()
        yield "leaderboard.csv", table_csv(self._records())

    def as_json(self) -> str:
        """A line for each corpus and each compressor, so that a change to one shows as such."""
        heats, entrants = (
            ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)
            for items in ([heat._asdict() for heat in self.heats], map(asdict, self.entrants))
        )
        return f'{{"suite":{self.suite},\n"heats":[\n{heats}\n],\n"entrants":[\n{entrants}\n]}}\n'

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[int, list[Heat], list[Entrant]]:
        return read_leaderboard(folder / LEADERBOARD)

    def _records(self) -> Iterator[dict[str, Any]]:
        for place, (entrant, mean_place, accuracy, *comparisons) in enumerate(self.placings, 1):
            record = {
                "place": place,
                "method": entrant.method,
                "status": entrant.status,
                "mean_place": mean_place,
                "accuracy": accuracy.value,
                "accuracy_low": accuracy.low,
                "accuracy_high": accuracy.high,
                **{heat.corpus: each for heat, each in zip(self.heats, entrant.accuracies, strict=True)},
                "bits_per_symbol": entrant.mean_bits,
                "time_over_zlib": entrant.time,
            }
            for rival, found in zip(("markov", "leader"), comparisons, strict=True):
                figures = (found.difference, found.p_value, found.verdict) if found else (None,) * 3
                record |= zip((f"over_{rival}", f"p_{rival}", f"verdict_{rival}"), figures, strict=True)
            yield record | _provenance(entrant)
        for entrant in self.entrants:
            if entrant.status != "ok":
                yield {"method": entrant.method, "status": entrant.status} | _provenance(entrant)


def read_leaderboard(path: Path) -> tuple[int, list[Heat], list[Entrant]]:
    saved = json.loads(path.read_text("utf-8"))
    heats = [Heat(**heat) for heat in saved["heats"]]
    return saved["suite"], heats, [Entrant(**entrant) for entrant in saved["entrants"]]


def _provenance(entrant: Entrant) -> dict[str, Any]:
    return {name: getattr(entrant, name) for name in ("measured_here", "spec", "version", "reason")}
