"""The documents in files and tables that are already labelled."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from compbench.corpus.authorship import Found, with_authors
from compbench.corpus.document import Extract
from compbench.corpus.files import File, Unreadable, looks_like_path, tidy_name, tidy_text
from compbench.corpus.formats import extracts_of, size_limit
from compbench.corpus.labels import Label
from compbench.corpus.limits import check_expansion, check_size
from compbench.corpus.notes import Notes
from compbench.corpus.reading import Reading
from compbench.corpus.tables import SourceTable

#: The file that a table's cell names, if there is one.
Finder = Callable[[str], File | None]


def found_in(labelled_files: Sequence[tuple[File, Label]], reading: Reading, notes: Notes) -> list[Found]:
    """A fault in a file leaves that file out."""
    for file, _ in labelled_files:
        check_size(file.name, file.size, size_limit(file))
    found: list[Found] = []
    stored = characters = 0
    for file, label in labelled_files:
        try:
            extracts = extracts_of(file, reading, notes)
        except Unreadable as fault:
            notes.leave_out(file.name, fault.reason)
            continue
        found += ((extract, label) for extract in extracts)
        # Small packed files may each be within the limit, and fill the memory together.
        stored, characters = stored + file.size, characters + sum(len(extract.text) for extract in extracts)
        if characters > stored:
            check_expansion(f"The corpus up to {file.name}", stored, characters)
    return found


def table_documents(table: SourceTable, find: Finder, reading: Reading, notes: Notes) -> Iterable[Extract]:
    """A table's texts, or those of the files that it names."""
    if table.names_files or _holds_paths(table, find):
        labelled_files = []
        for record in table.records:
            name = _as_path(record.content)
            if name and (file := find(name)):
                labelled_files.append(
                    (replace(file, name=tidy_name(name)), Label(record.author, record.metadata))
                )
            else:
                notes.leave_out(name or f"row {record.number}", f"in {table.name}, but no such file")
        return with_authors(found_in(labelled_files, reading, notes), None, notes)
    documents = []
    for record in table.records:
        name = "/".join(filter(None, (record.author, record.title or f"row {record.number}")))
        text = text_of_string(name, record.content, reading)
        documents.append(Extract(name, record.author, text, None, record.metadata, record.person))
    return documents


def text_of_string(name: str, text: str, reading: Reading) -> str:
    """A string as stored is its UTF-8."""
    check_size(name, len(text))
    return text.encode("utf-8", "surrogatepass").decode("latin-1") if reading.as_stored else tidy_text(text)


def _holds_paths(table: SourceTable, find: Finder) -> bool:
    """The column as a whole decides, so that one text that reads like a path stays a text."""
    cells = [record.content.strip() for record in table.records if record.content.strip()]
    names = [_as_path(cell) for cell in cells if len(cell) < 1024 and "\n" not in cell]
    if 2 * len(names) <= len(cells):
        return False
    all_named_so = all(looks_like_path(name) and name.lower().endswith(".txt") for name in names)
    return all_named_so or 2 * sum("." in name and find(name) is not None for name in names) > len(cells)


def _as_path(cell: str) -> str:
    return cell.strip().replace("\\", "/").removeprefix("./")


def on_disk(folder: Path, name: str) -> File | None:
    for path in (folder / normalize(form, name) for form in ("NFC", "NFD")):
        try:
            if path.is_file():
                return File.at(path)
        except OSError:
            break
    return None
