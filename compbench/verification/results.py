"""What run-verify measured, as its folder holds it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compbench.attribution.results import Status
from compbench.errors import CompbenchError
from compbench.stats.inference import Clusters, cluster, mean_interval
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import read_table, table_csv
from compbench.verification.metrics import ABSTAIN, Confusion, confusion, metrics
from compbench.verification.pan import answer_lines
from compbench.verification.problems import Problem

METRICS, FOLDS, PROBLEMS = "verification.csv", "folds.csv", "problems.csv"
METRIC_COLUMNS = (
    *("verifier", "status", "n", "unanswered", "accuracy", "accuracy_low", "accuracy_high", "auc", "c_at_1"),
    *("f1", "f05u", "brier", "overall", "auc_x_c_at_1", "cllr", "seconds", "answers", "reason"),
)
FOLD_COLUMNS = ("verifier", "fold", *Confusion._fields, "accuracy")


@dataclass(frozen=True, eq=False)
class Outcome:
    """One verifier's answers to every problem, or why there are none."""

    verifier: str
    status: Status
    answers: NDArray[np.float64] | None = None
    seconds: float | None = None
    reason: str = ""

    @property
    def file(self) -> str:
        """Without its suffix. Windows allows no colon in a name."""
        return "answers/" + re.sub(r"[^\w=.+-]", "_", self.verifier)


@dataclass(frozen=True, eq=False)
class Results:
    #: The lines of problems.csv.
    problems: list[dict[str, str]]
    outcomes: list[Outcome]

    @classmethod
    def start(cls, problems: Sequence[Problem], folder: ResultFolder) -> "Results":
        lines = [
            {
                "id": problem.id,
                "fold": str(problem.fold + 1),
                "same": {True: "1", False: "0", None: ""}[problem.same],
                "known": " + ".join(text.id for text in problem.known),
                "questioned": problem.questioned.id,
                "known_author": problem.known[0].author if problem.known else "",
                "questioned_author": problem.questioned.author,
            }
            for problem in problems
        ]
        folder.write(PROBLEMS, table_csv(lines))
        return cls(lines, [])

    @classmethod
    def load(cls, folder: Path) -> "Results":
        problems, outcomes = read_table(folder / PROBLEMS), []
        for line in read_table(folder / METRICS):
            status: Any = line["status"]
            answers = _read_answers(folder / line["answers"], problems) if line["answers"] else None
            outcomes.append(
                Outcome(line["verifier"], status, answers, float(line["seconds"] or 0), line["reason"])
            )
        return cls(problems, outcomes)

    def add(self, outcome: Outcome, folder: ResultFolder) -> None:
        """Save the answers, and then the tables that name them."""
        self.outcomes.append(outcome)
        if outcome.answers is not None:
            lines = answer_lines([problem["id"] for problem in self.problems], outcome.answers.tolist())
            for suffix, content in zip((".jsonl", ".txt"), lines, strict=True):
                folder.write(outcome.file + suffix, content)
        folder.write(FOLDS, table_csv(self.fold_records(), FOLD_COLUMNS))
        folder.write(METRICS, table_csv(map(self.record, self.outcomes), METRIC_COLUMNS))

    def scored(
        self, outcome: Outcome, fold: str | None = None
    ) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """The truth and the answer of each problem that has both."""
        if outcome.answers is None:
            return np.empty(0, bool), np.empty(0)
        places = [
            at for at, line in enumerate(self.problems) if line["same"] and fold in (None, line["fold"])
        ]
        return np.array([self.problems[at]["same"] == "1" for at in places], bool), outcome.answers[places]

    def record(self, outcome: Outcome) -> dict[str, Any]:
        """Its line of verification.csv. Figures are missing where there is no truth."""
        record: dict[str, Any] = {
            name: getattr(outcome, name) for name in ("verifier", "status", "seconds", "reason")
        }
        if outcome.answers is not None:
            record |= {"n": len(outcome.answers), "answers": f"{outcome.file}.jsonl"}
            record["unanswered"] = int((outcome.answers == ABSTAIN).sum())
        same, answers = self.scored(outcome)
        if len(same):
            accuracy = mean_interval(
                np.where(same, answers > ABSTAIN, answers < ABSTAIN), self.clusters(), 0, 1
            )
            record |= {**metrics(same, answers), "accuracy_low": accuracy.low, "accuracy_high": accuracy.high}
            record |= {"n": len(same), "unanswered": confusion(same, answers).unanswered}
        return record

    def clusters(self) -> Clusters:
        """Of the problems with a truth. Pairs that share an author or a text are not independent."""
        told = [line for line in self.problems if line["same"]]
        return cluster([line["questioned_author"] for line in told], [line["questioned"] for line in told])

    def fold_records(self) -> Iterator[dict[str, Any]]:
        folds = sorted({line["fold"] for line in self.problems if line["same"]}, key=int)
        for outcome in self.outcomes:
            for fold in folds if outcome.answers is not None else ():
                table = confusion(*self.scored(outcome, fold))
                yield {
                    "verifier": outcome.verifier,
                    "fold": int(fold),
                    **table._asdict(),
                    "accuracy": table.accuracy,
                }


def _read_answers(file: Path, problems: Sequence[dict[str, str]]) -> NDArray[np.float64]:
    try:
        values = {line["id"]: line["value"] for line in map(json.loads, file.read_bytes().splitlines())}
        return np.array([values[problem["id"]] for problem in problems], np.float64)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise CompbenchError(f"{file} is missing or damaged.") from error
