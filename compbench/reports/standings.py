"""The report of several runs: which ranking holds across corpora."""

from collections import Counter
from collections.abc import Sequence

from compbench.errors import CompbenchError
from compbench.reports.charts import Axis, Intervals
from compbench.reports.page import Block, Number, Page, Section, Table, number
from compbench.reports.run_tables import rank_table
from compbench.reports.wording import condition_name, counted, listed, method_name, percent_range
from compbench.results.run import RunResult
from compbench.results.standings import Contest, Standing, contests, standings
from compbench.stats.inference import Estimate


def standings_page(runs: Sequence[RunResult]) -> Page:
    held = contests(runs)
    if not held:
        raise CompbenchError("None of these runs has a method that gave a result.")
    names, lines = _names(held), standings(held)
    placed = [line for line in lines if line.mean_place is not None]
    blocks: list[Block] = [_places(placed, len(held)), _range_chart(placed)] if placed else []
    blocks.insert(1, _accuracies(held, names, lines))
    corpora = list(dict.fromkeys(str(run.corpus["name"]) for run in runs))
    return Page(
        f"Methods compared across {listed(corpora)}",
        _answer(placed, held),
        [
            Section("Ranking", blocks),
            *(Section(name, [rank_table(one.run, one.table)]) for name, one in zip(names, held, strict=True)),
        ],
        _warnings(held, lines),
    )


def _answer(placed: Sequence[Standing], held: Sequence[Contest]) -> str:
    if not placed:
        return (
            "No method has a result in every run, so there is no common ranking. Each run's table is below."
        )
    best, corpora = placed[0], len({contest.run.corpus["fingerprint"] for contest in held})
    steady = [_name(line) for line in placed if line.with_the_best == len(held)]
    first = (
        f"{_name(best)} has the best mean place, {best.mean_place:.1f} of {len(placed)}, over "
        f"{counted(len(held), 'table')} on {corpora} {'corpus' if corpora == 1 else 'corpora'}."
    )
    if not steady:
        return f"{first} Every method is worse than the best in at least one table, by a paired test."
    who = listed(steady) if len(steady) <= 5 else f"{len(steady)} methods"
    return f"{first} Never worse than a table's best method, by a paired test: {who}."


def _places(placed: Sequence[Standing], total: int) -> Table:
    return Table(
        "Places",
        ["Method", "Mean place", "Worst place", "Mean accuracy", "With the best", "Better", "Worse"],
        [
            [
                _name(line),
                number(line.mean_place),
                number(line.worst_place, "g"),
                number(line.mean_accuracy, ".1%"),
                line.with_the_best,
                line.better,
                line.worse,
            ]
            for line in placed
        ],
        [
            "Places are by accuracy, and each corpus weighs the same in a mean. The last three columns count "
            f"tables, of {total}: where a Holm-corrected paired test does not find the method worse than the "
            "best, and where it finds it better or worse than the baseline."
        ],
    )


def _accuracies(held: Sequence[Contest], names: Sequence[str], lines: Sequence[Standing]) -> Table:
    return Table(
        "Accuracy, with 95% intervals",
        ["Method", *names],
        [[_name(line), *map(_with_interval, line.accuracies)] for line in lines],
        [f"{name}: {one.run.signature(one.table)}" for name, one in zip(names, held, strict=True)],
    )


def _with_interval(accuracy: Estimate | None) -> Number | None:
    return Number(accuracy.value, f"{accuracy.value:.1%} ({percent_range(accuracy)})") if accuracy else None


def _range_chart(placed: Sequence[Standing]) -> Intervals:
    accuracies = [[found.value for found in line.accuracies if found] for line in placed]
    return Intervals(
        "Mean accuracy, with the range from the worst table to the best",
        Axis("Accuracy", 0, 1, percent=True),
        [_name(line) for line in placed],
        [line.mean_accuracy or 0 for line in placed],
        [*map(min, accuracies)],
        [*map(max, accuracies)],
    )


def _warnings(held: Sequence[Contest], lines: Sequence[Standing]) -> list[str]:
    unfinished = dict.fromkeys(one.run.corpus["name"] for one in held if not one.run.finished)
    found = [f"The run on {name} is unfinished: rows are missing." for name in unfinished]
    if missing := [_name(line) for line in lines if line.mean_place is None]:
        found.append(f"Not placed, for want of a result in every table: {', '.join(missing)}.")
    specs = {(entry.row.method, entry.row.spec) for one in held for entry, _ in one.table.scored}
    if changed := sorted(method for method, n in Counter(method for method, _ in specs).items() if n > 1):
        found.append(f"The options of {listed(changed)} differ between the runs.")
    return found


def _names(held: Sequence[Contest]) -> list[str]:
    """Each contest by its corpus, with whatever more it takes to tell it from the others."""
    names = [str(contest.run.corpus["name"]) for contest in held]
    details = [f"({condition_name(contest.table.condition)})" for contest in held]
    for suffixes in (details, [f"#{place}" for place in range(1, len(held) + 1)]):
        pairs = zip(names, suffixes, strict=True)
        names = [f"{name} {suffix}" if names.count(name) > 1 else name for name, suffix in pairs]
    return names


def _name(line: Standing) -> str:
    return method_name(line.run, line.row)
