"""What the methods of one command share. It is ambient, so that a plugin's interface holds only texts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from compbench.engine import Engine
from compbench.plugin import Writing
from compbench.plugin.registry import Registry
from compbench.storage.fits import Fits
from compbench.units import prepare


@dataclass(frozen=True)
class Context:
    engine: Engine
    seed: int = 0
    language: str | None = None
    registry: Registry = field(default_factory=Registry)
    fits: Fits = field(default_factory=Fits)
    #: Parses, so that no fold or verifier repeats one even without the cache.
    parsed: dict[tuple[str, str], dict[str, float]] = field(default_factory=dict)

    def symbols(self, texts: Sequence[Writing], units: str, known: Sequence[Writing]) -> list[str]:
        return prepare(texts, units, known, self.language, self.engine.cache, self.engine.map)

    @contextmanager
    def entered(self) -> Iterator["Context"]:
        """Makes it the current one, and closes its engine at the end."""
        token = _current.set(self)
        try:
            with self.engine:
                yield self
        finally:
            _current.reset(token)


_current: ContextVar[Context] = ContextVar("context")
current = _current.get
