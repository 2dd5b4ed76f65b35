"""Any set of (reference, probe) pairs, grouped by reference, with their costs as these become known."""

import hashlib
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from compbench.cache import Cache, key_of
from compbench.engine.pricing import Job
from compbench.plugin.interface import Data

_RECORD = np.dtype([("probe", "<u8"), ("cost", "<f8"), ("seconds", "<f4"), ("cpu_seconds", "<f4")])


class Extent(NamedTuple):
    longest_pair: int
    #: The same for any pairs whose references, and whose probes, are of about one length.
    shape: str


def digest_of(text: Data) -> int:
    data = text.encode("utf-8", "surrogatepass") if isinstance(text, str) else text
    return int.from_bytes(hashlib.sha256(data).digest()[:8])


class Pairs:
    """Equal texts and equal references are merged, so that no cost is computed twice."""

    def __init__(
        self,
        references: Sequence[Sequence[Data]],
        probes: Sequence[Data],
        reference_of: ArrayLike,
        probe_of: ArrayLike,
    ) -> None:
        numbers: dict[Data, int] = {}
        probe_numbers = np.array([numbers.setdefault(probe, len(numbers)) for probe in probes], np.int64)
        self._stride = max(len(numbers), 1)
        self._rows: dict[tuple[int, ...], int] = {}
        numbered = (
            tuple([numbers.setdefault(text, len(numbers)) for text in reference]) for reference in references
        )
        rows = np.array(
            [self._rows.setdefault(reference, len(self._rows)) for reference in numbered], np.int64
        )
        self.texts = list(numbers)
        self.lengths = np.array([len(text) for text in self.texts], np.int64)

        codes = (
            rows[np.asarray(reference_of, np.intp)] * self._stride
            + probe_numbers[np.asarray(probe_of, np.intp)]
        )
        self._shape = codes.shape
        distinct, self._inverse = np.unique(codes.ravel(), return_inverse=True)
        self._starts = np.searchsorted(distinct, np.arange(len(self._rows) + 1) * self._stride)
        self._probes = (distinct % self._stride).astype(np.int32)
        self._costs = np.full(len(distinct), np.nan)
        self._digests: NDArray[np.uint64] | None = None

    def costs(self) -> NDArray[np.float64]:
        """In the shape and order that were asked for."""
        return self._costs[self._inverse].reshape(self._shape)

    def missing(self) -> list[Job]:
        spans = ((reference, self._span(reference)) for reference in self._rows)
        jobs = (Job(reference, self._probes[span][np.isnan(self._costs[span])]) for reference, span in spans)
        return [job for job in jobs if len(job.probes)]

    @cached_property
    def extent(self) -> Extent:
        lengths = self.lengths.tolist()
        references = np.array([sum(map(lengths.__getitem__, reference)) for reference in self._rows])
        references, probes = np.repeat(references, np.diff(self._starts)), self.lengths[self._probes]
        shape = " ".join(str(round(np.log2(each.mean() + 1))) for each in (references, probes))
        return Extent(int((references + probes).max()), shape)

    def excerpt(self, jobs: Sequence[Job]) -> tuple[list[Data], list[Job]]:
        """Only these jobs' texts, and the jobs in plain arrays, which a lean worker reads without NumPy."""
        used = np.zeros(len(self.texts), bool)
        used[np.concatenate([job.probes for job in jobs])] = True
        used[list(set().union(*(job.reference for job in jobs)))] = True
        number = np.cumsum(used, dtype=np.intc) - 1
        number_of = number.tolist().__getitem__
        renumbered = [
            Job(tuple(map(number_of, reference)), array("i", number[probes].tobytes()), streamed)
            for reference, probes, streamed in jobs
        ]
        return [self.texts[index] for index in np.flatnonzero(used).tolist()], renumbered

    def fill(self, job: Job, costs: NDArray[np.float64]) -> None:
        span = self._span(job.reference)
        self._costs[span.start + np.searchsorted(self._probes[span], job.probes)] = costs

    def recall(self, cache: Cache, method: str) -> tuple[float, float]:
        """Fill in what the cache holds, and return the wall and CPU seconds that it first took."""
        seconds = cpu_seconds = 0.0
        for job in self.missing():
            if not (stored := cache.get_all(self._key(method, job.reference))):
                continue
            records = np.frombuffer(b"".join(stored), _RECORD)
            known, first = np.unique(records["probe"], return_index=True)
            wanted = self.digests[job.probes]
            nearest = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
            found = known[nearest] == wanted
            hits = records[first[nearest[found]]]
            self.fill(job._replace(probes=np.asarray(job.probes)[found]), hits["cost"])
            seconds += float(hits["seconds"].sum())
            cpu_seconds += float(hits["cpu_seconds"].sum())
        return seconds, cpu_seconds

    def entry(
        self, method: str, job: Job, costs: NDArray[np.float64], seconds_each: float, cpu_seconds_each: float
    ) -> tuple[str, bytes]:
        """What `recall` looks for."""
        records = np.empty(len(costs), _RECORD)
        records["probe"], records["cost"] = self.digests[job.probes], costs
        records["seconds"], records["cpu_seconds"] = seconds_each, cpu_seconds_each
        return self._key(method, job.reference), records.tobytes()

    @property
    def digests(self) -> NDArray[np.uint64]:
        if self._digests is None:
            self._digests = np.array([digest_of(text) for text in self.texts], np.uint64)
        return self._digests

    def _key(self, method: str, reference: tuple[int, ...]) -> str:
        return key_of("costs", method, self.digests[list(reference)].tobytes())

    def _span(self, reference: tuple[int, ...]) -> slice:
        row = self._rows[reference]
        return slice(self._starts[row], self._starts[row + 1])
