"""Exact copies, near copies, and texts contained in others. Each pair is judged by itself alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha1
from itertools import combinations, product
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from compbench.corpus.document import Document
from compbench.corpus.shingles import NUMBER_BITS, shingles, skeleton

#: Two texts are duplicates if the one with fewer shingles has this share of them in the other.
OVERLAP = 0.5
#: Two texts of fewer letters than this are compared by every shingle, and others by one in SAMPLING.
SHORT = 1000
SAMPLING = 16
#: Less than this is a phrase or a quotation, and a duplicate only of the very same letters.
FEWEST_SHINGLES = 12
#: A duplicate that is shorter than this share of the other is contained in it.
_CONTAINED = 2 / 3

Kind = Literal["exact", "near", "contained"]


class Duplicate(NamedTuple):
    first: int
    second: int
    kind: Kind
    #: The share of the shorter text's shingles that the longer has too.
    overlap: float


def find_duplicates(documents: Sequence[Document]) -> list[Duplicate]:
    """Every pair of duplicates, by position, with `first` < `second`."""
    return _duplicates(documents, None)


def duplicates_between(new: Sequence[Document], known: Sequence[Document]) -> list[Duplicate]:
    """Pairs with `first` in `new` and `second` in `known`. A document is hashed once for all calls."""
    pairs = _duplicates([*new, *known], len(new))
    return [pair._replace(second=pair.second - len(new)) for pair in pairs]


@dataclass(frozen=True)
class _Sketch:
    identity: bytes
    letters: int
    sample: NDArray[np.uint64]
    #: The skeleton, of a short text only.
    short: bytes


_sketches: WeakKeyDictionary[Document, _Sketch] = WeakKeyDictionary()


def _sketch(document: Document) -> _Sketch:
    if document not in _sketches:
        letters = skeleton(document.text)
        identity = sha1(letters, usedforsecurity=False).digest() if letters else document.digest.encode()
        short = letters if len(letters) < SHORT else b""
        _sketches[document] = _Sketch(identity, len(letters), shingles(letters, SAMPLING), short)
    return _sketches[document]


def _duplicates(documents: Sequence[Document], boundary: int | None) -> list[Duplicate]:
    # Copies with the very same letters are searched for once.
    copies = defaultdict(list)
    for position, document in enumerate(documents):
        copies[_sketch(document).identity].append(position)
    groups = list(copies.values())
    sketches = [_sketch(documents[group[0]]) for group in groups]

    def wanted(first: int, second: int) -> bool:
        return boundary is None or first < boundary <= second

    found = [
        Duplicate(a, b, "exact" if documents[a].digest == documents[b].digest else "near", 1.0)
        for group in groups
        if wanted(group[0], group[-1])
        for a, b in combinations(group, 2)
        if wanted(a, b)
    ]
    for one, other, overlap in _overlaps(sketches):
        shorter, longer = sorted((sketches[one].letters, sketches[other].letters))
        kind: Kind = "contained" if shorter < _CONTAINED * longer else "near"
        pairs = ((a, b) if a < b else (b, a) for a, b in product(groups[one], groups[other]))
        found += (Duplicate(a, b, kind, overlap) for a, b in pairs if wanted(a, b))
    return sorted(found)


def _overlaps(sketches: list[_Sketch]) -> Iterator[tuple[int, int, float]]:
    short = [i for i, sketch in enumerate(sketches) if sketch.letters < SHORT]
    for one, other, overlap in _join([shingles(sketches[i].short, 1) for i in short]):
        yield short[one], short[other], overlap
    if len(short) < len(sketches):
        for one, other, overlap in _join([sketch.sample for sketch in sketches]):
            if max(sketches[one].letters, sketches[other].letters) >= SHORT:
                yield one, other, overlap


def _join(sets: list[NDArray[np.uint64]]) -> Iterator[tuple[int, int, float]]:
    """Each pair of sets in which the smaller has OVERLAP of its members in the larger."""
    if len(sets) < 2:
        return
    index = _Index(sets)
    needed = np.ceil(OVERLAP * index.sizes).astype(np.intp)
    # Nearly every text is cleared here: too few of its shingles occur anywhere else.
    for one in np.flatnonzero((index.shared >= needed) & (index.sizes >= FEWEST_SHINGLES)).tolist():
        size, runs = index.sizes[one], index.runs_of(one)
        # A duplicate must have one of the rarest shingles, so boilerplate's long lists are never walked.
        rare, common = np.split(runs, [len(runs) - needed[one] + 1])
        others, counts = np.unique(index.owners_of(rare), return_counts=True)
        larger = (index.sizes[others] > size) | ((index.sizes[others] == size) & (others > one))
        others, counts = others[larger], counts[larger]
        counts += index.count(common, others)
        enough = counts >= needed[one]
        for other, overlap in zip(others[enough].tolist(), (counts[enough] / size).tolist(), strict=True):
            yield one, other, overlap


class _Index:
    """For each shingle in several sets, the run of those sets' numbers."""

    def __init__(self, sets: list[NDArray[np.uint64]]) -> None:
        keys = np.concatenate([hashes | np.uint64(number) for number, hashes in enumerate(sets)])
        keys.sort()
        keys = keys[_changes(keys)[:-1]]
        owners = (keys & np.uint64(2 ** int(NUMBER_BITS) - 1)).astype(np.intp)
        self.sizes = np.bincount(owners, minlength=len(sets))
        changes = _changes(keys >> NUMBER_BITS)
        several = ~(changes[:-1] & changes[1:])
        self._owners, starts = owners[several], changes[:-1][several]
        self.shared = np.bincount(self._owners, minlength=len(sets))
        self._starts = np.flatnonzero(starts)
        self._lengths = np.diff(self._starts, append=len(starts))
        runs = np.cumsum(starts) - 1
        self._pairs = runs * len(sets) + self._owners
        self._runs_by_owner = np.sort(self._owners << 32 | runs) & (2**32 - 1)
        self._ends = np.cumsum(self.shared)

    def runs_of(self, one: int) -> NDArray[np.intp]:
        """The shingles that a set shares, rarest first."""
        runs = self._runs_by_owner[self._ends[one] - self.shared[one] : self._ends[one]]
        return np.asarray(runs[np.argsort(self._lengths[runs])])

    def owners_of(self, runs: NDArray[np.intp]) -> NDArray[np.intp]:
        lengths = self._lengths[runs]
        offsets = np.repeat(self._starts[runs] - (np.cumsum(lengths) - lengths), lengths)
        return np.asarray(self._owners[offsets + np.arange(len(offsets))])

    def count(self, runs: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp]:
        """How many of these shingles each of the others has, by walking or by look-up, whichever is less."""
        if self._lengths[runs].sum() + len(self.sizes) < 16 * len(runs) * len(others):
            return np.bincount(self.owners_of(runs), minlength=len(self.sizes))[others]
        pairs = runs[:, None] * len(self.sizes) + others
        found = self._pairs.take(np.searchsorted(self._pairs, pairs), mode="clip") == pairs
        return np.asarray(found.sum(axis=0))


def _changes(values: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Where each run of equal values starts, and one more for the end."""
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    return changes
