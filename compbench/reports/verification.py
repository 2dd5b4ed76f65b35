"""The report of `run-verify`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from compbench.reports.charts import Axis, Plot, Series
from compbench.reports.page import Block, Code, Items, Number, Page, Section, Table, number
from compbench.reports.wording import command_line, counted, duration, listed
from compbench.storage.folder import read_record
from compbench.verification.metrics import has_both_kinds, reliability, roc
from compbench.verification.results import FOLD_COLUMNS, Outcome, Results

_MEASURES = {
    "auc": "AUC",
    "c_at_1": "c@1",
    "f1": "F1",
    "f05u": "F0.5u",
    "brier": "Brier",
    "overall": "Overall",
    "cllr": "Cllr",
}
_CURVES, _POINTS = 6, 200


def run_verify_page(folder: Path) -> Page:
    record, results = read_record(folder), Results.load(folder)
    lines = {outcome: results.record(outcome) for outcome in results.outcomes}
    scored = sorted(
        (one for one in lines if "accuracy" in lines[one]), key=lambda one: -lines[one]["accuracy"]
    )
    ranked = [lines[outcome] for outcome in dict.fromkeys([*scored, *lines])]
    name = (record["test"] or record["corpus"])["name"]
    failed = [outcome.verifier for outcome in lines if outcome.status == "failed"]
    warnings = [f"{listed(failed)} failed. The reasons are under the table."] if failed else []
    curves = plots([(outcome.verifier, *results.scored(outcome)) for outcome in scored[:_CURVES]])
    return Page(
        f"One author or two? Verifiers compared on {name}",
        _answer(ranked),
        [
            Section("Verifiers", [_table(name, ranked, results)]),
            Section("Errors and calibration", curves),
            Section("Folds", [fold_table(results)] if scored else []),
            Section("Protocol", [Items(record["notes"])] if record["notes"] else []),
            Section("Reproduce", list(_reproduce(record))),
        ],
        [*warnings, *record["warnings"]],
        {"settings": record["settings"], "verification": ranked},
    )


def outcome_line(results: Results, outcome: Outcome) -> str:
    """What to print as a verifier finishes."""
    line = results.record(outcome)
    if outcome.status != "ok":
        return f"{outcome.verifier} {outcome.status}: {outcome.reason}"
    right = f"{line['accuracy']:.1%} right of " if "accuracy" in line else "answered "
    return f"{outcome.verifier}: {right}{counted(line['n'], 'problem')}, {duration(outcome.seconds)}"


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


def fold_table(results: Results) -> Table:
    rows = [
        [*(line[column] for column in FOLD_COLUMNS[:-1]), number(line["accuracy"], ".1%")]
        for line in results.fold_records()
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


def _table(name: str, ranked: Sequence[dict[str, Any]], results: Results) -> Table:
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
    clusters = results.clusters()
    legend = [
        "Overall: PAN's mean of the five before it. Cllr: lower is better, and 1 says nothing. "
        f"Intervals resample {counted(clusters.count, clusters.kind)}."
    ]
    if silent := [f"{line['verifier']} {line['unanswered']:,}" for line in scored if line["unanswered"]]:
        legend.append(f"Unanswered, and so not right: {', '.join(silent)}.")
    title = f"{name} ({counted(scored[0]['n'], 'problem')})"
    return Table(title, ["Verifier", "Right", "95%", *_MEASURES.values()], rows, [*legend, *notes])


def _reproduce(record: dict[str, Any]) -> Iterator[Block]:
    yield Code(command_line("run-verify", record["settings"], ["corpus"]))
    versions = ", ".join(f"{name} {version}" for name, version in record["versions"].items())
    notes = [f"{versions}. The problems' fingerprint is {record['corpus']['fingerprint']}."]
    yield Table("Specs", ["Verifier", "Spec"], list(record["specs"].items()), notes)
