"""The tables in a run's report."""

from collections.abc import Iterator, Sequence

from compbench.evaluation.breakdowns import AuthorRanks, by_author, hardest_texts
from compbench.evaluation.tables import Entry, RankTable, Summary
from compbench.reports.page import Cell, Number, Table, number
from compbench.reports.wording import (
    RANK_NAMES,
    condition_name,
    method_name,
    p_text,
    percent_range,
    points,
    share_seen,
    table_notes,
    table_title,
)
from compbench.results.run import RunResult
from compbench.storage.text import duration

_HARDEST = 15


def rank_table(run: RunResult, table: RankTable) -> Table:
    """The paper's Table 5, with intervals and tests."""
    lines = [_rank_line(run, table, entry, summary) for entry, summary in table.scored]
    return _table(table_title(run, table), lines, table_notes(run, table))


def open_set_tables(run: RunResult, table: RankTable) -> Iterator[Table]:
    """One, if the test set has outsiders."""
    lines: list[dict[str, Cell]] = [
        {
            "Method": method_name(run, entry.row),
            "Macro-F1": number(figures["open_macro_f1"], ".3f"),
            "True author named": number(figures["authors_named"], ".1%"),
            "Outsiders named": number(figures["outsiders_named"], ".1%"),
        }
        for entry, _ in table.scored
        if (figures := entry.row.open_set)
    ]
    if lines:
        note = (
            "Some test texts are by no candidate, and are in no rank table. Here the closest candidate is "
            "named only if it passes the test for outsiders that `attribute` uses. Macro-F1 is PAN 2019's."
        )
        yield _table(f"Open set: {condition_name(table.condition)}", lines, [note])


def further_table(run: RunResult, table: RankTable) -> Table:
    lines: list[dict[str, Cell]] = [
        {
            "Method": method_name(run, entry.row),
            "M": number(summary.mean_rank.value),
            "95% interval": Number(
                summary.mean_rank.low, f"{summary.mean_rank.low:.2f}–{summary.mean_rank.high:.2f}"
            ),
            "Macro-F1": number(summary.macro_f1, ".3f"),
            "Top 3": number(summary.top(3), ".1%"),
            "Top 5": number(summary.top(5), ".1%"),
            "MRR": number(summary.reciprocal_rank, ".3f"),
            "Bits per symbol": number(entry.whole.mean("bits_per_symbol")),
            "CPU time": _time(entry.whole.total("cpu_seconds")),
        }
        for entry, summary in table.scored
    ]
    note = f"Top k: the true {run.label} is among the k closest candidates. MRR: the mean of 1 / (rank + 1)."
    return _table(f"Further figures: {condition_name(table.condition)}", lines, [note])


def author_table(run: RunResult, tables: Sequence[RankTable]) -> Table:
    """The paper's Table 3: the first table's best method, then the baseline in each of the units."""
    lead = tables[0]
    columns: dict[str, dict[str, AuthorRanks]] = {}
    for table in tables:
        best = table.scored[0][0]
        baseline = table.baseline if table.baseline and table.baseline.summary else best
        for entry in (best, baseline) if table is lead else (baseline,):
            name = method_name(run, entry.row) + (f", {table.condition.units}" if len(tables) > 1 else "")
            if entry.summary and name not in columns:
                columns[name] = {line.author: line for line in by_author(entry.summary)}
    (first_name, first), *_ = columns.items()
    lines: list[dict[str, Cell]] = [
        {
            run.label.capitalize(): author,
            "Texts": line.texts,
            "Size": _spread(line.least_size, line.mean_size, line.greatest_size, ",.0f"),
            "Probes": line.n,
            "Accuracy": number(line.accuracy, ".0%"),
            **{f"Rank: {name}": _ranks(column.get(author)) for name, column in columns.items()},
        }
        for author, line in first.items()
    ]
    note = (
        f"Sizes, in symbols of {lead.condition.units}, and ranks read least (mean) greatest, and sort by the "
        f"mean. Accuracy is for {first_name}. authors.csv has every method."
    )
    return _table(f"Texts and ranks by {run.label}", lines, [note])


def hardest_table(run: RunResult, table: RankTable) -> Iterator[Table]:
    lines: list[dict[str, Cell]] = [
        {
            "Document": text.document,
            run.label.capitalize(): text.author,
            "Accuracy": number(text.accuracy, ".0%"),
            "M": number(text.mean_rank),
            "Most often taken for": text.taken_for,
        }
        for text in hardest_texts(table, _HARDEST)
    ]
    if lines:
        note = "Over all its probes and all methods. A document that every method misses may be mislabelled."
        yield _table(f"The documents whose {run.label} ranks worst", lines, [note])


def _rank_line(run: RunResult, table: RankTable, entry: Entry, summary: Summary) -> dict[str, Cell]:
    comparison, seen = entry.comparison, entry.whole.mean("seen")
    return {
        "Method": method_name(run, entry.row),
        **dict(zip(RANK_NAMES, summary.counts, strict=True)),
        "M": number(summary.mean_rank.value),
        "Accuracy": number(summary.accuracy.value, ".1%"),
        "95% interval": Number(summary.accuracy.low, percent_range(summary.accuracy) + "%"),
        "Δ": Number(comparison.difference, points(comparison.difference)) if comparison else None,
        "p": Number(comparison.p_value, p_text(comparison.p_value)) if comparison else None,
        "Verdict": table.verdict(entry) or None,
        "Plain": number(entry.plain_accuracy, ".1%"),
        "Ties": summary.ties,
        "Seen": None if seen is None else Number(seen, share_seen(seen) or "100%"),
        "Time": _time(entry.whole.total("seconds")),
    }


def _table(title: str, lines: Sequence[dict[str, Cell]], notes: Sequence[str]) -> Table:
    """Leaves out the columns that have nothing in them."""
    header = [name for name in (lines[0] if lines else ()) if any(line[name] is not None for line in lines)]
    return Table(title, header, [[line[name] for name in header] for line in lines], notes)


def _time(seconds: float | None) -> Cell:
    return None if seconds is None else Number(seconds, duration(seconds))


def _ranks(line: AuthorRanks | None) -> Cell:
    return _spread(line.least_rank, line.mean_rank, line.greatest_rank, ".1f") if line else None


def _spread(least: int | None, mean: float | None, greatest: int | None, form: str) -> Cell:
    return None if mean is None else Number(mean, f"{least:,} ({mean:{form}}) {greatest:,}")
