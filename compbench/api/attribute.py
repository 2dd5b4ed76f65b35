"""`compbench attribute`: name the author of disputed texts."""

from dataclasses import replace

from compbench.api.command import Report, about, command, finish, reading_of, told, working
from compbench.api.models import attribution_model, attributor_of, opened
from compbench.api.settings.casework import AttributeSettings
from compbench.casework.answers import answers
from compbench.corpus import read_corpus, read_texts
from compbench.errors import CompbenchError
from compbench.plugin.registry import Registry
from compbench.results.attribute import AttributeResult


@command(AttributeSettings)
def attribute(asked: AttributeSettings) -> Report[AttributeResult]:
    """Name the author of disputed texts, with probabilities and evidence."""
    registry = Registry(asked.plugin)
    saved, asked = opened(asked.known, "attributor", asked, registry)
    attributor, preparation = attributor_of(asked, registry)
    folder, reading = AttributeResult.folder(asked.out), reading_of(asked, preparation.units)
    texts = read_texts(asked.questioned, replace(reading, labels=None))
    corpus = saved.corpus if saved else read_corpus(asked.known, reading)
    with working(asked, registry, saved):
        model, notes = attribution_model(asked, attributor, preparation, corpus)
        prepared, emptied = model.with_questioned(texts.documents)
        if prepared.known == len(prepared.documents):
            raise CompbenchError(
                " ".join(["There is no questioned text to attribute.", *texts.notes, *emptied])
            )
        notes += told(asked, *texts.notes, *emptied)
        found = answers(model, prepared, asked.window if asked.rolling else None)
    used = replace(asked, method=attributor.spec, units=preparation.units)
    record = about(used, corpus.summary, {attributor.spec: attributor.version()})
    return finish(AttributeResult(found, **record, notes=notes), folder, asked.say)
