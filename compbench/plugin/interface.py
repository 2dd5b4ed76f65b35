"""What a compressor plugin implements."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Self

from compbench.errors import MethodFailed
from compbench.plugin.options import Configurable, MiB
from compbench.plugin.state import State, noting, restore, state_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

# Bytes, one a symbol; or str for a compressor that sets `wants_text`.
Data = Any


class Stream:
    """A compressor in the middle of its input. Sizes must not depend on how the input is split."""

    def feed(self, data: Data) -> None:
        raise NotImplementedError

    def finish(self) -> float:
        """End the stream, and return the compressed size of all that was fed."""
        raise NotImplementedError

    def copy(self) -> Self:
        """Optional: an independent snapshot. Without it, the engine snapshots by forking."""
        raise NotImplementedError

    def costs(self, probes: Sequence[Data]) -> Sequence[float]:
        """Optional: each probe's cost after what was fed, with the state left as it was."""
        raise NotImplementedError


class Encoder(Stream):
    """A stream made of a library's pair of functions that return output bytes."""

    # Some libraries only buffer a large input, and every snapshot would then repeat the work.
    PIECE = 4096

    def __init__(self, write: Callable[[bytes], bytes], flush: Callable[[], bytes]) -> None:
        self._write, self._flush = write, flush
        self.written = 0

    def feed(self, data: bytes) -> None:
        for start in range(0, len(data), self.PIECE):
            self.written += len(self._write(data[start : start + self.PIECE]))

    def finish(self) -> float:
        return self.written + len(self._flush())


class Compressor(Configurable):
    """Give `name` and one of `compress`, `size`, `stream` or `cost`. The rest is optional."""

    #: The groups that select it, besides `all`.
    groups: ClassVar[tuple[str, ...]] = ()
    #: False if `all` should leave it out, as with a model that must be downloaded first.
    in_all: ClassVar[bool] = True
    #: Take str, one character a symbol, in place of bytes.
    wants_text: ClassVar[bool] = False
    #: False if its process must never fork, as with threads or a GPU.
    fork_safe: ClassVar[bool] = True
    #: The most processes that may run it at once.
    max_workers: ClassVar[int | None] = None
    #: How far, in bytes, a faster path may stray from the plain formula.
    tolerance: ClassVar[float] = 0.0
    #: False if computing a cost is quicker than looking it up.
    cache_costs: ClassVar[bool] = True
    #: True for a yardstick that is no code, and so is left out of `all`.
    baseline: ClassVar[bool] = False

    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        self, options = super().__new__(cls), cls.declared_options()
        self._arguments = arguments, {key: value for key, value in keywords.items() if key not in options}
        return self

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        for name in vars(cls).keys() & {"__init__", "load"}:
            setattr(cls, name, noting(getattr(cls, name)))

    def load(self) -> None:
        """Heavy set-up, such as reading weights. Runs in each worker, before its share of the work."""

    # Rung 1: the definition.

    def compress(self, data: Data) -> bytes:
        raise NotImplementedError(f"{self.name} counts sizes and writes no bytes")

    def decompress(self, data: bytes) -> Data:
        raise NotImplementedError(f"{self.name} cannot decompress")

    def size(self, data: Data) -> float:
        """The compressed size in bytes, possibly fractional."""
        if offers(self, "compress"):
            return len(self.compress(data))
        if offers(self, "stream"):
            stream = self.stream_for(len(data))
            stream.feed(data)
            return stream.finish()
        return self.cost(data[:0], data)

    def cost(self, reference: Data, probe: Data) -> float:
        """C(probe | reference) in bytes."""
        return checked(self.size(reference + probe)) - checked(self.size(reference))

    def prime(self, reference: Data) -> Callable[[Data], float]:
        """`cost` with its reference fixed. Override it to prepare a reference once for many probes."""
        if offers(self, "cost"):
            return lambda probe: self.cost(reference, probe)
        alone = checked(self.size(reference))
        return lambda probe: checked(self.size(reference + probe)) - alone

    # Rung 2: state reuse.

    def stream(self) -> Stream:
        raise NotImplementedError

    def stream_for(self, length: int) -> Stream:
        """A stream for at most `length` symbols. Override it if smaller tables give the very same sizes."""
        return self.stream()

    def backlog(self, reference_length: int) -> int:
        """How many of a reference's symbols the stream only buffers, for every snapshot to work through."""
        return 0

    # Rung 3: many pairs at once.

    def batch(
        self,
        references: Sequence[Sequence[Data]],
        probes: Sequence[Data],
        reference_of: NDArray[np.int32],
        probe_of: NDArray[np.int32],
    ) -> NDArray[np.float64]:
        """The cost of each pair `(references[reference_of[i]], probes[probe_of[i]])`.

        A reference is a sequence of documents. Pairs arrive sorted by reference, and no pair's cost may
        depend on which others came with it.
        """
        raise NotImplementedError

    # What the harness reports and plans by.

    def symbol_costs(self, reference: Data, probe: Data) -> Sequence[float]:
        """Optional: the cost of each symbol of the probe, in bytes, for shading."""
        raise NotImplementedError

    def symbol_batch(
        self, references: Sequence[Sequence[Data]], probes: Sequence[Sequence[Data]]
    ) -> Sequence[ArrayLike]:
        """For each reference, the `symbol_costs` of its own probes, end to end. Override it to share work."""
        return [
            [cost for probe in own for cost in self.symbol_costs(probe[:0].join(documents), probe)]
            for documents, own in zip(references, probes, strict=True)
        ]

    @property
    def window(self) -> float | None:
        """How far back a repeat helps, in symbols: `math.inf` for no limit, None to have it measured."""
        return None

    def seen(self, reference_length: int) -> float | None:
        """How many symbols of a reference can bear on a probe's cost."""
        return None if self.window is None else min(reference_length, self.window)

    def memory_needed(self, length: int) -> int:
        """Roughly the bytes that a worker needs for an input of this length."""
        return 64 * MiB + 16 * length

    def fingerprint(self) -> str:
        """Whatever decides its sizes besides its source, options and version, such as a hash of weights."""
        return ""

    def __reduce__(self) -> tuple[Any, ...]:
        make, (arguments, keywords) = vars(type(self)).get("_origin", type(self)), self._arguments
        return _rebuild, (make, arguments, keywords | self.options), state_of(self)

    def __setstate__(self, state: State) -> None:
        restore(self, state)


def _rebuild(
    make: Callable[..., Compressor], arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> Compressor:
    return make(*arguments, **keywords)


def settings_of(compressor: Compressor) -> bytes:
    """What sets an instance apart besides its options: its own arguments and attributes. Mostly empty."""
    import cloudpickle

    settings = *compressor._arguments, *state_of(compressor)
    return cloudpickle.dumps(settings) if any(settings) else b""


def checked(size: object) -> float:
    """A size from a plugin, unless it is nonsense."""
    if not isinstance(size, Real) or not 0 <= float(size) < math.inf:
        raise MethodFailed(f"it returned {size!r:.40} as a size")
    return size  # type: ignore[return-value]


def offers(plugin: Compressor | Stream, method: str) -> bool:
    """Whether a compressor or a stream has its own version of an optional method."""
    base = Compressor if isinstance(plugin, Compressor) else Stream
    return getattr(type(plugin), method) is not getattr(base, method)
