"""Stretches of documents, and the ways to cut them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

#: The lengths at which methods learn. Each is twice the one before.
USUAL_LENGTHS = tuple(int(5000 * 2.0**power) for power in range(-5, 3))


class Span(NamedTuple):
    """A stretch of one document's symbols."""

    document: int
    start: int
    stop: int

    @property
    def length(self) -> int:
        return self.stop - self.start


Reference = tuple[Span, ...]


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


def usual_length(length: float) -> int:
    """The nearest of ..., 2,500, 5,000, 10,000, ..., so that texts of like length share what is learned."""
    return int(5000 * 2.0 ** max(-5, round(math.log2(max(length, 1) / 5000))))
