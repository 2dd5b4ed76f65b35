"""`compbench fit`: learn from a corpus once, and save what is learned."""

from dataclasses import replace
from pathlib import Path

from compbench.api.command import about, command, reading_of, size_of, told, working
from compbench.api.models import FIXED, attributor_of, known_texts, opened, read_source
from compbench.api.progress import Progress
from compbench.api.settings.casework import FitSettings
from compbench.casework.background import SHORTEST_SIDE, Validation, habits_of, length_steps
from compbench.casework.outsiders import lineup
from compbench.casework.saved_model import saving
from compbench.corpus import Corpus, Document, read_corpus
from compbench.data.excerpts import LONGEST_SIDE, tied
from compbench.data.pan import documents_of
from compbench.errors import CompbenchError
from compbench.methods.fits import fit_key
from compbench.plugin.registry import VERIFIERS, Registry
from compbench.storage.model_file import ModelFile, ModelWriter, is_model


@command(FitSettings)
def fit(asked: FitSettings) -> Path:
    """Fit a method or a verifier once, and save it for `attribute` or `verify`.

    The model holds the known texts in full. It serves texts of any length.
    """
    if asked.method and asked.verifier:
        raise CompbenchError("A model has one of --method and --verifier. Fit a model for each.")
    writer, registry = ModelWriter(asked.out), Registry(asked.plugin)
    for_verify = asked.verifier or (
        is_model(asked.corpus) and ModelFile(asked.corpus).manifest.get("kind") == "verifier"
    )
    saved, asked = opened(asked.corpus, "verifier" if for_verify else "attributor", asked, registry)
    (_fit_verifier if for_verify else _fit_attributor)(
        replace(asked, corpus=saved.corpus) if saved else asked, registry, writer
    )
    asked.say(
        f"The model is in {writer.path} ({writer.path.stat().st_size / 1e6:,.1f} MB). "
        "It holds the known texts in full, so share it only where you may share those."
    )
    return writer.path


def _fit_attributor(asked: FitSettings, registry: Registry, writer: ModelWriter) -> None:
    attributor, preparation = attributor_of(asked, registry)
    corpus = read_corpus(asked.corpus, reading_of(asked, preparation.units))
    with working(asked, registry):
        known, _ = known_texts(asked, attributor, preparation, corpus)
        tested = lineup(known)
        if tested and tested is not known:
            tested.model.fit_all()
        if fit_key(attributor):
            known.model.fit_all()
        else:
            told(
                asked,
                f"A plugin's fit is not plain data, so {attributor.name} is fitted again for each case.",
            )
        used = replace(asked, method=attributor.spec, units=preparation.units)
        held = replace(corpus, documents=tuple(known.documents))
        with saving(writer, "attributor", held, **_record(used, "attributor")):
            for each in filter(None, (known, tested)):
                each.keep()


def _fit_verifier(asked: FitSettings, registry: Registry, writer: ModelWriter) -> None:
    verifier, size = (
        registry.one(asked.verifier or (), VERIFIERS),
        size_of(asked, "text_size", SHORTEST_SIDE, LONGEST_SIDE),
    )
    source, notes = read_source(asked.corpus, reading_of(asked))
    told(asked, *notes)
    texts = documents_of(source, asked.group_by)
    corpus = Corpus(source.name, tuple(Document(t.id, t.author, t.text, t.conllu, t.metadata) for t in texts))
    documents, steps = list(tied(texts, asked.keep_duplicates).values()), length_steps(size)
    folding = habits_of(documents).certain
    # The usual cases: two sides of like length, and a long known side. Any other is trained when it comes.
    cases = list(dict.fromkeys((known, step) for step in steps for known in (step, size)))
    progress = Progress(sum(map(sum, cases)), 0, asked.on_progress)
    record = _record(replace(asked, verifier=verifier.spec, text_size=size), "verifier")
    with working(asked, registry), saving(writer, "verifier", corpus, **record):
        for lengths in cases if fit_key(verifier) else ():
            progress.begin(verifier.name, sum(lengths))
            Validation(verifier, documents, lengths, folding).trained  # noqa: B018


def _record(used: FitSettings, kind: str) -> dict[str, dict[str, object]]:
    """Only what a later command needs, and so no path of this machine."""
    record = about(used)
    return {
        "settings": {name: record["settings"][name] for name in FIXED[kind]},
        "versions": record["versions"],
    }
