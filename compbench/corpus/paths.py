"""A path's documents: the layout of a folder or archive decides their authors."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compbench.corpus.document import Document
from compbench.corpus.files import File, Unreadable, decode
from compbench.corpus.labels import author_of_flat
from compbench.corpus.notes import Notes
from compbench.corpus.reading import Reading
from compbench.corpus.tree import is_tree, open_tree


class PathReader:
    def __init__(self, reading: Reading, notes: Notes, labelled: bool) -> None:
        self._reading, self._notes, self._labelled = reading, notes, labelled

    def documents(self, path: Path) -> Iterator[Document]:
        if not is_tree(path):
            yield self._document(File.at(path), "")
            return
        for name, file in open_tree(path).items():
            if self._reading.includes(name):
                try:
                    yield self._document(
                        file, name.partition("/")[0] if "/" in name else author_of_flat(file)
                    )
                except Unreadable as fault:
                    self._notes.leave_out(name, fault.reason)

    def of_frame(self, frame: Any) -> Iterator[Document]:
        for number, (author, text) in enumerate(zip(frame["author"], frame["text"], strict=True), 1):
            yield Document(f"row {number}", str(author), text)

    def _document(self, file: File, author: str) -> Document:
        if self._reading.as_stored:
            return Document(file.name, author, file.read().decode("latin-1"))
        text, encoding = decode(file.name, file.read(), self._reading.encoding)
        return Document(file.name, author, text, metadata={"encoding": encoding})
