"""The bookkeeping of a batch, for models that are sums of their documents' counts."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import repeat
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Text = TypeVar("Text", bound=Hashable)


class Batch(Generic[Text]):
    """Pairs of references and probes, with each distinct text numbered once, the probes first."""

    def __init__(
        self,
        references: Sequence[Sequence[Text]],
        probes: Sequence[Text],
        reference_of: NDArray[np.int32],
        probe_of: NDArray[np.int32],
    ) -> None:
        numbers: dict[Text, int] = {}
        self._probe_numbers = np.array([numbers.setdefault(probe, len(numbers)) for probe in probes], int)
        self._probe_of, self.pairs = probe_of, len(probe_of)
        #: The texts numbered below this are probes.
        self.probes = len(numbers)
        self._bounds = np.searchsorted(reference_of, np.arange(len(references) + 1, dtype=np.int32))
        self._references = {
            index: [numbers.setdefault(document, len(numbers)) for document in references[index]]
            for index in np.flatnonzero(np.diff(self._bounds)).tolist()
        }
        self.texts = list(numbers)

    def steps(self) -> Iterator[tuple[dict[int, int], NDArray[np.int64], slice]]:
        """For each reference: how to reach it from the last, its probes, and where its pairs lie.

        The way is a map from a text to the copies to add, or to subtract. References that share documents
        come together, so leaving one document out costs that document alone.
        """
        held: list[int] = []
        for index in sorted(self._references, key=self._kinship().__getitem__):
            wanted = self._references[index]
            changes = _changes(held, wanted)
            pairs = slice(self._bounds[index], self._bounds[index + 1])
            yield changes, self._probe_numbers[self._probe_of[pairs]], pairs
            held = wanted

    def _kinship(self) -> dict[int, int]:
        """For each reference, the first that shares a document with it."""
        first_holder: dict[int, int] = {}
        return {
            index: min(map(first_holder.setdefault, documents, repeat(index)), default=index)
            for index, documents in self._references.items()
        }


def _changes(held: list[int], wanted: list[int]) -> dict[int, int]:
    before, after = set(held), set(wanted)
    if len(before) == len(held) and len(after) == len(wanted):
        return dict.fromkeys(before - after, -1) | dict.fromkeys(after - before, 1)
    # Some text is there twice.
    copies = Counter(wanted)
    copies.subtract(held)
    return {text: number for text, number in copies.items() if number}
