"""Trials: probes, and for each of them one reference a candidate."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.cache import key_of
from compbench.corpus import Document
from compbench.plugin import Data
from compbench.units import Alphabet


class Span(NamedTuple):
    """A stretch of one document's symbols."""

    document: int
    start: int
    stop: int

    @property
    def length(self) -> int:
        return self.stop - self.start


Reference = tuple[Span, ...]


@dataclass(eq=False)
class Material:
    """Documents with their symbols. The known documents come first, and any others are only probed."""

    documents: Sequence[Document]
    symbols: Sequence[str]
    known: int
    units: str
    #: For each document that has any, its duplicates.
    duplicates: Mapping[int, Set[int]] = field(default_factory=dict)
    #: For each document that has one, its group under --group-by.
    groups: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._data: dict[bool, dict[Span, Data]] = {True: {}, False: {}}

    def without(self, excluded: Set[int]) -> "Material":
        """The known documents alone, less some."""
        kept = [index for index in range(self.known) if index not in excluded]
        place = {index: at for at, index in enumerate(kept)}
        return Material(
            [self.documents[index] for index in kept],
            [self.symbols[index] for index in kept],
            len(kept),
            self.units,
            {
                place[index]: {place[twin] for twin in self.duplicates.get(index, ()) if twin in place}
                for index in kept
            },
            {place[index]: group for index, group in self.groups.items() if index in place},
        )

    @cached_property
    def candidates(self) -> tuple[str, ...]:
        return tuple(sorted({document.author for document in self.documents[: self.known]}))

    @cached_property
    def by_candidate(self) -> list[list[int]]:
        owned = defaultdict(list)
        for index, document in enumerate(self.documents[: self.known]):
            owned[document.author].append(index)
        return [owned[name] for name in self.candidates]

    @cached_property
    def labels(self) -> list[int]:
        """Each known document's candidate."""
        numbers = {name: number for number, name in enumerate(self.candidates)}
        return [numbers[document.author] for document in self.documents[: self.known]]

    def related(self, document: int) -> set[int]:
        """The known documents that must never stand in a document's references, itself among them."""
        mates = self._members[self.groups[document]] if document in self.groups else ()
        return {
            index for index in (document, *self.duplicates.get(document, ()), *mates) if index < self.known
        }

    @cached_property
    def _members(self) -> dict[str, list[int]]:
        members = defaultdict(list)
        for index, group in self.groups.items():
            members[group].append(index)
        return members

    @cached_property
    def clusters(self) -> list[int]:
        """For each known document, the first that it is related to, however indirectly."""
        cluster = [-1] * self.known
        for first in range(self.known):
            reached = [first]
            while reached:
                if cluster[index := reached.pop()] < 0:
                    cluster[index] = first
                    reached += self.related(index)
        return cluster

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self.symbols[: self.known], as_stored=self.units == "bytes")

    @cached_property
    def digest(self) -> str:
        return key_of(
            self.units, repr(self.labels), *(document.digest for document in self.documents), *self.symbols
        )

    @cached_property
    def wholes(self) -> list[Span]:
        return [Span(index, 0, len(symbols)) for index, symbols in enumerate(self.symbols)]

    def data(self, spans: Iterable[Span], wants_text: bool) -> list[Data]:
        """What a compressor is given for each span."""
        made = self._data[wants_text]

        def make(span: Span) -> Data:
            made[span] = self.alphabet.data(self.symbols[span.document][span.start : span.stop], wants_text)
            return made[span]

        return [made.get(span) or make(span) for span in spans]

    def source_text(self, span: Span) -> str:
        """The same stretch of the document as it was read, located by proportion."""
        text, length = self.documents[span.document].text, len(self.symbols[span.document])
        return text[len(text) * span.start // length : len(text) * span.stop // length]


class Split(NamedTuple):
    """Probes, and the documents that are held out of the references of all of them."""

    probes: list[Span]
    held_out: frozenset[int] = frozenset()


class Fold(NamedTuple):
    """The probes, by index, that have the very same references."""

    probes: list[int]
    split: int
    #: What leaves their references beyond the split's own: their document, its duplicates and its group.
    excluded: frozenset[int]


class Trials:
    """A probe's references follow from its split and its relations, and never from its author."""

    def __init__(
        self, material: Material, splits: Sequence[Split], probe_size: int | None, reference_size: int | None
    ) -> None:
        self.material, self.splits = material, splits
        self.probe_size, self.reference_size = probe_size, reference_size
        self.probes = [probe for split in splits for probe in split.probes]
        self.references: list[Reference] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        self._split_rows = [self._row(split.held_out, range(len(material.candidates))) for split in splits]

        sharing = defaultdict(list)
        numbered = ((number, probe) for number, split in enumerate(splits) for probe in split.probes)
        for index, (number, probe) in enumerate(numbered):
            sharing[number, frozenset(material.related(probe.document) - splits[number].held_out)].append(
                index
            )
        self.folds = [Fold(probes, number, excluded) for (number, excluded), probes in sharing.items()]
        #: Probes by candidates: the index of the reference.
        self.reference_of = np.empty((len(self.probes), len(material.candidates)), np.int32)
        for fold in self.folds:
            self.reference_of[fold.probes] = self.references_without(fold.split, fold.excluded)

    def references_without(self, split: int, excluded: frozenset[int]) -> NDArray[np.int32]:
        """The index of each candidate's reference in a split, less some documents."""
        row = self._split_rows[split].copy()
        changed = sorted({self.material.labels[document] for document in excluded})
        row[changed] = self._row(self.splits[split].held_out | excluded, changed)
        return row

    def reference_lengths(self) -> NDArray[np.int64]:
        return np.array([sum(span.length for span in reference) for reference in self.references], np.int64)

    @cached_property
    def digest(self) -> str:
        splits = [(split.probes, sorted(split.held_out)) for split in self.splits]
        folds = [(fold.probes, sorted(fold.excluded)) for fold in self.folds]
        layout = splits, folds, self.material.clusters, self.probe_size, self.reference_size
        return key_of(self.material.digest, repr(layout))

    def _row(self, without: frozenset[int], candidates: Iterable[int]) -> NDArray[np.int32]:
        row = []
        for candidate in candidates:
            documents = tuple(
                [index for index in self.material.by_candidate[candidate] if index not in without]
            )
            if documents not in self._numbers:
                self._numbers[documents] = len(self.references)
                wholes = self.material.wholes
                self.references.append(capped([wholes[index] for index in documents], self.reference_size))
            row.append(self._numbers[documents])
        return np.array(row, np.int32)


def capped(documents: Sequence[Span], size: int | None) -> Reference:
    """Equal shares from the starts of the documents; what a short one cannot give, the others make up."""
    if size is None:
        return tuple(documents)
    shares = {}
    for done, span in enumerate(sorted(documents, key=lambda span: span.length)):
        shares[span] = min(span.length, size // (len(documents) - done))
        size -= shares[span]
    return tuple(span._replace(stop=span.start + shares[span]) for span in documents if shares[span])


def spread(span: Span, size: int | None, count: int) -> list[Span]:
    """Up to `count` pieces that do not overlap, each from the middle of an equal part of the span."""
    size = min(size or max(1, span.length // count), span.length)
    count = min(count, span.length // size)
    starts = (
        span.start + (span.length * (2 * part + 1) - size * count) // (2 * count) for part in range(count)
    )
    return [Span(span.document, start, start + size) for start in starts]
