"""A verifier measures each problem against its cohort, and learns to read the measurements as odds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.engine import Engine
from compbench.plugin.options import Configurable, Option
from compbench.plugin.registry import Registry
from compbench.units import prepare
from compbench.verification.calibration import calibrate
from compbench.verification.excerpts import LONGEST_SIDE, Excerpt
from compbench.verification.problems import Problem
from compbench.verification.training import Mask

#: A cohort of fewer texts says nothing of what is usual.
SMALLEST_COHORT = 4

Array = NDArray[Any]
#: From problems and their cohorts (problems by background texts) to a row each. NaN means no answer.
Measure = Callable[[Sequence[Problem], Mask], Array]
#: From such rows to the natural logarithm of the likelihood ratio.
Reader = Callable[[Array], Array]


@dataclass(frozen=True)
class Context:
    """What the verifiers of one command share."""

    engine: Engine
    seed: int = 0
    language: str | None = None
    registry: Registry = field(default_factory=Registry)
    #: Parses, so that no fold or verifier repeats one even without the cache.
    parsed: dict[tuple[str, str], dict[str, float]] = field(default_factory=dict)

    def symbols(self, texts: Sequence[Excerpt], units: str, background: Sequence[Excerpt]) -> list[str]:
        return prepare(texts, units, background, self.language, self.engine.cache, self.engine.map)


class Lessons(NamedTuple):
    """Measured training problems."""

    rows: Array
    same: Mask
    folds: Array
    #: How many independent problems of each kind they amount to.
    support: int


class Verifier(Configurable):
    #: It learns from at most this many problems.
    most_problems: ClassVar[int] = 600
    #: What it expects each column of its rows to be worth, before it has learned. Higher means "same".
    weights: ClassVar[tuple[float, ...]] = (1.0,)

    abstain = Option(0.0, 0, 0.5, help="answer 0.5 in place of any probability this close to it")

    def check(self, registry: Registry) -> None:
        """Refuse a wrong spec before the work."""

    def measure(self, background: Sequence[Excerpt], context: Context) -> Measure:
        raise NotImplementedError

    def learn(self, lessons: Lessons, context: Context) -> Reader:
        return calibrate(lessons.rows, lessons.same, lessons.support, self.weights)


class Sides(NamedTuple):
    """The distinct sides of some problems, and where each problem's two are among them."""

    texts: list[Excerpt]
    known: NDArray[np.intp]
    questioned: NDArray[np.intp]

    @classmethod
    def of(cls, problems: Sequence[Problem], longest: int | None = LONGEST_SIDE) -> "Sides":
        sides = [
            side for problem in problems for side in (problem.within(longest) if longest else problem).sides
        ]
        distinct = {side.digest: side for side in sides}
        numbers = {digest: number for number, digest in enumerate(distinct)}
        places = np.array([numbers[side.digest] for side in sides], np.intp)
        return cls(list(distinct.values()), places[::2], places[1::2])
