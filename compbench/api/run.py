"""`compbench run`: rank methods by how well they name the author."""

import math
import platform
from dataclasses import replace
from functools import cache
from importlib import metadata
from typing import Any

import compbench
from compbench.api.progress import OnProgress, Progress
from compbench.api.report import Say, finish_run
from compbench.api.rerun import changes_since, compare_scores
from compbench.api.result import RunResult
from compbench.api.run_settings import Location, RunSettings
from compbench.attribution.baselines import Baseline
from compbench.attribution.fitting import fits_needed
from compbench.attribution.material import Preparation, under_known_names
from compbench.attribution.methods import Method, select_methods
from compbench.attribution.results import Design, Run
from compbench.attribution.run_folder import load_run, save_run
from compbench.attribution.scoring import Scoring, design_of
from compbench.attribution.trials import Trials
from compbench.corpus import Corpus, read_corpus
from compbench.corpus.demo import demo_corpus
from compbench.corpus.notes import some
from compbench.corpus.pan import questioned_of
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
    record = Run(
        asked.saved(), {}, _versions(), next((method.label for method in methods if method.baseline), None)
    )
    folder = ResultFolder(out, "run")

    def note(sentence: str) -> None:
        if sentence not in record.notes:
            record.notes.append(sentence)
            say(sentence)

    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        designs = _designs(asked, record, engine, note)
        for sentence in changes_since(earlier, record, methods) if earlier else ():
            note(sentence)
        steps = _steps(engine, methods, designs)
        work, wall = (sum(estimate[part] for _, estimate in steps) for part in (0, 1))
        say(_forecast([scoring for scoring, _ in steps], wall))
        if dry_run:
            return RunResult(record, folder.path)
        progress = Progress(work, wall, on_progress)
        engine.on_progress = progress.advance
        for scoring, (share, _) in steps:
            progress.begin(scoring.method.label, share)
            for row in scoring.rows():
                record.rows.append(row)
                save_run(record, folder, finished=False)
                say(row_line(record, row))
    if earlier:
        note(compare_scores(earlier, record))
    return finish_run(record, folder, say)


def _designs(asked: RunSettings, record: Run, engine: Engine, note: Any) -> list[tuple[Trials, Design]]:
    """Read and prepare the corpus, saying what is found, and draw every set of trials."""

    @cache
    def read(reading: Any) -> tuple[Corpus, Corpus | None]:
        corpus = demo_corpus() if asked.corpus is None else read_corpus(asked.corpus, reading)
        if asked.test is not None:
            test: Corpus | None = read_corpus(asked.test, reading)
        else:
            test = None if asked.protocol else questioned_of(asked.corpus, reading)
        record.corpus = corpus.summary | ({"test": test.summary} if test else {})
        for each in filter(None, (corpus, test)):
            note(each.description)
            for sentence in each.notes:
                note(sentence)
        if asked.corpus is None:
            note(
                "To use your own texts, give a folder with a sub-folder for each author: compbench run FOLDER"
            )
        return corpus, test

    designs = []
    for units in asked.unit_names:
        corpus, test = read(asked.reading(units))
        preparation = Preparation(
            units, asked.language, asked.keep_duplicates, asked.group_by, bool(asked.units)
        )
        questioned = under_known_names(test.documents, corpus.authors) if test else []
        material, notes = preparation.material(corpus.documents, questioned, engine)
        under_known_names(material.documents[material.known :], material.candidates)
        for protocol in asked.protocols(has_test=test is not None):
            trials = protocol.trials(material)
            designs.append((trials, design_of(trials, protocol.seed)))
            notes += _trial_notes(trials, protocol.name, asked.keep_duplicates)
            record.settings["protocol"] = None if test else protocol.name
        for sentence in notes:
            note(sentence)
    return designs


def _trial_notes(trials: Trials, protocol: str, keep_duplicates: bool) -> list[str]:
    material = trials.material
    probed = {probe.document for probe in trials.probes}
    probes, documents = counted(len(trials.probes), "probe"), counted(len(probed), "document")
    notes = [f"Protocol {protocol}: {probes} from {documents}."]
    if protocol != "test" and (
        idle := {*material.candidates} - {material.documents[at].author for at in probed}
    ):
        notes.append(f"With one text or group, these give no probe: {some(sorted(idle))}.")
    if short := sum(probe.length < (trials.probe_size or 0) for probe in trials.probes):
        notes.append(
            f"{counted(short, 'probe')} of under {trials.probe_size:,} symbols: no more text to take."
        )
    twinned = [
        at
        for at in sorted(probed)
        if any(other < material.known for other in material.duplicates.get(at, ()))
    ]
    if twinned:
        names = some([material.documents[at].id for at in twinned], 3)
        notes.append(
            f"Duplicates of {counted(len(twinned), 'probed document')} were left out of that document's "
            f"references (--keep-duplicates keeps them): {names}."
        )
    if keep_duplicates:
        notes.append("Duplicates were not looked for, so a probe may meet its own text in a reference.")
    return notes


def _steps(
    engine: Engine, methods: list[Method], designs: list[tuple[Trials, Design]]
) -> list[tuple[Scoring, tuple[float, float]]]:
    """Each method on each design, with its estimate: the first baseline, and then the fastest first."""
    engine.try_out(method.scorer for method in methods if isinstance(method.scorer, Compressor))
    longest = max(int(trials.reference_lengths().max()) for trials, _ in designs)

    @cache
    def window_of(compressor: Compressor) -> float:
        return measure_window(engine, compressor, longest)

    def turn(step: tuple[Scoring, tuple[float, float]]) -> float:
        method = step[0].method
        return (
            -1
            if method is methods[0] and method.baseline
            else math.inf
            if isinstance(method.scorer, Baseline)
            else step[1][1]
        )

    steps = []
    for trials, design in designs:
        scorings = [Scoring(engine, method, trials, design, window_of) for method in methods]
        steps += sorted(((scoring, scoring.estimate()) for scoring in scorings), key=turn)
    return steps


def _forecast(scorings: list[Scoring], wall: float) -> str:
    fits = sum(len(fits_needed(each.trials)) for each in scorings if isinstance(each.method.scorer, Baseline))
    rows = counted(sum(len(each.method.measures) for each in scorings), "row")
    besides = f", besides {counted(fits, 'fit')} of baselines" if fits else ""
    return f"{rows} to score. Estimated time: about {duration(max(wall, 1))}{besides}."


def _versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "numba")}
    return {"compbench": compbench.__version__, "python": platform.python_version()} | libraries
