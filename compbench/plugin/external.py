"""External programs as compressors: each is a table in a TOML file."""

import hashlib
import math
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NoReturn

from compbench.errors import CompbenchError, MethodFailed, Unavailable
from compbench.plugin.interface import Compressor
from compbench.plugin.options import Option, parse_count

# Every input has this name and time stamp, so that a program that stores them stores a constant.
_INPUT_NAME = "data"
_INPUT_TIME = 1_000_000_000
_VERSION_TIMEOUT = 10


@dataclass(frozen=True)
class Recipe:
    """One table of the file. docs/plugins.md describes the keys."""

    program: str | list[str]
    compress: list[str]
    decompress: list[str] | None = None
    version: list[str] = field(default_factory=lambda: ["--version"])
    suffix: str = ".out"
    window: str | int | None = None
    block: str | int | None = None
    memory: str | int = "64MiB"
    timeout: float = 3600
    unset: list[str] = field(default_factory=list)
    install: str = ""
    about: str = ""
    options: dict[str, dict[str, Any]] = field(default_factory=dict)


class Program(Compressor):
    """Runs a recipe, with no shell, in a private temporary folder."""

    groups = ("external",)
    recipe: ClassVar[Recipe]
    #: The folder of the TOML file, against which a relative path to the program is resolved.
    home: ClassVar[Path]

    @cached_property
    def executable(self) -> str:
        names = [self.recipe.program] if isinstance(self.recipe.program, str) else self.recipe.program
        for name in names:
            if found := shutil.which(self.home / name if os.sep in name or "/" in name else name):
                return str(Path(found).absolute())
        raise Unavailable(f"{' or '.join(names)} is not on PATH: {self.recipe.install or 'install it'}")

    def compress(self, data: bytes) -> bytes:
        return self._convert(self.recipe.compress, data, _INPUT_NAME, f"packed{self.recipe.suffix}")

    def decompress(self, data: bytes) -> bytes:
        if self.recipe.decompress is None:
            raise NotImplementedError(f"{self.name} has no decompress command")
        return self._convert(self.recipe.decompress, data, f"packed{self.recipe.suffix}", _INPUT_NAME)

    @property
    def window(self) -> float | None:
        limits = [self.amount(limit) for limit in (self.recipe.window, self.recipe.block) if limit]
        return min(limits, default=None)

    def seen(self, reference_length: int) -> float | None:
        if self.recipe.block:
            reference_length = int(reference_length % self.amount(self.recipe.block))
        return super().seen(reference_length)

    def memory_needed(self, length: int) -> int:
        return int(self.amount(self.recipe.memory)) + 16 * length

    def amount(self, size: str | int) -> float:
        """One of the recipe's sizes, in bytes."""
        return math.inf if size == "unlimited" else parse_count(self._fill(str(size)))

    @property
    def command(self) -> list[str]:
        """What is run to compress, with `{input}` and `{output}` left as they are."""
        return [self.executable, *map(self._fill, self.recipe.compress)]

    def version(self) -> str:
        with tempfile.TemporaryDirectory(prefix="compbench-") as folder:
            try:
                done = self._call(self.recipe.version, b"", folder, _VERSION_TIMEOUT)
            except (MethodFailed, OSError) as error:
                raise Unavailable(f"{self.executable} does not run: {error}") from None
        number = re.search(rb"\d+(\.\d+)+", done.stdout + done.stderr)
        return f"{Path(self.executable).name} {number[0].decode() if number else '(no version given)'}"

    def fingerprint(self) -> str:
        # A script that an interpreter runs decides the sizes as much as the interpreter does.
        files = [path for path in map(Path, self.command) if path.is_absolute() and path.is_file()]
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

    def _fill(self, template: str, **names: str) -> str:
        values = self.options | {"here": self.home} | names
        return re.sub(r"\{(\w+)\}", lambda match: str(values.get(match[1], match[0])), template)

    def _convert(self, template: list[str], data: bytes, source: str, target: str) -> bytes:
        reads_file, writes_file = (any(mark in part for part in template) for mark in ("{input}", "{output}"))
        arguments = [self._fill(part, input=source, output=target) for part in template]
        with tempfile.TemporaryDirectory(prefix="compbench-") as folder:
            if reads_file:
                Path(folder, source).write_bytes(data)
                os.utime(Path(folder, source), (_INPUT_TIME, _INPUT_TIME))
            done = self._call(arguments, b"" if reads_file else data, folder, self.recipe.timeout)
            if done.returncode:
                said = (done.stderr or done.stdout).decode(errors="replace").strip()[-200:]
                raise MethodFailed(f"{self.executable} exited with status {done.returncode}: {said}")
            if writes_file and not Path(folder, target).exists():
                raise MethodFailed(f"{self.executable} wrote no file {target}")
            return Path(folder, target).read_bytes() if writes_file else done.stdout

    def _call(
        self, arguments: list[str], data: bytes, folder: str, timeout: float
    ) -> subprocess.CompletedProcess[bytes]:
        environment = {key: value for key, value in os.environ.items() if key not in self.recipe.unset}
        try:
            return subprocess.run(
                [self.executable, *arguments],
                input=data,
                capture_output=True,
                cwd=folder,
                env=environment,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            raise MethodFailed(f"{self.executable} gave no answer in {timeout:g} s") from None


def programs_in(path: Path, source: bytes) -> list[type[Compressor]]:
    """A compressor class for each table of a TOML file."""
    try:
        tables = tomllib.loads(source.decode("utf-8-sig"))
    except ValueError as error:
        raise CompbenchError(f"{path} is not TOML in UTF-8: {error}") from None
    return [_program(path, name, table) for name, table in tables.items()]


def _program(path: Path, name: str, table: Any) -> type[Compressor]:
    try:
        recipe = Recipe(**table)
    except TypeError:
        keys = ", ".join(key.name for key in fields(Recipe))
        raise CompbenchError(
            f"{path}: [{name}] needs `program` and `compress`; its keys are {keys}."
        ) from None

    def refuse(key: str, wanted: str) -> NoReturn:
        raise CompbenchError(f"{path}: `{key}` of [{name}] must be {wanted}.")

    for key, value in table.items():
        fits, wanted = _KINDS[key]
        if not fits(value):
            refuse(key, f"{wanted}, not {value!r}")
    options = {key: _option(settings) for key, settings in recipe.options.items()}
    for key, option in options.items():
        if hasattr(Program, key) or key in ("name", "recipe", "home", "input", "output", "here"):
            refuse(f"options.{key}", "given another name, since that one is taken")
        if option is None:
            refuse(
                f"options.{key}",
                "a table such as { default = 6, low = 1, high = 9 }, with an allowed default",
            )
    members = {"name": name, "recipe": recipe, "home": path.parent, "__doc__": recipe.about}
    program: type[Program] = type(name, (Program,), members | options)
    for key in table.keys() & {"window", "block", "memory"}:
        try:
            positive = program().amount(table[key]) > 0
        except CompbenchError:
            positive = False
        if not positive or (key == "memory" and table[key] == "unlimited"):
            refuse(key, f"{_SIZE[1]}, not {table[key]!r}")
    return program


def _option(settings: Any) -> Option[Any] | None:
    try:
        option = Option(**settings)
        option.parse(option.default)
    except (TypeError, ValueError):
        return None
    bounds = [bound for bound in (option.low, option.high) if bound is not None]
    typed = isinstance(option.default, int | float | str) and isinstance(option.choices, list | tuple)
    return option if typed and all(map(_is_number, bounds)) and isinstance(option.help, str) else None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


_Kind = tuple[Callable[[Any], bool], str]
_TEXT: _Kind = (lambda value: isinstance(value, str), "text in quotes")
_ARGUMENTS: _Kind = (_is_texts, 'a list of arguments, such as ["-9", "-c"]')
_SIZE: _Kind = (lambda value: isinstance(value, str) or _is_number(value), 'a size such as 32768 or "32KiB"')
_KINDS: dict[str, _Kind] = {
    "program": (
        lambda value: bool(value) and (_is_texts(value) or _TEXT[0](value)),
        "a name or a list of names",
    ),
    "timeout": (lambda value: _is_number(value) and 0 < value <= 1e6, "seconds, such as 30, with no quotes"),
    "unset": (_is_texts, 'a list of names, such as ["GZIP"]'),
    "options": (lambda value: isinstance(value, dict), "a table of options"),
    **dict.fromkeys(("compress", "decompress", "version"), _ARGUMENTS),
    **dict.fromkeys(("window", "block", "memory"), _SIZE),
    **dict.fromkeys(("suffix", "install", "about"), _TEXT),
}
