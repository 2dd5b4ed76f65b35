"""`compbench run`: rank methods by how well they name the author."""

import platform
from dataclasses import replace
from functools import cache
from importlib import metadata
from typing import Any, NamedTuple

import compbench
from compbench.api.progress import OnProgress, Progress
from compbench.api.report import Say, finish_run
from compbench.api.rerun import changes_since, compare_scores
from compbench.api.result import RunResult
from compbench.api.run_designs import draw_designs
from compbench.api.run_settings import Location, RunSettings
from compbench.attribution.baselines import Baseline
from compbench.attribution.fitting import fits_needed
from compbench.attribution.methods import Method, select_methods
from compbench.attribution.results import Design, Run
from compbench.attribution.run_folder import load_run, save_run
from compbench.attribution.scoring import Scoring
from compbench.attribution.trials import Trials
from compbench.diagnostics.window import measure_window
from compbench.engine import Engine
from compbench.plugin import Compressor
from compbench.plugin.registry import Registry
from compbench.reports.terminal import row_line
from compbench.reports.wording import counted, duration
from compbench.storage.folder import ResultFolder


def run(
    corpus: Any = None,
    *,
    from_run: Location | None = None,
    jobs: int | None = None,
    scheduler: Any = None,
    timeout: float = 60.0,
    no_cache: bool = False,
    dry_run: bool = False,
    out: Location | None = None,
    say: Say = lambda _: None,
    on_progress: OnProgress | None = None,
    **settings: Any,
) -> RunResult:
    """Rank methods on a corpus: a path, a pandas frame, `{author: texts}` or `[(author, text)]`.

    `settings` are the fields of `RunSettings`, which are the command's options with underscores.
    """
    earlier = load_run(from_run) if from_run else None
    given = settings | ({} if corpus is None else {"corpus": corpus})
    asked = RunSettings(**(earlier.settings if earlier else {}) | given)
    registry = Registry(asked.plugin)
    compressors = (registry.given or "library") if asked.compressors is None else asked.compressors
    asked = replace(asked, compressors=compressors, plugin=registry.files)
    methods = select_methods(registry, compressors, asked.baselines, asked.measures)
    baseline = next((method.label for method in methods if method.baseline), None)
    record, folder = Run(asked.saved(), {}, _versions(), baseline), ResultFolder(out, "run")

    def note(*sentences: str) -> None:
        for sentence in sentences:
            if sentence not in record.notes:
                record.notes.append(sentence)
                say(sentence)

    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        engine.warm_up(_compressors(methods))
        designs = list(draw_designs(asked, record, engine, note))
        if earlier:
            note(*changes_since(earlier, record, methods))
        steps = _steps(engine, methods, designs, baseline)
        say(_forecast(steps))
        if dry_run:
            return RunResult(record, folder.path)
        progress = Progress(sum(step.work for step in steps), sum(step.wall for step in steps), on_progress)
        engine.on_progress = progress.advance
        for step in steps:
            progress.begin(step.scoring.method.label, step.work)
            for row in step.scoring.rows():
                record.rows.append(row)
                save_run(record, folder, finished=False)
                say(row_line(record, row))
    if earlier:
        note(compare_scores(earlier, record))
    return finish_run(record, folder, say)


class _Step(NamedTuple):
    scoring: Scoring
    #: Estimated seconds: of all the workers together, and by the clock.
    work: float
    wall: float


def _compressors(methods: list[Method]) -> list[Compressor]:
    return [method.scorer for method in methods if isinstance(method.scorer, Compressor)]


def _steps(
    engine: Engine, methods: list[Method], designs: list[tuple[Trials, Design]], baseline: str | None
) -> list[_Step]:
    """Each method on each design: the baseline first, then the fastest, and those that fit a model last."""
    engine.try_out(_compressors(methods))
    longest = max(int(trials.reference_lengths().max()) for trials, _ in designs)

    @cache
    def window_of(compressor: Compressor) -> float:
        return measure_window(engine, compressor, longest)

    def turn(step: _Step) -> tuple[bool, bool, float]:
        method = step.scoring.method
        return method.label != baseline, isinstance(method.scorer, Baseline), step.wall

    steps = []
    for trials, design in designs:
        scorings = [Scoring(engine, method, trials, design, window_of) for method in methods]
        steps += sorted((_Step(scoring, *scoring.estimate()) for scoring in scorings), key=turn)
    return steps


def _forecast(steps: list[_Step]) -> str:
    scorings = [step.scoring for step in steps]
    fits = sum(len(fits_needed(each.trials)) for each in scorings if isinstance(each.method.scorer, Baseline))
    rows = counted(sum(len(each.method.measures) for each in scorings), "row")
    besides = f", besides {counted(fits, 'fit')} of baselines" if fits else ""
    wall = max(1, sum(step.wall for step in steps))
    return f"{rows} to score. Estimated time: about {duration(wall)}{besides}."


def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "numba")}
    return {"compbench": compbench.__version__, "python": platform.python_version()} | libraries
