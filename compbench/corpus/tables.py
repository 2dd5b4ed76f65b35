"""A table's header and rows: which columns hold the author, the text and the title."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

from compbench.corpus.files import Unreadable
from compbench.corpus.grids import Grid
from compbench.corpus.notes import some
from compbench.corpus.reading import Reading
from compbench.errors import CompbenchError

# Column names in order of preference, without case, spaces or punctuation.
_AUTHOR = (
    "author",
    "authorname",
    "authors",
    "writer",
    "автор",
    "autor",
    "auteur",
    "authorid",
    "label",
    "class",
)
_TEXT = ("text", "texts", "fulltext", "content", "contents", "body", "текст", "texte", "texto")
_PATH = ("path", "filepath", "textpath", "file", "filename", "textfile", "файл")
_TITLE = ("title", "название", "titel", "titre", "id", "docid", "textid", "documentid", "name")
_EITHER = ("document", "doc")
#: How many rows of titles and remarks may stand above the header.
_PREAMBLE = 30


@dataclass(frozen=True)
class Record:
    number: int
    author: str
    #: The text, or the name of its file.
    content: str
    title: str
    #: Every column but the content's.
    metadata: dict[str, str]


@dataclass(frozen=True)
class Table:
    name: str
    records: list[Record]
    #: Whether the content's column is named as a column of files.
    names_files: bool


def table_of(
    name: str, grids: Iterable[Grid], reading: Reading, labelled: bool, labels: bool = False
) -> Table:
    """The first grid that has a header. A table of `labels` names files, where another may hold texts."""
    contents = (*_PATH, *_EITHER, *_TITLE, *_TEXT) if labels else (*_TEXT, *_PATH, *_EITHER)
    wanted = {
        "author": _choices(reading.author_column, _AUTHOR),
        "text": _choices(reading.text_column, contents),
        "title": _choices(reading.title_column, _TITLE),
    }
    needed = ["text", *["author"] * labelled, *["title"] * (labelled and bool(reading.title_column))]
    closest: tuple[int, int, list[str], list[str]] = (-1, 0, [], needed)
    faults: list[Unreadable] = []
    for grid in grids:
        for cells in _opening(grid, faults):
            columns = {role: _find(names, cells) for role, names in wanted.items()}
            missing = [role for role in needed if columns[role] is None]
            if not missing and (columns["author"] != columns["text"]):
                return _table(name, cells, grid, columns)
            if (rank := (len(needed) - len(missing), min(len(cells), 2))) > closest[:2]:
                closest = (*rank, cells, missing or ["text"])
    if faults and not closest[2]:
        raise faults[0]
    raise CompbenchError(_no_header(name, closest[2], closest[3], reading))


def _opening(grid: Grid, faults: list[Unreadable]) -> Iterator[list[str]]:
    """The rows that may be the header. A fault this early may only mean that the delimiter is another."""
    try:
        yield from islice((cells for _, cells in grid if any(cells)), _PREAMBLE)
    except Unreadable as fault:
        faults.append(fault)


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFC", name[:200]).casefold()) or name.strip()


def _choices(given: str | None, usual: Sequence[str]) -> Sequence[str]:
    return usual if given is None else [_key(given)]


def _find(names: Sequence[str], header: list[str]) -> int | None:
    keys = [_key(cell) for cell in header]
    return next((keys.index(name) for name in names if name in keys), None)


def _table(name: str, header: list[str], rows: Grid, columns: dict[str, int | None]) -> Table:
    names = [" ".join(normalize("NFC", cell).lower().split()) for cell in header]
    content = columns["text"] or 0
    for column in (columns["author"], content):
        if column is not None and names.count(names[column]) > 1:
            raise CompbenchError(f"{name} has two columns named {header[column]!r}. Rename one.")
    records = []
    for number, cells in rows:
        if cells == header or not any(cell.strip() for cell in cells):
            continue
        if name.lower().endswith(("csv", "tsv")) and any(cell.strip() for cell in cells[len(header) :]):
            raise CompbenchError(
                f"Row {number} of {name} has {len(cells)} cells, and its header has {len(header)}. "
                "Put quotation marks around a text that holds the delimiter."
            )
        cells += [""] * (len(header) - len(cells))
        author, title = (
            "" if (i := columns[role]) is None else cells[i].strip() for role in ("author", "title")
        )
        others = {
            key: normalize("NFC", cells[i].strip()) for i, key in enumerate(names) if key and i != content
        }
        records.append(Record(number, author, cells[content], normalize("NFC", title), others))
    if not records:
        raise CompbenchError(f"{name} has a header and no rows.")
    return Table(name, records, _key(header[content]) in _PATH)


def _no_header(name: str, header: list[str], missing: list[str], reading: Reading) -> str:
    if not header:
        return f"{name} is empty."
    given = {"author": reading.author_column, "text": reading.text_column, "title": reading.title_column}
    lacks = " and no ".join(
        f"column {given[role]!r}" if given[role] else f"{role} column" for role in missing
    )
    options = " and ".join(f"--{role}-column" for role in missing)
    found = some([repr(cell[:30]) for cell in header], 12)
    return f"{name} has no {lacks}. It starts {found}. Add a header row, or name the column with {options}."
