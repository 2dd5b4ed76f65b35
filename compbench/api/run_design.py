"""From a run's settings to its trials. What the user left open is chosen to fit the corpus."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from compbench.api.command import reading_of
from compbench.api.settings import Sizes
from compbench.api.settings.run import RunSettings
from compbench.corpus import Corpus, Reading, read_corpus, read_test_half
from compbench.corpus.demo import DEMO_DESIGN, demo_corpus
from compbench.corpus.notes import some
from compbench.data.preparation import Preparation, under_known_names
from compbench.data.prepared import PreparedCorpus
from compbench.data.protocols import PROTOCOLS, USUAL_CONTROLS, Protocol
from compbench.data.trials import Trials
from compbench.errors import CompbenchError
from compbench.evaluation import defaults
from compbench.evaluation.rows import are_uneven
from compbench.evaluation.scoring import Stage, stage_of
from compbench.flags import flag_of
from compbench.methods.attributors.measures import check_measure
from compbench.methods.context import current
from compbench.plugin.options import parse_count
from compbench.plugin.specs import look_up, parse_specs, split_names
from compbench.reports.wording import counted, flags
from compbench.units import check_units

_OWN_CORPUS = "To use your own texts, give a folder with a sub-folder for each author: compbench run FOLDER"
_PAPER_DESIGN = {
    "baselines": "markov:smoothing=0",
    "units": "letters",
    "measures": "conditional",
    "probe_size": "all",
    "probes_per_text": 1,
    "reference_size": "all",
}
_ALL_TIME_LIMIT = "10m"


@dataclass
class RunDesign:
    #: With nothing left open.
    settings: RunSettings
    #: The summary of the corpus, with that of any test corpus.
    corpus: dict[str, Any]
    stages: list[Stage]

    @property
    def leading(self) -> str:
        return (
            "calibrated"
            if _uneven(self.stages) and "calibrated" in (self.settings.measures or ())
            else "conditional"
        )


def checked(asked: RunSettings) -> RunSettings:
    """With its lists in one form, and with what the groups and the demo imply. Nothing is read yet."""
    if asked.protocol is not None:
        look_up(asked.protocol, dict.fromkeys(PROTOCOLS), "protocol")
        if asked.test is not None:
            raise CompbenchError("--test gives the probes, so --protocol has nothing to choose. Drop one.")
    specs = asked.compressors if isinstance(asked.compressors, list | tuple) else [asked.compressors]
    names = split_names(spec for spec in specs if isinstance(spec, str))
    implied: dict[str, Any] = {
        "baselines": "markov",
        "time_limit": _ALL_TIME_LIMIT if "all" in names else "none",
    }
    if "paper" in names:
        implied |= _PAPER_DESIGN
    elif asked.corpus is None and asked.test is None:
        implied |= {
            name: value for name, value in DEMO_DESIGN.items() if name != "time_limit" or "all" in names
        }
    asked = replace(asked, **{name: value for name, value in implied.items() if getattr(asked, name) is None})
    return replace(
        asked,
        units=list(map(check_units, split_names(asked.units or ()))),
        measures=split_names(check_measure(str(spec)) for spec in parse_specs(asked.measures or ())),
        probe_size=_saved(_sizes(asked.probe_size, "probe_size")),
        reference_size=_saved(_sizes(asked.reference_size, "reference_size")),
    )


def draw(asked: RunSettings, note: Callable[..., None]) -> RunDesign:
    """A set of trials for each of the units, sizes and seeds. The first units decide what was left open."""

    @cache
    def read(reading: Reading) -> tuple[Corpus, Corpus | None]:
        corpus = demo_corpus() if asked.corpus is None else read_corpus(asked.corpus, reading)
        note(corpus.description, *corpus.notes, *([_OWN_CORPUS] if asked.corpus is None else []))
        if asked.test is None:
            test = None if asked.protocol else read_test_half(asked.corpus, reading)
        else:
            test = read_corpus(asked.test, reading)
        if test:
            note(test.description, *test.notes)
        return corpus, test

    settings, stages, engine = asked, list[Stage](), current().engine
    if not asked.units:
        units, reason = defaults.default_units(read(reading_of(asked))[0])
        settings = replace(asked, units=[units])
        note(*[f"The units are {units}, as {reason}."] * bool(reason))
    for units in settings.units or ():
        corpus, test = read(reading_of(asked, units))
        preparation = Preparation(units, asked.language, asked.keep_duplicates, asked.group_by, chosen=True)
        prepared, notes = preparation.corpus(corpus.documents, engine)
        note(*notes)
        if test:
            questioned = under_known_names(test.documents, prepared.candidates)
            prepared, notes = preparation.with_questioned(prepared, questioned, engine)
            note(*notes)
        if not stages:
            settings = _fitted(settings, prepared, bool(test))
        for protocol in _protocols(settings):
            trials = _answerable(protocol.trials(prepared), note)
            note(*_notes(trials, protocol.name, asked.keep_duplicates))
            stages.append(stage_of(trials, protocol.seed))
    settings = replace(
        settings, measures=asked.measures or ["conditional", *["calibrated"] * _uneven(stages)]
    )
    shown = [
        "units",
        "protocol",
        *["controls"] * (settings.protocol == "holdout"),
        "probe_size",
        "probes_per_text",
    ]
    design = {name: getattr(settings, name) for name in (*shown, "reference_size", "measures")}
    note(f"Design: {' '.join(flags(design))}")
    return RunDesign(
        settings,
        corpus.summary
        | {"label": "author" if corpus.label_name == "author" else "class"}
        | ({"test": test.summary} if test else {}),
        stages,
    )


def _uneven(stages: list[Stage]) -> bool:
    return any(are_uneven(stage.design.reference_lengths) for stage in stages)


def _fitted(asked: RunSettings, corpus: PreparedCorpus, has_test: bool) -> RunSettings:
    """A published split stays as it is."""
    if has_test:
        sizes: dict[str, Any] = {
            name: getattr(asked, name) or "all" for name in ("probe_size", "reference_size")
        }
        return replace(asked, probes_per_text=asked.probes_per_text or 1, **sizes)
    probe_sizes = _sizes(asked.probe_size, "probe_size") or [defaults.default_probe_size(corpus)]
    name, controls = asked.protocol or "holdout", asked.controls or USUAL_CONTROLS
    protocol = Protocol(name, asked.seed, probe_sizes[-1], folds=asked.folds, controls=controls)
    # Whoever shapes the probes themselves gets the usual texts to cut them from.
    if name == "holdout" and not (asked.probe_size or asked.probes_per_text or asked.controls):
        protocol = defaults.with_enough_texts(
            protocol, corpus, may_fold=not asked.protocol and asked.repeats == 1
        )
    return replace(
        asked,
        protocol=protocol.name,
        controls=protocol.controls,
        probe_size=_saved(probe_sizes),
        probes_per_text=asked.probes_per_text or defaults.default_probes_per_text(protocol, corpus),
        reference_size=asked.reference_size
        or _saved([defaults.default_reference_size(protocol.trials(corpus).length_ranges())]),
    )


def _protocols(settings: RunSettings) -> Iterator[Protocol]:
    name, per_text = settings.protocol or "test", settings.probes_per_text or 1
    sizes = (_sizes(getattr(settings, size), size) for size in ("probe_size", "reference_size"))
    for (probe_size, reference_size), seed in itertools.product(
        itertools.product(*sizes), range(settings.seed, settings.seed + settings.repeats)
    ):
        yield Protocol(
            name,
            seed,
            probe_size,
            per_text,
            reference_size,
            settings.folds,
            settings.controls or USUAL_CONTROLS,
        )


def _sizes(given: Sizes, name: str) -> list[int | None]:
    """In rising order. None is `all`."""
    items = (
        []
        if given is None
        else given
        if isinstance(given, Iterable) and not isinstance(given, str)
        else [given]
    )
    texts = split_names(str(item).lower() for item in items)
    sizes = sorted({parse_count(text) for text in texts if text != "all"})
    if sizes and sizes[0] < 1:
        raise CompbenchError(f"{flag_of(name)} must be 1 or more, or all, not {sizes[0]}.")
    return [*sizes, *[None] * ("all" in texts)]


def _saved(sizes: list[int | None]) -> Sizes:
    named = [size or "all" for size in sizes]
    return named if len(named) > 1 else next(iter(named), None)


def _answerable(trials: Trials, note: Callable[..., None]) -> Trials:
    """Without the probes whose author has nothing left to be known by, which any method would miss."""
    corpus, lengths = trials.corpus, trials.reference_lengths()
    numbers = {name: number for number, name in enumerate(corpus.candidates)}
    lost = {
        probe.document
        for probe, references in zip(trials.probes, trials.reference_of, strict=True)
        if (own := numbers.get(corpus.documents[probe.document].author)) is not None
        and not lengths[references[own]]
    }
    if not lost:
        return trials
    sentence = (
        "No probe is taken from a text whose author has only its duplicates, or its group, besides it: "
        f"{some(sorted(corpus.documents[index].id for index in lost), 3)}. "
        "--keep-duplicates lets duplicates meet."
    )
    splits = [
        split._replace(probes=[p for p in split.probes if p.document not in lost]) for split in trials.splits
    ]
    if not any(split.probes for split in splits):
        raise CompbenchError(f"There is nothing to test. {sentence}")
    note(sentence)
    return Trials(corpus, splits, trials.probe_size, trials.reference_size)


def _notes(trials: Trials, protocol: str, keep_duplicates: bool) -> Iterator[str]:
    corpus, documents = trials.corpus, trials.corpus.documents
    probed = sorted({probe.document for probe in trials.probes})
    yield f"Protocol {protocol}: {counted(len(trials.probes), 'probe')} of {counted(len(probed), 'text')}."
    idle = set(corpus.candidates) - {documents[index].author for index in probed}
    if idle and protocol != "test":
        yield f"With one text or group, these give no probe: {some(sorted(idle))}."
    if short := sum(probe.length < (trials.probe_size or 0) for probe in trials.probes):
        yield f"Shorter than {trials.probe_size:,} symbols, and so taken whole: {counted(short, 'probe')}."
    twinned = [index for index in probed if corpus.duplicates_of(index)]
    if twinned:
        yield (
            f"Duplicates of {counted(len(twinned), 'probed text')} were left out of that text's references "
            f"(--keep-duplicates keeps them): {some([documents[index].id for index in twinned], 3)}."
        )
    if keep_duplicates:
        yield "Duplicates were not looked for, so a probe may meet its own text in a reference."
