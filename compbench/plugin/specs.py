"""Specs: `name[:option=value...]`, joined by commas, with `2..8` or `200..2000/200` as a sweep."""

import difflib
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from compbench.errors import CompbenchError

MAX_SWEEP = 1000
_NUMBER = r"(\d{1,20}(?:\.\d{1,7})?)"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?:/{_NUMBER})?")

Named = TypeVar("Named")


@dataclass(frozen=True)
class Spec:
    name: str
    options: Mapping[str, str]

    def __str__(self) -> str:
        return ":".join([self.name, *(f"{key}={value}" for key, value in self.options.items())])


def split_names(given: str | Iterable[str]) -> list[str]:
    """The distinct items of a comma-separated string, or of several."""
    parts = (given if isinstance(given, str) else ",".join(given)).split(",")
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def parse_specs(given: str | Iterable[str]) -> list[Spec]:
    """One spec for each item, and for each point of a sweep."""
    return [spec for text in split_names(given) for spec in _sweep(text)]


def look_up(name: str, known: Mapping[str, Named], kind: str) -> Named:
    """`known[name]`, or an error that says what exists."""
    if name in known:
        return known[name]
    close = difflib.get_close_matches(name.lower(), known, n=1)
    hint = f"Did you mean {close[0]!r}? " if close else ""
    raise CompbenchError(f"Unknown {kind} {name!r}. {hint}Choose from: {', '.join(known)}.")


def _sweep(text: str) -> Iterator[Spec]:
    # A colon starts an option only before `key=`, so that a value may hold one, as a Windows path does.
    name, *settings = re.split(r":(?=[\w-]+=)", text)
    if ":" in name:
        raise CompbenchError(f"Cannot read the spec {text!r}: write it as name:option=value.")
    choices: dict[str, list[str]] = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        key = key.replace("-", "_")
        if key in choices:
            raise CompbenchError(f"The spec {text!r} sets {key} twice.")
        choices[key] = _values(setting, value)
    if (count := math.prod(map(len, choices.values()))) > MAX_SWEEP:
        raise CompbenchError(f"The spec {text!r} sweeps {count:,} settings, and the limit is {MAX_SWEEP:,}.")
    for values in itertools.product(*choices.values()):
        yield Spec(name, dict(zip(choices, values, strict=True)))


def _values(setting: str, value: str) -> list[str]:
    if not (found := _RANGE.fullmatch(value)):
        return [value]
    first, last, step = map(Decimal, found.groups("1"))
    if last < first or not step:
        raise CompbenchError(f"The sweep {setting!r} must rise.")
    if (count := int((last - first) // step) + 1) > MAX_SWEEP or (not found[3] and (first % 1 or last % 1)):
        raise CompbenchError(
            f"The sweep {setting!r} needs a step that gives at most {MAX_SWEEP:,} values, "
            "as in 200..2000/200 or 0.5..0.9/0.1."
        )
    return [f"{(first + step * number).normalize():f}" for number in range(count)]
