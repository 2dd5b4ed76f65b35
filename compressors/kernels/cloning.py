"""Dynamic Markov coding (Cormack and Horspool, 1987): a machine over bits, whose busy states are cloned."""

import numpy as np

from .jit import Array, kernel
from .linked import CURRENT, NOTED, USED, Linked, note

# A state has, for each bit, a count (a float) and then a next state.
NEXT = 2
STATE_BYTES = 16
FIRST_COUNT = 0.2
#: A state is cloned once it has been reached this often both by one transition and by the others.
THRESHOLD = 2.0
#: No bit is taken to be less likely than a 24-bit arithmetic coder can express.
LEAST_PROBABILITY = 2.0**-24


class Cloning(Linked):
    def __init__(self, memory: int) -> None:
        # For each previous byte, a binary tree over the bits of this one: a chain of order 1.
        previous, place, bit = np.ogrid[:256, 1:256, :2]
        onward = 2 * place + bit
        nodes = np.empty((256 * 255, 4), np.uint32)
        nodes[:, NEXT:] = np.where(onward < 256, 255 * previous + onward - 1, 255 * (onward - 256)).reshape(
            -1, 2
        )
        nodes.view(np.float32)[:, :NEXT] = FIRST_COUNT
        super().__init__(nodes, growth=8)
        self._limit = len(nodes) + memory // STATE_BYTES

    def read(self, text: Array, room: int, journal: Array, probabilities: Array) -> int:
        counts = self.nodes.view(np.float32)
        return _read(self.nodes, counts, self.cursor, text, room, self._limit, journal, probabilities)


@kernel
def _read(
    nodes: Array,
    counts: Array,
    cursor: Array,
    text: Array,
    room: int,
    limit: int,
    journal: Array,
    probabilities: Array,
) -> int:
    state, used, noted = np.uint32(cursor[CURRENT]), cursor[USED], cursor[NOTED]
    i = 0
    while i < len(text) and used <= room:
        probability = 1.0
        for shift in range(7, -1, -1):
            bit = np.uint32(text[i] >> shift & 1)
            taken, target = counts[state, bit], nodes[state, NEXT + bit]
            share = taken / (np.float64(counts[state, 0]) + counts[state, 1])
            probability *= min(max(share, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
            visits = counts[target, 0] + counts[target, 1]
            if taken >= THRESHOLD and visits >= THRESHOLD + taken and used < limit:
                noted = note(journal, noted, target)
                for side in range(2):
                    counts[used, side] = counts[target, side] * (taken / visits)
                    counts[target, side] -= counts[used, side]
                    nodes[used, NEXT + side] = nodes[target, NEXT + side]
                nodes[state, NEXT + bit] = target = np.uint32(used)
                used += 1
            counts[state, bit] += 1
            noted = note(journal, noted, state)
            state = target
        probabilities[i] = probability
        i += 1
    cursor[CURRENT], cursor[USED], cursor[NOTED] = state, used, noted
    return i
