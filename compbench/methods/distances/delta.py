"""Delta between all documents. They are read once, for every setting and every sample."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from compbench.errors import CompbenchError
from compbench.features.ngrams import Hashes, Ngrams, characters, unit_rows, words
from compbench.methods.attributors.delta import Delta
from compbench.methods.context import current
from compbench.methods.distances import Matrix, as_distances
from compbench.methods.distances.samples import Sampling
from compbench.plugin import Option
from compbench.plugin.options import Configurable

if TYPE_CHECKING:
    from scipy.sparse import csc_array

#: Fewer symbols are read before a worker could start.
_WORTH_WORKERS = 10**7


class _OneLength(Ngrams):
    def in_order(self, text: str) -> Hashes:
        symbols = self.split(text.lower())
        return [*self._by_length(symbols)][-1] if len(symbols) >= self.longest else np.empty(0, np.uint32)


class DeltaDistance(Configurable):
    """Distances between the z-scores of the most frequent words or n-grams."""

    name = "delta"
    distance = Option("cosine", choices=("cosine", "burrows", "eder"))
    mfw, culling = Delta.mfw, Delta.culling
    features = Option("words", choices=("words", "characters"))
    n = Option(1, 1, 10, help="how many words or characters in a row make a feature")

    def frequencies(self, texts: Sequence[str], sampling: Sampling) -> Iterator[csc_array]:
        """For each round, the documents' shares of all features, the commonest first."""
        kind = _OneLength(words if self.features == "words" else characters, self.n)
        mapper = current().engine.map if sum(map(len, texts)) > _WORTH_WORKERS else map
        runs = list(mapper(kind.in_order, texts))
        stretches = [sampling.stretches(text, len(run)) for text, run in zip(texts, runs, strict=True)]
        for chosen in zip(*stretches, strict=True):
            samples = zip(runs, chosen, strict=True)
            yield _ranked(np.concatenate([run[part] for part in parts]) for run, parts in samples)

    def kept(self, frequencies: csc_array) -> Matrix:
        fewest = math.ceil(self.culling * frequencies.shape[0] / 100)
        common = np.flatnonzero(np.diff(frequencies.indptr) >= fewest)
        if not len(common):
            noun = self.features[:-1] if self.n == 1 else f"run of {self.n} {self.features}"
            cause = f"in {self.culling}% of the documents; lower culling" if fewest > 1 else "to count"
            raise CompbenchError(f"delta finds no {noun} {cause}.")
        return np.asarray(frequencies[:, common[: self.mfw]].toarray("C"))

    def distances(self, shares: Matrix) -> Matrix:
        from scipy.spatial.distance import pdist, squareform

        means, deviations = shares.mean(axis=0), shares.std(axis=0, ddof=1)
        z = (shares - means) / np.where(deviations > 1e-6 * means, deviations, np.inf)
        if self.distance == "cosine":
            directions = unit_rows(z)
            return as_distances(np.asarray(1 - directions @ directions.T))
        count = z.shape[1]
        if self.distance == "eder":
            z *= (count + 1 - np.arange(count)) / count
        return np.asarray(squareform(pdist(z, "cityblock")) / count)


def _ranked(samples: Iterator[Hashes]) -> csc_array:
    from scipy.sparse import csc_array

    keys, counts = zip(*(np.unique(sample, return_counts=True) for sample in samples), strict=True)
    rows = np.repeat(np.arange(len(keys)), list(map(len, keys)))
    features, columns = np.unique(np.concatenate(keys), return_inverse=True)
    found = np.concatenate(counts)
    ranks = np.argsort(np.argsort(-np.bincount(columns, found), kind="stable"))
    shares = found / np.bincount(rows, found)[rows]
    return csc_array((shares, (rows, ranks[columns])), (len(keys), len(features)))
