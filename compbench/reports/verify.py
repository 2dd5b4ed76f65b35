"""The report of `verify`."""

from itertools import accumulate, pairwise

from rich.console import RenderableType

from compbench.casework.conclusion import Conclusion
from compbench.reports.attribute import shared_table
from compbench.reports.page import Block, Cell, Code, Items, Number, Page, Section, Table, number
from compbench.reports.run_verify import plots
from compbench.reports.shading import Shaded
from compbench.reports.terminal import closing
from compbench.reports.wording import command_line
from compbench.results.verify import VerifyResult, rounded, sentence

#: Past this many texts, the rest have only their line in the table.
_MOST_EXPLAINED = 50


def page_of(result: VerifyResult) -> Page:
    found, verifier = result.conclusions, result.settings["verifier"]
    notes = [*result.notes, *(note for each in found if len(found) == 1 for note in each.notes)]
    ending = [
        Section("Notes", [Items(notes)] if notes else []),
        Section("Reproduce", [Code(command_line("verify", result.settings, ["known", "questioned"]))]),
    ]
    if len(found) > 1:
        details = (
            Section(each.document, [sentence(each), *_figures(each), *_evidence(each), *each.notes])
            for each in found[:_MOST_EXPLAINED]
        )
        title = f"Did the author of {result.known} write these {len(found):,} texts?"
        return Page(title, _tally(found), [Section("Findings", [_summary(found)]), *details, *ending])
    (only,) = found
    same, answers = ([trial[column] for trial in only.trials] for column in (0, 1))
    return Page(
        f"Did the author of {result.known} write {only.document}?",
        sentence(only),
        [
            Section("Finding", _figures(only)),
            Section("Evidence", _evidence(only)),
            Section("On the background", plots([(verifier, same, answers)])),
            *ending,
        ],
        data={"probability": only.probability, "likelihood_ratio": only.likelihood_ratio, **only.error_rates},
    )


def printed(result: VerifyResult, page: Page) -> list[RenderableType]:
    several = len(result.conclusions) > 1
    notes = (f"{each.document}: " * several + note for each in result.conclusions for note in each.notes)
    return [*notes, *closing(page)]


def _tally(found: list[Conclusion]) -> str:
    ratios = [each.likelihood_ratio for each in found if each.likelihood_ratio]
    one, two = sum(ratio >= 2 for ratio in ratios), sum(ratio <= 1 / 2 for ratio in ratios)
    return (
        f"Of {len(found):,} texts, the comparison supports the known author for {one:,}, another author for "
        f"{two:,}, and neither for {len(ratios) - one - two:,}. It cannot conclude for "
        f"{len(found) - len(ratios):,}."
    )


def _summary(found: list[Conclusion]) -> Table:
    rows: list[list[Cell]] = [
        [each.document, _ratio(each), _interval(each), sentence(each).partition(":")[0]] for each in found
    ]
    return Table("Findings", ["Document", "Likelihood ratio", "95% interval", "Finding"], rows)


def _ratio(each: Conclusion) -> Cell:
    return Number(each.likelihood_ratio, rounded(each.likelihood_ratio)) if each.likelihood_ratio else None


def _interval(each: Conclusion) -> Cell:
    return " to ".join(map(rounded, each.interval)) if each.interval else None


def _figures(finding: Conclusion) -> list[Block]:
    if not (finding.lengths and finding.likelihood_ratio):
        return []
    rates = finding.error_rates
    rows: list[list[Cell]] = [
        ["Probability of one author, from even odds", number(finding.probability, ".1%")],
        ["Likelihood ratio", _ratio(finding)],
        *([["Its 95% interval", _interval(finding)]] if finding.interval else []),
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
    return [Table("", ["Measure", "Value"], rows, notes)]


def _evidence(finding: Conclusion) -> list[Block]:
    shared: list[Block] = [shared_table(finding.document, finding.shared)] if finding.shared else []
    if not finding.passages:
        return shared
    texts, weights = zip(*finding.passages, strict=True)
    edges = pairwise(accumulate(map(len, texts), initial=0))
    spans = [(start, stop, weight) for (start, stop), weight in zip(edges, weights, strict=True)]
    return [
        *shared,
        "The text is shaded by how much each part of it weighs in the finding.",
        Shaded(finding.document, "".join(texts), spans, "for one author", "for different authors"),
    ]
