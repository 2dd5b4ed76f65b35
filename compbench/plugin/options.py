"""Typed, range-checked options, for compressors, baselines and verifiers alike."""

import math
import re
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

from compbench.errors import CompbenchError, Unavailable

KiB, MiB, GiB = 1 << 10, 1 << 20, 1 << 30
_SUFFIXES = {"": 1, "k": 10**3, "kb": 10**3, "m": 10**6, "mb": 10**6, "g": 10**9, "gb": 10**9}
_SUFFIXES |= {"kib": KiB, "mib": MiB, "gib": GiB}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Value = TypeVar("Value", bool, int, float, str)


def parse_count(text: str) -> int:
    """Read a whole number such as `5000`, `1e3`, `2.5k` or `64MiB`."""
    from fractions import Fraction

    number = r"[-+]?(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[-+]?\d\d?)?"
    match = re.fullmatch(rf"({number}) ?([a-z]*)", text.strip().lower())
    if match and re.fullmatch(r"[1-9]\d{0,2}\.000", match[0]):
        raise CompbenchError(f"{text!r} may mean thousands or not: write it with no point")
    if match and match[2] in _SUFFIXES and (count := Fraction(match[1]) * _SUFFIXES[match[2]]) % 1 == 0:
        return int(count)
    raise CompbenchError(f"{text!r} is not a whole number such as 5000, 100k or 64MiB")


def show_value(value: object) -> str:
    """Write a value as a spec would."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and value:
        for name, unit in (("GiB", GiB), ("MiB", MiB), ("KiB", KiB)):
            if value % unit == 0:
                return f"{value // unit}{name}"
    return str(value)


class Option(Generic[Value]):
    """A setting declared in a class body, as in `level = Option(9, 1, 9)`. Its default gives its type."""

    def __init__(
        self,
        default: Value,
        low: float | None = None,
        high: float | None = None,
        *,
        choices: Sequence[Value] = (),
        help: str = "",
    ) -> None:
        self.default: Value = default
        self.choices: Sequence[Value] = choices
        self.low, self.high, self.help = low, high, help

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Value: ...
    def __get__(self, instance: object, owner: type) -> Self | Value:
        return self if instance is None else self.default

    @property
    def allowed(self) -> str:
        """The values that this option takes, in words."""
        if self.choices:
            return " or ".join(map(show_value, self.choices))
        if self.low is not None and self.high is not None:
            return f"{show_value(self.low)} to {show_value(self.high)}"
        if self.low is not None:
            return f"{show_value(self.low)} or more"
        if self.high is not None:
            return f"up to {show_value(self.high)}"
        return {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[
            type(self.default)
        ]

    def parse(self, given: object) -> Value:
        """The typed value; raises ValueError or KeyError if it is not allowed."""
        readers: dict[type, Any] = {bool: lambda text: _TRUTHS[text.lower()], int: parse_count, float: float}
        value: Value = readers.get(type(self.default), str)(str(given))
        if self.choices and value not in self.choices:
            raise ValueError(value)
        if not isinstance(value, str):
            low = -math.inf if self.low is None else self.low
            high = math.inf if self.high is None else self.high
            if not (low <= value <= high and math.isfinite(value)):
                raise ValueError(value)
        return value


class Configurable:
    """Anything that a spec can name: `name[:option=value...]`."""

    name: ClassVar[str]
    #: The packages that it needs. Their versions are recorded; a missing one makes it unavailable.
    requires: ClassVar[tuple[str, ...]] = ()

    def __init__(self, **given: object) -> None:
        declared = self.declared_options()
        for key, value in given.items():
            if key not in declared:
                known = f"its options are {', '.join(declared)}" if declared else "it takes none"
                raise CompbenchError(f"{self.name} has no option {key!r}; {known}")
            try:
                setattr(self, key, declared[key].parse(value))
            except (ValueError, KeyError):
                allowed = declared[key].allowed
                raise CompbenchError(f"{self.name}: {key} must be {allowed}, not {value!r}") from None

    @classmethod
    def declared_options(cls) -> dict[str, Option[Any]]:
        members = {key: value for base in reversed(cls.__mro__) for key, value in vars(base).items()}
        return {key: value for key, value in members.items() if isinstance(value, Option)}

    @property
    def options(self) -> dict[str, Any]:
        """Every option's resolved value."""
        return {key: getattr(self, key) for key in self.declared_options()}

    @property
    def given_options(self) -> dict[str, str]:
        """The options that differ from their defaults, as a spec writes them."""
        declared = self.declared_options()
        return {
            key: show_value(value) for key, value in self.options.items() if value != declared[key].default
        }

    @property
    def spec(self) -> str:
        """The spec that names this, with every option spelt out."""
        return ":".join([self.name, *(f"{key}={show_value(value)}" for key, value in self.options.items())])

    def version(self) -> str:
        """The implementation behind its results. Raises `Unavailable` if it is missing."""
        from importlib import metadata

        try:
            return ", ".join(f"{package} {metadata.version(package)}" for package in self.requires)
        except metadata.PackageNotFoundError as error:
            raise Unavailable(f"needs {error.name}: pip install {error.name}") from None

    def __repr__(self) -> str:
        return f"<{self.spec}>"
