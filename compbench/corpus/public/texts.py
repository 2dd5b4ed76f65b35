"""A public corpus's files as labelled documents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from compbench.corpus import demo
from compbench.corpus.document import Corpus, Document
from compbench.corpus.notes import Notes
from compbench.corpus.public.download import fetch
from compbench.corpus.public.manifest import PREFIX, ListedFile, Manifest, manifest_of
from compbench.corpus.reading import Reading
from compbench.corpus.sources import assemble, read_corpus, read_texts
from compbench.errors import CompbenchError

#: The key in each document's metadata that names the work of which it is one volume or version, if any.
WORK = "work"

_SIGNATURE = re.compile(r"\n[A-Z][A-Z. ]{7,30}(\n+The White House,?\s+\w+ \d+, \d+\.?)?\s*\Z")


def is_public(source: object) -> bool:
    name = str(source) if isinstance(source, str | Path) else ""
    return name[: len(PREFIX)].lower() == PREFIX and len(name.split()) == 1


def public_corpus(spec: str, reading: Reading | None = None) -> Corpus:
    """The corpus that `public:NAME` or `public:NAME/PART` names, downloaded if it is not in the cache.

    Its manifest settles encoding and labels, so of `reading` only `include` and `as_stored` apply.
    """
    manifest, part = manifest_of(spec)
    reading = reading or Reading()
    name = PREFIX + manifest.name + (f"/{part}" if part else "")
    files = [file for file in manifest.files if file.part == part and reading.includes(file.path)]
    if not files:
        raise CompbenchError(f"No file of {name} matches --include.")
    folder = fetch(manifest, files)
    notes = Notes()
    if not part:
        notes.add(manifest.note)
    documents = [document for file in files for document in _documents(manifest, folder, file, reading)]
    labelled = any(document.author for document in documents)
    corpus = assemble(name, documents, notes, labelled, as_given=not labelled)
    return replace(corpus, label_name=manifest.table["label_name"]) if manifest.table else corpus


def public_test(spec: str, reading: Reading | None = None) -> Corpus | None:
    """The published test half that goes with a corpus, if it has one."""
    manifest, part = manifest_of(spec)
    return public_corpus(f"{manifest.name}/test", reading) if "test" in manifest.parts and not part else None


def _documents(manifest: Manifest, folder: Path, file: ListedFile, reading: Reading) -> Iterator[Document]:
    path, stem = folder / file.path, PurePosixPath(file.path).stem
    if manifest.table:
        for row in read_corpus(path, Reading(encoding="utf-8")).documents:
            yield Document(f"{stem}/{row.id}", row.author, row.text, metadata={WORK: ""})
        return
    (found,) = read_texts(path, Reading(encoding="utf-8", as_stored=reading.as_stored)).documents
    text = _spoken_words(found.text) if manifest.package and not reading.as_stored else found.text
    yield Document(stem, file.author, text, metadata={WORK: file.work})


def _spoken_words(address: str) -> str:
    """A State of the Union address, less what the transcriber added and the signature."""
    return _SIGNATURE.sub("", demo._TRANSCRIBERS_MARKS.sub("", demo._INTERJECTIONS.sub("", address))).strip()
