"""The order in which a run's methods take their turns, and which of them fit in its time."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from compbench.evaluation.contenders import Contender
from compbench.evaluation.rows import Row
from compbench.evaluation.scoring import Scoring, Stage
from compbench.methods.context import current
from compbench.plugin import Attributor, Compressor

#: A method whose estimate proves too low is stopped once the run has taken this many times its limit.
_OVERRUN = 1.05


class _OutOfTime(BaseException):
    """No failure of the method's, and so no Exception."""


@dataclass(eq=False)
class Turn:
    """One method on all of a run's designs. It is skipped as a whole, since its figures are pooled."""

    contender: Contender
    scorings: list[Scoring]
    #: Estimated seconds: of all the workers together, and by the clock.
    work: float
    wall: float

    @property
    def optional(self) -> bool:
        return not self.contender.choice.by_name and self.wall > 0

    def rows(self) -> Iterator[Row]:
        return (row for scoring in self.scorings for row in scoring.rows())

    def skipped(self, reason: str) -> list[Row]:
        return [row for scoring in self.scorings for row in scoring.skipped(reason, self.wall)]


def turns(contenders: Sequence[Contender], measures: Sequence[str], stages: Sequence[Stage]) -> list[Turn]:
    """The baseline first, then the fastest. A group's external programs come last, to be skipped first."""
    methods = [each.choice.plugin for each in contenders]
    current().engine.try_out(method for method in methods if isinstance(method, Compressor))
    found = []
    for contender in contenders:
        scorings = [Scoring(contender, measures, stage) for stage in stages]
        work, wall = map(sum, zip(*(scoring.estimate() for scoring in scorings), strict=True))
        found.append(Turn(contender, scorings, work, wall))

    def place(turn: Turn) -> tuple[bool, bool, bool, float]:
        method = turn.contender.choice.plugin
        first = turn.contender.baseline and turn.contender is contenders[0]
        external = turn.optional and isinstance(method, Compressor) and "external" in method.groups
        return not first, external, isinstance(method, Attributor), turn.wall

    return sorted(found, key=place)


def fitting(waiting: Sequence[Turn], seconds: float) -> list[Turn]:
    """The turns that so much time allows, after those that cannot be skipped have had theirs."""
    seconds -= sum(turn.wall for turn in waiting if not turn.optional)
    kept = []
    for turn in waiting:
        if not turn.optional or turn.wall <= seconds:
            kept.append(turn)
            seconds -= turn.wall * turn.optional
    return kept


@dataclass(frozen=True)
class Clock:
    began: float
    limit: float = math.inf

    @property
    def left(self) -> float:
        return self.limit - (time.monotonic() - self.began)

    def rows(self, turn: Turn, on_progress: Callable[[float], None]) -> Iterator[Row] | None:
        """A turn's rows, or None if it could be skipped and ran out of time. Its work stays in the cache."""

        def watch(seconds: float) -> None:
            on_progress(seconds)
            if turn.optional and self.left < self.limit * (1 - _OVERRUN):
                raise _OutOfTime

        current().engine.on_progress = watch
        try:
            return iter(list(turn.rows())) if turn.optional and self.limit < math.inf else turn.rows()
        except _OutOfTime:
            return None
