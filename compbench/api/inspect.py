"""`compbench inspect`: what is in a corpus, and what in it could give its authors away."""

from dataclasses import asdict, replace

from compbench.api.command import Report, about, command, finish, reading_of
from compbench.api.settings.diagnostics import InspectSettings
from compbench.corpus import read_collection
from compbench.diagnostics.inspection import inspect_corpus
from compbench.results.inspect import InspectResult


@command(InspectSettings)
def inspect(asked: InspectSettings) -> Report[InspectResult]:
    """Show what is in a corpus, and what in it could give its authors away. It needs no labels."""
    reading, folder = reading_of(asked, asked.units), InspectResult.folder(asked.out)
    texts = read_collection(asked.corpus, reading)
    found = inspect_corpus(texts, reading.as_stored)
    documents = [
        {
            "document": each.id,
            "author": each.author,
            "characters": len(each.text),
            "encoding": each.metadata.get("encoding"),
        }
        for each in texts.documents
    ]
    rest = asdict(replace(found, duplicates=[]))
    result = InspectResult(
        documents, list(map(vars, found.duplicates)), **about(asked, texts.summary), inspection=rest
    )
    return finish(result, folder, asked.say)
