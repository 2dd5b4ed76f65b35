"""Numbers the n-grams of some texts, so that a model of them is an array."""

import itertools

import numpy as np

from .jit import SPREAD, Array, joined, kernel, prefetch

#: Keys are numbered this many at a time, so that the table can grow in between.
PIECE = 1 << 15


class Grams:
    """The grams of some texts, numbered: the longest first, then their endings, length by length."""

    def __init__(self, texts: list[bytes], order: int) -> None:
        text, self.bounds = joined(texts)
        #: For each symbol of each text, the longest gram that ends with it.
        self.at = np.empty(len(text), np.uint32)
        numbering, piece = _Numbering(), np.empty(PIECE, np.uint64)
        for start in range(0, len(text), PIECE):
            keys = piece[: len(text) - start]
            _keys_from(text, self.bounds, start, np.uint64(256 ** (order + 1) - 1), keys)
            numbering.add(keys, self.at[start:])
        keys, links, self.starts = numbering.keys(), [], [0]
        for length in range(order, -1, -1):
            start = self.starts[-1]
            self.starts.append(start + len(keys))
            _, contexts = _numbered(keys >> np.uint64(8))
            keys, endings = _numbered(keys & np.uint64(256**length - 1))
            links.append(np.column_stack([contexts + start, endings + self.starts[-1]]))
        #: For each gram: its context, and its ending (the gram less its first symbol), if it has one.
        self.links = np.concatenate(links)
        self._marks = np.zeros(len(self.links), np.uint8)

    def of(self, text: int) -> Array:
        return self.at[self.bounds[text] : self.bounds[text + 1]]

    def with_endings(self, longest: Array) -> Array:
        """These grams and all their endings, each once, the shortest first."""
        found = np.empty(len(longest) * len(self.starts), np.uint32)
        return found[: _gather(longest, self.links, self._marks, found)][::-1].copy()

    def up_to(self, end: int) -> Array:
        """The longest grams numbered below `end` and their endings, each once, the shortest first."""
        found = []
        for start, following in itertools.pairwise(self.starts):
            found.append(np.arange(start, end, dtype=np.uint32))
            end = int(self.links[start:end, 1].max()) + 1 if end > start else following
        return np.concatenate(found[::-1])


class _Numbering:
    """Numbers 64-bit keys in order of first appearance."""

    def __init__(self) -> None:
        self._slots, self._keys, self._size = np.zeros(0, np.uint32), np.zeros(0, np.uint64), 0

    def add(self, keys: Array, numbers: Array) -> None:
        """Write each key's number into `numbers`."""
        if self._size + len(keys) > len(self._keys):
            held, room = self.keys(), 2 << (self._size + len(keys)).bit_length()
            self._slots, self._keys, self._size = np.zeros(2 * room, np.uint32), np.empty(room, np.uint64), 0
            self.add(held, np.empty(len(held), np.uint32))
        shift = np.uint64(65 - len(self._slots).bit_length())
        self._size = _number(keys, self._slots, shift, self._keys, self._size, numbers)

    def keys(self) -> Array:
        return self._keys[: self._size]


def _numbered(keys: Array) -> tuple[Array, Array]:
    """The distinct keys, and the place of each key among them."""
    numbering, numbers = _Numbering(), np.empty(len(keys), np.uint32)
    for start in range(0, len(keys), PIECE):
        numbering.add(keys[start : start + PIECE], numbers[start:])
    return numbering.keys(), numbers


@kernel
def _keys_from(text: Array, bounds: Array, start: int, mask: np.uint64, keys: Array) -> None:
    """Each gram's bytes as one number. Every text is read as if NULs came before it."""
    end = start + len(keys)
    for index in range(np.searchsorted(bounds, start, "right") - 1, np.searchsorted(bounds, end)):
        first, key = max(bounds[index], start), np.uint64(0)
        for symbol in text[max(bounds[index], start - 7) : first]:
            key = key << np.uint64(8) | symbol
        found = keys[first - start :]
        for i, symbol in enumerate(text[first : min(bounds[index + 1], end)]):
            key = key << np.uint64(8) | symbol
            found[i] = key & mask


@kernel
def _number(keys: Array, slots: Array, shift: np.uint64, known: Array, size: int, numbers: Array) -> int:
    """A slot holds 1 + the number of a key in `known`, or 0."""
    one, last = np.uint32(1), np.uint64(len(slots) - 1)
    for i in range(len(keys)):
        if i + 32 < len(keys):
            prefetch(slots, keys[np.uint64(i + 32)] * SPREAD >> shift)
            prefetch(known, np.int64(slots[keys[np.uint64(i + 16)] * SPREAD >> shift]) - 1)
        key = keys[i]
        slot = key * SPREAD >> shift
        while slots[slot] and known[np.uint32(slots[slot] - one)] != key:
            slot = (slot + one) & last
        if not slots[slot]:
            known[size] = key
            size += 1
            slots[slot] = size
        numbers[i] = slots[slot] - one
    return size


@kernel
def _gather(longest: Array, links: Array, marks: Array, found: Array) -> int:
    """List each gram once, and then each one's ending, and return their number. The marks are left clear."""
    size, done = 0, -len(longest)
    while done < size:
        gram = longest[done] if done < 0 else links[found[done], 1]
        if gram >= len(links):
            break
        # Arithmetic in place of a branch, which could not be predicted.
        found[size] = gram
        size += marks[gram] == 0
        marks[gram] = 1
        done += 1
    for gram in found[:size]:
        marks[gram] = 0
    return size
