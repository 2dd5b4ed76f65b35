"""Bytes as text. chardet alone chooses the encoding, and its doubts are passed on."""

import re
from collections.abc import Sequence
from unicodedata import normalize

from compbench.corpus.notes import Notes
from compbench.errors import CompbenchError

#: Below this confidence chardet has no answer: it gives as little to UTF-8 with a damaged byte in it, and
#: more to 60 characters in any usual code page.
LEAST_CONFIDENCE = 0.05
#: Below this, the user is told. English in damaged UTF-8 passes for Windows-1252 with up to 0.7.
FULL_CONFIDENCE = 0.8

#: A terminal's colours, and the end mark of a DOS file. They are no text, and make a short file look binary.
_CONTROLS = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")
_END_OF_FILE = b"\r\n\x1a"
#: These give other meanings to plain ASCII, and no editor saves them.
_NEVER = ("hz", "utf-7")


class Unreadable(CompbenchError):
    """A fault in one file. Among many files, it leaves only that one out."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"Cannot read {self.name}: {self.reason}."


def guess_encoding(data: bytes, among: Sequence[str] | None = None) -> tuple[str | None, float]:
    import chardet

    guess = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        # As browsers do, read what calls itself Latin-1 as Windows-1252.
        prefer_superset=not data.isascii(),
        include_encodings=among,
        exclude_encodings=_NEVER,
        no_match_encoding=None,
    )
    return guess["encoding"], guess["confidence"]


def decode(
    name: str, data: bytes, encoding: str | None = None, notes: Notes | None = None
) -> tuple[str, str]:
    """The text, in NFC with LF line ends, and the name of its encoding."""
    if b"\x1b[" in data and b"\0" not in data:
        data = _CONTROLS.sub(b"", data)
    if data.endswith(_END_OF_FILE):
        data = data[:-1]
    encoding, confidence = (encoding, 1.0) if encoding else guess_encoding(data)
    if encoding is None:
        raise Unreadable(name, "not text; --units bytes reads any file")
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(
            name, f"not valid {encoding} in line {line}; mend it, or give its --encoding"
        ) from None
    if text.isascii() and len(text) == len(data):
        return tidy_text(text), "ascii"
    if confidence < LEAST_CONFIDENCE:
        raise Unreadable(
            name, "its encoding is unclear; give --encoding, which also shows where a damaged byte lies"
        )
    if confidence < FULL_CONFIDENCE and notes:
        notes.mention(
            name,
            f"The encoding of {{}} is not certain, and was taken to be {encoding.lower()}. "
            "Give --encoding to be sure; --encoding utf-8 shows where a UTF-8 file is damaged.",
        )
    return tidy_text(text), encoding.lower()


def tidy_text(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text
    # By lines, since one combining mark sends all the text around it down the slow path.
    return "\n".join([normalize("NFC", line) for line in text.removeprefix("\ufeff").split("\n")])
