"""What a baseline implements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from compbench.plugin.options import Configurable

if TYPE_CHECKING:
    from compbench.engine import Engine


class HeldOut(NamedTuple):
    """Probe-sized pieces of known texts, each scored with its whole group left out."""

    #: Pieces by candidates; lower is closer.
    scores: NDArray[np.float64]
    labels: NDArray[np.intp]
    #: The index of each piece's text among those given to `fit`.
    texts: NDArray[np.intp]


class Fitted:
    """A baseline that has learned its candidates. It can be pickled, and holds no engine."""

    held_out: HeldOut | None = None

    def scores(self, probes: Sequence[str], engine: Engine) -> NDArray[np.float64]:
        """Probes by candidates; lower is closer. No row depends on the other probes."""
        raise NotImplementedError

    def features(self, probe: str, first: int, second: int) -> list[tuple[str, float]]:
        """The features that weigh most between two candidates, heaviest first, positive for `first`."""
        raise NotImplementedError


class Baseline(Configurable):
    #: True if it takes each document's own text, whatever the units; otherwise it takes their symbols.
    prepares_text: ClassVar[bool] = False

    def fit(
        self,
        texts: Sequence[str],
        labels: Sequence[int],
        probe_size: int,
        engine: Engine,
        groups: Sequence[int] | None = None,
    ) -> Fitted:
        """Learn candidates 0..k-1, each of which has a text, for probes of about `probe_size` characters.

        Texts that share a group, such as duplicates, are left out together.
        """
        raise NotImplementedError
