"""Whatever a user gives as a corpus, read into one."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from compbench.corpus.document import Corpus, Document
from compbench.corpus.files import File, looks_like_path
from compbench.corpus.formats import document_of
from compbench.corpus.gutenberg import without_gutenberg
from compbench.corpus.labels import spellings
from compbench.corpus.notes import Notes, some
from compbench.corpus.paths import PathReader, document_of_string
from compbench.corpus.reading import Reading
from compbench.corpus.tree import name_of
from compbench.errors import CompbenchError

_DEFAULTS = Reading()


def read_corpus(source: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """Labelled documents, from a path, a DataFrame, {author: text or texts} or [(author, text)]."""
    if isinstance(source, Corpus) and all(document.author for document in source.documents):
        return source
    return _read(Path(source) if isinstance(source, str) else source, reading, labelled=True)


def read_texts(sources: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """Documents that need no author: what `read_corpus` takes, single files, strings, and lists of these."""
    return sources if isinstance(sources, Corpus) else _read(sources, reading, labelled=False)


def assemble(name: str, documents: Iterable[Document], notes: Notes, labelled: bool) -> Corpus:
    """Leave out what is empty or lacks a needed author, settle spellings and ids, and sort."""
    documents = list(documents)
    usual = spellings((document.author for document in documents), notes)
    kept = []
    for document in documents:
        author = usual[document.author]
        if not document.text or document.text.isspace():
            notes.leave_out(document.id, "empty")
        elif labelled and not author:
            notes.leave_out(document.id, "no author")
        else:
            kept.append(document if author == document.author else replace(document, author=author))
    if not kept:
        needs_hint = labelled and not any(document.author for document in documents)
        hint = "Give a folder for each author, files named Author_Title.txt, a table, or --labels TABLE."
        raise CompbenchError(
            " ".join([f"No documents in {name}.", *notes.sentences(), hint * needs_hint]).strip()
        )
    kept.sort(key=lambda document: (document.author, document.digest, document.id))
    return Corpus(name, tuple(_with_unique_ids(kept)), notes.sentences())


def _read(source: Any, reading: Reading, labelled: bool) -> Corpus:
    notes = Notes()
    sole = source[0] if isinstance(source, list | tuple) and len(source) == 1 else source
    path = _path_in(sole)
    documents = _Objects(reading, notes, labelled).documents(path or source)
    if not reading.as_stored:
        documents = _stripped(documents, notes)
    return assemble(name_of(path) if path else "the given texts", documents, notes, labelled)


def _stripped(documents: Iterator[Document], notes: Notes) -> Iterator[Document]:
    stripped = []
    for document in documents:
        text = without_gutenberg(document.text)
        if len(text) < len(document.text):
            stripped.append(document.id)
            document = replace(document, text=text)
        yield document
    if stripped:
        notes.add(f"Removed Project Gutenberg's header and licence from {some(stripped, 3)}.")


def _with_unique_ids(documents: list[Document]) -> Iterator[Document]:
    taken = {document.id for document in documents}
    seen: Counter[str] = Counter()
    for document in documents:
        seen[document.id] += 1
        if seen[document.id] > 1:
            while (numbered := f"{document.id} ({seen[document.id]})") in taken:
                seen[document.id] += 1
            document = replace(document, id=numbered)
        yield document


def _path_in(source: object, among_texts: bool = False) -> Path | None:
    """A string is a path if it names something, or looks like nothing but a mistyped path.

    Among texts it must both look like one and exist, since a text may be one word, or an address.
    """
    if isinstance(source, os.PathLike):
        return Path(source).expanduser()
    if not isinstance(source, str) or not 0 < len(source) < 1024 or "\n" in source:
        return None
    # Where a text starts with ~ or is too long for a name, os.path says no and pathlib raises.
    name = os.path.expanduser(source)  # noqa: PTH111
    exists = os.path.exists(name)  # noqa: PTH110
    if among_texts:
        return Path(name) if exists and looks_like_path(source) and Path(name).suffix else None
    return Path(name) if exists or looks_like_path(source) else None


class _Objects:
    """Reads Python objects, and hands the paths among them on."""

    def __init__(self, reading: Reading, notes: Notes, labelled: bool) -> None:
        self._reading, self._notes, self._labelled = reading, notes, labelled
        self._texts: Counter[str] = Counter()

    def documents(self, source: Any, author: str = "", among_texts: bool = False) -> Iterator[Document]:
        if (path := _path_in(source, among_texts or bool(author))) is not None:
            found = PathReader(self._reading, self._notes, self._labelled and not author).documents(path)
            yield from (replace(document, author=author) if author else document for document in found)
        elif isinstance(source, str | bytes):
            yield self._document(source, author)
        elif isinstance(source, Document):
            yield source
        elif isinstance(source, Corpus):
            for note in source.notes:
                self._notes.add(note)
            yield from source.documents
        elif hasattr(source, "columns") and hasattr(source, "itertuples"):
            yield from PathReader(self._reading, self._notes, self._labelled).of_frame(source)
        elif isinstance(source, Mapping):
            for label, texts in source.items():
                yield from self.documents(texts, str(label))
        elif isinstance(source, Iterable):
            items = list(source)
            among_texts = any(isinstance(item, str) and _path_in(item) is None for item in items)
            for item in items:
                if not author and isinstance(item, tuple | list) and len(item) == 2 and self._is_pair(item):
                    yield from self.documents(item[1], str(item[0]))
                else:
                    yield from self.documents(item, author, among_texts)
        else:
            raise CompbenchError(f"Expected a path, a DataFrame or texts, and got {type(source).__name__}.")

    def _is_pair(self, item: tuple[Any, ...] | list[Any]) -> bool:
        return self._labelled or (isinstance(item, tuple) and not isinstance(item[0], os.PathLike))

    def _document(self, content: str | bytes, author: str) -> Document:
        self._texts[author] += 1
        name = f"{author}/{self._texts[author]}" if author else f"text {self._texts[author]}"
        if isinstance(content, str):
            return document_of_string(name, author, content, self._reading)
        return document_of(File(name, len(content), lambda: content), self._reading, author)
