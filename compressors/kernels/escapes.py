"""Classic PPM: escape from the longest context to shorter ones, excluding the symbols already ruled out."""

import numpy as np

from .jit import Array, kernel
from .linked import CURRENT, NOTED, USED, Linked, note

# A node is a gram. Its children extend it by a symbol, and its suffix drops its first. Node 0 is the empty gram.
SYMBOL, COUNT, SIBLING, CHILD, SUFFIX = range(5)

#: For each method: what a count gives up, and the escape's weight outright and for each kind of symbol.
METHODS = {"A": (0.0, 1.0, 0.0), "C": (0.0, 0.0, 1.0), "D": (0.5, 0.0, 0.5)}


class Escapes(Linked):
    def __init__(self, order: int, method: str) -> None:
        # A text is read as if NULs came before it, so the tree starts with that context, never counted.
        nodes = np.zeros((order + 1, 5), np.uint32)
        nodes[:-1, CHILD], nodes[1:, SUFFIX] = range(1, order + 1), range(order)
        super().__init__(nodes, growth=order + 1)
        self.cursor[CURRENT] = order
        self._method = METHODS[method]

    def read(self, piece: Array, journal: Array, probabilities: Array) -> None:
        _read(self.nodes, self.cursor, piece, *self._method, journal, probabilities)


@kernel
def _read(
    nodes: Array,
    cursor: Array,
    text: Array,
    discount: float,
    outright: float,
    per_kind: float,
    journal: Array,
    probabilities: Array,
) -> None:
    longest, used, noted = np.uint32(cursor[CURRENT]), cursor[USED], cursor[NOTED]
    excluded_at = np.empty(256, np.int64)
    for symbol in range(256):
        excluded_at[symbol] = -1
    for i in range(len(text)):
        context, probability, excluded = longest, 1.0, 0
        first = longer = np.uint32(0)
        while True:
            total, kinds, found = 0, 0, np.uint32(0)
            child = nodes[context, CHILD]
            while child:
                counts = (excluded_at[nodes[child, SYMBOL]] != i) & (nodes[child, COUNT] > 0)
                total += counts * np.int64(nodes[child, COUNT])
                kinds += counts
                if counts:
                    excluded_at[nodes[child, SYMBOL]] = i
                if nodes[child, SYMBOL] == text[i]:
                    found = child
                child = nodes[child, SIBLING]
            if not found:
                found = np.uint32(used)
                used += 1
                nodes[found, SYMBOL], nodes[found, COUNT] = text[i], 0
                nodes[found, SIBLING], nodes[found, CHILD], nodes[found, SUFFIX] = nodes[context, CHILD], 0, 0
                nodes[context, CHILD] = found
                noted = note(journal, noted, context)
            if longer:
                nodes[longer, SUFFIX] = found
            else:
                first = found
            seen = nodes[found, COUNT]
            nodes[found, COUNT] += 1
            noted = note(journal, noted, found)

            excluded += kinds
            escape = outright + per_kind * kinds if excluded < 256 else 0.0
            if kinds:
                probability *= (seen - discount if seen else escape) / (total - discount * kinds + escape)
            if seen:
                break
            if not context:
                probability /= 256 - excluded
                break
            context, longer = nodes[context, SUFFIX], found
        probabilities[i], longest = probability, nodes[first, SUFFIX]
    cursor[CURRENT], cursor[USED], cursor[NOTED] = longest, used, noted
