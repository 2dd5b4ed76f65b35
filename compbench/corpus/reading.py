"""The options of the reading layer."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from unicodedata import normalize

from compbench.errors import CompbenchError
from compbench.flags import ReadingOptions


@dataclass(frozen=True, kw_only=True)
class Reading(ReadingOptions):
    """The user's options, checked, and what the units ask of the reading."""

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
        """Does a glob match the file's name or the end of its path, in any case?"""
        globs = (normalize("NFC", glob).lower().removeprefix("**/") for glob in self.include)
        return not self.include or any(fnmatchcase(f"/{name.lower()}", f"*/{glob}") for glob in globs)
