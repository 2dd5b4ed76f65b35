"""A text shaded by evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

#: Shades on each side of neutral.
LEVELS = 4


@dataclass(frozen=True)
class Shaded:
    title: str
    text: str
    #: (start, stop, weight), in characters of the text. Weights add up where spans overlap.
    spans: Sequence[tuple[int, int, float]]
    #: What positive and negative weights mean, for the legend.
    positive: str = "for"
    negative: str = "against"
    #: The weight that gets the strongest shade; by default, one that a twentieth of the shaded text exceeds.
    full: float | None = None

    def pieces(self) -> Iterator[tuple[str, int]]:
        """The whole text in order, as pieces with a level from -LEVELS to LEVELS."""
        weights = np.zeros(len(self.text))
        for start, stop, weight in self.spans:
            weights[max(start, 0) : stop] += weight
        weights = np.nan_to_num(weights)
        strengths = np.abs(weights[weights != 0])
        full = self.full or (np.quantile(strengths, 0.95) if len(strengths) else 1.0)
        levels = np.rint(np.clip(weights, -full, full) / full * LEVELS).astype(int)
        edges = [0, *(np.flatnonzero(np.diff(levels)) + 1).tolist(), len(self.text)] if self.text else []
        return ((self.text[start:stop], int(levels[start])) for start, stop in pairwise(edges))
