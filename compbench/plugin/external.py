"""External programs as compressors: each is a table in a TOML file."""

import hashlib
import math
import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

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
        reach = self.recipe.block or self.recipe.window
        if reach is None:
            return None
        return math.inf if reach == "unlimited" else parse_count(self._fill(str(reach)))

    def seen(self, reference_length: int) -> float | None:
        return (
            reference_length % self.window
            if self.recipe.block and self.window
            else super().seen(reference_length)
        )

    def memory_needed(self, length: int) -> int:
        return parse_count(self._fill(str(self.recipe.memory))) + 16 * length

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
        scripts = [Path(path) for path in map(self._fill, self.recipe.compress) if Path(path).is_absolute()]
        files = [Path(self.executable), *filter(Path.is_file, scripts)]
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
        options = {key: Option(**settings) for key, settings in recipe.options.items()}
    except (TypeError, AttributeError):
        keys = ", ".join(key.name for key in fields(Recipe))
        raise CompbenchError(
            f"{path}: [{name}] needs `program` and `compress`; its keys are {keys}."
        ) from None
    for key in ("compress", "decompress", "version"):
        arguments = getattr(recipe, key) or []
        if not isinstance(arguments, list) or not all(isinstance(argument, str) for argument in arguments):
            raise CompbenchError(
                f'{path}: `{key}` of [{name}] must be a list of arguments, such as ["-9", "-c"].'
            )
    members = {"name": name, "recipe": recipe, "home": path.parent, "__doc__": recipe.about}
    return type(name, (Program,), members | options)
