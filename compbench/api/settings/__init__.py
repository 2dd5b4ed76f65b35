"""The options that commands share. A field is at once a flag, a keyword, their help and part of run.json."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, get_args

from compbench.errors import CompbenchError
from compbench.flags import Flag, Location, ReadingOptions, flag_of
from compbench.plugin.registry import PluginFiles, Wanted

#: Called with each sentence or table that the command line prints.
Say = Callable[[Any], None]
#: Called with what is being done, the share that is done, and the seconds left.
OnProgress = Callable[[str, float, float], None]
Specs = Wanted | Iterable[Wanted] | None
Names = str | Sequence[str] | None
Size = int | str | None
Sizes = Size | Iterable[int | str]

PUBLIC = "public:"
CORPUS = Flag("A folder, an archive, a table or public:NAME.", "CORPUS")
DEMO = Flag("A folder, an archive, a table or public:NAME. [default: a demo corpus]", "[CORPUS]")


@dataclass(frozen=True, kw_only=True)
class Output:
    out: Annotated[Location | None, Flag("Where results go. [default: under compbench-runs/]", "DIR")] = None
    say: Say = lambda item: None
    on_progress: OnProgress | None = None


@dataclass(frozen=True, kw_only=True)
class Computing:
    """How the work is done. None of it changes a result."""

    jobs: Annotated[int | None, Flag("Worker processes. [default: all cores]", "N", least=1)] = None
    scheduler: Annotated[Any, Flag("Compress on a Dask cluster.", "ADDRESS")] = None
    timeout: Annotated[
        float, Flag("How long past its due a compressor counts as hung.", "SECONDS", least=0.1)
    ] = 60.0
    no_cache: Annotated[bool, Flag("Neither read nor write the cache.")] = False


@dataclass(frozen=True, kw_only=True)
class Settings(ReadingOptions, Output):
    #: The names of the arguments that the caller gave.
    given: frozenset[str] = field(default=frozenset(), init=False)

    def __post_init__(self) -> None:
        for name, flag in self.flags().items():
            value = getattr(self, name)
            if (
                flag.least is not None
                and value is not None
                and not (isinstance(value, Real) and float(value) >= flag.least)
            ):
                raise CompbenchError(f"{flag_of(name)} must be {flag.least:g} or more, not {value!r}.")

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        """The command's own first, and then those that it shares."""
        hints = (item for base in cls.__mro__ for item in vars(base).get("__annotations__", {}).items())
        found: dict[str, Flag] = {}
        for name, hint in hints:
            if flags := [each for each in get_args(hint) if isinstance(each, Flag)]:
                found.setdefault(name, flags[0])
        return found

    def saved(self) -> dict[str, dict[str, Any]]:
        """As run.json holds them. Texts that came as Python objects are saved as None."""
        computing, output = ({each.name for each in fields(kind)} for kind in (Computing, Output))
        plain = {name: _plain(getattr(self, name), flag) for name, flag in self.flags().items()}
        return {
            "settings": {
                name: plain[name]
                for name in plain
                if name not in {*computing, *output, "from_run", "dry_run"}
            },
            "computing": {name: plain[name] for name in plain if name in computing},
        }


@dataclass(frozen=True, kw_only=True)
class MethodSettings(Settings, Computing):
    plugin: Annotated[PluginFiles, Flag("A .py or .toml file of plugins.", "FILE", repeats=True)] = None
    language: Annotated[
        str | None, Flag("The language or spaCy model, for tagging. [default: detected]", "CODE")
    ] = None


@dataclass(frozen=True, kw_only=True)
class TrialSettings(MethodSettings):
    seed: Annotated[int, Flag("Decides every random choice.", "N", least=0)] = 0
    keep_duplicates: Annotated[
        bool, Flag("Let a text meet its own duplicates, as a published split may.")
    ] = False
    group_by: Annotated[
        str | None, Flag("Keep texts that share this value, such as a series, on one side.", "COLUMN")
    ] = None


def _plain(value: Any, flag: Flag) -> Any:
    if flag.repeats and isinstance(value, list | tuple):
        return [_plain(item, flag) for item in value]
    if flag.is_path:
        if isinstance(value, str | os.PathLike) and os.fspath(value).startswith(PUBLIC):
            return os.fspath(value)
        named = isinstance(value, str | os.PathLike) and os.path.exists(path := os.path.expanduser(value))  # noqa: PTH110, PTH111
        return str(Path(path).absolute()) if named else None
    if value is None or isinstance(value, str | int | float):
        return value
    return (
        value.item()
        if hasattr(value, "item")
        else getattr(value, "name" if isinstance(value, type) else "spec", str(value))
    )
