"""Values of any type, and the records of a JSON file, as the text of a table's cells."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from compbench.corpus.files import Unreadable
from compbench.corpus.notes import Notes

#: The fields that stand for a whole object, in order of preference.
_MAIN_FIELDS = (
    "name",
    "text",
    "body",
    "content",
    "value",
    "raw",
    "rendered",
    "screen_name",
    "username",
    "login",
)
_DEEPEST = 4


def cell_of(value: object, depth: int = 0) -> str:
    """A list gives a line for each item, and an object its name or its text. Missing values are empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or type(value).__name__ in ("NAType", "NaTType") or depth > _DEEPEST:
        return ""
    if isinstance(value, Mapping):
        fields = {str(key).lower(): item for key, item in value.items()}
        main = next((key for key in _MAIN_FIELDS if fields.get(key)), None)
        text = cell_of(fields.get(main or ""), depth + 1)
        if main == "rendered":
            # WordPress's word for HTML.
            from compbench.corpus.formats.web import html_text

            return html_text("A rendered text", text)
        return text
    if isinstance(value, Iterable):
        return "\n".join(cell_of(item, depth + 1) for item in value)
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value != value else str(value)


def json_records(name: str, text: str, notes: Notes) -> dict[int, dict[str, str]]:
    """JSON Lines, an array of objects, one object, or an object around such an array, by number."""
    whole = _parsed(text)
    if isinstance(whole, dict):
        arrays = [value for value in whole.values() if _are_objects(value) and len(value[0]) > 1]
        is_record = not {"text", "content", "body"}.isdisjoint(key.lower() for key in whole)
        whole = arrays[0] if len(arrays) == 1 and not is_record else [whole]
    records: dict[int, dict[str, Any]] = dict(enumerate(whole, 1)) if _are_objects(whole) else {}
    for number, line in enumerate(text.split("\n") if whole is None else (), 1):
        if isinstance(record := _parsed(line), dict):
            records[number] = record
        elif line.strip(" \t[]"):
            notes.leave_out(f"{name} line {number}", "not a JSON object")
    if not records:
        raise Unreadable(name, "not JSON Lines, nor an array of JSON objects")
    return {number: dict(_cells(record)) for number, record in records.items()}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.rstrip(", \n"), parse_int=str, parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return None


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _cells(record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """An object's fields are columns too, such as `author.id`."""
    for key, value in record.items():
        if (cell := cell_of(value)) or not isinstance(value, dict):
            yield key.lower(), cell
        if isinstance(value, dict):
            yield from ((f"{key}.{field}".lower(), cell_of(item)) for field, item in value.items())
