"""The documents at a path: one file, a table, or a folder or archive in any of its layouts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from compbench.corpus.authorship import LAYOUT, METADATA, with_authors
from compbench.corpus.contents import Finder, found_in, on_disk, table_documents
from compbench.corpus.document import Extract
from compbench.corpus.file_names import TwoReadings, has_parts
from compbench.corpus.files import File, Unreadable
from compbench.corpus.formats import extracts_of, is_document, refusal_of
from compbench.corpus.grids import grid_of_frame, is_table
from compbench.corpus.labels import Label, labels_by_table
from compbench.corpus.layouts import halves_of, inside, is_container, labels_by_layout, wrapper_of
from compbench.corpus.notes import Notes, some
from compbench.corpus.pan_layout import candidates_of, refuse_sets
from compbench.corpus.reading import Reading
from compbench.corpus.tables import NoHeader, SourceTable, read_table, table_of
from compbench.corpus.tree import Tree, is_archive, is_tree, open_tree
from compbench.errors import CompbenchError

_README = re.compile(r"read[_ ]?me([._-].*)?", re.IGNORECASE)
_LICENCE = re.compile(r"LICEN[CS]E|COPYING")
_NO_LABEL = Label("")
#: More tables than this among the files are no candidates for their labels, but data of their own.
_MOST_TABLES_BESIDE = 5
_MOST_STRAYS = 5


@dataclass(frozen=True)
class _Folder:
    files: list[File]
    tables: list[File]
    find: Finder

    def below(self, name: str) -> "_Folder":
        return _Folder(
            inside(self.files, name), inside(self.tables, name), lambda path: self.find(f"{name}/{path}")
        )

    def without(self, names: Iterable[str]) -> "_Folder":
        gone = set(names)
        files, tables = (
            [f for f in own if f.name.partition("/")[0] not in gone] for own in (self.files, self.tables)
        )
        return _Folder(files, tables, self.find)


@dataclass
class PathReader:
    """Tells `notes` of all that it leaves out."""

    reading: Reading
    notes: Notes
    #: Whether every document needs an author. Only then is a split read by halves.
    labelled: bool
    #: Where to say how the authors were found, which is of no use for questioned texts.
    label_notes: Notes
    half: str = "train"
    #: What the tables that were read call their labels.
    label_names: set[str] = field(default_factory=set)

    def documents(self, path: Path) -> Iterable[Extract]:
        if is_tree(path):
            return self.of_tree(path, open_tree(path))
        return self._of_file(File.at(path), partial(on_disk, path.parent))

    def of_frame(self, frame: Any) -> Iterable[Extract]:
        table = table_of("The DataFrame", [grid_of_frame(frame)], self.reading, self.labelled)
        return self._of_table(table, partial(on_disk, Path()))

    def of_files(self, files: Sequence[File], labels: dict[str, Label]) -> list[Extract]:
        found = found_in(
            [(file, labels.get(file.name, _NO_LABEL)) for file in files], self.reading, self.notes
        )
        return with_authors(found, self.reading.author_column, self.label_notes)

    def of_tree(self, path: Path, tree: Tree) -> Iterable[Extract]:
        refuse_sets(path, tree, self.labelled)
        folder = self._sorted_out(candidates_of(tree) or tree)
        if self.reading.labels is None:
            return self._of_folder(folder)
        given = File.at(self.reading.labels)
        self._leave_out_tables(file for file in folder.tables if file.basename != given.basename)
        return self._listed(
            self._labels(given), [file for file in folder.files if file.basename != given.basename]
        )

    def _sorted_out(self, tree: Tree) -> _Folder:
        any_format = self.reading.as_stored or bool(self.reading.include)
        folder = _Folder([], [], tree.get)
        for file in tree.values():
            if _README.fullmatch(file.basename):
                continue
            if is_table(file) and not self.reading.as_stored and not is_document(file):
                folder.tables.append(file)
            elif not self.reading.includes(file.name):
                self.notes.leave_out(file.name, "no match for --include")
            elif _LICENCE.fullmatch(file.stem):
                self.notes.leave_out(file.name, "a licence")
            elif is_archive(file.name) and not self.reading.as_stored:
                self.notes.leave_out(file.name, "an archive; give it as the corpus, or unpack it")
            elif any_format or is_document(file):
                folder.files.append(file)
            else:
                self.notes.leave_out(file.name, refusal_of(file.suffix))
        return folder

    def _of_folder(self, folder: _Folder, within_half: bool = False) -> Iterator[Extract]:
        files, tables = folder.files, [file for file in folder.tables if self.reading.includes(file.name)]
        wanted = within_half or self.half == "train"
        # Tables are the corpus where they outnumber the files, or these are a few strays.
        strays = len(files) <= _MOST_STRAYS and not any(
            "/" in file.name or has_parts(file.stem) for file in files
        )
        contents = (
            tables if tables and (strays or len(tables) > len(files) + 1) and not halves_of(files) else files
        )
        if table := self._labels_beside(folder):
            self.label_notes.add(f"Took the authors from {table.name}.")
            self._leave_out_tables(file for file in folder.tables if file.name != table.name)
            yield from self._listed(table, files) if wanted else ()
        elif not within_half and (halves := halves_of(contents)):
            yield from self._of_halves(folder, halves)
        elif name := wrapper_of(contents):
            self.label_notes.add(f"Read the folder {name} as the corpus.")
            yield from self._of_folder(folder.below(name), within_half)
            yield from self._strays(folder.without([name])) if wanted else ()
        elif wanted and contents is tables:
            yield from self._of_tables(tables, folder)
        elif wanted:
            self._leave_out_tables(folder.tables)
            yield from self.of_files(files, self._layout(files))

    def _of_halves(self, folder: _Folder, halves: dict[str, str]) -> Iterator[Extract]:
        self.label_notes.add(
            f"Read {halves['train']} and {halves['test']} as the halves of a split, not as authors."
            + f" The known texts are those of {halves['train']}." * self.labelled
        )
        for role, name in halves.items():
            if self.labelled and role != self.half:
                continue
            file = folder.find(name)
            found = (
                self._of_file(file, folder.find, True) if file else self._of_folder(folder.below(name), True)
            )
            yield from (
                item if item.id.startswith(name) else replace(item, id=f"{name}/{item.id}") for item in found
            )
        if self.labelled and "dev" in halves:
            self.notes.leave_out(halves["dev"], "neither the training nor the test half")
        if self.half == "train":
            yield from self._strays(folder.without(halves.values()))

    def _strays(self, folder: _Folder) -> list[Extract]:
        """What lies beside the corpus has no label, and no author unless it names its own."""
        self._leave_out_tables(folder.tables)
        strays = self.of_files(folder.files, {})
        for stray in strays if self.labelled else ():
            if not stray.author:
                self.notes.leave_out(stray.id, "beside the corpus, with no author")
        return [stray for stray in strays if stray.author or not self.labelled]

    def _layout(self, files: list[File]) -> dict[str, Label]:
        try:
            return labels_by_layout(files, self.reading.author_column, self.label_notes)
        except TwoReadings as doubt:
            if self.labelled and self.reading.author_column != METADATA:
                raise
            self.label_notes.add(str(doubt))
            return {}

    def _of_file(self, file: File, find: Finder, is_half: bool = False) -> Iterable[Extract]:
        if is_table(file) and not is_document(file) and (self.labelled or not self.reading.as_stored):
            return self._of_table(read_table(file, self.reading, self.notes, self.labelled), find)
        if file.suffix in ("", ".txt") and (self.labelled or is_half):
            with suppress(NoHeader, Unreadable):
                return self._of_table(read_table(file, self.reading, self.notes, labelled=True), find)
        extracts = extracts_of(file, self.reading, self.notes)
        labels = {}
        if self.reading.labels is not None and len(extracts) > 1:
            # The table names the file's records, as another names a folder's files.
            records = [File(extract.id, 0, bytes) for extract in extracts]
            labels = self._labels_from(self._labels(File.at(self.reading.labels)), records)
        found = with_authors(
            [(item, labels.get(item.id, _NO_LABEL)) for item in extracts], None, self.label_notes
        )
        if self.labelled and not any(extract.author for extract in found):
            raise NoHeader(
                f"{file.name} is one file with no authors in it. A corpus is a folder, a zip or tar archive, "
                "a table (.csv, .tsv, .jsonl, .parquet or .xlsx), a mailbox or a chat."
            )
        return found

    def _of_table(self, table: SourceTable, find: Finder) -> Iterable[Extract]:
        self.label_names.add(table.label_name)
        return table_documents(table, find, self.reading, self.notes)

    def _of_tables(self, tables: list[File], folder: _Folder) -> Iterator[Extract]:
        """Several tables are one corpus. One with no author column is by the author of its folder or name."""
        yield from self._strays(replace(folder, tables=[]))
        if len(tables) == 1:
            try:
                yield from self._of_file(tables[0], folder.find)
            except (NoHeader, Unreadable) as fault:
                self.notes.add(str(fault))
            return
        self.notes.add(f"Read {len(tables):,} tables as one: {some([file.name for file in tables], 3)}.")
        labels = None
        for file in tables:
            try:
                table = read_table(file, self.reading, self.notes, labelled=False)
            except (NoHeader, Unreadable) as fault:
                self.notes.leave_out(file.name, getattr(fault, "reason", "no text column; see --text-column"))
                continue
            if not any(record.author for record in table.records):
                labels = self._layout(tables) if labels is None else labels
                author = labels.get(file.name, _NO_LABEL).author
                table = replace(table, records=[replace(record, author=author) for record in table.records])
            for item in self._of_table(table, folder.find):
                yield replace(
                    item, id=f"{file.name}/{item.id.rpartition('/')[2]}" if table.records[1:] else file.name
                )

    def _leave_out_tables(self, tables: Iterable[File]) -> None:
        for file in tables:
            self.notes.leave_out(file.name, "a table; give it as the corpus, or with --labels")

    def _labels(self, file: File, notes: Notes | None = None) -> SourceTable:
        return read_table(file, self.reading, notes or self.notes, labelled=True, labels=True)

    def _labels_beside(self, folder: _Folder) -> SourceTable | None:
        """A table among the files labels them, unless they have author folders, or names that it lacks."""
        if not folder.files or not 0 < len(folder.tables) <= _MOST_TABLES_BESIDE:
            return None
        by_layout = labels_by_layout(folder.files, "1", Notes())
        by_layout = {name: label for name, label in by_layout.items() if not is_container(label.author)}
        several = len({label.author for label in by_layout.values()}) > 1
        if self.reading.author_column in (METADATA, LAYOUT) or (
            several and all("/" in name for name in by_layout)
        ):
            return None
        for file in folder.tables:
            with suppress(CompbenchError):
                table = self._labels(file, Notes())
                # A list of the files' topics does not replace the authors in their names.
                is_aside = (
                    several and table.label_name in ("topic", "category") and not self.reading.author_column
                )
                labels, _ = labels_by_table(folder.files, table)
                if len(labels) >= (len(by_layout) if several else 1) and not is_aside:
                    return self._labels(file)
        return None

    def _listed(self, table: SourceTable, files: list[File]) -> list[Extract]:
        labels = self._labels_from(table, files)
        for file in files if self.labelled else ():
            if file.name not in labels:
                self.notes.leave_out(file.name, "no author")
        return self.of_files([file for file in files if file.name in labels or not self.labelled], labels)

    def _labels_from(self, table: SourceTable, files: list[File]) -> dict[str, Label]:
        self.label_names.add(table.label_name)
        labels, unmatched = labels_by_table(files, table)
        if self.labelled and files and not labels:
            raise CompbenchError(
                f"No row of {table.name} names a file of the corpus. It has "
                f"{some([repr(record.content[:40]) for record in unmatched], 2)}, and the corpus has "
                f"{some([file.name for file in files], 2)}. Name the column of files with --text-column."
            )
        for record in unmatched if self.labelled else ():
            self.notes.leave_out(
                record.content or f"row {record.number}", f"in {table.name}, but no such document"
            )
        return labels
