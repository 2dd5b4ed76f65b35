"""The report of `verify`."""

import json
from itertools import accumulate, pairwise
from pathlib import Path

from compbench.errors import CompbenchError
from compbench.reports.page import Block, Cell, Code, Items, Number, Page, Section, Table, number
from compbench.reports.shading import Shaded
from compbench.reports.verification import plots
from compbench.reports.wording import command_line
from compbench.storage.folder import read_record
from compbench.verification.case import Finding

FINDING = "finding.json"
#: Words for likelihood ratios from these values up.
_STRENGTHS = ((100, "strong"), (10, "moderate"), (2, "weak"))


def verify_page(folder: Path) -> Page:
    record = read_record(folder)
    try:
        finding = Finding(**json.loads((folder / FINDING).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise CompbenchError(f"{folder / FINDING} is missing or damaged.") from error
    same, answers = ([trial[column] for trial in finding.trials] for column in (0, 1))
    return Page(
        f"Did the author of {record['known']} write {record['questioned']}?",
        sentence(finding),
        [
            Section("Finding", [_figures(finding)] if finding.probability is not None else []),
            Section("Evidence", _evidence(finding, record["questioned"])),
            Section("On the background", plots([(record["settings"]["verifier"], same, answers)])),
            Section("Notes", [Items(record["notes"])] if record["notes"] else []),
            Section("Reproduce", [Code(command_line("verify", record["settings"], ["known", "questioned"]))]),
        ],
        data={
            "probability": finding.probability,
            "likelihood_ratio": finding.likelihood_ratio,
            **finding.error_rates,
        },
    )


def sentence(finding: Finding) -> str:
    ratio = finding.likelihood_ratio
    if ratio is None:
        return f"Cannot conclude whether the texts have one author. {finding.obstacle}"
    times = max(ratio, 1 / ratio)
    strength = next((word for least, word in _STRENGTHS if times >= least), None)
    if strength is None:
        return "The comparison supports neither one author nor two: it is about as likely either way."
    favoured, other = ("one author", "two") if ratio > 1 else ("different authors", "one")
    return (
        f"The comparison gives {strength} support for {favoured}: among texts like the background's, "
        f"such a result is about {_rounded(times)} times as likely with {favoured} as with {other}."
    )


def _rounded(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):g}"


def _figures(finding: Finding) -> Table:
    assert finding.lengths and finding.likelihood_ratio, "only a conclusion has figures"
    rates = finding.error_rates
    rows: list[list[Cell]] = [
        ["Probability of one author, from even odds", number(finding.probability, ".1%")],
        ["Likelihood ratio", Number(finding.likelihood_ratio, _rounded(finding.likelihood_ratio))],
        ["Different authors taken for one", number(rates["false_positive_rate"], ".1%")],
        ["One author taken for two", number(rates["false_negative_rate"], ".1%")],
        ["AUC", number(rates["auc"], ".3f")],
    ]
    notes = [
        f"Error rates and AUC are of {len(finding.trials):,} held-out pairs from the background, at this "
        f"case's lengths: {finding.lengths[0]:,} known and {finding.lengths[1]:,} questioned characters.",
        f"A background of this size supports no ratio beyond {finding.bound:,} to 1 either way. "
        "Multiply the ratio by your own prior odds.",
    ]
    return Table("", ["Measure", "Value"], rows, notes)


def _evidence(finding: Finding, name: str) -> list[Block]:
    if not finding.passages:
        return []
    texts, weights = zip(*finding.passages, strict=True)
    edges = pairwise(accumulate(map(len, texts), initial=0))
    spans = [(start, stop, weight) for (start, stop), weight in zip(edges, weights, strict=True)]
    return [
        "Each passage is shaded by how much the finding changes without it.",
        Shaded(name, "".join(texts), spans, "for one author", "for different authors"),
    ]
