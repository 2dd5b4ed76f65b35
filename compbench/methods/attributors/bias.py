"""The pieces of known texts from which `calibrated` learns each candidate's bias."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from compbench.data.spans import Span, spread
from compbench.data.trials import ReferenceGroup, Trials
from compbench.stats.normalisation import BiasNorm, Scores, fit_bias

#: About this many are cut, and at least one a candidate.
PIECES = 200


class BiasPieces:
    """Of one size, from one split's references: as many for each candidate, spread over its documents."""

    def __init__(self, trials: Trials, split: int, size: int, groups: Sequence[ReferenceGroup]) -> None:
        self._trials, self._groups = trials, groups
        references = [trials.references[index] for index in trials.references_without(split, frozenset())]
        # Among other authors alone, two candidates cannot be compared. A piece then meets its own author too,
        # in a reference that lacks its document.
        self._two = len(references) == 2
        each, self.spans = math.ceil(PIECES / len(references)), list[Span]()
        for reference in filter(None, references):
            documents = reference[:: math.ceil(len(reference) / (10 if self._two else each))]
            for span in documents:
                self.spans += spread(span, size, math.ceil(each / len(documents)))
        self._documents = np.array([span.document for span in self.spans], int)

        asked: dict[int, NDArray[np.bool_]] = defaultdict(lambda: np.zeros(len(self.spans), bool))
        for rows in map(self._references_of, groups):
            for index in np.unique(rows).tolist():
                if not asked[index].all():
                    asked[index] |= (rows == index).any(axis=1)
        #: References by pieces: the pairs to price.
        self.wanted = np.zeros((len(trials.references), len(self.spans)), bool)
        self.wanted[list(asked)] = list(asked.values())

    def norms(self, costs: Scores) -> Iterator[BiasNorm]:
        """From the wanted pairs' costs, each group's norm, learned from the documents that it may meet."""
        table, places = np.zeros(self.wanted.shape), np.arange(len(self.spans))
        table[self.wanted] = costs
        table /= [span.length for span in self.spans]
        filled = self._trials.reference_lengths() > 0
        own = np.array(self._trials.corpus.labels)[self._documents]
        for group in self._groups:
            rows = self._references_of(group)
            usable = filled[rows] & ~np.isin(self._documents, list(group.excluded))[:, None]
            usable[places, own] &= self._two
            yield fit_bias(table[rows, places[:, None]], usable)

    def _references_of(self, group: ReferenceGroup) -> NDArray[np.int32]:
        """Pieces by candidates."""
        rows = np.tile(self._trials.references_without(group.split, group.excluded), (len(self.spans), 1))
        for document in set(self._documents.tolist()) if self._two else ():
            without = group.excluded | self._trials.corpus.related(document)
            rows[self._documents == document] = self._trials.references_without(group.split, without)
        return rows
