"""The documents at a path: one file, a table, or a folder or archive in any of its layouts."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from compbench.corpus.document import Document
from compbench.corpus.files import File, Unreadable, looks_like_path, tidy_name, tidy_text
from compbench.corpus.formats import UNSUPPORTED, document_of, is_document
from compbench.corpus.grids import grid_of_frame, grids_of, is_table
from compbench.corpus.labels import Label, author_key, labels_by_layout, labels_by_table
from compbench.corpus.limits import check_size
from compbench.corpus.notes import Notes, some
from compbench.corpus.pan_layout import candidates_of, refuse_sets
from compbench.corpus.reading import Reading
from compbench.corpus.tables import Table, table_of
from compbench.corpus.tree import Tree, below, is_archive, is_tree, open_tree
from compbench.errors import CompbenchError

_README = re.compile(r"read[_ ]?me([._-].*)?", re.IGNORECASE)
_LICENCE = re.compile(r"LICEN[CS]E|COPYING")
_NO_LABEL = Label("")


class PathReader:
    """Tells `notes` of all that it leaves out. If `labelled`, a file with no author is not even opened."""

    def __init__(self, reading: Reading, notes: Notes, labelled: bool) -> None:
        self._reading, self._notes, self._labelled = reading, notes, labelled

    def documents(self, path: Path) -> Iterable[Document]:
        if is_tree(path):
            return self._of_tree(path, open_tree(path))
        file = File.at(path)
        if is_table(file) and (self._labelled or not self._reading.as_stored):
            return self._of_table(self._table(file), lambda name: _on_disk(path.parent, name))
        if self._labelled:
            raise CompbenchError(
                f"{path} is one file, and a corpus is a folder, a zip or tar archive, or a table "
                "(.csv, .tsv, .jsonl, .parquet or .xlsx)."
            )
        return [document_of(file, self._reading)]

    def of_frame(self, frame: Any) -> Iterable[Document]:
        table = table_of("The DataFrame", [grid_of_frame(frame)], self._reading, self._labelled)
        return self._of_table(table, lambda name: _on_disk(Path(), name))

    def of_files(self, labelled_files: Sequence[tuple[File, Label]]) -> Iterator[Document]:
        for file, _ in labelled_files:
            check_size(file.name, file.size)
        for file, label in labelled_files:
            if self._labelled and not label.author:
                self._notes.leave_out(file.name, "no author")
                continue
            try:
                document = document_of(file, self._reading, label.author)
            except Unreadable as fault:
                self._notes.leave_out(file.name, fault.reason)
            else:
                yield (
                    replace(document, metadata={**document.metadata, **label.metadata})
                    if label.metadata
                    else document
                )

    def _of_tree(self, path: Path, tree: Tree) -> Iterable[Document]:
        refuse_sets(path, tree, self._labelled)
        tree = candidates_of(tree) or tree
        files, others = self._sorted_out(tree)
        tables = [file for file in others if is_table(file)]
        if self._reading.labels is not None:
            given = File.at(self._reading.labels)
            files, others = (
                [file for file in part if file.basename != given.basename] for part in (files, others)
            )
            labels = self._labels_from(self._table(given, labels=True), files)
        elif len(tables) == 1 and not files:
            return self._of_table(self._table(tables[0]), tree.get)
        elif len(tables) == 1 and (table := self._labels_beside(tables[0], files)):
            self._notes.add(f"Took the authors from {table.name}.")
            others.remove(tables[0])
            labels = self._labels_from(table, files)
        elif folder := _wrapping_folder(files):
            self._notes.add(f"Read the folder {folder} as the corpus, since it holds every document.")
            self._leave_out(file for file in others if not file.name.startswith(f"{folder}/"))
            return self._of_tree(path / folder, below(tree, folder))
        else:
            labels = labels_by_layout(files)
        self._leave_out(others)
        return self.of_files([(file, labels.get(file.name, _NO_LABEL)) for file in files])

    def _sorted_out(self, tree: Tree) -> tuple[list[File], list[File]]:
        """The documents, and the other files but for READMEs."""
        any_format = self._reading.as_stored or bool(self._reading.include)
        files: list[File] = []
        others: list[File] = []
        for file in tree.values():
            if not _README.fullmatch(file.basename):
                wanted = self._reading.includes(file.name) and not _LICENCE.fullmatch(file.stem)
                (files if wanted and (any_format or is_document(file)) else others).append(file)
        return files, others

    def _leave_out(self, files: Iterable[File]) -> None:
        for file in files:
            if not self._reading.includes(file.name):
                reason = "no match for --include"
            elif _LICENCE.fullmatch(file.stem):
                reason = "a licence"
            elif is_table(file):
                reason = "a table; give it as the corpus, or with --labels"
            elif is_archive(file.name):
                reason = "an archive; give it as the corpus, or unpack it"
            elif file.suffix in UNSUPPORTED:
                reason = "a format that is not read; save it as text or docx"
            else:
                reason = "an unknown format; --include GLOB reads it as plain text"
            self._notes.leave_out(file.name, reason)

    def _table(self, file: File, labels: bool = False) -> Table:
        grids = grids_of(file, self._reading.encoding, self._notes)
        return table_of(file.name, grids, self._reading, self._labelled or labels, labels)

    def _labels_beside(self, file: File, files: list[File]) -> Table | None:
        """A table among the files labels them, unless they have author folders, or names that it lacks."""
        by_layout = labels_by_layout(files)
        several = len({label.author for label in by_layout.values()}) > 1
        if several and all("/" in name for name in by_layout):
            return None
        try:
            table = self._table(file, labels=True)
            labels, _ = labels_by_table(files, table)
        except CompbenchError:
            return None
        return table if len(labels) >= (len(by_layout) if several else 1) else None

    def _labels_from(self, table: Table, files: list[File]) -> dict[str, Label]:
        labels, unmatched = labels_by_table(files, table)
        if self._labelled and files and not labels:
            raise CompbenchError(
                f"No row of {table.name} names a file of the corpus. It has "
                f"{some([repr(record.content[:40]) for record in unmatched], 2)}, and the corpus has "
                f"{some([file.name for file in files], 2)}. Name the column of files with --text-column."
            )
        for record in unmatched if self._labelled else ():
            self._notes.leave_out(
                record.content or f"row {record.number}", f"in {table.name}, but no such document"
            )
        return labels

    def _of_table(self, table: Table, find: Callable[[str], File | None]) -> Iterator[Document]:
        if table.names_files or _holds_paths(table, find):
            labelled_files = []
            for record in table.records:
                name = _as_path(record.content)
                if name and (file := find(name)):
                    labelled_files.append(
                        (replace(file, name=tidy_name(name)), Label(record.author, record.metadata))
                    )
                else:
                    self._notes.leave_out(
                        name or f"row {record.number}", f"in {table.name}, but no such file"
                    )
            yield from self.of_files(labelled_files)
            return
        for record in table.records:
            title = "/".join(filter(None, (record.author, record.title or f"row {record.number}")))
            yield document_of_string(title, record.author, record.content, self._reading, record.metadata)


def document_of_string(
    name: str, author: str, text: str, reading: Reading, metadata: dict[str, str] | None = None
) -> Document:
    """A string as stored is its UTF-8."""
    check_size(name, len(text))
    text = text.encode("utf-8", "surrogatepass").decode("latin-1") if reading.as_stored else tidy_text(text)
    return Document(name, author, text, metadata=metadata or {})


def _wrapping_folder(files: list[File]) -> str | None:
    """The one folder that holds every document, if it looks like a corpus and not like one author."""
    tops = {file.name.partition("/")[0] for file in files}
    if len(tops) != 1 or "/" not in files[0].name:
        return None
    folder = tops.pop()
    inside = [replace(file, name=file.name.partition("/")[2]) for file in files]
    labels = labels_by_layout(inside)
    authors = {author_key(label.author) for label in labels.values()}
    is_corpus = 1 < len(authors) < len(labels) or _wrapping_folder(inside)
    return folder if is_corpus else None


def _holds_paths(table: Table, find: Callable[[str], File | None]) -> bool:
    """The column as a whole decides, so that one text that reads like a path stays a text."""
    cells = [record.content.strip() for record in table.records if record.content.strip()]
    names = [_as_path(cell) for cell in cells if len(cell) < 1024 and "\n" not in cell]
    if 2 * len(names) <= len(cells):
        return False
    all_named_so = all(looks_like_path(name) and name.lower().endswith(".txt") for name in names)
    return all_named_so or 2 * sum("." in name and find(name) is not None for name in names) > len(cells)


def _as_path(cell: str) -> str:
    return cell.strip().replace("\\", "/").removeprefix("./")


def _on_disk(folder: Path, name: str) -> File | None:
    for path in (folder / normalize(form, name) for form in ("NFC", "NFD")):
        try:
            if path.is_file():
                return File.at(path)
        except OSError:
            break
    return None
