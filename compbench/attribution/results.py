"""What a run measured. Everything in its tables and reports is derived from this."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from compbench.stats.ranks import Ranking, rank

Status = Literal["ok", "unavailable", "failed"]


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

    @cached_property
    def ranking(self) -> Ranking:
        assert self.scores is not None, "only a row whose status is ok has ranks"
        design = self.design
        keys = [probe.key for probe in design.probes]
        return rank(self.scores, design.truth, design.seed, keys, design.candidates)


@dataclass
class Run:
    #: The arguments of `compbench.run` that repeat it, resolved and fit for JSON.
    settings: dict[str, Any]
    #: name, fingerprint, authors, documents and characters; `test` holds the same for a test corpus.
    corpus: dict[str, Any]
    #: compbench, Python and the numeric libraries.
    versions: dict[str, str]
    #: The `method` that every row is compared with, if any.
    baseline: str | None
    #: What the corpus checks found, a sentence each.
    notes: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    #: False for a run that was saved while under way, and never completed.
    finished: bool = True
