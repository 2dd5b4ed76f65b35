"""Adaptive models whose whole state is an array of linked nodes, and the undoing of a probe."""

import copy
from collections.abc import Sequence

import numpy as np

from .jit import Array, inlined, kernel, symbols, total_cost

#: What `cursor` holds: the node that predicts the next symbol, the nodes in use, and the changes noted.
CURRENT, USED, NOTED = range(3)


class Linked:
    def __init__(self, nodes: Array, growth: int) -> None:
        """`growth` is the most nodes that one symbol can add."""
        self.nodes, self.cursor, self._growth = nodes, np.array([0, len(nodes), 0]), growth

    def read(self, text: Array, room: int, journal: Array, probabilities: Array) -> int:
        """Predict and count symbols, and `note` each node that changes, while at most `room` are in use.

        Returns how many symbols that was.
        """
        raise NotImplementedError

    def learn(self, data: bytes) -> None:
        self._probabilities(data, np.empty(1, np.uint32))

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        nodes, cursor = self.nodes[: self.cursor[USED]].copy(), self.cursor.copy()
        # Past this many changes, copying every node back is quicker than going by the journal.
        journal = np.empty(1 << (len(nodes) // 8).bit_length(), np.uint32)
        costs = []
        for probe in probes:
            self.cursor[NOTED] = 0
            costs.append(total_cost(self._probabilities(probe, journal)))
            if self.cursor[NOTED] <= len(journal):
                _restore(self.nodes, nodes, journal[: self.cursor[NOTED]])
            else:
                self.nodes[: len(nodes)] = nodes
            self.cursor[:] = cursor
        return costs

    def probabilities(self, probe: bytes) -> Array:
        return copy.deepcopy(self)._probabilities(probe, np.empty(1, np.uint32))

    def _probabilities(self, data: bytes, journal: Array) -> Array:
        text, probabilities, done = symbols(data), np.empty(len(data)), 0
        while done < len(text):
            if (used := self.cursor[USED]) + self._growth > len(self.nodes):
                shape = 2 * (used + self._growth), self.nodes.shape[1]
                old, self.nodes = self.nodes, np.empty(shape, np.uint32)
                self.nodes[:used] = old[:used]
            done += self.read(text[done:], len(self.nodes) - self._growth, journal, probabilities[done:])
        return probabilities


@inlined
def note(journal: Array, noted: int, node: int | np.integer) -> int:
    """The journal wraps round when it is full, and is then not used."""
    journal[np.uint64(noted & (len(journal) - 1))] = node
    return noted + 1


@kernel
def _restore(nodes: Array, saved: Array, journal: Array) -> None:
    for node in journal:
        if node < len(saved):
            for field in range(saved.shape[1]):
                nodes[node, field] = saved[node, field]
