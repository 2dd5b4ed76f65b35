"""One file, on disk or in an archive."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from compbench.corpus.decoding import Unreadable, decode, tidy_text
from compbench.corpus.limits import DOCUMENT_BYTES, MIB, check_expansion, check_size, most_unpacked
from compbench.corpus.notes import Notes
from compbench.errors import CompbenchError

__all__ = ["File", "Unreadable", "looks_like_path", "tidy_name", "tidy_text"]

_PATH = re.compile(r"[!-~]*[/\\][!-~]*|(\S+ ){0,8}\S+\.[A-Za-z][A-Za-z0-9]{1,6}")
_PACKED_NAME = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)
_PACKED = re.compile(rb"(\x1f\x8b\x08)|(BZh[1-9]1AY&SY)|(\xfd7zXZ\0)")
#: A Maildir names a message by its time of arrival, and ends with the host's name.
_MAILDIR_MESSAGE = re.compile(r"(^|/)((cur|new)/\d{9,}\.|\d{9,}\.(M\d+P\d+|\d+_\d+\.))[^/]*$")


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

    @cached_property
    def suffix(self) -> str:
        """In lower case, with its dot; `.txt` for `a.txt.gz`. `A. Smith` and `part.1` have none."""
        _, dot, ending = _PACKED_NAME.sub("", self.basename).rpartition(".")
        is_suffix = dot and ending.isascii() and ending.isalnum() and not ending.isdigit()
        return f".{ending.lower()}" if is_suffix and not self.in_maildir else ""

    @property
    def stem(self) -> str:
        name = _PACKED_NAME.sub("", self.basename)
        return name[: len(name) - len(self.suffix)]

    @property
    def in_maildir(self) -> bool:
        return _MAILDIR_MESSAGE.search(self.name) is not None

    def stored(self, limit: int = DOCUMENT_BYTES) -> bytes:
        check_size(self.name, self.size, limit)
        try:
            return self.load()
        except OSError as error:
            raise Unreadable(self.name, error.strerror or str(error)) from None

    def read(self, limit: int = DOCUMENT_BYTES) -> bytes:
        """The content, unpacked if gzip, bzip2 or xz packed it."""
        data = self.stored(limit)
        if not (packed := _PACKED.match(data)):
            return data
        module = gzip if packed[1] else bz2 if packed[2] else lzma
        content = io.BytesIO()
        try:
            with module.open(io.BytesIO(data)) as stream:
                while content.tell() <= min(limit, most_unpacked(len(data))) and (chunk := stream.read(MIB)):
                    content.write(chunk)
        except (OSError, EOFError, zlib.error, lzma.LZMAError, MemoryError):
            raise Unreadable(self.name, "a damaged compressed file") from None
        check_expansion(self.name, len(data), content.tell())
        check_size(self.name, content.tell(), limit)
        return content.getvalue()

    def text(
        self, encoding: str | None = None, limit: int = DOCUMENT_BYTES, notes: Notes | None = None
    ) -> str:
        return decode(self.name, self.read(limit), encoding, notes)[0]


def tidy_name(name: str) -> str:
    """macOS stores names in NFD, and a name on Linux may be no valid UTF-8."""
    return normalize("NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))


def looks_like_path(value: str) -> bool:
    return len(value) < 1024 and _PATH.fullmatch(value) is not None
