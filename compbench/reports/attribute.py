"""The report of `attribute`, and what it prints."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from rich.console import RenderableType

from compbench.casework.answers import MOST_EXPLAINED, Answer, Reliability
from compbench.casework.confidence import NONE_OF_THESE, SURE, UNDECIDED
from compbench.casework.evidence import Evidence
from compbench.reports.charts import Axis, Plot, Series
from compbench.reports.page import Block, Cell, Code, Items, Number, Page, Section, Table, number
from compbench.reports.shading import Shaded
from compbench.reports.terminal import rich_table
from compbench.reports.wording import command_line, counted
from compbench.results.attribute import AttributeResult

# Past these, the rest is in the CSV files.
_MOST_PRINTED = 3
_MOST_CANDIDATES = 10
_MOST_CURVES = 6
_EXCERPT = 200
_FEATURES_NOTE = "A feature can count by being rare or absent in the text. # stands for a name."


def page_of(result: AttributeResult) -> Page:
    found = result.found
    summary: list[Block] = [_summary(found), *dict.fromkeys(_reliability(each.reliability) for each in found)]
    return Page(
        f"Attribution among the authors of {result.corpus['name']}",
        _sentence(found[0]) if len(found) == 1 else _tally(found),
        [
            Section("Verdicts", summary),
            *(Section(each.document, list(_details(each))) for each in found[:MOST_EXPLAINED]),
            Section(
                "Corpus and settings",
                [
                    Items(result.notes),
                    Code(command_line("attribute", result.settings, ["known", "questioned"])),
                ],
            ),
        ],
        [f"{each.document}: {note}" for each in found[:MOST_EXPLAINED] for note in each.notes],
    )


def printed(result: AttributeResult, page: Page) -> Iterator[RenderableType]:
    found = result.found
    for each in found if len(found) <= _MOST_PRINTED else ():
        yield from ("", _sentence(each), rich_table(_candidates(each, 5)))
        if each.evidence:
            yield from _evidence_lines(each.evidence, each.candidates)
        if each.windows:
            yield rich_table(_stretches(each))
    if len(found) <= _MOST_PRINTED:
        yield _FEATURES_NOTE
    yield from ("", rich_table(_summary(found)))
    yield from (f"{each.document}: {note}" for each in found for note in each.notes)
    yield from dict.fromkeys(_reliability(each.reliability) for each in found)


def _evidence_lines(evidence: Evidence, candidates: Sequence[str]) -> Iterator[str]:
    for name, sign in zip(candidates, (1, -1), strict=False):
        if features := [repr(feature) for feature, weight in evidence.features if weight * sign > 0][:8]:
            yield f"Features for {name}: {', '.join(features)}"
        start, stop, weight = max(evidence.passages, key=lambda passage: passage[2] * sign)
        if weight * sign > 0:
            yield f"Strongest passage for {name}: {_excerpt(evidence.text[start:stop])}"


def _probability(value: float) -> Number:
    # No corpus is large enough to vouch for certainty.
    return Number(value, ">99%" if value > 0.99 else "<1%" if value < 0.01 else f"{value:.0%}")


def _sentence(each: Answer) -> str:
    best, chance = each.candidates[0], _probability(each.probabilities[0]).text
    if each.verdict == NONE_OF_THESE:
        return f"{each.document} seems to be by none of these authors, or by several. The closest is {best}."
    if each.verdict == UNDECIDED:
        return f"{each.document} is undecided. The closest candidate is {best}, at {chance}."
    return f"{each.document} is attributed to {best}, with a probability of {chance}."


def _tally(found: Sequence[Answer]) -> str:
    verdicts = [each.verdict for each in found]
    commonest = sorted(set(verdicts), key=lambda verdict: (-verdicts.count(verdict), verdict))
    parts = [f"{verdict} ({verdicts.count(verdict)})" for verdict in commonest[:5]]
    others = ["and others"] if len(commonest) > len(parts) else []
    return f"Verdicts on {counted(len(found), 'text')}: {', '.join(parts + others)}."


def _summary(found: Sequence[Answer]) -> Table:
    rows: list[list[Cell]] = [
        [
            each.document,
            each.verdict,
            each.candidates[0],
            _probability(each.probabilities[0]),
            each.candidates[1],
        ]
        for each in found
    ]
    note = f"A probability assumes that the author is a candidate. An author is named from {SURE:.0%}."
    return Table("Answers", ["document", "verdict", "closest", "probability", "second"], rows, [note])


def _reliability(found: Reliability | None) -> str:
    if found is None:
        return (
            "The method could not be cross-validated here: that takes authors with two or more known texts."
        )
    sentences = [
        f"On this corpus, at about {found.length:,} symbols, the closest candidate is right "
        f"{found.accuracy:.0%} of the time (95% interval {found.low:.0%} to {found.high:.0%}; "
        f"cross-validated on {counted(found.pieces, 'piece')} of {counted(found.documents, 'document')})."
    ]
    if found.right_when_named is not None:
        sentences.append(
            f"It names an author for {found.named:.0%}, and is then right for {found.right_when_named:.0%}."
        )
    if found.none_if_absent is None:
        sentences.append("There are too few candidates or texts to notice an author who is not among them.")
    else:
        sentences.append(
            f'It says "none of these" for {found.none_if_absent:.0%} with the true author removed, '
            f"and for {found.none_if_present:.0%} with the true author present."
        )
    return " ".join(sentences)


def _candidates(each: Answer, most: int) -> Table:
    rows = zip(each.candidates[:most], each.probabilities, each.scores, strict=False)
    cells = [[name, _probability(probability), number(score, ".4f")] for name, probability, score in rows]
    return Table(f"Candidates for {each.document}", ["candidate", "probability", "score"], cells)


def _details(each: Answer) -> Iterator[Block]:
    best, second = each.candidates[:2]
    yield _sentence(each)
    yield _candidates(each, _MOST_CANDIDATES)
    if each.windows:
        yield from (_rolling_plot(each), _stretches(each))
    if each.evidence is None:
        return
    text, passages, features = each.evidence
    if features:
        rows = [
            [repr(name), best if weight > 0 else second, number(abs(weight), ".3g")]
            for name, weight in features
        ]
        header = ["feature", "speaks for", "weight"]
        yield Table(f"Features that weigh most in {each.document}", header, rows, [_FEATURES_NOTE])
    strongest = sorted(passages, key=lambda passage: -abs(passage[2]))[:5]
    yield Table(
        f"Passages that weigh most in {each.document}",
        ["from", "speaks for", "weight", "passage"],
        [
            [
                start,
                best if weight > 0 else second,
                number(abs(weight), ".3g"),
                _excerpt(text[start:stop]),
            ]
            for start, stop, weight in strongest
        ],
    )
    yield Shaded("The text, shaded by evidence", text, passages, f"for {best}", f"for {second}")


def _rolling_plot(each: Answer) -> Plot:
    middles = [(window.start + window.stop) / 2 for window in each.windows]
    curves = np.array([window.probabilities for window in each.windows]).T
    leading = np.argsort(-curves.sum(axis=1), kind="stable")[:_MOST_CURVES]
    series = [Series(each.candidates[at], middles, curves[at], marks=len(middles) < 30) for at in leading]
    return Plot(
        f"A moving window over {each.document}",
        Axis("position"),
        Axis("probability", 0, 1, percent=True),
        series,
    )


def _stretches(each: Answer) -> Table:
    """Runs of windows with the same closest candidate. Two runs meet in the middle of their overlap."""
    runs = [list(run) for _, run in groupby(each.windows, key=lambda window: np.argmax(window.probabilities))]
    meetings = [(before[-1].stop + after[0].start) // 2 for before, after in pairwise(runs)]
    rows: list[list[Cell]] = []
    for run, (start, stop) in zip(runs, pairwise([0, *meetings, each.windows[-1].stop]), strict=True):
        means = np.mean([window.probabilities for window in run], axis=0)
        rows.append([start, stop, each.candidates[means.argmax()], _probability(float(means.max()))])
    return Table(f"Stretches of {each.document}", ["from", "to", "closest", "probability"], rows)


def _excerpt(passage: str) -> str:
    words = " ".join(passage.split())
    return words if len(words) <= _EXCERPT else f"{words[:_EXCERPT]}…"
