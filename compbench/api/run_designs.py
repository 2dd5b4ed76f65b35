"""From a run's settings to its trials, saying what is found on the way."""

from collections.abc import Callable, Iterator
from functools import cache

from compbench.api.run_settings import RunSettings
from compbench.attribution.material import Preparation, under_known_names
from compbench.attribution.results import Design, Run
from compbench.attribution.scoring import design_of
from compbench.attribution.trials import Trials
from compbench.corpus import Corpus, Reading, read_corpus
from compbench.corpus.demo import demo_corpus
from compbench.corpus.notes import some
from compbench.corpus.pan import questioned_of
from compbench.engine import Engine
from compbench.reports.wording import counted

_OWN_CORPUS = "To use your own texts, give a folder with a sub-folder for each author: compbench run FOLDER"


def draw_designs(
    asked: RunSettings, record: Run, engine: Engine, note: Callable[..., None]
) -> Iterator[tuple[Trials, Design]]:
    """A set of trials for each of the units, sizes and seeds. The corpus is entered in the record."""

    @cache
    def read(reading: Reading) -> tuple[Corpus, Corpus | None]:
        corpus = demo_corpus() if asked.corpus is None else read_corpus(asked.corpus, reading)
        note(corpus.description, *corpus.notes, *([_OWN_CORPUS] if asked.corpus is None else []))
        record.corpus = corpus.summary
        if asked.test is None:
            test = None if asked.protocol else questioned_of(asked.corpus, reading)
        else:
            test = read_corpus(asked.test, reading)
        if test:
            note(test.description, *test.notes)
            record.corpus["test"] = test.summary
        return corpus, test

    for units in asked.unit_names:
        corpus, test = read(asked.reading(units))
        preparation = Preparation(
            units, asked.language, asked.keep_duplicates, asked.group_by, bool(asked.units)
        )
        questioned = under_known_names(test.documents, corpus.authors) if test else []
        material, notes = preparation.material(corpus.documents, questioned, engine)
        note(*notes)
        # Again, since the units may have left nothing of an author.
        under_known_names(material.documents[material.known :], material.candidates)
        for protocol in asked.protocols(has_test=test is not None):
            trials = protocol.trials(material)
            note(*_notes(trials, protocol.name, asked.keep_duplicates))
            record.settings["protocol"] = None if test else protocol.name
            yield trials, design_of(trials, protocol.seed)


def _notes(trials: Trials, protocol: str, keep_duplicates: bool) -> Iterator[str]:
    material, documents = trials.material, trials.material.documents
    probed = sorted({probe.document for probe in trials.probes})
    yield f"Protocol {protocol}: {counted(len(trials.probes), 'probe')} of {counted(len(probed), 'text')}."
    idle = set(material.candidates) - {documents[index].author for index in probed}
    if idle and protocol != "test":
        yield f"With one text or group, these give no probe: {some(sorted(idle))}."
    if short := sum(probe.length < (trials.probe_size or 0) for probe in trials.probes):
        yield f"Shorter than {trials.probe_size:,} symbols, and so taken whole: {counted(short, 'probe')}."
    twinned = [
        index for index in probed if min(material.duplicates.get(index) or [material.known]) < material.known
    ]
    if twinned:
        yield (
            f"Duplicates of {counted(len(twinned), 'probed text')} were left out of that text's references "
            f"(--keep-duplicates keeps them): {some([documents[index].id for index in twinned], 3)}."
        )
    if keep_duplicates:
        yield "Duplicates were not looked for, so a probe may meet its own text in a reference."
