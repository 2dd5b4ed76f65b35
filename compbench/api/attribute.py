"""`compbench attribute`: name the author of disputed texts."""

from dataclasses import replace

from compbench.api.command import Report, about, command, finish, reading_of, told, working
from compbench.api.models import attributor_of, known_texts, opened
from compbench.api.settings.casework import AttributeSettings
from compbench.casework.answers import Attribution
from compbench.casework.outsiders import lineup, other_authors
from compbench.corpus import read_corpus, read_texts
from compbench.errors import CompbenchError
from compbench.plugin.registry import Registry
from compbench.results.attribute import AttributeResult


@command(AttributeSettings)
def attribute(asked: AttributeSettings) -> Report[AttributeResult]:
    """Name the author of disputed texts, with probabilities and evidence."""
    if asked.closed_set and asked.background is not None:
        raise CompbenchError(
            "--background tests for an outsider, whom --closed-set rules out. Give one of them."
        )
    registry = Registry(asked.plugin)
    saved, asked = opened(asked.known, "attributor", asked, registry)
    attributor, preparation = attributor_of(asked, registry)
    folder, reading = AttributeResult.folder(asked.out), reading_of(asked, preparation.units)
    texts = read_texts(asked.questioned, replace(reading, labels=None))
    corpus = saved.corpus if saved else read_corpus(asked.known, reading)
    background = (
        None if asked.background is None else read_corpus(asked.background, replace(reading, labels=None))
    )
    with working(asked, registry, saved):
        known, notes = known_texts(asked, attributor, preparation, corpus)
        others, left_out = other_authors(known, background.documents) if background else ([], [])
        notes += told(
            asked,
            *([background.description, *background.notes] if background else []),
            *left_out,
            *texts.notes,
        )
        # In a closed set, no other method pays for a fit of the ensemble.
        tested = None if asked.closed_set else lineup(known, others)
        window = asked.window if asked.rolling else None
        found = Attribution(known, tested, asked.closed_set, window).answers(texts.documents)
    used = replace(asked, method=attributor.spec, units=preparation.units)
    record = about(used, corpus.summary, {attributor.spec: attributor.version()})
    return finish(AttributeResult(found, **record, notes=notes), folder, asked.say)
