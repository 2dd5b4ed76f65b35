"""Table files as rows of strings. No cell is read as a number or as missing, so `NA` and `007` survive."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from compbench.corpus.cells import cell_of, json_records
from compbench.corpus.files import File, Unreadable
from compbench.corpus.limits import TABLE_BYTES, check_size
from compbench.corpus.notes import Notes

#: A row's number as its user sees it, and its cells.
Row = tuple[int, list[str]]
Grid = Iterator[Row]

_DELIMITED = frozenset({".csv", ".tsv", ".tab"})
_JSON = frozenset({".jsonl", ".ndjson", ".json"})
_EXCEL_CELL = 32_767
_MOST_KEYS = 200


def is_table(file: File) -> bool:
    return file.suffix in _DELIMITED | _JSON | {".parquet", ".xlsx", ".xlsm", ".xls", ".ods"}


def sheets_of(file: File, encoding: str | None, notes: Notes) -> dict[str, Iterable[Grid]]:
    """Each sheet by name, as the ways to read it: one for each delimiter. The header tells which is meant."""
    if file.suffix in (".xls", ".ods"):
        raise Unreadable(file.name, f"{file.suffix} is not read; save it as xlsx or CSV")
    if file.suffix in (".xlsx", ".xlsm"):
        return _sheets(file, notes)
    if file.suffix == ".parquet":
        return {"": [_parquet(file)]}
    text = file.text(encoding, TABLE_BYTES, notes)
    if file.suffix in _JSON:
        return {"": [_of_records(json_records(file.name, text, notes))]}
    delimiters = ",;\t|" if file.suffix == ".csv" else "\t,;|"
    return {"": (_delimited(file.name, text, delimiter) for delimiter in delimiters)}


def grid_of_frame(frame: Any) -> Grid:
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    return _grid(frame.columns, frame.astype(object).where(frame.notna(), None).itertuples(index=False))


def _grid(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Grid:
    yield 0, [cell_of(name) for name in header]
    yield from ((number, [cell_of(value) for value in row]) for number, row in enumerate(rows, 1))


def _of_records(records: dict[int, dict[str, str]]) -> Grid:
    # Records that each have keys of their own would make a grid the square of their size.
    header = [key for key, _ in Counter(chain.from_iterable(records.values())).most_common(_MOST_KEYS)]
    yield 0, header
    yield from ((number, [record.get(key, "") for key in header]) for number, record in records.items())


def _delimited(name: str, text: str, delimiter: str) -> Grid:
    csv.field_size_limit(2**31 - 1)
    lines = [line + "\n" for line in text.split("\n")]
    spaced = lines[0].count(delimiter) == lines[0].count(f"{delimiter} ") > 0
    rows, fault = _parse(lines, delimiter=delimiter, skipinitialspace=spaced)
    firsts = {row[0] for row in rows if row}
    if (
        at := next((at for at, row in enumerate(rows) if _holds_rows(row, delimiter, firsts)), None)
    ) is not None:
        rows, fault = rows[:at], True
    if fault and delimiter == "\t":
        # Plain TSV has no quoting, and its texts may open with a quotation mark.
        rows, fault = _parse(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    yield from enumerate(rows, 1)
    if fault:
        raise Unreadable(name, f"row {len(rows) + 1} has a stray or unclosed quotation mark")


def _holds_rows(row: list[str], delimiter: str, firsts: set[str]) -> bool:
    """Did a text's opening quotation mark take in the rows down to another text's closing one?

    Then each of its lines has a whole row's delimiters. Prose has commas too, but a space after them.
    """
    if len(row) < 2 or not any("\n" in cell and delimiter in cell for cell in row):
        return False
    lines = [line.split(delimiter) for line in delimiter.join(row).split("\n") if line.strip()]
    if any(len(cells) != len(row) or not cells[0] for cells in lines[1:]):
        return False
    return delimiter == "\t" or all(
        cells[0] in firsts or not (" " in cells[0] or cells[1][:1] in ("", " ")) for cells in lines[1:]
    )


def _parse(lines: list[str], **dialect: Any) -> tuple[list[list[str]], bool]:
    """The rows up to the first fault, and whether there was one."""
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, strict=True, **dialect))
    except csv.Error:
        return rows, True
    return rows, False


def _parquet(file: File) -> Grid:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise Unreadable(
            file.name, 'Parquet needs pyarrow; in the checkout, run pip install ".[parquet]"'
        ) from None
    try:
        parquet = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.read(TABLE_BYTES)))
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_size(file.name, sum(group.total_byte_size for group in groups), TABLE_BYTES)
        table = parquet.read(use_threads=False)
    except (pyarrow.ArrowException, OSError):
        raise Unreadable(file.name, "damaged, or not Parquet") from None
    return _grid(table.column_names, zip(*(column.to_pylist() for column in table.columns), strict=True))


def _sheets(file: File, notes: Notes) -> dict[str, Iterable[Grid]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    from compbench.corpus.archives import zip_members

    data = file.read(TABLE_BYTES)
    zip_members(file.name, data)  # for its limit on expansion
    sheets = {}
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            sheets[sheet.title] = [list(map(cell_of, row)) for row in sheet.iter_rows(values_only=True)]
    except Exception:  # openpyxl raises whatever its parsers do.
        raise Unreadable(file.name, "damaged, or not an xlsx workbook") from None
    if cut := sum(len(cell) == _EXCEL_CELL for rows in sheets.values() for row in rows for cell in row):
        notes.add(
            f"{cut:,} cells of {file.name} hold exactly {_EXCEL_CELL:,} characters, where Excel cuts a text "
            "short. Keep long texts in files, and their paths in the table."
        )
    return {
        title: [enumerate(([unescape(cell) for cell in row] for row in rows), 1)]
        for title, rows in sheets.items()
        if any(map(any, rows))
    }
