"""One file, on disk or in an archive, and its bytes as text."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from compbench.corpus.limits import DOCUMENT_BYTES, check_size
from compbench.errors import CompbenchError

_PATH = re.compile(r"[!-~]*[/\\][!-~]*|(\S+ ){0,8}\S+\.[A-Za-z][A-Za-z0-9]{1,6}")


@dataclass(frozen=True)
class File:
    #: Its path within a folder or archive, with forward slashes.
    name: str
    size: int
    load: Callable[[], bytes]

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "File":
        path = Path(path).expanduser()
        if not path.exists():
            raise CompbenchError(f"There is no file or folder {path}.")
        if path.is_dir():
            raise CompbenchError(f"{path} is a folder, and a file is needed here.")
        name = tidy_name(path.as_posix())
        if path.is_file():
            return cls(name, path.stat().st_size, path.read_bytes)
        # A pipe tells its size only by being read.
        with path.open("rb") as stream:
            data = stream.read(DOCUMENT_BYTES + 1)
        check_size(name, len(data))
        return cls(name, len(data), lambda: data)

    @property
    def basename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def suffix(self) -> str:
        """In lower case, with its dot. What follows the dot in `A. Smith` or `part.1` is no suffix."""
        _, dot, ending = self.basename.rpartition(".")
        return (
            f".{ending.lower()}"
            if dot and ending.isascii() and ending.isalnum() and not ending.isdigit()
            else ""
        )

    @property
    def stem(self) -> str:
        return self.basename[: len(self.basename) - len(self.suffix)]

    def read(self, limit: int = DOCUMENT_BYTES) -> bytes:
        check_size(self.name, self.size, limit)
        try:
            return self.load()
        except OSError as error:
            raise Unreadable(self.name, error.strerror or str(error)) from None

    def text(self, encoding: str | None = None, limit: int = DOCUMENT_BYTES) -> str:
        return decode(self.name, self.read(limit), encoding)[0]


class Unreadable(CompbenchError):
    """A fault in one file. Among many files, it leaves only that one out."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"Cannot read {self.name}: {self.reason}."


def decode(name: str, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, in NFC with LF line ends, and the name of its encoding."""
    import chardet

    encoding = encoding or chardet.detect(data, max_bytes=len(data) or 1)["encoding"]
    if encoding is None:
        raise Unreadable(name, "not text; --units bytes reads any file")
    try:
        return tidy_text(data.decode(encoding)), encoding.lower()
    except UnicodeError:
        raise Unreadable(name, f"not valid {encoding}; give the right --encoding") from None


def tidy_text(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    # By lines, since one combining mark sends all the text around it down the slow path.
    return "\n".join([normalize("NFC", line) for line in text.removeprefix("\ufeff").split("\n")])


def tidy_name(name: str) -> str:
    """macOS stores names in NFD, and a name on Linux may be no valid UTF-8."""
    return normalize("NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """A file's decoded text, with any markup left in."""
    return File.at(path).text(encoding)


def looks_like_path(value: str) -> bool:
    return len(value) < 1024 and _PATH.fullmatch(value) is not None
