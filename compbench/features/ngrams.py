"""Counts of hashed n-grams of characters or tokens."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import regex
from numpy.typing import NDArray

from compbench.storage.plain import plain

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Hashes = NDArray[np.uint32]

FEATURES_SHOWN = 20
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# Where a script has no spaces, and for the private symbols that stand for tags, a character is a word.
_ALONE = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}\p{Co}"
_WORD = rf"[[\p{{L}}\p{{M}}]--[{_ALONE}]]+|[{_ALONE}]"
# A character that is a word by itself lies in Thai's block or after it.
_MAY_STAND_ALONE = re.compile("[\u0e00-\U0010ffff]")
_WORDS = regex.compile(_WORD, regex.V1)
_TOKENS = regex.compile(rf"{_WORD}|\d+|\S", regex.V1)


@plain
def characters(text: str) -> str:
    return text


@plain
def spaced(text: str) -> list[str]:
    """Tokens that spaces set apart already."""
    return text.split()


@plain
def words(text: str) -> list[str]:
    """Words in lower case."""
    text = text.lower()
    # Splitting is far quicker, and the same where there is nothing but letters and spaces.
    if text.replace(" ", "").isalpha() and not _MAY_STAND_ALONE.search(text):
        return text.split()
    return _WORDS.findall(text)


def tokens(text: str) -> list[str]:
    """Words, numbers and punctuation marks."""
    return _TOKENS.findall(text)


@lru_cache(maxsize=1 << 18)
def _hash(token: str) -> int:
    return zlib.crc32(token.encode("utf-8", "surrogatepass"))


@plain
@dataclass(frozen=True)
class Ngrams:
    """A kind of feature: runs of 1 to `longest` symbols. `split` gives a str of characters, or tokens."""

    split: Callable[[str], Sequence[str]]
    longest: int

    def _by_length(self, symbols: Sequence[str]) -> Iterator[Hashes]:
        if isinstance(symbols, str):
            codes = np.frombuffer(symbols.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint64)
        else:
            codes = np.fromiter(map(_hash, symbols), np.uint64, len(symbols))
        state = np.ones_like(codes)
        for skipped in range(min(self.longest, len(codes))):
            state = (state[: len(codes) - skipped] + codes[skipped:]) * _MULTIPLIER
            state ^= state >> np.uint64(32)
            yield state.astype(np.uint32)

    def count(self, text: str) -> tuple[Hashes, NDArray[np.intp]]:
        """The text's distinct n-grams, sorted, and how often each occurs."""
        hashes = np.concatenate([np.empty(0, np.uint32), *self._by_length(self.split(text))])
        return np.unique(hashes, return_counts=True)

    def spell(self, wanted: Hashes, texts: Iterable[str]) -> dict[int, str]:
        """The n-grams behind some hashes, as far as the texts hold them."""
        found: dict[int, str] = {}
        for text in texts:
            symbols = self.split(text)
            joint = "" if isinstance(symbols, str) else " "
            for length, hashes in enumerate(self._by_length(symbols), 1):
                for start in np.flatnonzero(np.isin(hashes, wanted)).tolist():
                    found.setdefault(int(hashes[start]), joint.join(symbols[start : start + length]))
            if len(found) == len(wanted):
                break
        return found


@plain
class Vocabulary:
    """The `size` most frequent n-grams among those that `min_texts` of the texts hold."""

    def __init__(self, kind: Ngrams, texts: Sequence[str], size: int, min_texts: int = 1) -> None:
        counted = [kind.count(text) for text in texts]
        # A count rides in the low half of its hash, so that one sort gathers both.
        packed = np.concatenate([keys.astype(np.uint64) << 32 | n.astype(np.uint64) for keys, n in counted])
        packed.sort()
        keys = (packed >> 32).astype(np.uint32)
        starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(keys)])
        totals = np.add.reduceat(packed.astype(np.uint32), starts, dtype=np.int64)
        common = np.flatnonzero(np.diff(starts, append=len(keys)) >= min_texts)
        chosen = common[np.argsort(-totals[common], kind="stable")[:size]]
        self.kind, self.keys = kind, np.sort(keys[starts[chosen]])

    def __len__(self) -> int:
        return len(self.keys)

    def counts(self, texts: Iterable[str]) -> csr_array:
        """Texts by n-grams."""
        from scipy.sparse import csr_array

        columns, values = [np.empty(0, np.int32)], [np.empty(0, np.float32)]
        for text in texts:
            keys, counts = self.kind.count(text)
            places = np.searchsorted(self.keys, keys)
            known = places < len(self)
            known[known] = self.keys[places[known]] == keys[known]
            columns.append(places[known].astype(np.int32))
            values.append(counts[known].astype(np.float32))
        ends = np.cumsum([len(row) for row in columns], dtype=np.int32)
        return csr_array((np.concatenate(values), np.concatenate(columns), ends), (len(ends) - 1, len(self)))

    def heaviest(self, weights: NDArray[np.floating], texts: Iterable[str]) -> list[tuple[str, float]]:
        """The n-grams with the largest weights of either sign, spelt from texts that hold them."""
        top = np.argsort(-np.abs(weights), kind="stable")[:FEATURES_SHOWN]
        top = top[weights[top] != 0]
        names = self.kind.spell(self.keys[top], texts)
        return [(names[key], float(weights[at])) for at in top if (key := int(self.keys[at])) in names]


def unit_rows(rows: NDArray[np.floating]) -> NDArray[np.floating]:
    """Rows scaled to length 1; a row of zeros stays."""
    scaled: NDArray[np.floating] = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    return scaled
