"""What `attribute` said of each questioned text."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.casework.answers import Answer, Reliability
from compbench.casework.evidence import Evidence, Feature, Hand, Window
from compbench.results.result import Files, Result, frame
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import table_csv

if TYPE_CHECKING:
    import pandas as pd

_EVIDENCE = "evidence.json"


@dataclass(eq=False, repr=False)
class AttributeResult(Result):
    """The frames have the columns of the CSV files of the same names."""

    kind = "attribute"
    patterns = "answers.csv", "candidates.csv", "rolling.csv", "hands.csv", _EVIDENCE

    found: list[Answer]

    @cached_property
    def answers(self) -> pd.DataFrame:
        return frame(list(_answer_rows(self.found)))

    @cached_property
    def candidates(self) -> pd.DataFrame:
        return frame(list(_candidate_rows(self.found)))

    @cached_property
    def rolling(self) -> pd.DataFrame:
        return frame(list(_window_rows(self.found)))

    @cached_property
    def hands(self) -> pd.DataFrame:
        return frame(list(_hand_rows(self.found)))

    def files(self, folder: ResultFolder) -> Files:
        yield "answers.csv", table_csv(_answer_rows(self.found))
        yield "candidates.csv", table_csv(_candidate_rows(self.found))
        if windows := list(_window_rows(self.found)):
            yield "rolling.csv", table_csv(windows)
            yield "hands.csv", table_csv(_hand_rows(self.found))
        yield _EVIDENCE, json.dumps([asdict(each) for each in self.found])

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[Answer]]:
        if record["format"] == 1:
            record["settings"]["rolling"] = bool(record["settings"]["window"])
        found = [Answer(**saved) for saved in json.loads((folder / _EVIDENCE).read_bytes())]
        for each in found:
            each.reliability = each.reliability and Reliability(*each.reliability)
            if each.evidence:
                text, passages, features = each.evidence
                each.evidence = Evidence(text, passages, [Feature(*feature) for feature in features])
            each.hands = [Hand(*hand) for hand in each.hands]
            each.windows = [Window(*window) for window in each.windows]
        return (found,)


def _answer_rows(found: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    for each in found:
        yield {
            "document": each.document,
            "best": each.candidates[0],
            "probability": each.probabilities[0],
            "verdict": each.verdict,
            "second": each.candidates[1],
            "second_probability": each.probabilities[1],
            "cross_validated_accuracy": each.reliability and each.reliability.accuracy,
            "notes": " ".join(each.notes),
            "outsider_chance": each.outsider_chance,
        }


def _candidate_rows(found: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    for each in found:
        for rank, (name, probability, score) in enumerate(
            zip(each.candidates, each.probabilities, each.scores, strict=True)
        ):
            yield {
                "document": each.document,
                "rank": rank,
                "candidate": name,
                "probability": probability,
                "score": score,
            }


def _window_rows(found: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    for each in found:
        for start, stop, probabilities, scores in each.windows:
            best = scores.index(min(scores)) if scores else probabilities.index(max(probabilities))
            yield {
                "document": each.document,
                "start": start,
                "stop": stop,
                "best": each.candidates[best],
                "probability": probabilities[best],
                **{
                    f"p_{name}": own for name, own in sorted(zip(each.candidates, probabilities, strict=True))
                },
            }


def _hand_rows(found: Sequence[Answer]) -> Iterator[dict[str, Any]]:
    for each in found:
        for start, stop, best, probability in each.hands:
            yield {
                "document": each.document,
                "start": start,
                "stop": stop,
                "best": best,
                "probability": probability,
            }
