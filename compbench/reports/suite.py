"""The report of `suite`: the leaderboard."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from compbench.evaluation.leaderboard import Entrant, Heat, Placing
from compbench.evaluation.tables import Comparison
from compbench.reports.charts import Axis, Intervals, Plot, Series
from compbench.reports.page import Cell, Number, Page, Section, Table, number
from compbench.reports.terminal import closing
from compbench.reports.wording import counted, percent_range, points
from compbench.results.suite import SuiteResult
from compbench.stats.inference import LEVEL
from compbench.storage.text import printable

_MOST_IN_ANSWER = 3


def entrant_line(entrant: Entrant) -> str:
    """What to print as a compressor finishes."""
    if entrant.status != "ok":
        return printable(f"{entrant.method:<14} {entrant.status}: {entrant.reason}")
    right = entrant.right
    return printable(f"{entrant.method:<14} {right.mean():6.1%} ({right.sum():,} of {len(right):,})")


def recomputed_line(new: Entrant, shipped: Entrant) -> str:
    if new.status != "ok":
        return f"The shipped row of {shipped.method} stays."
    pairs = (pair for both in zip(new.ranks, shipped.ranks, strict=True) for pair in zip(*both, strict=True))
    if not (moved := sum(ours != theirs for ours, theirs in pairs)):
        return f"{new.method} repeats its shipped row: every probe has the same rank."
    versions = f" That had {shipped.version}, and this has {new.version}." * (new.version != shipped.version)
    return f"{new.method} differs from its shipped row in the ranks of {counted(moved, 'probe')}.{versions}"


def printed(result: SuiteResult, page: Page) -> list[RenderableType]:
    return ["", *closing(page), *page.warnings]


def page_of(result: SuiteResult) -> Page:
    lines, heats = result.placings, result.heats
    versions = [(line.entrant.method, line.entrant.spec, line.entrant.version) for line in lines]
    failures = (entrant for entrant in result.entrants if entrant.status != "ok")
    return Page(
        f"The leaderboard of suite {result.suite}",
        " ".join(_answer(lines)),
        [
            Section("Leaderboard", [_standings(lines), _accuracies(heats, lines), _intervals(lines)]),
            Section("Compression and accuracy", [bits_chart(lines)]),
            Section(
                "Method",
                [
                    _design(heats),
                    *result.notes,
                    Table("Versions", ["method", "options", "version"], versions),
                ],
            ),
        ],
        [
            *result.warnings,
            *(f"{each.method} is not placed ({each.status}): {each.reason}" for each in failures),
        ],
    )


def bits_chart(lines: Sequence[Placing]) -> Plot:
    coded = [line for line in lines if line.entrant.mean_bits]
    bits, accuracies = (
        [line.entrant.mean_bits or 0 for line in coded],
        [line.accuracy.value for line in coded],
    )
    return Plot(
        "Accuracy against compression",
        Axis("Bits a symbol"),
        Axis("Accuracy", percent=True),
        [Series("", bits, accuracies, line=False, labels=[line.entrant.method for line in coded])],
    )


def _answer(lines: Sequence[Placing]) -> Iterator[str]:
    leader = lines[0].entrant.method
    own = [(place, line) for place, line in enumerate(lines, 1) if line.entrant.measured_here]
    if not 0 < len(own) <= _MOST_IN_ANSWER:
        own = [(1, lines[0])]
    for place, (entrant, _, accuracy, against_baseline, against_leader) in own:
        rivals = (against_baseline, "Markov"), (against_leader, f"the leader, {leader}")
        tested = " and ".join(f"{_relation(found)} {rival}" for found, rival in rivals if found)
        yield (
            f"{entrant.method} takes place {place} of {len(lines)}, with {accuracy.value:.1%} of "
            f"{len(entrant.right):,} probes right. By paired tests it is {tested}."
        )


def _relation(comparison: Comparison) -> str:
    return f"{comparison.verdict} than" if comparison.p_value < LEVEL else "not told apart from"


def _name(line: Placing) -> str:
    return line.entrant.method + " ←" * line.entrant.measured_here


def _gain(comparison: Comparison | None) -> Number | None:
    if comparison is None:
        return None
    return Number(
        comparison.difference, points(comparison.difference) + ("*" if comparison.p_value < LEVEL else " ")
    )


def _standings(lines: Sequence[Placing]) -> Table:
    def cells(place: int, line: Placing) -> list[Cell]:
        time = line.entrant.time
        return [
            _name(line),
            place,
            number(line.mean_place, ".1f"),
            number(line.accuracy.value, ".1%"),
            Number(line.accuracy.low, percent_range(line.accuracy)),
            _gain(line.against_baseline),
            _gain(line.against_leader),
            number(line.entrant.mean_bits),
            number(time, ".1f" if (time or 0) >= 1 else ".2f"),
        ]

    notes = [
        f"Δ: points over Markov, and over {lines[0].entrant.method}. *: significant, Holm-corrected.",
        "bits: a probe's cost a symbol. time: CPU time, where zlib's is 1.",
        *["←: measured here. The other rows came with compbench."]
        * any(line.entrant.measured_here for line in lines),
    ]
    header = ["method", "place", "mean place", "acc.", "95%", "Δ Markov", "Δ leader", "bits", "time"]
    return Table("Standings", header, [cells(*numbered) for numbered in enumerate(lines, 1)], notes)


def _accuracies(heats: Sequence[Heat], lines: Sequence[Placing]) -> Table:
    return Table(
        "Accuracy on each corpus",
        ["method", *(heat.title for heat in heats)],
        [[_name(line), *(number(each, ".1%") for each in line.entrant.accuracies)] for line in lines],
        [", ".join(f"{heat.title}: {heat.corpus}" for heat in heats if heat.title != heat.corpus) + "."],
    )


def _intervals(lines: Sequence[Placing]) -> Intervals:
    return Intervals(
        "Accuracy over all the probes, with 95% intervals",
        Axis("Accuracy", 0, 1, percent=True),
        [line.entrant.method for line in lines],
        [line.accuracy.value for line in lines],
        [line.accuracy.low for line in lines],
        [line.accuracy.high for line in lines],
    )


def _design(heats: Sequence[Heat]) -> Table:
    return Table(
        "Design",
        ["corpus", "units", "candidates", "probes", "probe size", "reference size"],
        [
            [
                heat.corpus,
                heat.units,
                heat.candidates,
                len(heat.clusters),
                heat.probe_size,
                heat.reference_size,
            ]
            for heat in heats
        ],
    )
