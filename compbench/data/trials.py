"""Trials: probes, and for each of them one reference a candidate."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.cache import key_of
from compbench.data.prepared import PreparedCorpus
from compbench.data.spans import Reference, Span, capped


class Split(NamedTuple):
    """Probes, and the documents that are held out of the references of all of them."""

    probes: list[Span]
    held_out: frozenset[int] = frozenset()


class ReferenceGroup(NamedTuple):
    """The probes, by index, that have the very same references."""

    probes: list[int]
    split: int
    #: What leaves their references beyond the split's own: their document, its duplicates and its group.
    excluded: frozenset[int]


class Trials:
    """A probe's references follow from its split and its relations, and never from its author."""

    def __init__(
        self,
        corpus: PreparedCorpus,
        splits: Sequence[Split],
        probe_size: int | None,
        reference_size: int | None,
    ) -> None:
        self.corpus, self.splits = corpus, splits
        self.probe_size, self.reference_size = probe_size, reference_size
        self.probes = [probe for split in splits for probe in split.probes]
        self.references: list[Reference] = []
        self._numbers: dict[tuple[int, ...], int] = {}
        self._split_rows = [self._row(split.held_out, range(len(corpus.candidates))) for split in splits]

        sharing = defaultdict(list)
        numbered = ((number, probe) for number, split in enumerate(splits) for probe in split.probes)
        for index, (number, probe) in enumerate(numbered):
            sharing[number, frozenset(corpus.related(probe.document) - splits[number].held_out)].append(index)
        self.groups = [
            ReferenceGroup(probes, number, excluded) for (number, excluded), probes in sharing.items()
        ]
        #: Probes by candidates: the index of the reference.
        self.reference_of = np.empty((len(self.probes), len(corpus.candidates)), np.int32)
        for group in self.groups:
            self.reference_of[group.probes] = self.references_without(group.split, group.excluded)

    def references_without(self, split: int, excluded: frozenset[int]) -> NDArray[np.int32]:
        """The index of each candidate's reference in a split, less some documents."""
        row = self._split_rows[split].copy()
        changed = sorted({self.corpus.labels[document] for document in excluded})
        row[changed] = self._row(self.splits[split].held_out | excluded, changed)
        return row

    def reference_lengths(self) -> NDArray[np.int64]:
        return np.array([sum(span.length for span in reference) for reference in self.references], np.int64)

    def length_ranges(self) -> tuple[tuple[int, int], ...]:
        """For each candidate, the shortest and the longest reference that a probe meets, if not empty."""
        lengths = self.reference_lengths()
        met = (lengths[np.unique(column)] for column in self.reference_of.T)
        return tuple((int(own[own > 0].min(initial=own.max())), int(own.max())) for own in met)

    @cached_property
    def digest(self) -> str:
        splits = [(split.probes, sorted(split.held_out)) for split in self.splits]
        groups = [(group.probes, sorted(group.excluded)) for group in self.groups]
        layout = splits, groups, self.corpus.clusters, self.probe_size, self.reference_size
        return key_of(self.corpus.digest, repr(layout))

    def _row(self, without: frozenset[int], candidates: Iterable[int]) -> NDArray[np.int32]:
        row = []
        for candidate in candidates:
            documents = tuple(
                [index for index in self.corpus.by_candidate[candidate] if index not in without]
            )
            if documents not in self._numbers:
                self._numbers[documents] = len(self.references)
                wholes = self.corpus.wholes
                self.references.append(capped([wholes[index] for index in documents], self.reference_size))
            row.append(self._numbers[documents])
        return np.array(row, np.int32)
