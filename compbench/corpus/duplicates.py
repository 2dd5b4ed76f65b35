"""Exact copies, near copies, and texts contained in others. Each pair is judged by itself alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha1
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from compbench.corpus.document import Document
from compbench.corpus.shingle_index import OVERLAP, ShingleIndex, overlapping, owners_in, sorted_keys
from compbench.corpus.shingles import shingles, skeleton

#: Two texts of fewer letters than this are compared by every shingle, and others by one in SAMPLING.
SHORT = 1000
SAMPLING = 16
#: A duplicate that is shorter than this share of the other is contained in it.
_CONTAINED = 2 / 3

Kind = Literal["exact", "near", "contained"]


class Duplicate(NamedTuple):
    first: int
    second: int
    kind: Kind
    #: The share of the shorter text's shingles that the longer has too.
    overlap: float


class Duplicates:
    """The duplicates among documents, by position. No list of pairs is kept, so n copies cost n.

    A group is what chains of duplicates join. Two of its members need not be duplicates of each other, as
    two stories of one collection are not: `of` gives a document's own.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        # Documents with the very same letters are one text here.
        copies = defaultdict(list)
        for position, document in enumerate(documents):
            copies[_sketch(document).identity].append(position)
        self._copies = list(copies.values())
        self._text_of = {position: text for text, own in enumerate(self._copies) for position in own}
        sketches = [_sketch(documents[own[0]]) for own in self._copies]
        self._short = np.array([sketch.letters < SHORT for sketch in sketches], bool)
        self._full = ShingleIndex([shingles(sketch.short, 1) for sketch in sketches])
        self._sampled = ShingleIndex([sketch.sample for sketch in sketches])
        self._group_of = np.arange(len(sketches))
        self._members = {text: [text] for text in range(len(sketches))}
        self._cliques: dict[int, frozenset[int] | None] = {}
        #: Just enough pairs to join each group: one fewer than its documents.
        self.links = [self._pair(first, other, 1.0) for first, *rest in self._copies for other in rest]
        for index in (self._full, self._sampled):
            self.links += self._join(index)

    @property
    def groups(self) -> list[list[int]]:
        """The groups of two documents or more."""
        groups = (sorted(self._positions(texts)) for texts in self._members.values())
        return sorted(group for group in groups if len(group) > 1)

    def of(self, position: int) -> frozenset[int]:
        """A document and its duplicates. Close copies all get one set, made once."""
        group = int(self._group_of[self._text_of[position]])
        if group not in self._cliques:
            self._cliques[group] = self._clique(np.array(self._members[group]))
        return self._cliques[group] or frozenset(other for other, _ in self._neighbours(position))

    def ties(self) -> list[frozenset[str]]:
        """Marks for each document, such that two share a mark just if they are duplicates."""
        # Documents with the very same duplicates are alike here, and the first of them stands for all.
        firsts: dict[frozenset[int], int] = {}
        first_of = [
            firsts.setdefault(self.of(position), position) for position in range(len(self._documents))
        ]
        marks = {
            first: frozenset(
                f"{min(first, other)} {max(first, other)}" for other in {first_of[at] for at in own}
            )
            for own, first in firsts.items()
        }
        return [marks[first] for first in first_of]

    def pairs_after(self, position: int) -> list[Duplicate]:
        """A document's pairs with the documents after it."""
        found = self._neighbours(position)
        return sorted(self._pair(position, other, overlap) for other, overlap in found if other > position)

    def _join(self, index: ShingleIndex) -> Iterator[Duplicate]:
        for text in index.suspects():
            for other, overlap in self._matches(text, index.candidates(text, self._group_of)):
                groups = {int(self._group_of[text]), int(self._group_of[other])}
                if len(groups) == 2:
                    smaller, larger = sorted(groups, key=lambda group: len(self._members[group]))
                    self._group_of[self._members[smaller]] = larger
                    self._members[larger] += self._members.pop(smaller)
                    yield self._pair(self._copies[text][0], self._copies[other][0], overlap)

    def _matches(self, text: int, others: NDArray[np.intp]) -> Iterator[tuple[int, float]]:
        both_short = self._short[others] & self._short[text]
        for index, some in ((self._full, others[both_short]), (self._sampled, others[~both_short])):
            if len(some):
                overlaps = index.overlaps(text, some)
                enough = overlaps >= OVERLAP
                yield from zip(some[enough].tolist(), overlaps[enough].tolist(), strict=True)

    def _neighbours(self, position: int) -> list[tuple[int, float]]:
        text = self._text_of[position]
        members = np.array(self._members[int(self._group_of[text])])
        matches = [(text, 1.0), *self._matches(text, members[members != text])]
        return [(other, overlap) for match, overlap in matches for other in self._copies[match]]

    def _clique(self, texts: NDArray[np.intp]) -> frozenset[int] | None:
        short = self._short[texts]
        sure = self._full.surely_all_overlap(texts[short]) and (
            short.all() or self._sampled.surely_all_overlap(texts)
        )
        return frozenset(self._positions(texts.tolist())) if sure else None

    def _positions(self, texts: list[int]) -> Iterator[int]:
        return (position for text in texts for position in self._copies[text])

    def _pair(self, one: int, other: int, overlap: float) -> Duplicate:
        pair = self._documents[one], self._documents[other]
        shorter, longer = sorted(_sketch(document).letters for document in pair)
        kind: Kind = "contained" if shorter < _CONTAINED * longer else "near"
        same = pair[0].text == pair[1].text
        return Duplicate(min(one, other), max(one, other), "exact" if same else kind, overlap)


class DuplicateIndex:
    """Known documents as arrays alone, to be saved and searched without their texts."""

    def __init__(self, documents: Sequence[Document]) -> None:
        sketches = [_sketch(document) for document in documents]
        self.identities = [sketch.identity for sketch in sketches]
        self.short = np.array([sketch.letters < SHORT for sketch in sketches], bool)
        self.full = sorted_keys([shingles(sketch.short, 1) for sketch in sketches])
        self.sampled = sorted_keys([sketch.sample for sketch in sketches])
        self.full_sizes = np.bincount(owners_in(self.full))
        self.sampled_sizes = np.bincount(owners_in(self.sampled))

    def matches(self, new: Sequence[Document]) -> list[set[int]]:
        """For each new document, the positions of the known ones that are its duplicates."""
        copies = defaultdict(list)
        for position, identity in enumerate(self.identities):
            copies[identity].append(position)
        sketches = [_sketch(document) for document in new]
        found = [set(copies[sketch.identity]) for sketch in sketches]
        for one, other in overlapping([each.sample for each in sketches], self.sampled, self.sampled_sizes):
            if not (sketches[one].letters < SHORT and self.short[other]):
                found[one].add(other)
        for one, other in overlapping(
            [shingles(each.short, 1) for each in sketches], self.full, self.full_sizes
        ):
            found[one].add(other)
        return found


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
