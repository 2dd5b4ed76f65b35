"""The part of each document that is compared, so that its length does not pass for its style."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from compbench.data.spans import Span, spread
from compbench.engine.pairs import digest_of

#: By default a compressor reads this much of a document. Twice as much gains little and takes twice as long.
LONGEST_SAMPLE = 100_000
#: Equal samples are not cut below the first of these, nor to match a scrap that is shorter than the second.
_SHORTEST_SAMPLE, _SCRAP = 5000, 1000
_MOST_STRETCHES = 50


class Sampling(NamedTuple):
    #: The most symbols to take of a document, or `math.inf`.
    size: float
    #: How many times to draw at random. With 0 there is one sample, evenly spread.
    draws: int = 0
    seed: int = 0

    @property
    def rounds(self) -> int:
        return max(self.draws, 1)

    def length(self, whole: int) -> int:
        """A draw takes at most half, as a jackknife does. A bootstrap's repeats would compress to nothing."""
        return int(min(self.size, math.ceil(whole / 2) if self.draws else whole))

    def limit(self, texts: Sequence[str]) -> int | None:
        """The size, if it shortens any sample."""
        longest = max(map(len, texts))
        return int(self.size) if self.size < self._replace(size=math.inf).length(longest) else None

    def equalised(self, texts: Sequence[str]) -> "Sampling":
        """With samples as long as the shortest document's."""
        shortest = min((self.length(len(text)) for text in texts if len(text) >= _SCRAP), default=0)
        return self._replace(size=min(self.size, max(shortest, _SHORTEST_SAMPLE)))

    def stretches(self, text: str, items: int | None = None) -> list[list[slice]]:
        """For each round, the sample's slices of the text, or of the list of so many items that it gives.

        They depend on the text alone, and so neither on its name nor on the rest of the corpus.
        """
        items = len(text) if items is None else items
        size = math.ceil(self.length(len(text)) * items / len(text))
        if size >= items:
            return [[slice(None)]] * self.rounds
        count = min(_MOST_STRETCHES, math.ceil(math.sqrt(size) / 4))
        each = size // count
        if not self.draws:
            return [[slice(span.start, span.stop) for span in spread(Span(0, 0, items), each, count)]]
        random = np.random.default_rng([self.seed, digest_of(text)])
        starts = (each * np.sort(random.choice(items // each, count, False)) for _ in range(self.draws))
        return [[slice(start, start + each) for start in drawn.tolist()] for drawn in starts]
