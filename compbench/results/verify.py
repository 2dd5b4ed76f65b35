"""What `verify` concluded of each questioned text."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compbench.casework.conclusion import Conclusion
from compbench.errors import CompbenchError
from compbench.results.result import Files, Result, frame
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import table_csv

if TYPE_CHECKING:
    import pandas as pd

_CONCLUSIONS = "conclusions.json"
#: Words for likelihood ratios from these values up.
_STRENGTHS = ((100, "strong"), (10, "moderate"), (2, "weak"))


@dataclass(eq=False, repr=False)
class VerifyResult(Result):
    """`answers` has a row for each questioned text. The other figures are for a case with just one."""

    kind = "verify"
    patterns = "answers.csv", _CONCLUSIONS

    conclusions: list[Conclusion]
    #: The name of the known texts.
    known: str = field(kw_only=True)

    @cached_property
    def answers(self) -> pd.DataFrame:
        return frame(list(self._rows()))

    @property
    def probability(self) -> float | None:
        """That both sides have one author, from even odds. None where nothing can be concluded."""
        return self._only.probability

    @property
    def likelihood_ratio(self) -> float | None:
        return self._only.likelihood_ratio

    @property
    def interval(self) -> tuple[float, float] | None:
        """The ends of the likelihood ratio's 95% interval."""
        ends = self._only.interval
        return (ends[0], ends[1]) if ends else None

    @property
    def error_rates(self) -> dict[str, float]:
        """`false_positive_rate`, `false_negative_rate` and `auc` on the background, at the case's lengths."""
        return self._only.error_rates

    @property
    def sentence(self) -> str:
        return sentence(self._only)

    def files(self, folder: ResultFolder) -> Files:
        yield "answers.csv", table_csv(self._rows())
        yield _CONCLUSIONS, json.dumps(list(map(asdict, self.conclusions)))

    @classmethod
    def read(cls, folder: Path, record: dict[str, Any]) -> tuple[list[Conclusion]]:
        if record["format"] == 1:
            return ([Conclusion(record["questioned"], **json.loads((folder / "finding.json").read_bytes()))],)
        return ([Conclusion(**saved) for saved in json.loads((folder / _CONCLUSIONS).read_bytes())],)

    @property
    def _only(self) -> Conclusion:
        if len(self.conclusions) > 1:
            raise CompbenchError(
                f"There are {len(self.conclusions)} questioned texts. `answers` has a row for each."
            )
        return self.conclusions[0]

    def _rows(self) -> Iterator[dict[str, Any]]:
        for each in self.conclusions:
            rates = dict.fromkeys(("false_positive_rate", "false_negative_rate", "auc")) | each.error_rates
            ends = dict(zip(("ratio_low", "ratio_high"), each.interval or (None, None), strict=True))
            figures = {
                "probability": each.probability,
                "likelihood_ratio": each.likelihood_ratio,
                **ends,
                **rates,
            }
            yield {
                "document": each.document,
                **figures,
                "sentence": sentence(each),
                "notes": " ".join(each.notes),
            }


def sentence(conclusion: Conclusion) -> str:
    ratio = conclusion.likelihood_ratio
    if ratio is None:
        return f"Cannot conclude whether the texts have one author. {conclusion.obstacle}"
    times = max(ratio, 1 / ratio)
    strength = next((word for least, word in _STRENGTHS if times >= least), None)
    if strength is None:
        return "The comparison supports neither one author nor two: it is about as likely either way."
    favoured, other = ("one author", "two") if ratio > 1 else ("different authors", "one")
    ends = sorted(end if ratio > 1 else 1 / end for end in conclusion.interval or ())
    interval = f" (95% interval {' to '.join(map(rounded, ends))})" if ends else ""
    return (
        f"The comparison gives {strength} support for {favoured}: among texts like the background's, "
        f"such a result is about {rounded(times)} times as likely with {favoured} as with {other}{interval}."
    )


def rounded(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):g}"
