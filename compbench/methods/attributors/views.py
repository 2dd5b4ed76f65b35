"""The ensemble's views of a text, as rows of weighted n-gram counts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compbench.data.pieces import Indices, members
from compbench.features.ngrams import Ngrams, Vocabulary, characters, spaced, tokens
from compbench.storage.plain import plain
from compbench.units.text import NAME_MARK, masked, unified

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FUNCTION_WORDS = 150
#: So many pieces are enough to tell which words and characters are frequent.
_SAMPLE = 600
_EXAMPLES = 100
_NUMBER = re.compile(r"\d+")
_NAMES = re.compile(f"{NAME_MARK} {NAME_MARK}(?: {NAME_MARK})*")


def spaced_tokens(text: str) -> str:
    """The tokens with a space between them, and one mark for each name or number."""
    return _NAMES.sub(NAME_MARK, " ".join(tokens(_NUMBER.sub("0", masked(text)))))


@plain
@dataclass(frozen=True)
class Skeleton:
    """Splits spaced tokens into punctuation and frequent words, with `*` for any other word."""

    frequent: frozenset[str]

    def __call__(self, text: str) -> list[str]:
        return [token if token in self.frequent else "*" for token in text.lower().split()]


@plain
class View:
    """Square roots of n-gram counts, weighted against topic, in rows of one length."""

    def __init__(self, name: str) -> None:
        self.name = name

    def learn(self, pieces: Sequence[str], groups: Indices) -> csr_array:
        """Learn the n-grams and their weights, which take no notice of authors. Returns the pieces' rows."""
        pieces = [self.prepared(piece) for piece in pieces]
        sample = pieces[:: 1 + len(pieces) // _SAMPLE]
        if self.name == "characters":
            self.vocabulary = Vocabulary(Ngrams(characters, 4), sample, 15_000, 2)
        elif self.name == "tokens":
            self.vocabulary = Vocabulary(Ngrams(spaced, 2), pieces, 150_000, 2)
        else:
            counted = Counter(token for piece in sample for token in piece.lower().split())
            skeleton = Skeleton(frozenset(token for token, _ in counted.most_common(_FUNCTION_WORDS)))
            self.vocabulary = Vocabulary(Ngrams(skeleton, 3), sample, 20_000, 2)
        #: Enough text to spell any n-gram that is common enough to count by its absence.
        self.examples = pieces[:: 1 + len(pieces) // _EXAMPLES]
        counts = self.vocabulary.counts(pieces)
        self._weights = style_weights(counts, groups)
        rows = self._weighted(counts)
        self.mean = rows.sum(axis=0) / rows.shape[0]
        return rows

    def prepared(self, piece: str) -> str:
        return unified(piece) if self.name == "characters" else spaced_tokens(piece)

    def rows(self, pieces: Sequence[str]) -> csr_array:
        return self._weighted(self.vocabulary.counts(map(self.prepared, pieces)))

    def _weighted(self, counts: csr_array) -> csr_array:
        counts.data = np.sqrt(counts.data) * self._weights[counts.indices]
        lengths = np.sqrt(counts.power(2).sum(axis=1))
        counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        return counts


def style_weights(counts: csr_array, groups: Indices) -> NDArray[np.float32]:
    """Lower for n-grams that come in bursts or keep to a few documents, as the words of a topic do."""
    pieces, width = counts.shape
    holders, total, roots, documents = np.zeros((4, width))
    by_group = members(groups)
    for own in by_group:
        documents[counts[own].indices] += 1
    for start in range(0, pieces, 500):
        block = counts[start : start + 500]
        holders += np.bincount(block.indices, minlength=width)
        total += block.sum(axis=0)
        roots += block.sqrt().sum(axis=0)
    share, rate = holders / pieces, total / pieces
    spread = np.sqrt(np.maximum(rate - (roots / pieces) ** 2, 0))

    # Were an n-gram scattered by chance, the share of pieces that hold it would give its rate and its reach.
    evenness = np.where(share < 0.9, -np.log1p(-np.minimum(share, 0.9)) / rate, 1)
    sizes, how_many = np.unique([len(own) for own in by_group], return_counts=True)
    expected = (1 - (1 - np.arange(pieces + 1)[:, None] / pieces) ** sizes) @ how_many
    reach = documents / expected[holders.astype(int)]
    weights = np.sqrt(np.minimum(evenness, 1) * np.minimum(reach, 1)) / (1 + spread)
    return np.asarray(weights, np.float32)
