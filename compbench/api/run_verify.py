"""`compbench run-verify`: measure verifiers on pairs from a corpus, or on PAN's problems."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from importlib import metadata
from typing import TYPE_CHECKING, Any

from compbench.api.report import Say
from compbench.api.result import Report, frame
from compbench.api.run_settings import Location, saved_path
from compbench.cache import key_of
from compbench.corpus import Reading, read_corpus
from compbench.engine import Engine
from compbench.engine.pricing import describe
from compbench.errors import CompbenchError, Unavailable
from compbench.plugin.options import parse_count
from compbench.plugin.registry import PluginFiles, Registry
from compbench.plugin.specs import split_names
from compbench.reports.html import render
from compbench.reports.terminal import rich_table
from compbench.reports.verification import fold_table, outcome_line, run_verify_page
from compbench.reports.wording import counted
from compbench.storage.folder import REPORT, ResultFolder
from compbench.units.tagging import checked_language
from compbench.verification.pairs import FOLDS, PAIRS, TEXTS_PER_AUTHOR
from compbench.verification.pan import read_problems
from compbench.verification.protocols import Plan, Protocol, Source
from compbench.verification.results import FOLD_COLUMNS, METRIC_COLUMNS, Outcome, Results
from compbench.verification.verifiers import Context, Selected, select

if TYPE_CHECKING:
    import pandas as pd

_PRINTED_FOLDS = 40


@dataclass(frozen=True, eq=False, repr=False)
class RunVerifyResult(Report):
    """The frames have the columns of the CSV files of the same names."""

    results: Results
    #: Whether a verifier failed, or one that was asked for by name is unavailable.
    failed: bool

    @cached_property
    def verification(self) -> pd.DataFrame:
        return frame(list(map(self.results.record, self.results.outcomes)), columns=METRIC_COLUMNS)

    @cached_property
    def folds(self) -> pd.DataFrame:
        return frame(list(self.results.fold_records()), columns=FOLD_COLUMNS)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The problems by id, with a column of answers for each verifier."""
        problems = frame(self.results.problems).set_index("id")
        same = problems["same"].map({"1": True, "0": False}).astype("boolean")
        given = {one.verifier: one.answers for one in self.results.outcomes if one.answers is not None}
        return problems.astype({"fold": int}).assign(same=same, **given)


def run_verify(
    corpus: Any,
    *,
    test: Any = None,
    background: Any = None,
    truth: Location | None = None,
    verifiers: str | Sequence[str] = "ensemble",
    folds: int = FOLDS,
    pairs: int = PAIRS,
    text_size: int | str | None = None,
    texts_per_author: int = TEXTS_PER_AUTHOR,
    seed: int = 0,
    keep_duplicates: bool = False,
    group_by: str | None = None,
    language: str | None = None,
    include: Sequence[str] = (),
    encoding: str | None = None,
    labels: Location | None = None,
    author_column: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    plugin: PluginFiles = None,
    jobs: int | None = None,
    scheduler: Any = None,
    timeout: float = 60.0,
    no_cache: bool = False,
    out: Location | None = None,
    say: Say = lambda item: None,
) -> RunVerifyResult:
    """Cross-validate verifiers on a labelled corpus or a PAN set, or train on it and answer `test`.

    `truth` is the truth file of the problems to be answered, if it does not lie beside them.
    """
    size = None if text_size is None else parse_count(str(text_size))
    protocol = Protocol(folds, pairs, size, texts_per_author, seed, keep_duplicates, group_by)
    reading = Reading(include, encoding, labels, author_column, text_column, title_column)
    registry, language = Registry(plugin), checked_language(language)
    chosen = select(verifiers, registry)
    folder, notes = ResultFolder(out, "run-verify"), list[str]()

    source = read_source(corpus, reading, notes, truth if test is None else None)
    tested = None if test is None else read_source(test, reading, notes, truth)
    plan = protocol.plan(
        source, tested, None if background is None else read_source(background, reading, notes)
    )
    for sentence in (*notes, *plan.notes, *(f"Warning: {warning}" for warning in plan.warnings)):
        say(sentence)

    places = {"corpus": corpus, "test": test, "background": background, "truth": truth}
    record = {
        "settings": {
            **{name: saved_path(place) for name, place in places.items()},
            "verifiers": split_names(verifiers),
            **asdict(protocol),
            **shared_settings(reading, registry, language),
        },
        "corpus": {"name": source.name, "fingerprint": _fingerprint(plan)},
        "test": tested and {"name": tested.name},
        "specs": {label: verifier.spec for label, verifier, _ in chosen},
        "versions": {name: metadata.version(name) for name in ("numpy", "scipy", "scikit-learn", "pyppmd")},
        "notes": [*notes, *plan.notes],
        "warnings": plan.warnings,
    }
    results = Results.start(plan.problems, folder)
    folder.record(record, finished=False)
    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        context = Context(engine, seed, language, registry)
        for selected in chosen:
            results.add(outcome := _outcome(selected, plan, context), folder)
            say(outcome_line(results, outcome))
    page = run_verify_page(folder.path)
    folder.write(REPORT, render(page))
    folder.record(record)

    by_fold = [table for table in [fold_table(results)] if 0 < len(table.rows) <= _PRINTED_FOLDS]
    for table in (*by_fold, *page.opening_tables):
        say("")
        say(rich_table(table))
    for sentence in ("", page.answer, folder.summary()):
        say(sentence)
    failed = any(
        outcome.status == "failed" or (outcome.status == "unavailable" and selected.by_name)
        for outcome, selected in zip(results.outcomes, chosen, strict=True)
    )
    return RunVerifyResult(page, folder.path, results, failed)


def read_source(source: Any, reading: Reading, notes: list[str], truth: Location | None = None) -> Source:
    """PAN's problems, or else a labelled corpus."""
    if given := read_problems(source, reading, truth):
        told = sum(problem.same is not None for problem in given.problems)
        notes += [
            f"Read {given.name}: {counted(len(given.problems), 'problem')}, {told:,} with truth.",
            *given.notes,
        ]
        return given
    if truth:
        raise CompbenchError(
            "--truth is for PAN's problems. The truth of pairs from a corpus is in its labels."
        )
    corpus = read_corpus(source, reading)
    notes += [corpus.description, *corpus.notes]
    return corpus


def shared_settings(reading: Reading, registry: Registry, language: str | None) -> dict[str, Any]:
    """Those that `verify` saves too."""
    paths = {"labels": saved_path(reading.labels), "plugin": list(map(str, registry.files))}
    return asdict(reading) | paths | {"language": language}


def _outcome(selected: Selected, plan: Plan, context: Context) -> Outcome:
    try:
        with context.engine.timed() as timing:
            answers = plan.answers(selected.verifier, context)
    except Unavailable as error:
        return Outcome(selected.label, "unavailable", reason=str(error))
    except Exception as error:
        reason = str(error) if isinstance(error, CompbenchError) else describe(error)
        return Outcome(selected.label, "failed", reason=reason)
    return Outcome(selected.label, "ok", answers, timing.seconds)


def _fingerprint(plan: Plan) -> str:
    learned = [problem for split in plan.splits for problem in split.training.problems]
    return key_of(*sorted(f"{problem.key} {problem.same}" for problem in (*plan.problems, *learned)))[:16]
