"""Whatever a user gives as a corpus, read into one."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from compbench.corpus.document import Corpus, Document, Extract
from compbench.corpus.gutenberg import without_gutenberg
from compbench.corpus.notes import Notes, some
from compbench.corpus.objects import documents_in, path_in
from compbench.corpus.paths import PathReader
from compbench.corpus.reading import Reading
from compbench.corpus.spellings import spellings, with_namesakes_apart
from compbench.corpus.tree import name_of
from compbench.errors import CompbenchError

#: In a corpus, a speaker's messages are joined into documents of about this many characters.
CHAT_DOCUMENT = 2000
#: A speaker who says little still needs a few documents, or there would be none to hold out.
_FEW, _SHORTEST = 4, 500

_DEFAULTS = Reading()


def read_corpus(source: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """Labelled documents, from a path, a DataFrame, {author: text or texts} or [(author, text)]."""
    if isinstance(source, Corpus) and all(document.author for document in source.documents):
        return source
    return _read(Path(source) if isinstance(source, str) else source, reading, labelled=True)


def read_collection(source: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """A corpus whose documents need no author. It may also be single files, strings, and lists of these."""
    return source if isinstance(source, Corpus) else _read(source, reading, labelled=False)


def read_texts(sources: Any, reading: Reading = _DEFAULTS) -> Corpus:
    """Texts to answer one by one: as `read_collection`, but in the order given, and one for each speaker."""
    return sources if isinstance(sources, Corpus) else _read(sources, reading, labelled=False, as_given=True)


def assemble(
    name: str, documents: Iterable[Document], notes: Notes, labelled: bool, as_given: bool = False
) -> Corpus:
    """Leave out what is empty or lacks a needed author, settle spellings and ids, and sort."""
    documents = with_namesakes_apart(list(documents), notes)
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
    if not as_given:
        kept.sort(key=lambda document: (document.author, document.digest, document.id))
    return Corpus(name, tuple(_with_unique_ids(kept)), notes.sentences())


def corpus_of(name: str, documents: Iterable[Document], reader: PathReader, as_given: bool = False) -> Corpus:
    """What a reader found, cleaned and assembled."""
    if not reader.reading.as_stored:
        documents = _stripped(documents, reader.notes)
    if not as_given:
        documents = (piece for document in documents for piece in _pieces(document))
    corpus = assemble(name, documents, reader.notes, reader.labelled, as_given)
    return (
        replace(corpus, label_name=next(iter(reader.label_names))) if len(reader.label_names) == 1 else corpus
    )


def _read(source: Any, reading: Reading, labelled: bool, as_given: bool = False) -> Corpus:
    notes = Notes()
    reader = PathReader(reading, notes, labelled, label_notes=Notes() if as_given else notes)
    path = path_in(source[0] if isinstance(source, list | tuple) and len(source) == 1 else source)
    return corpus_of(
        name_of(path) if path else "the given texts", documents_in(source, reader), reader, as_given
    )


def _pieces(document: Document) -> Iterator[Document]:
    """A speaker's part of a chat, cut between messages into pieces of even size."""
    text = document.text
    is_chat = isinstance(document, Extract) and document.medium == "chat"
    count = max(round(len(text) / CHAT_DOCUMENT), min(_FEW, len(text) // _SHORTEST)) if is_chat else 1
    if count < 2:
        yield document
        return
    start = 0
    for number in range(1, count + 1):
        if (target := number * len(text) // count) > start:
            stop = found if (found := text.find("\n", target)) >= 0 else len(text)
            yield replace(document, id=f"{document.id}/{number}", text=text[start:stop])
            start = stop + 1


def _stripped(documents: Iterable[Document], notes: Notes) -> Iterator[Document]:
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
