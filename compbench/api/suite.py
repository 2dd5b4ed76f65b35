"""`compbench suite`: place compressors in the leaderboard."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from compbench.api.command import Report, about, command, finish, told, working
from compbench.api.progress import Progress
from compbench.api.settings.suite import SuiteSettings
from compbench.errors import CompbenchError
from compbench.evaluation.contenders import Contender
from compbench.evaluation.leaderboard import TIME_UNIT, Entrant, Heat, cpu_seconds, entrant_of, heat_of
from compbench.evaluation.rows import Row
from compbench.evaluation.schedule import Clock, turns
from compbench.evaluation.scoring import stage_of
from compbench.evaluation.suite import TASKS, digest_of, trials_of
from compbench.plugin import Compressor
from compbench.plugin.registry import COMPRESSORS, Choice, Registry
from compbench.reports.suite import entrant_line, recomputed_line
from compbench.reports.wording import listed
from compbench.results.suite import SHIPPED, SuiteResult, read_leaderboard
from compbench.storage.text import duration


@command(SuiteSettings)
def suite(asked: SuiteSettings) -> Report[SuiteResult]:
    """Run compressors on a fixed design over the public corpora, and place them in the leaderboard.

    With none given, it shows the leaderboard that comes with compbench, and downloads nothing.
    """
    registry = Registry(asked.plugin)
    choices = registry.select(asked.compressors or registry.given(), COMPRESSORS)
    if registry.files and not choices:
        raise CompbenchError("The suite ranks compressors, and --plugin brought none.")
    folder = SuiteResult.folder(asked.out)
    version, heats, shipped = read_leaderboard(SHIPPED)
    used = replace(asked, compressors=[choice.label for choice in choices], plugin=registry.files)
    versions = {choice.label: choice.version for choice in choices}
    result = SuiteResult(version, heats, **about(used, {"name": f"suite {version}"}, versions))
    entrants = {entrant.method: entrant for entrant in shipped}
    if any(choice.plugin for choice in choices):
        heats_here, measured = measure(asked, registry, choices, heats)
        if changed := [new.corpus for new, old in zip(heats_here, heats, strict=True) if new != old]:
            result.warnings.append(
                f"The symbols of {listed(changed)} differ here from those of the shipped rows, as they can "
                "with another version of Unicode or of lxml. Name the rows that matter in --compressors."
            )
    else:
        measured = [Entrant(each.label, "", "", "unavailable", each.reason, each.by_name) for each in choices]
    for entrant in measured:
        if earlier := entrants.get(entrant.method):
            result.notes += told(asked, recomputed_line(entrant, earlier))
        # A row that failed here does not cost the table its shipped twin.
        entrants[entrant.method if entrant.status == "ok" else f"{entrant.method} here"] = entrant
    result.entrants = list(entrants.values())
    return finish(result, folder, asked.say)


def measure(
    asked: SuiteSettings, registry: Registry, choices: Sequence[Choice[Compressor]], like: Sequence[Heat] = ()
) -> tuple[list[Heat], list[Entrant]]:
    """Run the choices, and zlib to time them by. The probes must pair off with those of `like`, if given."""
    (unit,) = registry.select(TIME_UNIT, COMPRESSORS)
    others = [Contender(choice) for choice in choices if choice.label != unit.label]
    with working(asked, registry):
        stages, heats = [], []
        for task in TASKS:
            if asked.on_progress:
                asked.on_progress(f"Reading public:{task.corpus}", 0, 0)
            stages.append(stage := stage_of(trials_of(task), seed=0))
            heats.append(heat_of(task, stage.design, digest_of(stage.trials)))
        if like and [heat.clusters for heat in heats] != [heat.clusters for heat in like]:
            raise CompbenchError("The suite's probes are not those of its leaderboard. Reinstall compbench.")
        waiting = turns([Contender(unit, baseline=True), *others], ["conditional"], stages)
        work, wall = sum(turn.work for turn in waiting), sum(turn.wall for turn in waiting)
        probes = sum(len(heat.clusters) for heat in heats)
        asked.say(
            f"{probes:,} probes from {len(heats)} corpora. Estimated time: about {duration(max(1, wall))}."
        )
        progress, clock = Progress(work, wall, asked.on_progress), Clock(time.monotonic())
        entrants, unit_seconds = [], 0.0
        for turn in waiting:
            progress.begin(turn.contender.choice.label, turn.work)
            rows = list(_until_one_fails(clock.rows(turn, progress.advance) or iter(())))
            if turn is waiting[0]:
                unit_seconds = cpu_seconds(rows)
            if any(choice.label == rows[0].method for choice in choices):
                entrants.append(entrant_of(rows, unit_seconds))
                asked.say(entrant_line(entrants[-1]))
    return heats, entrants


def _until_one_fails(rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        if row.status != "ok":
            return
