"""A text as shingles: hashed runs of its letters, blind to case, accents, spacing and punctuation."""

from functools import cache
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

#: About three words.
SHINGLE = 16
#: The low bits of a hash are zero, to make room for a document's number.
NUMBER_BITS = np.uint64(24)

# From here up a character is a syllable or a word, and counts as several letters.
_FIRST_WIDE, _WIDE_LETTERS = 0x2E80, 3
_LAST_CASED = 0x2000
_ODD = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


def skeleton(text: str) -> bytes:
    """The text's letters and digits, a byte each."""
    codes = _codes()
    if text.isascii():
        return text.encode().translate(codes[:256].tobytes()).translate(None, b"\0")
    units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), np.uint16)
    letters = codes.take(units)
    if units.max() >= _FIRST_WIDE:
        letters = letters.repeat(np.where(units >= _FIRST_WIDE, _WIDE_LETTERS, 1))
    return letters.tobytes().translate(None, b"\0")


def shingles(letters: bytes, one_in: int) -> NDArray[np.uint64]:
    """Hashes of a sample of the shingles. Content picks the sample, so two texts agree on it."""
    if len(letters) < SHINGLE:
        return np.empty(0, np.uint64)
    # The eight bytes at every offset, without a copy.
    words = np.ndarray((len(letters) - 7,), "<u8", letters, strides=(1,))
    heads = words[: 8 - SHINGLE] * _ODD[0]
    picked = np.flatnonzero(heads <= np.uint64((2**64 - 1) // one_in))
    heads = heads[picked]
    hashes: NDArray[np.uint64] = (heads ^ (heads >> np.uint64(32)) ^ words[picked + 8]) * _ODD[1]
    return hashes >> NUMBER_BITS << NUMBER_BITS


@cache
def _codes() -> NDArray[np.uint8]:
    """For each UTF-16 unit, a byte that stands for its plain lower-case letter, or 0."""
    points = np.arange(2**16, dtype=np.uint32)
    kept = np.strings.isalnum(points.view("U1"))
    kept[0xD800:0xE000] = True
    points[1:_LAST_CASED] = [ord(normalize("NFD", chr(point).lower())[0]) for point in range(1, _LAST_CASED)]
    return np.where(kept, points % 255 + 1, 0).astype(np.uint8)
