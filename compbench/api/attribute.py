"""`compbench attribute`: name the author of disputed texts."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from compbench.api.report import Location, Say
from compbench.api.result import Report, frame
from compbench.api.run_settings import saved_path
from compbench.api.saving import finish
from compbench.attribution.answers import Answer, answers
from compbench.attribution.baselines import Baseline
from compbench.attribution.material import Preparation
from compbench.attribution.methods import check_measure, one_method
from compbench.attribution.model import Model, units_for
from compbench.attribution.trials import Material
from compbench.corpus import Reading, read_corpus, read_texts
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.plugin.registry import PluginFiles, Registry, Wanted
from compbench.reports.attribution import EVIDENCE, attribution_page, printed
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import table_csv

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Attribution(Report):
    """The frames have the columns of the CSV files of the same names."""

    found: Sequence[Answer]

    @cached_property
    def answers(self) -> pd.DataFrame:
        return frame(list(_answer_rows(self.found)))

    @cached_property
    def candidates(self) -> pd.DataFrame:
        return frame(list(_candidate_rows(self.found)))

    @cached_property
    def rolling(self) -> pd.DataFrame:
        return frame(list(_window_rows(self.found)))


def attribute(
    known: Any,
    *questioned: Any,
    method: Wanted | None = None,
    measure: str = "calibrated",
    units: str | None = None,
    rolling: bool = False,
    window: int = 5000,
    seed: int = 0,
    plugin: PluginFiles = None,
    keep_duplicates: bool = False,
    group_by: str | None = None,
    language: str | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    timeout: float = 60.0,
    no_cache: bool = False,
    out: Location | None = None,
    say: Say = lambda _: None,
    **reading: Any,
) -> Attribution:
    """Rank the known authors for each questioned text, with probabilities and a verdict.

    `reading` takes the options for reading a corpus: include, encoding, labels and the column names.
    """
    registry = Registry(plugin)
    scorer = one_method(registry, method or next(iter(registry.given), "ensemble"))
    preparation = Preparation(
        units_for(scorer, units), language, keep_duplicates, group_by, chosen=bool(units)
    )
    if window < 100:
        raise CompbenchError("--window must be 100 or more.")
    check_measure(measure)
    folder, how = ResultFolder(out, "attribute"), Reading(**reading, as_stored=preparation.units == "bytes")
    corpus = read_corpus(known, how)
    texts = read_texts(list(questioned) if len(questioned) != 1 else questioned[0], replace(how, labels=None))
    notes = [corpus.description, *corpus.notes, *texts.notes]

    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        material, prepared = preparation.material(corpus.documents, texts.documents, engine)
        notes += prepared
        if material.known == len(material.documents):
            raise CompbenchError(" ".join(["There is no questioned text to attribute.", *notes[1:]]))
        for sentence in notes:
            say(sentence)

        def model_of(known: Material, length: int) -> Model:
            return Model(scorer, measure, known, length, engine, seed)

        found = sorted(
            answers(material, model_of, window if rolling else None, engine), key=lambda each: each.document
        )

    folder.write("answers.csv", table_csv(_answer_rows(found)))
    folder.write("candidates.csv", table_csv(_candidate_rows(found)))
    if rolling:
        folder.write("rolling.csv", table_csv(_window_rows(found)))
    folder.write(EVIDENCE, json.dumps([asdict(each) for each in found]))
    settings = {
        "known": saved_path(known),
        "questioned": list(map(saved_path, questioned)),
        "method": scorer.spec,
        "measure": None if isinstance(scorer, Baseline) else measure,
        "units": preparation.units,
        "window": window if rolling else None,
        "seed": seed,
        "keep_duplicates": keep_duplicates,
        "group_by": group_by,
        "language": language,
    }
    page = finish(folder, corpus, {"settings": settings, "notes": notes}, attribution_page)
    for item in (*printed(found), "", folder.summary()):
        say(item)
    return Attribution(page, folder.path, found)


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
        for start, stop, probabilities in each.windows:
            best = each.candidates[probabilities.index(max(probabilities))]
            yield {
                "document": each.document,
                "start": start,
                "stop": stop,
                "best": best,
                "probability": max(probabilities),
            }
