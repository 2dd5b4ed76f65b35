"""What a saved model holds: its settings and known texts, and beside them the fits that follow from those.

A fit is stored under a key that changes with compbench's code. So a later version never has to understand an
old fit: it makes a new one from the texts.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from compbench.corpus import Corpus, Document
from compbench.errors import CompbenchError
from compbench.flags import Location
from compbench.methods.context import current
from compbench.methods.fits import own_source
from compbench.storage.model_file import ModelFile, ModelWriter

_DOCUMENTS = "documents.json"
_USES = {"attributor": "`attribute MODEL TEXT`", "verifier": "`verify KNOWN TEXT --background MODEL`"}


@dataclass(frozen=True)
class SavedModel:
    file: ModelFile
    settings: dict[str, Any]
    corpus: Corpus

    @classmethod
    def open(cls, path: Location, kind: str) -> Self:
        file = ModelFile(path)
        with file.reading():
            manifest = file.manifest
            if manifest["kind"] != kind:
                raise CompbenchError(
                    f"{path} is a model for {_USES[manifest['kind']]}, not for {_USES[kind]}."
                )
            lines = json.loads(file.get(_DOCUMENTS) or b"")
            documents = tuple(_document(file, number, **line) for number, line in enumerate(lines))
            notes = [f"The model {file.path.name} holds the known texts in full."]
            if manifest["code"] != own_source():
                notes.append(
                    f"It was fitted by other code (compbench {manifest['compbench']}), so it is fitted again "
                    "from those texts. `compbench fit` on the model saves that work."
                )
            return cls(
                file, dict(manifest["settings"]), Corpus(manifest["corpus"]["name"], documents, tuple(notes))
            )


@contextmanager
def saving(
    writer: ModelWriter, kind: str, corpus: Corpus, settings: Mapping[str, Any], **about: Any
) -> Iterator[None]:
    """Whatever is kept among the fits inside this block goes into the model."""
    head = {"kind": kind, "code": own_source(), "holds_known_texts": True, "corpus": corpus.summary}
    fits = current().fits
    with writer.writing({**head, "settings": settings, **about}):
        _write_documents(writer, corpus.documents, (settings.get("group_by") or "").strip().lower())
        fits.store, before = writer, fits.store
        try:
            yield
        finally:
            fits.store = before


def _write_documents(writer: ModelWriter, documents: Sequence[Document], column: str) -> None:
    """A table's other columns may be private, so only the one that groups the texts is kept."""
    lines = []
    for number, document in enumerate(documents):
        writer.put(f"texts/{number}.txt", document.text.encode("utf-8", "surrogatepass"))
        if document.conllu is not None:
            writer.put(f"texts/{number}.conllu", document.conllu.encode("utf-8", "surrogatepass"))
        metadata = {name: value for name, value in document.metadata.items() if name == column}
        lines.append({"id": document.id, "author": document.author, "metadata": metadata})
    writer.put(_DOCUMENTS, json.dumps(lines).encode())


def _document(file: ModelFile, number: int, id: str, author: str, metadata: dict[str, str]) -> Document:
    text, conllu = (file.get(f"texts/{number}.{suffix}") for suffix in ("txt", "conllu"))
    if text is None:
        raise ValueError(f"the text of {id} is missing")
    tagged = None if conllu is None else conllu.decode("utf-8", "surrogatepass")
    return Document(str(id), str(author), text.decode("utf-8", "surrogatepass"), tagged, dict(metadata))
