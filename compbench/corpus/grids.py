"""Table files as rows of strings. No cell is read as a number or as missing, so `NA` and `007` survive."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from compbench.corpus.files import File, Unreadable
from compbench.corpus.limits import TABLE_BYTES, check_size
from compbench.corpus.notes import Notes

#: A row's number as its user sees it, and its cells.
Row = tuple[int, list[str]]
Grid = Iterator[Row]

_DELIMITED = frozenset({".csv", ".tsv", ".tab"})
_JSON = frozenset({".jsonl", ".ndjson", ".json"})
_EXCEL_CELL = 32_767


def is_table(file: File) -> bool:
    return file.suffix in _DELIMITED | _JSON | {".parquet", ".xlsx", ".xlsm", ".xls", ".ods"}


def grids_of(file: File, encoding: str | None, notes: Notes) -> Iterator[Grid]:
    """The ways to read a file, one for each delimiter or sheet. The header tells which is meant."""
    if file.suffix in (".xls", ".ods"):
        raise Unreadable(file.name, f"{file.suffix} is not read; save it as xlsx or CSV")
    if file.suffix in (".xlsx", ".xlsm"):
        yield from _sheets(file, notes)
    elif file.suffix == ".parquet":
        yield _parquet(file)
    elif file.suffix in _JSON:
        yield _json(file.name, file.text(encoding, TABLE_BYTES), notes)
    else:
        text = file.text(encoding, TABLE_BYTES)
        for delimiter in ",;\t|" if file.suffix == ".csv" else "\t,;|":
            yield _delimited(file.name, text, delimiter)


def grid_of_frame(frame: Any) -> Grid:
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    return _grid(frame.columns, frame.astype(object).where(frame.notna(), None).itertuples(index=False))


def _grid(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Grid:
    yield 0, [_cell(name) for name in header]
    yield from ((number, [_cell(value) for value in row]) for number, row in enumerate(rows, 1))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _delimited(name: str, text: str, delimiter: str) -> Grid:
    csv.field_size_limit(2**31 - 1)
    lines = [line + "\n" for line in text.split("\n")]
    spaced = lines[0].count(delimiter) == lines[0].count(f"{delimiter} ") > 0
    rows, fault = _parse(lines, delimiter=delimiter, skipinitialspace=spaced)
    if fault and delimiter == "\t":
        # Plain TSV has no quoting, and its texts may open with a quotation mark.
        rows, fault = _parse(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)
    yield from enumerate(rows, 1)
    if fault:
        raise Unreadable(name, f"row {len(rows) + 1} has a stray or unclosed quotation mark")


def _parse(lines: list[str], **dialect: Any) -> tuple[list[list[str]], bool]:
    """The rows up to the first fault, and whether there was one."""
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(lines, strict=True, **dialect))
    except csv.Error:
        return rows, True
    return rows, False


def _json(name: str, text: str, notes: Notes) -> Grid:
    """JSON Lines, or one array of objects."""
    records: dict[int, dict[str, object]] = {}
    is_array = text.lstrip().startswith("[")
    for number, line in enumerate([text] if is_array else text.split("\n"), 1):
        try:
            value = (
                json.loads(line.rstrip(", "), parse_int=str, parse_float=str, strict=False)
                if line.strip()
                else []
            )
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, dict):
            records[number] = value
        elif isinstance(value, list) and all(isinstance(record, dict) for record in value):
            records |= enumerate(value, number)
        else:
            notes.leave_out(f"{name} line {number}", "not a JSON object")
    if not records:
        raise Unreadable(name, "not JSON Lines, nor an array of JSON objects")
    lowered = {number: {key.lower(): record[key] for key in record} for number, record in records.items()}
    header = list(dict.fromkeys(key for record in lowered.values() for key in record))
    yield 0, header
    yield from ((number, [_cell(record.get(key)) for key in header]) for number, record in lowered.items())


def _parquet(file: File) -> Grid:
    import pyarrow
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.read(TABLE_BYTES)))
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_size(file.name, sum(group.total_byte_size for group in groups), TABLE_BYTES)
        table = parquet.read(use_threads=False)
    except (pyarrow.ArrowException, OSError):
        raise Unreadable(file.name, "damaged, or not Parquet") from None
    return _grid(table.column_names, zip(*(column.to_pylist() for column in table.columns), strict=True))


def _sheets(file: File, notes: Notes) -> Iterator[Grid]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    from compbench.corpus.archives import zip_members

    data = file.read(TABLE_BYTES)
    zip_members(file.name, data)  # for its limit on expansion
    sheets = []
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            sheets.append([[_cell(value) for value in row] for row in sheet.iter_rows(values_only=True)])
    except Exception:  # openpyxl raises whatever its parsers do.
        raise Unreadable(file.name, "damaged, or not an xlsx workbook") from None
    if cut := sum(len(cell) == _EXCEL_CELL for rows in sheets for row in rows for cell in row):
        notes.add(
            f"{cut:,} cells of {file.name} hold exactly {_EXCEL_CELL:,} characters, where Excel cuts a text "
            "short. Keep long texts in files, and their paths in the table."
        )
    for rows in sheets:
        yield enumerate(([unescape(cell) for cell in row] for row in rows), 1)
