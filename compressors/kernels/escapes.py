"""Classic PPM: escape from the longest context to shorter ones, excluding the symbols already ruled out."""

import numpy as np

from .jit import Array, kernel
from .linked import CURRENT, NOTED, USED, Linked, note

# A node is a context or an entry. A context's entries lie side by side, since each visit reads them all.
# Its suffix is the context less its first symbol. Node 0 is the empty context.
FIRST, KINDS, SUFFIX = range(3)
# An entry's successor is the context that its symbol leads to.
SYMBOL, COUNT, SUCCESSOR = range(3)

#: For each method: what a count gives up, and the escape's weight outright and for each kind of symbol.
METHODS = {"A": (0.0, 1.0, 0.0), "C": (0.0, 0.0, 1.0), "D": (0.5, 0.0, 0.5)}


class Escapes(Linked):
    def __init__(self, order: int, method: str) -> None:
        # A text is read as if NULs came before it, so those contexts exist, with entries not yet counted.
        contexts = [(order + 1 + length, length < order, max(length - 1, 0)) for length in range(order + 1)]
        entries = [(0, 0, length + 1) for length in range(order)]
        super().__init__(np.array(contexts + entries, np.uint32), growth=257 * (order + 1))
        self.cursor[CURRENT] = order
        self._settings = order, *METHODS[method]

    def read(self, text: Array, room: int, journal: Array, probabilities: Array) -> int:
        return _read(self.nodes, self.cursor, text, room, *self._settings, journal, probabilities)


@kernel
def _read(
    nodes: Array,
    cursor: Array,
    text: Array,
    room: int,
    order: int,
    discount: float,
    outright: float,
    per_kind: float,
    journal: Array,
    probabilities: Array,
) -> int:
    longest, used, noted = np.uint32(cursor[CURRENT]), cursor[USED], cursor[NOTED]
    excluded_at = np.empty(256, np.int64)
    for symbol in range(256):
        excluded_at[symbol] = -1
    i = 0
    while i < len(text) and used <= room:
        context, probability, excluded = longest, 1.0, 0
        # The new node of the order above, whose link to the successor at this order is still to be set.
        waiting = top = np.int64(0)
        for length in range(order, -1, -1):
            first, held = np.int64(nodes[context, FIRST]), np.int64(nodes[context, KINDS])
            total, kinds, entry = 0, 0, np.int64(0)
            for other in range(np.uint64(first), np.uint64(first + held)):
                count = np.int64(nodes[other, COUNT]) * (excluded_at[nodes[other, SYMBOL]] != i)
                total += count
                kinds += count > 0
                if nodes[other, COUNT]:
                    excluded_at[nodes[other, SYMBOL]] = i
                entry += np.int64(other) * (nodes[other, SYMBOL] == text[i])
            if not entry:
                if held & (held - 1) == 0:
                    # The entries fill a power of two, so they move to twice the room.
                    for offset in range(held):
                        for field in range(3):
                            nodes[used + offset, field] = nodes[first + offset, field]
                    first = nodes[context, FIRST] = used
                    used += max(2 * held, 1)
                entry = first + held
                nodes[context, KINDS] += 1
                noted = note(journal, noted, context)
                nodes[entry, SYMBOL], nodes[entry, COUNT], nodes[entry, SUCCESSOR] = text[i], 0, 0
                if length < order:
                    nodes[entry, SUCCESSOR] = used
                    nodes[used, FIRST] = nodes[used, KINDS] = nodes[used, SUFFIX] = 0
                    used += 1
            if length == order:
                top = waiting = entry
            else:
                # A successor and a suffix share their column, so one assignment serves both kinds of node.
                nodes[waiting, SUFFIX] = nodes[entry, SUCCESSOR]
                waiting = np.int64(nodes[entry, SUCCESSOR])
            seen = nodes[entry, COUNT]
            nodes[entry, COUNT] += 1
            noted = note(journal, noted, entry)

            excluded += kinds
            escape = outright + per_kind * kinds if excluded < 256 else 0.0
            if kinds:
                probability *= (seen - discount if seen else escape) / (total - discount * kinds + escape)
            if seen:
                break
            context = nodes[context, SUFFIX]
        else:
            probability /= 256 - excluded
        probabilities[i], longest = probability, nodes[top, SUCCESSOR]
        i += 1
    cursor[CURRENT], cursor[USED], cursor[NOTED] = longest, used, noted
    return i
