"""The report of `inspect`. Each section opens with its finding, and a table of details follows."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import median_low
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from compbench.corpus.notes import some
from compbench.reports.page import Block, Items, Page, Section, Table, number
from compbench.reports.terminal import rich_table
from compbench.reports.wording import counted, listed
from compbench.results.inspect import InspectResult

Rows = Sequence[Mapping[str, Any]]

#: From this ratio between the most text and the least, plain C(A|B) favours the larger reference.
_IMBALANCE = 3
_PAGE_ROWS, _PRINTED_ROWS, _PRINTED_AUTHORS = 1000, 10, 60
_EXCERPT = 120


def page_of(result: InspectResult) -> Page:
    found, duplicates = result.inspection, result.duplicates
    authors = [row for row in found["authors"] if row["author"]]
    telling = [habit["name"] for habit in found["typography"] if habit["follows_author"]]
    concerns = {
        counted(len(found["labels"]), "doubtful label"): found["labels"],
        f"{_how_many(duplicates)} of duplicates": duplicates,
        "shared boilerplate": found["boilerplate"],
        "authors' names in their texts": found["names"],
        "typography that follows the author": telling,
        "garbled characters": found["garbled"],
        "uneven amounts of text": _imbalance(authors) >= _IMBALANCE,
    }
    documents, characters = (sum(row[key] for row in found["authors"]) for key in ("documents", "characters"))
    by = f"by {counted(len(authors), 'author')}" if authors else "with no authors"
    present = [concern for concern, evidence in concerns.items() if evidence]
    verdict = f"Look into {listed(present)}." if present else "The checks found nothing."
    return Page(
        f"Inspection of {found['name']}",
        f"{found['name']} has {counted(documents, 'document')} {by}, {characters:,} characters. {verdict}",
        [
            Section("Authors", list(_authors(found["authors"], authors))),
            Section("Reading", list(_reading(found))),
            Section("Labels", _labels(found["labels"])),
            Section("Duplicates", _duplicates(duplicates)),
            Section("Boilerplate", _boilerplate(found["boilerplate"])),
            Section("Names", _names(found["names"])),
            Section("Typography", _typography(found["typography"], telling)),
        ],
    )


def printed(result: InspectResult, page: Page) -> Iterator[RenderableType]:
    """The whole page for a terminal, with its long tables cut short."""
    for section in page.sections:
        yield Text(section.title, "bold")
        for block in section.blocks:
            if isinstance(block, Table):
                most = _PRINTED_AUTHORS if section.title == "Authors" else _PRINTED_ROWS
                notes = ["The report has more."] if len(block.rows) > most else []
                yield rich_table(replace(block, title="", rows=block.rows[:most], notes=notes))
            elif isinstance(block, Items):
                yield from block.items
            elif isinstance(block, str):
                yield block
        yield ""
    yield page.answer


def _imbalance(authors: Rows) -> float:
    sizes = [row["characters"] for row in authors]
    return float(max(sizes) / min(sizes)) if sizes else 1.0


def _authors(rows: Rows, authors: Rows) -> Iterator[Block]:
    if len(authors) > 1:
        imbalance = _imbalance(authors)
        least, *_, most = sorted(authors, key=lambda row: row["characters"])
        advice = " By default a run evens that out."
        yield (
            f"Imbalance: {most['author']} has {imbalance:,.1f} times the text of {least['author']}; "
            f"the median author has {median_low(row['characters'] for row in authors):,} characters."
            + advice
            * (imbalance >= _IMBALANCE)
        )
    else:
        yield "Attribution needs at least two authors."
    if single := [row["author"] for row in authors if row["documents"] == 1]:
        yield f"With one document, and so a candidate that gives no probe: {some(single)}."
    columns = ("documents", "characters", "shortest", "longest")
    cells = [
        [row["author"] or "(no author: left out of a run)", *(row[key] for key in columns)] for row in rows
    ]
    yield Table("Authors", ["author", *columns], cells)


def _reading(found: Mapping[str, Any]) -> Iterator[Block]:
    if found["encodings"]:
        yield f"Encodings: {', '.join(f'{name} ({count:,})' for name, count in found['encodings'].items())}."
    if found["garbled"]:
        yield f"Characters look garbled by a wrong encoding in {some(found['garbled'])}."
    yield Items(found["notes"]) if found["notes"] else "No file was left out."


def _labels(doubts: Rows) -> list[Block]:
    if not doubts:
        return ["No label looks doubtful."]
    rows = [(doubt["author"], doubt["reason"]) for doubt in doubts]
    return [
        "Rename these, or give the right authors with --labels.",
        Table("Doubtful labels", ["label", "doubt"], rows),
    ]


def _how_many(pairs: Rows) -> str:
    """Version 0.1.0 saved every pair, and no groups."""
    groups = {pair["group"] for pair in pairs if "group" in pair}
    return counted(len(groups), "group") if groups else counted(len(pairs), "pair")


def _duplicates(pairs: Rows) -> list[Block]:
    if not pairs:
        return ["No duplicates."]
    kinds = ", ".join(
        f"{count:,} {kind}" for kind, count in Counter(pair["kind"] for pair in pairs).most_common()
    )
    documents = {pair[end] for pair in pairs for end in ("document", "other")}
    crossing = [pair for pair in pairs if str(pair["same_author"]) == "False"]
    columns = [name for name in ("group", "document", "other", "kind") if name in pairs[0]]
    rows = [
        (*(str(pair[name]) for name in columns), number(float(pair["overlap"]), ".0%"))
        for pair in pairs[:_PAGE_ROWS]
    ]
    return [
        f"{_how_many(pairs)} of duplicates ({kinds}), with {len(documents):,} documents, all listed in "
        + "duplicates.csv. "
        + f"In {_how_many(crossing)}, listed first, the authors differ. " * bool(crossing)
        + "A run keeps each probe's duplicates out of its references.",
        Table("Duplicates", [*columns[:-2], "duplicate", "kind", "overlap"], rows),
    ]


def _boilerplate(lines: Rows) -> list[Block]:
    if not lines:
        return ["No shared boilerplate."]
    rows = [
        (
            row["line"][:_EXCERPT] + "…" * (len(row["line"]) > _EXCERPT),
            row["documents"],
            row["authors"],
            row["example"],
        )
        for row in lines[:_PAGE_ROWS]
    ]
    return [
        f"Lines shared between documents: {len(lines):,}. Those within one author's documents "
        f"({sum(row['authors'] == 1 for row in lines):,}) give that author away.",
        Table("Boilerplate", ["line", "documents", "authors", "example"], rows),
    ]


def _names(mentions: Rows) -> list[Block]:
    if not mentions:
        return ["No author's name stands out in their own texts."]
    rows = [
        (
            row["author"],
            row["name"],
            row["documents"],
            row["of"],
            number(row["elsewhere"], ".0%"),
            row["example"],
        )
        for row in mentions
    ]
    return [
        "These authors are named in their own texts. The units letters and masked hide most names.",
        Table("Names", ["author", "name", "in", "of", "others", "example"], rows),
    ]


def _typography(habits: Rows, telling: list[str]) -> list[Block]:
    if not habits:
        return ["No difference in typography."]
    rows = [
        (
            habit["name"],
            ", ".join(f"{style} ({count:,})" for style, count in habit["styles"].items()),
            number(habit["within"], ".0%"),
            number(habit["between"], ".0%"),
        )
        for habit in habits
    ]
    finding = (
        f"These follow the author, and may betray an edition: {listed(telling)}. "
        "Prefer the units letters or masked to raw."
        if telling
        else "Typography varies, but not with the author."
    )
    return [
        f"{finding} The figures say how often two documents agree.",
        Table("Typography", ["habit", "styles", "one author", "two authors"], rows),
    ]
