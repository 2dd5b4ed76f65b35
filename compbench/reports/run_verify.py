"""The report of `run-verify`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rich.console import RenderableType

from compbench.reports.charts import Axis, Plot, Series
from compbench.reports.page import Block, Code, Items, Number, Page, Section, Table, number
from compbench.reports.terminal import closing, rich_table
from compbench.reports.wording import command_line, counted, listed
from compbench.results.run_verify import FOLD_COLUMNS, RunVerifyResult, VerifierRow
from compbench.stats.metrics import has_both_kinds, reliability, roc
from compbench.storage.text import duration

_MEASURES = {
    "auc": "AUC",
    "c_at_1": "c@1",
    "f1": "F1",
    "f05u": "F0.5u",
    "brier": "Brier",
    "overall": "Overall",
    "cllr": "Cllr",
}
_CURVES, _POINTS, _PRINTED_FOLDS = 6, 200, 40


def page_of(result: RunVerifyResult) -> Page:
    lines = {row: result.record(row) for row in result.rows}
    scored = sorted(
        (one for one in lines if "accuracy" in lines[one]), key=lambda one: -lines[one]["accuracy"]
    )
    ranked = [lines[row] for row in dict.fromkeys([*scored, *lines])]
    name = (result.test or result.corpus)["name"]
    failed = [row.verifier for row in lines if row.status == "failed"]
    warnings = [f"{listed(failed)} failed. The reasons are under the table."] if failed else []
    curves = plots([(row.verifier, *result.scored(row)) for row in scored[:_CURVES]])
    return Page(
        f"One author or two? Verifiers compared on {name}",
        _answer(ranked),
        [
            Section("Verifiers", [_table(name, ranked, result)]),
            Section("Errors and calibration", curves),
            Section("Folds", [fold_table(result)] if scored else []),
            Section("Protocol", [Items(result.notes)] if result.notes else []),
            Section("Reproduce", list(_reproduce(result))),
        ],
        [*warnings, *result.warnings],
        {"settings": result.settings, "verification": ranked},
    )


def printed(result: RunVerifyResult, page: Page) -> list[RenderableType]:
    folds = fold_table(result)
    return [*(["", rich_table(folds)] if 0 < len(folds.rows) <= _PRINTED_FOLDS else []), "", *closing(page)]


def verifier_line(result: RunVerifyResult, row: VerifierRow) -> str:
    """What to print as a verifier finishes."""
    line = result.record(row)
    if row.status != "ok":
        return f"{row.verifier} {row.status}: {row.reason}"
    right = f"{line['accuracy']:.1%} right of " if "accuracy" in line else "answered "
    return f"{row.verifier}: {right}{counted(line['n'], 'problem')}, {duration(row.seconds)}"


def plots(answers: Sequence[tuple[str, ArrayLike, ArrayLike]]) -> list[Block]:
    """The ROC and calibration plots of each name, truth and answers."""
    answers = [entry for entry in answers if has_both_kinds(entry[1])]
    diagonal = Series("", [0, 1], [0, 1], marks=False, guide=True)
    curves = [Series(name, *_thinned(*roc(same, values)), marks=False) for name, same, values in answers]
    groups = [Series(name, *reliability(same, values)) for name, same, values in answers]
    blocks: list[Block] = [
        Plot(
            "ROC", _share("Different authors taken for one"), _share("Same author found"), [diagonal, *curves]
        ),
        Plot(
            "Calibration",
            _share("Probability given"),
            _share("Share by the same author"),
            [diagonal, *groups],
        ),
    ]
    return blocks if answers else []


def fold_table(result: RunVerifyResult) -> Table:
    rows = [
        [*(line[column] for column in FOLD_COLUMNS[:-1]), number(line["accuracy"], ".1%")]
        for line in result.fold_records()
    ]
    legend = "TP, FP: answered same author, rightly and wrongly. TN, FN: answered different authors."
    header = ["Verifier", "Fold", "TP", "FP", "TN", "FN", "Unanswered", "Right"]
    return Table("Confusion by fold", header, rows, [legend])


def _share(label: str) -> Axis:
    return Axis(label, 0, 1, percent=True)


def _thinned(x: Any, y: Any) -> tuple[ArrayLike, ArrayLike]:
    kept = np.unique(np.linspace(0, len(x) - 1, _POINTS).round().astype(int))
    return x[kept], y[kept]


def _answer(ranked: Sequence[dict[str, Any]]) -> str:
    done = [line for line in ranked if line["status"] == "ok"]
    if not done:
        return "No verifier gave a result. The reasons are under the table."
    best = done[0]
    if "accuracy" not in best:
        files = listed(line["answers"] for line in done)
        return f"With no truth, nothing is scored. Answers to {counted(best['n'], 'problem')} are in {files}."
    place = f", the most of {len(done)} verifiers" if len(done) > 1 else ""
    first = (
        f"{best['verifier']} answered {best['accuracy']:.1%} of {counted(best['n'], 'problem')} rightly "
        f"(95% interval {best['accuracy_low']:.0%} to {best['accuracy_high']:.0%}){place}."
    )
    if np.isnan(best["auc"]):
        return f"{first} They all have one truth, so there is no AUC."
    return f"{first} Its AUC is {best['auc']:.3f}, where guessing gets 0.5."


def _table(name: str, ranked: Sequence[dict[str, Any]], result: RunVerifyResult) -> Table:
    notes = [
        f"{line['verifier']} {line['status']}: {line['reason']}" for line in ranked if line["status"] != "ok"
    ]
    scored = [line for line in ranked if "accuracy" in line]
    if not scored:
        counts = [
            [line["verifier"], line["n"], line["unanswered"]] for line in ranked if line["status"] == "ok"
        ]
        return Table(name, ["Verifier", "Problems", "Unanswered"], counts, notes)
    rows = [
        [
            line["verifier"],
            number(line["accuracy"], ".1%"),
            Number(
                line["accuracy_low"], f"{line['accuracy_low'] * 100:.0f}–{line['accuracy_high'] * 100:.0f}"
            ),
            *(number(line[column], ".3f") for column in _MEASURES),
        ]
        for line in scored
    ]
    clusters = result.clusters()
    legend = [
        "Overall: PAN's mean of the five before it. Cllr: lower is better, and 1 says nothing. "
        f"Intervals resample {counted(clusters.count, clusters.kind)}."
    ]
    if silent := [f"{line['verifier']} {line['unanswered']:,}" for line in scored if line["unanswered"]]:
        legend.append(f"Unanswered, and so not right: {', '.join(silent)}.")
    title = f"{name} ({counted(scored[0]['n'], 'problem')})"
    return Table(title, ["Verifier", "Right", "95%", *_MEASURES.values()], rows, [*legend, *notes])


def _reproduce(result: RunVerifyResult) -> Iterator[Block]:
    yield Code(command_line("run-verify", result.settings, ["corpus"]))
    versions = ", ".join(f"{name} {version}" for name, version in result.versions.items())
    notes = [f"{versions}. The problems' fingerprint is {result.corpus['fingerprint']}."]
    yield Table("Specs", ["Verifier", "Spec"], list(result.specs.items()), notes)
