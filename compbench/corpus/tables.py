"""A table's header and rows: which columns hold the author, the text and the title."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from unicodedata import normalize

from compbench.corpus.files import File, Unreadable
from compbench.corpus.grids import Grid, sheets_of
from compbench.corpus.notes import Notes, some
from compbench.corpus.reading import Reading
from compbench.errors import CompbenchError

# Column names in order of preference, without case, spaces or punctuation.
_PEOPLE = ("author", "authorname", "authors", "writer", "автор", "autor", "auteur", "authorid")
_CLASSES = ("label", "class", "category", "topic")
_AUTHOR = (*_PEOPLE, *_CLASSES[:2], "sender", "speaker", "username", "user", *_CLASSES[2:])
#: Columns that hold no people, if the user names one.
_OTHER_CLASSES = (
    *_CLASSES,
    "labels",
    "target",
    "genre",
    "language",
    "sentiment",
    "species",
    "family",
    "type",
)
_TEXT = ("text", "texts", "fulltext", "content", "contents", "body", "текст", "texte", "texto", "message")
_PATH = ("path", "filepath", "textpath", "file", "filename", "textfile", "файл")
_TITLE = ("title", "название", "titel", "titre", "id", "docid", "textid", "documentid", "name")
_EITHER = ("document", "doc")
#: How many rows of titles and remarks may stand above the header.
_PREAMBLE = 30
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class Record:
    number: int
    author: str
    #: The text, or the name of its file.
    content: str
    title: str
    #: Every column but the content's.
    metadata: dict[str, str]
    #: The author's id, if the table has those beside names.
    person: str = ""


@dataclass(frozen=True)
class SourceTable:
    name: str
    records: list[Record]
    #: Whether the content's column is named as a column of files.
    names_files: bool
    label_name: str


class NoHeader(CompbenchError):
    """A file does not have the columns that are needed."""


def read_table(
    file: File, reading: Reading, notes: Notes, labelled: bool, labels: bool = False
) -> SourceTable:
    """The rows of every sheet that has the columns needed."""
    tables, faults = {}, {}
    for sheet, grids in sheets_of(file, reading.encoding, notes).items():
        try:
            tables[sheet] = table_of(file.name, grids, reading, labelled, labels)
        except NoHeader as fault:
            faults[sheet] = fault
    if not tables:
        if (
            file.suffix in ("", ".txt", ".tsv", ".tab")
            and not labels
            and (bare := _bare(file, reading, notes))
        ):
            return bare
        raise next(iter(faults.values()), NoHeader(f"{file.name} is empty."))
    if faults:
        notes.add(f"Sheets of {file.name} with no rows under a header were not read: {some(list(faults))}.")
    first, *others = tables.values()
    if not others:
        return first
    if len({(table.names_files, table.label_name) for table in tables.values()}) > 1:
        raise CompbenchError(
            f"The sheets {some(list(tables))} of {file.name} have different columns. Keep one."
        )
    notes.add(f"Read the sheets {some(list(tables))} of {file.name} as one table.")
    records = [
        replace(
            record,
            title=record.title or f"{sheet} row {record.number}",
            metadata={"sheet": sheet, **record.metadata},
        )
        for sheet, table in tables.items()
        for record in table.records
    ]
    return replace(first, records=records)


def _bare(file: File, reading: Reading, notes: Notes) -> SourceTable | None:
    """A label, a tab and a text on each line, with no header: the usual form of a classification data set."""
    by_tabs = next(iter(sheets_of(file, reading.encoding, notes)[""]))
    rows = {number: cells for number, cells in by_tabs if "".join(cells).strip()}
    if reading.author_column or reading.text_column or {len(cells) for cells in rows.values()} != {2}:
        return None
    for label, text in ((0, 1), (1, 0)):
        counts = Counter(cells[label].strip() for cells in rows.values())
        # A first row whose label never recurs is a header in words that are not known.
        recur = 2 * len(counts) <= len(rows) and next(iter(counts.values())) > 1
        if recur and len(counts) > 1 and max(map(len, counts)) <= _LONGEST_LABEL:
            notes.mention(file.name, "Read {} as a label and a text on each line, with a tab between them.")
            records = [
                Record(number, cells[label].strip(), cells[text], "", {}) for number, cells in rows.items()
            ]
            return SourceTable(file.name, records, False, "label")
    return None


def table_of(
    name: str, grids: Iterable[Grid], reading: Reading, labelled: bool, labels: bool = False
) -> SourceTable:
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
    raise NoHeader(_no_header(name, closest[2], closest[3], reading))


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


def _table(name: str, header: list[str], rows: Grid, columns: dict[str, int | None]) -> SourceTable:
    names = [" ".join(normalize("NFC", cell).lower().split()) for cell in header]
    content = columns["text"] or 0
    for column in (columns["author"], content):
        if column is not None and names.count(names[column]) > 1:
            raise CompbenchError(f"{name} has two columns named {header[column]!r}. Rename one.")
    kind = "" if columns["author"] is None else _key(header[columns["author"]])
    ids = _find([f"{kind.removesuffix('name')}id"], header) if kind else None
    is_delimited = re.search(r"\.(csv|tsv|tab|txt)(\.\w+)?$", name, re.IGNORECASE)
    records = []
    for number, cells in rows:
        if cells == header or not any(cell.strip() for cell in cells):
            continue
        if is_delimited and any(cell.strip() for cell in cells[len(header) :]):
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
        # NA is a name, unless the row uses it for other missing values too, as R does.
        if author == "NA" and sum(cell == "NA" for cell in cells) > 2:
            author = ""
        author = " & ".join(filter(None, author.split("\n")))
        person = "" if ids is None else cells[ids].strip()
        records.append(Record(number, author, cells[content], normalize("NFC", title), others, person))
    if not records:
        raise NoHeader(f"{name} has a header and no rows.")
    return SourceTable(
        name, records, _key(header[content]) in _PATH, kind if kind in _OTHER_CLASSES else "author"
    )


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
