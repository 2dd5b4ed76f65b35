"""What the plugins that count code lengths have in common. It loads neither NumPy nor numba."""

import copy
import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol, Self

from compbench.plugin import Compressor, Stream

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class Model(Protocol):
    """A code in the middle of its input."""

    def learn(self, data: bytes) -> None:
        """Read on, without counting the cost."""

    def costs(self, probes: Sequence[bytes]) -> Sequence[float]:
        """The bytes that each probe would add to the size. The model is left as it was."""


class Predictor(Model, Protocol):
    def probabilities(self, probe: bytes) -> Iterable[float]:
        """Of each symbol, given those before it. The model is left as it was."""


class ModelStream(Stream):
    """Prices what it is fed only if asked to `finish`, since learning alone is much quicker."""

    def __init__(self, new_model: Callable[[], Model]) -> None:
        self._new_model, self._model = new_model, new_model()
        self._learned, self._pending = b"", bytearray()
        self._learned_size: Callable[[], float] = lambda: 0.0

    def feed(self, data: bytes) -> None:
        self._pending += data

    def finish(self) -> float:
        return self._learned_size() + self._model.costs([bytes(self._pending)])[0]

    def copy(self) -> Self:
        self._learn()
        twin = copy.copy(self)
        twin._model, twin._pending = copy.deepcopy(self._model), bytearray()
        return twin

    def costs(self, probes: Sequence[bytes]) -> Sequence[float]:
        self._learn()
        return self._model.costs(probes)

    def _learn(self) -> None:
        if self._pending:
            self._model.learn(bytes(self._pending))
            self._learned += self._pending
            self._pending = bytearray()
            new_model, learned = self._new_model, self._learned
            self._learned_size = functools.cache(lambda: new_model().costs([learned])[0])


class KernelCompressor(Compressor):
    """A plugin whose figures come from this folder."""

    tolerance = 1e-5

    def version(self) -> str:
        return "built in"

    @property
    def window(self) -> float:
        return math.inf


class ModelCompressor(KernelCompressor):
    """A plugin made from a `Model`."""

    def model(self) -> Model:
        """A model that has read nothing."""
        raise NotImplementedError

    def load(self) -> None:
        self.model()

    def stream(self) -> Stream:
        return ModelStream(self.model)


class PredictingCompressor(ModelCompressor):
    """A plugin whose model gives each symbol a probability, and so a cost."""

    def model(self) -> Predictor:
        raise NotImplementedError

    def symbol_costs(self, reference: bytes, probe: bytes) -> list[float]:
        model = self.model()
        model.learn(reference)
        return [-math.log2(probability) / 8 for probability in model.probabilities(probe)]

    def symbol_batch(
        self, references: Sequence[Sequence[bytes]], probes: Sequence[Sequence[bytes]]
    ) -> list["ArrayLike"]:
        import numpy as np

        costs: list[ArrayLike] = []
        for documents, own in zip(references, probes, strict=True):
            model = self.model()
            model.learn(b"".join(documents))
            probabilities = np.concatenate([np.asarray(model.probabilities(probe)) for probe in own])
            costs.append((np.log2(probabilities) / -8).astype(np.float32))
        return costs
