"""What a run measured. Everything in its tables and reports is derived from this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from compbench.stats.ranks import Ranking, rank

Status = Literal["ok", "unavailable", "failed", "skipped"]

#: Under the names of their columns in ranks.csv.
OpenSetFigures = dict[str, float]
OPEN_SET_COLUMNS = "open_macro_f1", "authors_named", "outsiders_named"

#: References are even if the shortest is at least this share of the longest.
EVEN = 0.8


@dataclass(frozen=True)
class Probe:
    id: str
    document: str
    author: str
    offset: int
    length: int
    #: Identifies the probe by its content, so that a tie falls the same way in any form of the corpus.
    key: int


@dataclass(frozen=True, eq=False)
class Design:
    """One set of trials. A run has one for each of its units, probe sizes, reference sizes and seeds."""

    units: str
    probe_size: int | None
    reference_size: int | None
    seed: int
    candidates: tuple[str, ...]
    probes: tuple[Probe, ...]
    #: For each candidate, the length in symbols of each of its documents.
    document_sizes: tuple[tuple[int, ...], ...]
    #: For each candidate, the shortest and the longest of its references. Format 1 did not save them.
    reference_lengths: tuple[tuple[int, int], ...] = ()

    @cached_property
    def truth(self) -> NDArray[np.intp]:
        """Each probe's true author, as an index into the candidates."""
        index = {name: number for number, name in enumerate(self.candidates)}
        return np.array([index[probe.author] for probe in self.probes], np.intp)


@dataclass(frozen=True, eq=False)
class Row:
    """One method and measure on one design."""

    method: str
    measure: str
    design: Design
    status: Status
    #: Probes by candidates; lower is closer. None unless the status is `ok`.
    scores: NDArray[np.float64] | None = None
    reason: str = ""
    #: Whether `--baselines` named it.
    baseline: bool = False
    #: The method's spec with every option spelt out.
    spec: str = ""
    version: str = ""
    #: Whether it stands in for a program of the paper that cannot be had.
    stand_in: bool = False
    #: Whether it was asked for by name, and not through a group.
    by_name: bool = True
    seconds: float | None = None
    cpu_seconds: float | None = None
    #: The share of the references that the method could see.
    seen: float | None = None
    #: Mean cost of a probe after its closest candidate's reference, for a compressor's `conditional`.
    bits_per_symbol: float | None = None
    #: The seconds that a skipped method would take.
    estimate: float | None = None
    #: Where the test set has outsiders, who are in no rank table.
    open_set: OpenSetFigures | None = None

    @cached_property
    def ranking(self) -> Ranking:
        assert self.scores is not None, "only a row whose status is ok has ranks"
        design = self.design
        keys = [probe.key for probe in design.probes]
        return rank(self.scores, design.truth, design.seed, keys, design.candidates)


def are_uneven(lengths: Sequence[tuple[int, int]]) -> bool:
    """Of each candidate's shortest and longest reference."""
    met = [length for own in lengths for length in own if length]
    return bool(met) and min(met) < EVEN * max(met)
