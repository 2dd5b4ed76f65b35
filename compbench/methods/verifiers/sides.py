"""What the built-in verifiers share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.plugin import Pair, Writing

#: A cohort of fewer texts says nothing of what is usual.
SMALLEST_COHORT = 4

Array = NDArray[Any]


class Sides(NamedTuple):
    """The distinct sides of some pairs, and where each pair's two are among them."""

    texts: list[Writing]
    known: NDArray[np.intp]
    questioned: NDArray[np.intp]

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Sides":
        sides = [side for pair in pairs for side in (pair.known, pair.questioned)]
        distinct = {side.digest: side for side in sides}
        numbers = {digest: number for number, digest in enumerate(distinct)}
        places = np.array([numbers[side.digest] for side in sides], np.intp)
        return cls(list(distinct.values()), places[::2], places[1::2])
