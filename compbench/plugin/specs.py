"""Specs: `name[:option=value...]`, joined by commas, with `2..8` as a sweep."""

import difflib
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from compbench.errors import CompbenchError

MAX_SWEEP = 1000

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
        choices[key] = [value]
        if ends := re.fullmatch(r"(\d+)\.\.(\d+)", value):
            first, last = int(ends[1]), int(ends[2])
            if not 0 <= last - first < MAX_SWEEP:
                raise CompbenchError(f"The sweep {setting!r} must rise, by fewer than {MAX_SWEEP} steps.")
            choices[key] = [str(step) for step in range(first, last + 1)]
    for values in itertools.product(*choices.values()):
        yield Spec(name, dict(zip(choices, values, strict=True)))
