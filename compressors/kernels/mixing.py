"""A context-mixing model of the lpaq family: its state, and how a probe is undone.

There is no decoder to keep in step, so a piece of text goes through one stage at a time, and each stage can
fetch ahead what it will need: `contexts` hashes it, `slots` finds its counts, and `weighing` predicts it.
"""

import copy
from collections.abc import Sequence

import numpy as np

from .contexts import CONTEXTS, FEATURES, LONGEST_MATCH, MATCH_BITS, MATCHED, describe, follow_matches
from .jit import Array, symbols, total_cost
from .slots import Slots
from .weighing import first_embeddings, first_weights, weigh

#: Symbols read at once.
PIECE = 1 << 13
#: A longer probe is read by a copy of the model, which takes less memory than its journal would.
LONGEST_JOURNALED = 1 << 17

#: Arrays, places in them, and what those held.
Journal = list[tuple[Array, Array | slice, Array]]


class Mixing:
    def __init__(self, memory: int) -> None:
        # A text is read as if NULs came before it.
        self._text, self._cursor = bytearray(LONGEST_MATCH + 1), np.zeros(MATCHED + 1, np.int64)
        self._slots, self._latest = Slots(memory), np.zeros(1 << MATCH_BITS, np.uint32)
        self._weights, self._embeddings = first_weights(), first_embeddings().copy()
        self._embedding_uses = np.zeros(len(self._embeddings), np.float32)

    def learn(self, data: bytes) -> None:
        self._read(data)

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        return [total_cost(self.probabilities(probe)) for probe in probes]

    def probabilities(self, probe: bytes) -> Array:
        if len(probe) > LONGEST_JOURNALED:
            return copy.deepcopy(self)._read(probe)
        journal: Journal = [(array, slice(None), array.copy()) for array in (self._cursor, *self._weights)]
        self._slots.begin(2 * CONTEXTS * len(probe))
        probabilities = self._read(probe, journal)
        self._slots.undo()
        for array, places, held in reversed(journal):
            array[places] = held
        del self._text[len(self._text) - len(probe) :]
        return probabilities

    def _read(self, data: bytes, journal: Journal | None = None) -> Array:
        probabilities = np.empty(len(data))
        for start in range(0, len(data), PIECE):
            self._read_piece(data[start : start + PIECE], journal, probabilities[start:])
        return probabilities

    def _read_piece(self, piece: bytes, journal: Journal | None, probabilities: Array) -> None:
        count, start = len(piece), len(self._text)
        self._text += piece
        text = symbols(piece)
        keys, features = np.empty((count, 2, CONTEXTS), np.int64), np.empty((count, FEATURES), np.uint16)
        places, expected = np.empty((2, count), np.int32)
        replaced = np.empty((count, 2), np.uint32)
        describe(text, self._cursor, keys, features, places)
        follow_matches(
            np.frombuffer(self._text, np.uint8), start, self._cursor, self._latest, expected, replaced
        )
        if journal is not None:
            journal += (self._latest, replaced[::-1, 0], replaced[::-1, 1]), *self._embeddings_of(features)
        slots = self._slots.find(keys)
        described = text, self._text[start - 1], places, expected, slots, features
        weigh(
            *described,
            self._slots.tallies,
            self._embeddings,
            self._embedding_uses,
            *self._weights,
            probabilities,
        )

    def _embeddings_of(self, features: Array) -> Journal:
        touched = np.zeros(len(self._embeddings), bool)
        touched[features] = True
        rows = np.flatnonzero(touched)
        # NumPy moves a row quickest as one opaque item.
        items = self._embeddings.view((np.void, self._embeddings.strides[0]))[:, 0]
        return [(array, rows, array.take(rows)) for array in (items, self._embedding_uses)]
