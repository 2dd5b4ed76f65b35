"""CSV that is never a formula in a spreadsheet, and that reads back unchanged."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from compbench.errors import CompbenchError

# Text that a spreadsheet would evaluate gains an apostrophe. So does text that looks as if it had gained one,
# which makes the step reversible.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def table_csv(rows: Iterable[Mapping[str, object]], columns: Sequence[str] | None = None) -> str:
    """Rows as CSV. The columns default to the first row's keys; None and NaN are empty cells."""
    rows = list(rows)
    names = columns or list(rows[0] if rows else ())
    return csv_lines([names, *([row.get(name) for name in names] for row in rows)])


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    return "".join((",".join(map(_cell, row)) or '""') + "\n" for row in rows)


def read_table(path: Path) -> list[dict[str, str]]:
    """What `table_csv` wrote, every cell as text."""
    lines = _lines(path)
    header = [_text(cell) for cell in next(lines, [])]
    return [dict(zip(header, map(_text, line), strict=True)) for line in lines]


def matrix_csv(
    corner: str, rows: Sequence[str], columns: Sequence[str], values: NDArray[np.floating]
) -> Iterator[bytes]:
    """A labelled matrix as CSV, a line at a time, with floats that read back to the bit."""
    yield _encoded(csv_lines([[corner, *columns]]))
    for label, line in zip(rows, np.ascontiguousarray(values, np.float64), strict=True):
        yield b"%b,%b\n" % (_encoded(_cell(label)), _numbers(line))


def read_matrix(path: Path) -> tuple[list[str], list[str], NDArray[np.float64]]:
    """What `matrix_csv` wrote: the rows' labels, the columns' labels, and the values."""
    lines = _lines(path)
    columns = [_text(cell) for cell in next(lines, [])[1:]]
    labels, values = [], []
    for label, *cells in lines:
        labels.append(_text(label))
        try:
            values.append(np.array(cells, np.float64))
        except ValueError as error:
            raise CompbenchError(f"{path} is damaged: {error}.") from error
    return labels, columns, np.array(values).reshape(len(labels), len(columns))


def _numbers(line: NDArray[np.float64]) -> bytes:
    if not np.isfinite(line).all():
        return ",".join(map(repr, line.tolist())).encode()
    # A JSON array is a CSV line in brackets, and orjson prints floats some twenty times faster than repr.
    return (orjson.dumps(line, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b",").replace(b".0,", b",")[:-1]


def _cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    text = f"'{value}" if _FORMULA.match(value) else value
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def _lines(path: Path) -> Iterator[list[str]]:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            width = None
            for number, line in enumerate(filter(None, csv.reader(file, strict=True)), 1):
                width = width or len(line)
                if len(line) != width:
                    raise CompbenchError(f"{path} is damaged: row {number} has {len(line)} cells of {width}.")
                yield line
    except FileNotFoundError as error:
        raise CompbenchError(f"{path} is missing.") from error
    except (csv.Error, UnicodeDecodeError) as error:
        raise CompbenchError(f"{path} is damaged: {error}.") from error
