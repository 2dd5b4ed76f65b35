"""The report of `compbench run`."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from compbench.evaluation.tables import RankTable
from compbench.reports import run_charts, run_tables
from compbench.reports.page import Block, Code, Items, Page, Section, Table
from compbench.reports.terminal import rank_tables, rich_table
from compbench.reports.wording import (
    command_line,
    condition_name,
    counted,
    length_sentence,
    listed,
    method_name,
    p_text,
    plural,
)
from compbench.results.run import RunResult
from compbench.results.run_files import rank_records


def page_of(run: RunResult) -> Page:
    tables = run.rank_tables
    scored = [table for table in tables if table.scored]
    lead = _lead(scored)
    sections = [Section("Ranks", list(_ranks(run, tables, lead)))]
    if lead:
        # One table is taken apart. Where there are several, each section says which.
        which = [f"For {condition_name(lead.condition)}."] if len(tables) > 1 else []

        def of_lead(title: str, *blocks: Block) -> Section:
            return Section(title, [*which, *blocks] if blocks else [])

        sections += [
            of_lead("Time and compression", *run_charts.trade_offs(run, lead)),
            Section("Learning curves", list(run_charts.learning_curves(run, scored))),
            of_lead("Confusions", *run_charts.confusion(run, lead)),
            of_lead(
                plural(run.label).capitalize(), run_tables.author_table(run, _across_units(scored, lead))
            ),
            of_lead("Hardest texts", *run_tables.hardest_table(run, lead)),
            Section("Further figures", [run_tables.further_table(run, table) for table in scored]),
        ]
    sections += [
        Section("Corpus checks", [Items(run.notes or ["They found nothing to report."])]),
        Section("Reproduce", _reproduce(run)),
    ]
    data = {
        "settings": run.settings,
        "corpus": run.corpus,
        "versions": run.versions,
        "finished": run.finished,
    }
    return Page(
        f"Attribution methods compared on {run.corpus.get('name')}",
        answer(run, tables),
        sections,
        [
            *warnings(run),
            *(found for table in scored if not table.plain and (found := length_sentence(table))),
        ],
        {**data, "ranks": rank_records(tables, run.finished)},
    )


def printed(run: RunResult, page: Page) -> list[RenderableType]:
    open_sets = (
        rich_table(each) for table in run.rank_tables for each in run_tables.open_set_tables(run, table)
    )
    return [
        *rank_tables(run),
        *open_sets,
        "",
        page.answer,
        *(f"Warning: {warning}" for warning in warnings(run)),
    ]


def answer(run: RunResult, tables: Sequence[RankTable]) -> str:
    """Two sentences: what did best, and whether it really beat the baseline."""
    table = _lead([table for table in tables if table.scored])
    if table is None:
        return (
            "No method gave a result. The reasons are under the table." if tables else "Nothing was scored."
        )
    (entry, summary), *others = table.scored
    accuracy, name = summary.accuracy, method_name(run, entry.row)
    if entry.plain:
        name += f", {table.leading},"
    where = f" with {condition_name(table.condition)}" if len(tables) > 1 else ""
    equals = sum(other.accuracy.value == accuracy.value for _, other in others)
    place = f", the {'joint ' if equals else ''}best of {len(table.scored)} methods" if others else ""
    first = (
        f"{name} named the right {run.label} for {summary.counts[0]:,} of "
        f"{counted(summary.n, 'probe')}{where} "
        f"({accuracy.value:.1%}; 95% interval {accuracy.low:.0%} to {accuracy.high:.0%}){place}."
    )
    chance = f"guessing would get {summary.chance:.1%}"
    if entry is table.baseline and others:
        return f"{first} It is the baseline, so no method beat that, and {chance}."
    if not (table.baseline and (comparison := entry.comparison)):
        return f"{first} Among {len(summary.candidates):,} candidates, {chance}."
    baseline = f"the baseline, {table.baseline.row.method}"
    if not comparison.difference:
        return f"{first} That equals {baseline}, and {chance}."
    p_value = p_text(comparison.p_value)
    p_value = f"Holm-corrected p {p_value.replace('<', '< ') if '<' in p_value else f'= {p_value}'}"
    reading = "and a paired test finds it better"
    if comparison.verdict != "better":
        reading = "but a paired test finds no evidence of a real difference"
    return (
        f"{first} That is {comparison.difference * 100:.1f} points above {baseline}, {reading} ({p_value})."
    )


def warnings(run: RunResult) -> list[str]:
    found = []
    if not run.finished:
        found.append("This run is unfinished: rows are missing. Repeat its command to resume it.")
    if failed := list(dict.fromkeys(row.method for row in run.rows if row.status == "failed")):
        found.append(f"{listed(failed)} failed. The reasons are under the table.")
    return found


def command(run: RunResult) -> str:
    """The command line that the run's settings amount to."""
    settings = dict(run.settings)
    for name, protocol in (("folds", "kfold"), ("controls", "holdout")):
        if settings.get("protocol") != protocol:
            settings.pop(name, None)
    # Spelt out, since a later version's defaults may differ.
    if specs := dict.fromkeys(row.spec for row in run.rows if row.baseline and row.spec):
        settings["baselines"] = list(specs)
    return command_line("run", settings, ["corpus"] if settings.get("corpus") else [])


def _lead(scored: Sequence[RankTable]) -> RankTable | None:
    """The table that holds the best result."""
    return max(scored, key=lambda table: table.scored[0][1].accuracy.value, default=None)


def _across_units(scored: Sequence[RankTable], lead: RankTable) -> list[RankTable]:
    sizes = lead.condition[1:]
    return [lead, *(table for table in scored if table is not lead and table.condition[1:] == sizes)]


def _ranks(run: RunResult, tables: Sequence[RankTable], lead: RankTable | None) -> Iterator[Block]:
    for table in sorted(tables, key=lambda table: table is not lead):
        yield run_tables.rank_table(run, table)
        if table is lead:
            yield run_charts.accuracies(run, table)
            yield run_charts.rank_shares(run, table)
        yield from run_tables.open_set_tables(run, table)
        if table.plain:
            yield run_tables.rank_table(run, table.plain)


def _reproduce(run: RunResult) -> list[Block]:
    methods = dict.fromkeys((row.method, row.spec, row.version) for row in run.rows if row.status == "ok")
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    pathless = "That reads the built-in corpus. A corpus that was given in Python must be passed again."
    return [
        Code(command(run)),
        *([] if run.settings.get("corpus") else [pathless]),
        "Or give this folder to compbench run --from, which also says if the corpus or a version differs.",
        Table(
            "Methods",
            ["Method", "Spec", "Version"],
            list(methods),
            [f"{versions}. The corpus's fingerprint is {run.corpus.get('fingerprint')}."],
        ),
    ]
