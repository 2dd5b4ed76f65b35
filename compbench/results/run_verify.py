"""What `run-verify` measured. It is saved after each verifier."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from compbench.data.excerpts import document_of
from compbench.data.problems import Problem
from compbench.errors import CompbenchError
from compbench.evaluation.rows import Status
from compbench.results.result import Files, Result, any_failed, frame
from compbench.stats.inference import Clusters, cluster, mean_interval
from compbench.stats.metrics import ABSTAIN, Confusion, confusion, metrics
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import read_table, table_csv

if TYPE_CHECKING:
    import pandas as pd

METRICS, FOLDS, PROBLEMS = "verification.csv", "folds.csv", "problems.csv"
METRIC_COLUMNS = (
    *("verifier", "status", "n", "unanswered", "accuracy", "accuracy_low", "accuracy_high", "auc", "c_at_1"),
    *("f1", "f05u", "brier", "overall", "auc_x_c_at_1", "cllr", "seconds", "answers", "reason"),
)
FOLD_COLUMNS = ("verifier", "fold", *Confusion._fields, "accuracy")


@dataclass(frozen=True, eq=False)
class VerifierRow:
    """One verifier's answers to every problem, or why there are none."""

    verifier: str
    status: Status
    answers: NDArray[np.float64] | None = None
    seconds: float | None = None
    reason: str = ""
    by_name: bool = False

    @property
    def file(self) -> str:
        """Without its suffix. Windows allows no colon in a name."""
        return "answers/" + re.sub(r"[^\w=.+-]", "_", self.verifier)


@dataclass(eq=False, repr=False)
class RunVerifyResult(Result):
    """The frames have the columns of the CSV files of the same names."""

    kind = "run-verify"
    patterns, varying = (METRICS, FOLDS, PROBLEMS, "answers/*.jsonl", "answers/*.txt"), (METRICS,)

    #: The lines of problems.csv.
    problems: list[dict[str, str]]
    rows: list[VerifierRow] = field(default_factory=list)
    #: The name of the test set, if there is one, and each verifier's spec.
    test: dict[str, str] | None = field(default=None, kw_only=True)
    specs: dict[str, str] = field(default_factory=dict, kw_only=True)

    @property
    def failed(self) -> bool:
        return any_failed(self.rows)

    @cached_property
    def verification(self) -> pd.DataFrame:
        return frame(list(map(self.record, self.rows)), columns=METRIC_COLUMNS)

    @cached_property
    def folds(self) -> pd.DataFrame:
        return frame(list(self.fold_records()), columns=FOLD_COLUMNS)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The problems by id, with a column of answers for each verifier."""
        problems = frame(self.problems).set_index("id")
        same = problems["same"].map({"1": True, "0": False}).astype("boolean")
        given = {one.verifier: one.answers for one in self.rows if one.answers is not None}
        return problems.astype({"fold": int}).assign(same=same, **given)

    def files(self, folder: ResultFolder) -> Files:
        """The answers, as PAN takes them since 2020 and as it did until 2015, and then the tables."""
        yield PROBLEMS, table_csv(self.problems)
        for row in self.rows:
            if row.answers is not None and f"{row.file}.txt" not in folder.written:
                pairs = list(zip((line["id"] for line in self.problems), row.answers.tolist(), strict=True))
                yield (
                    f"{row.file}.jsonl",
                    "".join(json.dumps({"id": id, "value": value}) + "\n" for id, value in pairs),
                )
                yield f"{row.file}.txt", "".join(f"{' '.join(id.split())} {value}\n" for id, value in pairs)
        yield FOLDS, table_csv(self.fold_records(), FOLD_COLUMNS)
        yield METRICS, table_csv(map(self.record, self.rows), METRIC_COLUMNS)

    def details(self) -> dict[str, Any]:
        return {"by_name": [row.verifier for row in self.rows if row.by_name]}

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[dict[str, str]], list[VerifierRow]]:
        problems, rows = read_table(folder / PROBLEMS), []
        for line in read_table(folder / METRICS):
            name, status = line["verifier"], cast(Status, line["status"])
            answers = _read_answers(folder / line["answers"], problems) if line["answers"] else None
            seconds, by_name = (
                float(line["seconds"]) if line["seconds"] else None,
                name in record.get("by_name", ()),
            )
            rows.append(VerifierRow(name, status, answers, seconds, line["reason"], by_name))
        return problems, rows

    def scored(
        self, row: VerifierRow, fold: str | None = None
    ) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """The truth and the answer of each problem that has both."""
        if row.answers is None:
            return np.empty(0, bool), np.empty(0)
        places = [
            at for at, line in enumerate(self.problems) if line["same"] and fold in (None, line["fold"])
        ]
        return np.array([self.problems[at]["same"] == "1" for at in places], bool), row.answers[places]

    def record(self, row: VerifierRow) -> dict[str, Any]:
        """Its line of verification.csv. Figures are missing where there is no truth."""
        record: dict[str, Any] = {
            name: getattr(row, name) for name in ("verifier", "status", "seconds", "reason")
        }
        if row.answers is not None:
            record |= {"n": len(row.answers), "answers": f"{row.file}.jsonl"}
            record["unanswered"] = int((row.answers == ABSTAIN).sum())
        same, answers = self.scored(row)
        if len(same):
            accuracy = mean_interval(
                np.where(same, answers > ABSTAIN, answers < ABSTAIN), self.clusters(), 0, 1
            )
            record |= {**metrics(same, answers), "accuracy_low": accuracy.low, "accuracy_high": accuracy.high}
            record |= {"n": len(same), "unanswered": confusion(same, answers).unanswered}
        return record

    def clusters(self) -> Clusters:
        """Of the problems with a truth. Pairs that share an author or a document are not independent."""
        told = [line for line in self.problems if line["same"]]
        return cluster(
            [line["questioned_author"] for line in told], [document_of(line["questioned"]) for line in told]
        )

    def fold_records(self) -> Iterator[dict[str, Any]]:
        folds = sorted({line["fold"] for line in self.problems if line["same"]}, key=int)
        for row in self.rows:
            for fold in folds if row.answers is not None else ():
                table = confusion(*self.scored(row, fold))
                yield {
                    "verifier": row.verifier,
                    "fold": int(fold),
                    **table._asdict(),
                    "accuracy": table.accuracy,
                }


def problem_line(problem: Problem) -> dict[str, str]:
    return {
        "id": problem.id,
        "fold": str(problem.fold + 1),
        "same": {True: "1", False: "0", None: ""}[problem.same],
        "known": " + ".join(text.id for text in problem.known),
        "questioned": problem.questioned.id,
        "known_author": problem.known[0].author if problem.known else "",
        "questioned_author": problem.questioned.author,
    }


def _read_answers(file: Path, problems: Sequence[dict[str, str]]) -> NDArray[np.float64]:
    try:
        values = {line["id"]: line["value"] for line in map(json.loads, file.read_bytes().splitlines())}
        return np.array([values[problem["id"]] for problem in problems], np.float64)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise CompbenchError(f"{file} is missing or damaged.") from error
