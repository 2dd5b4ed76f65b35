"""The report of `attribute`, and what it prints."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
from rich.console import RenderableType

from compbench.casework.answers import CLOSEST, MOST_EXPLAINED, NONE_OF_THESE, UNDECIDED, Answer, Reliability
from compbench.casework.confidence import SURE
from compbench.casework.evidence import RATE_BASE, Evidence, Feature, Hand
from compbench.casework.outsiders import LEVEL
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
_MOST_LINES = 5
_FEATURES_NOTE = f"Rates are counts in {RATE_BASE:,} symbols. # stands for any name, and 0 for any number."


def page_of(result: AttributeResult) -> Page:
    found, closed = result.found, bool(result.settings.get("closed_set"))
    summary: list[Block] = [
        _summary(found, closed),
        *dict.fromkeys(_reliability(each.reliability) for each in found),
    ]
    return Page(
        f"Attribution among the authors of {result.corpus['name']}",
        _sentence(found[0], closed) if len(found) == 1 else _tally(found),
        [
            Section("Verdicts", summary),
            *(Section(each.document, list(_details(each, closed))) for each in found[:MOST_EXPLAINED]),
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
    found, closed = result.found, bool(result.settings.get("closed_set"))
    for each in found if len(found) <= _MOST_PRINTED else ():
        yield from ("", _sentence(each, closed), rich_table(_candidates(each, 5)))
        if each.evidence:
            yield from _evidence_lines(each.evidence, each.candidates)
        if each.hands:
            yield from (rich_table(_hands(each)), _hands_sentence(each))
    if len(found) <= _MOST_PRINTED:
        yield _FEATURES_NOTE
    yield from ("", rich_table(_summary(found, closed)))
    yield from (f"{each.document}: {note}" for each in found for note in each.notes)
    yield from dict.fromkeys(_reliability(each.reliability) for each in found)


def _evidence_lines(evidence: Evidence, candidates: Sequence[str]) -> Iterator[str]:
    for name, sign in zip(candidates, (1, -1), strict=False):
        if features := [each for each in evidence.features if each.weight * sign > 0][:_MOST_LINES]:
            yield f"Features for {name}:"
            yield from (f"  {each.name!r}{_use(each, candidates)}" for each in features)
        start, stop, weight = max(evidence.passages, key=lambda passage: passage[2] * sign)
        if weight * sign > 0:
            yield f"Strongest passage for {name}: {_excerpt(evidence.text[start:stop])}"


def _direction(feature: Feature) -> str:
    """Whether it counts by being used or by being avoided."""
    own, first, second = feature.rates
    return "absent" if not own else "frequent" if 2 * own > first + second else "rare"


def _use(feature: Feature, candidates: Sequence[str]) -> str:
    if not feature.rates:
        return ""
    rates = (f"{name} {rate:.1f}" for name, rate in zip(["text", *candidates], feature.rates, strict=False))
    return f" is {_direction(feature)}: {', '.join(rates)}"


def _probability(value: float) -> Number:
    # No corpus is large enough to vouch for certainty.
    return Number(value, ">99%" if value > 0.99 else "<1%" if value < 0.01 else f"{value:.0%}")


def _sentence(each: Answer, closed: bool) -> str:
    best, chance = each.candidates[0], _probability(each.probabilities[0]).text
    outsider = None if each.outsider_chance is None else _probability(each.outsider_chance).text
    if each.verdict == NONE_OF_THESE:
        return f"{each.document} seems to be by none of these authors, or by several. The closest is {best}."
    if each.verdict == UNDECIDED:
        return f"{each.document} is undecided. The closest candidate is {best}, at {chance}."
    if each.verdict == CLOSEST:
        why = (
            f"An outsider's text would come as close {outsider} of the time."
            if outsider
            else "Two authors cannot show how close an outsider would come."
        )
        return (
            f"{each.document} is closest to {best} of these candidates, but may be by someone else. {why} "
            f"If the author is a candidate (--closed-set), it is {best}, at {chance}. "
            "More authors (--background) sharpen the test."
        )
    named = f"{each.document} is attributed to {best}"
    named += f", with a probability of {chance}" if each.reliability else ""
    if closed:
        return f"{named}, given that the author is a candidate."
    return (
        f"{named}. An outsider's text would come as close {outsider} of the time."
        if outsider
        else f"{named}."
    )


def _tally(found: Sequence[Answer]) -> str:
    verdicts = [each.verdict for each in found]
    commonest = sorted(set(verdicts), key=lambda verdict: (-verdicts.count(verdict), verdict))
    parts = [f"{verdict} ({verdicts.count(verdict)})" for verdict in commonest[:5]]
    others = ["and others"] if len(commonest) > len(parts) else []
    return f"Verdicts on {counted(len(found), 'text')}: {', '.join(parts + others)}."


def _summary(found: Sequence[Answer], closed: bool) -> Table:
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
    note = "A probability assumes that the author is a candidate."
    if closed:
        note += f" That is taken as given, so an author is named from {SURE:.0%}."
    elif any(each.outsider_chance is not None for each in found):
        note += f" An author is named if an outsider would come as close at most {LEVEL:.0%} of the time."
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
            f"Its probability reaches {SURE:.0%} for {found.named:.0%}, and it is then right for "
            f"{found.right_when_named:.0%}."
        )
    if found.none_if_absent is not None:
        sentences.append(
            f'It says "none of these" for {found.none_if_absent:.0%} with the true author removed, '
            f"and for {found.none_if_present:.0%} with the true author present."
        )
    return " ".join(sentences)


def _candidates(each: Answer, most: int) -> Table:
    rows = zip(each.candidates[:most], each.probabilities, each.scores, strict=False)
    cells = [[name, _probability(probability), number(score, ".4f")] for name, probability, score in rows]
    return Table(f"Candidates for {each.document}", ["candidate", "probability", "score"], cells)


def _details(each: Answer, closed: bool) -> Iterator[Block]:
    best, second = each.candidates[:2]
    yield _sentence(each, closed)
    yield _candidates(each, _MOST_CANDIDATES)
    if each.shared:
        yield shared_table(each.document, each.shared)
    if each.windows:
        yield from (_rolling_plot(each), _hands(each))
    if each.hands:
        yield _hands_sentence(each)
    if each.evidence is None:
        return
    text, passages, features = each.evidence
    if features:
        rows: list[list[Cell]] = [
            [
                repr(feature.name),
                best if feature.weight > 0 else second,
                number(abs(feature.weight), ".3g"),
                *(
                    [_direction(feature), *(number(rate, ".1f") for rate in feature.rates)]
                    if feature.rates
                    else []
                ),
            ]
            for feature in features
        ]
        header = [
            "feature",
            "speaks for",
            "weight",
            "by being",
            "rate in the text",
            f"in {best}",
            f"in {second}",
        ]
        yield Table(
            f"Features that weigh most in {each.document}", header[: len(rows[0])], rows, [_FEATURES_NOTE]
        )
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


def _hands(each: Answer) -> Table:
    rows: list[list[Cell]] = [
        [start, stop, best, _probability(chance)]
        for start, stop, best, chance in each.hands or _stretches(each)
    ]
    title = f"{'Hands in' if each.hands else 'Stretches of'} {each.document}"
    return Table(title, ["from", "to", "closest", "probability"], rows)


def _hands_sentence(each: Answer) -> str:
    if len(each.hands) == 1:
        return f"{each.document} shows one hand, closest to {each.hands[0].closest}."
    hands = counted(len({hand.closest for hand in each.hands}), "hand")
    return f"{each.document} shows {hands} in {len(each.hands)} segments. Each may be an outsider's."


def _stretches(each: Answer) -> Iterator[Hand]:
    """For a result of format 1, which has no hands: runs of windows with the same closest candidate."""
    runs = [list(run) for _, run in groupby(each.windows, key=lambda window: np.argmax(window.probabilities))]
    meetings = [(before[-1].stop + after[0].start) // 2 for before, after in pairwise(runs)]
    for run, (start, stop) in zip(runs, pairwise([0, *meetings, each.windows[-1].stop]), strict=True):
        means = np.mean([window.probabilities for window in run], axis=0)
        yield Hand(start, stop, each.candidates[means.argmax()], float(means.max()))


def shared_table(document: str, shared: Sequence[Sequence[str]]) -> Table:
    rows: list[list[Cell]] = [[len(text), source, _excerpt(text)] for text, source in shared]
    note = "Text that is shared word for word is no evidence of style, so it was not scored."
    return Table(f"Passages left out of {document}", ["characters", "also in", "passage"], rows, [note])


def _excerpt(passage: str) -> str:
    words = " ".join(passage.split())
    return words if len(words) <= _EXCERPT else f"{words[:_EXCERPT]}…"
