"""Symbols to bytes, one byte a symbol wherever the alphabet allows."""

import codecs
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from compbench.plugin.interface import Data

_ESCAPE = 255
_FREE_CODES = range(128, _ESCAPE)
# Second and later bytes stay above ASCII, so that they never pass for a space or a letter.
_TRAILING = 128
_MOST_LEADS = 96


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(points: NDArray[np.uint32]) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


def count_characters(texts: Iterable[str]) -> NDArray[np.int64]:
    """How often each code point occurs."""
    counts = np.zeros(0x110000, np.int64)
    for text in texts:
        found = np.bincount(code_points(text))
        counts[: len(found)] += found
    return counts


class _Codes(dict[int, bytes]):
    def __missing__(self, point: int) -> bytes:
        return bytes([_ESCAPE, *(128 + (point >> shift) % 128 for shift in (14, 7, 0))])


class Alphabet:
    """ASCII keeps its codes. The commonest other symbols of the known texts get the bytes above it, the
    next get two bytes, and an escape spells out the rest. Nothing else, and so no probe, changes the map.
    """

    def __init__(self, known: Iterable[str], *, as_stored: bool = False) -> None:
        self._known = list(known)
        self._as_stored = as_stored

    def data(self, symbols: str, wants_text: bool) -> Data:
        return symbols if wants_text else self.encode(symbols)

    def encode(self, symbols: str) -> bytes:
        if self._as_stored or symbols.isascii():
            return symbols.encode("latin-1")
        single, codes = self._maps
        try:
            return codecs.charmap_encode(symbols, "strict", single)[0]  # type: ignore[arg-type]
        except UnicodeEncodeError:
            return codecs.charmap_encode(symbols, "strict", codes)[0]

    @cached_property
    def _maps(self) -> tuple[object, _Codes]:
        counts = count_characters(text for text in self._known if not text.isascii())
        counts[:128] = 0
        present = np.flatnonzero(counts)
        commonest = present[np.argsort(-counts[present], kind="stable")].tolist()
        # Each lead byte gives up one single code for 128 double ones.
        leads = min(_MOST_LEADS, max(0, -(-(len(commonest) - len(_FREE_CODES)) // (_TRAILING - 1))))
        room = len(_FREE_CODES) - leads
        singles = [*range(128), *sorted(commonest[:room])]
        codes = _Codes({point: bytes([code]) for code, point in enumerate(singles)})
        for number, point in enumerate(sorted(commonest[room : room + leads * _TRAILING])):
            codes[point] = bytes([_FREE_CODES[room + number // _TRAILING], 128 + number % _TRAILING])
        return codecs.charmap_build("".join(map(chr, singles))), codes

    def __getstate__(self) -> dict[str, object]:
        return {"_known": self._known, "_as_stored": self._as_stored}
