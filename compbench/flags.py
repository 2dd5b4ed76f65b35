"""How a command's option is declared, and the options for reading a corpus, which all commands share."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

Location = str | os.PathLike[str]


@dataclass(frozen=True)
class Flag:
    """Annotates a field of a settings class, from which come the flag, the keyword and their help."""

    help: str
    #: What the value is called in --help. N and SECONDS are numbers, and `PATH_NAMES` are paths.
    metavar: str = "NAME"
    #: Whether the flag may be given several times.
    repeats: bool = False
    #: The least that a number may be.
    least: float | None = None
    #: Its names on the command line, if they are not just the field's.
    names: tuple[str, ...] = ()

    @property
    def is_path(self) -> bool:
        return self.metavar.strip("[].") in PATH_NAMES


PATH_NAMES = {"CORPUS", "DIR", "FILE", "KNOWN", "MODEL", "PROBLEMS", "QUESTIONED", "RUN", "TABLE"}


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """How to read a corpus. The defaults detect everything."""

    include: Annotated[Sequence[str], Flag("Read only the files that match.", "GLOB", repeats=True)] = ()
    encoding: Annotated[str | None, Flag("The files' encoding. [default: detected]")] = None
    labels: Annotated[Location | None, Flag("A table that gives each file's author.", "TABLE")] = None
    author_column: Annotated[
        str | None,
        Flag("A table's column of authors. For files: parts of their names (1, 1-2), metadata or layout."),
    ] = None
    text_column: Annotated[str | None, Flag("A table's column of texts or paths.")] = None
    title_column: Annotated[str | None, Flag("A table's column of titles.")] = None


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")
