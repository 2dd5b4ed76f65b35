"""The one interface through which work reaches local workers or a cluster."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, Protocol

from compbench.engine.worker import Outcome
from compbench.plugin.interface import Data


class Call(NamedTuple):
    """`function(texts, *arguments)`. The texts stand apart so that a cluster can send each once."""

    function: Callable[..., Any]
    texts: Sequence[Data]
    #: For a compressor's call, the first is the compressor, as `Shipped`.
    arguments: tuple[Any, ...]
    #: The call counts as hung after this many seconds without a heartbeat.
    patience: float
    #: Whether it belongs in a worker that has loaded nothing heavy, where forks are cheap.
    lean: bool
    #: Only calls of one family share a worker.
    family: str = ""


class Executor(Protocol):
    def capacity(self, memory_each: int) -> int:
        """How many calls can run at once, if each needs this many bytes."""

    def run(self, calls: Sequence[Call], at_once: int) -> Generator[tuple[int, Outcome]]:
        """Each call's index and outcome, as it finishes. Closing the generator stops the rest."""

    def close(self) -> None: ...
