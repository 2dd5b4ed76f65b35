"""`compbench run`: rank methods by how well they name the author."""

import math
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from compbench.api.command import Report, about, command, finish, working
from compbench.api.progress import Progress
from compbench.api.rerun import as_before, changes_since, compare_scores, settings_from
from compbench.api.run_design import checked, draw
from compbench.api.settings.run import RunSettings
from compbench.errors import CompbenchError
from compbench.evaluation.contenders import select_contenders
from compbench.evaluation.rows import Row
from compbench.evaluation.schedule import Clock, Turn, fitting, turns
from compbench.methods.attributors.fitting import fits_needed
from compbench.plugin import Attributor, Compressor
from compbench.plugin.registry import METHODS, Registry
from compbench.reports.page import Cell, Number, Table
from compbench.reports.run import page_of
from compbench.reports.terminal import rich_table, row_line
from compbench.reports.wording import command_line, counted
from compbench.results.run import RunResult
from compbench.storage.text import duration

_SECONDS = {"h": 3600, "m": 60, "min": 60, "s": 1, "": 1}
_DURATION = re.compile(r"\s*(\d+\.?\d*) ?(h|min|m|s|$)")


@command(RunSettings)
def run(asked: RunSettings) -> Report[RunResult]:
    """Rank compressors by how well they name each text's author.

    A corpus is a path, a pandas frame, `{author: texts}` or `[(author, text)]`.
    """
    began, given = time.monotonic(), asked.given
    earlier = RunResult.load(asked.from_run) if asked.from_run else None
    asked = settings_from(earlier, asked) if earlier else asked
    registry = Registry(asked.plugin)
    compressors = (registry.given(METHODS) or "library") if asked.compressors is None else asked.compressors
    asked = checked(replace(asked, compressors=compressors, plugin=registry.files))
    clock = Clock(began, _seconds(asked.time_limit))
    contenders = select_contenders(registry, compressors, asked.baselines or ())
    contenders = as_before(contenders, earlier, given, registry) if earlier else contenders
    folder, notes = RunResult.folder(asked.out), list[str]()

    def note(*sentences: str) -> None:
        for sentence in sentences:
            if sentence not in notes:
                notes.append(sentence)
                asked.say(sentence)

    with working(asked, registry) as context:
        context.engine.warm_up(
            each.choice.plugin for each in contenders if isinstance(each.choice.plugin, Compressor)
        )
        design = draw(asked, note)
        baseline = next((each.choice.label for each in contenders if each.baseline), None)
        record = about(design.settings, design.corpus)
        result = RunResult(**record, notes=notes, baseline=baseline, leading=design.leading, finished=False)
        if earlier:
            note(*changes_since(earlier, result, contenders))
        if asked.on_progress:
            asked.on_progress("Timing the methods", 0, 0)
        waiting = turns(contenders, list(design.settings.measures or ()), design.stages)
        kept = fitting(waiting, clock.left)
        if asked.dry_run:
            asked.say(rich_table(_estimates(waiting, kept)))
        asked.say(_forecast(waiting, kept))
        if asked.dry_run:
            return Report(result, page_of(result), folder.path)
        progress = Progress(
            sum(turn.work for turn in kept), sum(turn.wall for turn in kept), asked.on_progress
        )
        for row in _rows(waiting, clock, progress, _skipping(result, given, clock)):
            result.rows.append(row)
            result.save(folder)
            if row.status == "ok" or all(other.method != row.method for other in result.rows[:-1]):
                asked.say(row_line(result, row))
    if earlier:
        note(compare_scores(earlier, result))
    return finish(result, folder, asked.say)


def _rows(
    waiting: list[Turn], clock: Clock, progress: Progress, reason: Callable[[Turn], str]
) -> Iterator[Row]:
    for place, turn in enumerate(waiting):
        rows = None
        if turn in fitting(waiting[place:], clock.left):
            progress.begin(turn.contender.choice.label, turn.work)
            rows = clock.rows(turn, progress.advance)
        yield from rows or turn.skipped(reason(turn))


def _skipping(result: RunResult, given: frozenset[str], clock: Clock) -> Callable[[Turn], str]:
    settings = {name: value for name, value in result.settings.items() if name in given - {"time_limit"}}

    def reason(turn: Turn) -> str:
        choice = turn.contender.choice
        # A label of the group `paper` is no spec, and that group implies a design.
        alone = settings | {"compressors": choice.label}
        if choice.label != choice.require().name:
            alone = result.settings | {"compressors": choice.require().spec, "time_limit": None}
        line = command_line("run", alone, ["corpus"] * ("corpus" in given))
        cause = f"about {duration(turn.wall)} does not fit the time limit of {duration(clock.limit)}"
        return f"{cause}. To run {choice.label}: {line}"

    return reason


def _estimates(waiting: list[Turn], kept: list[Turn]) -> Table:
    def line(turn: Turn) -> list[Cell]:
        choice = turn.contender.choice
        outlook = "unavailable" if not choice.plugin else "" if turn in kept else "skipped"
        if fits := _fits(turn):
            return [choice.label, None, counted(fits, "fit")]
        return [choice.label, Number(turn.wall, duration(turn.wall)) if choice.plugin else None, outlook]

    return Table("Estimates", ["method", "time", ""], list(map(line, waiting)))


def _forecast(waiting: list[Turn], kept: list[Turn]) -> str:
    rows = counted(sum(len(scoring.measures) for turn in kept for scoring in turn.scorings), "row")
    besides = f", besides {counted(fits, 'fit')}" if (fits := sum(map(_fits, kept))) else ""
    skipped = f" The time limit leaves out {counted(len(waiting) - len(kept), 'method')}." * (kept != waiting)
    wall = max(1, sum(turn.wall for turn in kept))
    return f"{rows} to score. Estimated time: about {duration(wall)}{besides}.{skipped}"


def _fits(turn: Turn) -> int:
    return sum(len(fits_needed(each.trials)) for each in turn.scorings if isinstance(each.method, Attributor))


def _seconds(limit: float | str | None) -> float:
    if (text := str(limit).strip().lower()) == "none":
        return math.inf
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in _DURATION.findall(text))
    if _DURATION.sub("", text) or not seconds:
        raise CompbenchError(f"--time-limit takes a time such as 90s, 10m or 1h30m, or none, not {limit!r}.")
    return seconds
