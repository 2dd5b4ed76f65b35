"""The options of the reading layer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from unicodedata import normalize

from compbench.errors import CompbenchError


@dataclass(frozen=True)
class Reading:
    """How to read a corpus. The defaults detect everything."""

    #: Globs; a file is read if one matches its name or the end of its path, in any case.
    include: Sequence[str] = ()
    encoding: str | None = None
    #: A table that gives each file's author.
    labels: str | os.PathLike[str] | None = None
    author_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    #: Take every file as it is stored, one Latin-1 character a byte.
    as_stored: bool = False

    def __post_init__(self) -> None:
        globs = [self.include] if isinstance(self.include, str) else self.include or ()
        object.__setattr__(self, "include", tuple(globs))
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise CompbenchError(
                    f"Unknown encoding {self.encoding!r}. Usual names are utf-8, utf-16, cp1252 and koi8-r."
                ) from None

    def includes(self, name: str) -> bool:
        globs = (normalize("NFC", glob).lower().removeprefix("**/") for glob in self.include)
        return not self.include or any(fnmatchcase(f"/{name.lower()}", f"*/{glob}") for glob in globs)
