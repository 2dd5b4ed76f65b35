"""Cuts jobs into tasks that keep every worker busy and seldom read a reference twice."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from compbench.engine.pace import Pace
from compbench.engine.pricing import Job
from compbench.plugin.interface import Compressor, offers

# A task's results reach the cache together, so its length bounds what a kill can lose.
_LONGEST_SECONDS = 1.0
_SHORTEST_SECONDS = 0.02
_TASKS_PER_WORKER = 16
# A reference is read again for a further task only if that task has this much more to do besides.
_WORTH_REREADING = 30
# A model that outgrows the processor's cache slows down: about twofold for each tenfold in length.
_FITS_IN_CACHE, _SLOWING = 50_000, 0.3


@dataclass
class Task:
    jobs: list[Job] = field(default_factory=list)
    seconds: float = 0.0
    #: The plain formula's time for its longest pair.
    longest_pair: float = 0.0


@dataclass(frozen=True)
class _Priced:
    """A job with its estimated times."""

    job: Job
    reading: float
    #: The part of `reading` that the job before it has done already.
    shared: float
    probing: float
    longest_pair: float


def plan(
    compressor: Compressor, pace: Pace, lengths: NDArray[np.int64], jobs: Sequence[Job], workers: int
) -> list[Task]:
    """Tasks that cover the jobs, longest first. `lengths` are those of the texts that the jobs index."""
    priced = _estimate(compressor, pace, lengths, sorted(jobs, key=lambda job: job.reference))
    total = sum(item.reading - item.shared + item.probing for item in priced)
    if offers(compressor, "batch") and not compressor.cache_costs:
        # Nothing is saved on the way, and a batch gains from being large.
        return _pack(priced, total / workers * 1.001, math.inf)
    grain = min(_LONGEST_SECONDS, max(_SHORTEST_SECONDS, total / workers / _TASKS_PER_WORKER))
    tasks = _pack(priced, grain, math.inf)
    if workers == 1 or _makespan(tasks, workers) < 1.03 * total / workers:
        return tasks
    # Few or uneven references: reading some twice may be quicker than leaving a worker idle.
    splits = (_pack(priced, grain, total / workers / parts) for parts in (1, 1.5, 2, 3, 4, 6, 8, 12))
    return min(tasks, *splits, key=lambda tasks: _makespan(tasks, workers))


def _estimate(
    compressor: Compressor, trial: Pace, lengths: NDArray[np.int64], jobs: Sequence[Job]
) -> list[_Priced]:
    priced, previous = [], Job((), ())
    for job in jobs:
        documents, probes = lengths[list(job.reference)], lengths[np.asarray(job.probes)]
        length, count = int(documents.sum()), len(probes)
        backlog = compressor.backlog(length)
        in_use = min(length, compressor.window or length)
        pace = trial._replace(per_symbol=trial.per_symbol * max(1.0, in_use / _FITS_IN_CACHE) ** _SLOWING)
        snapshot = pace.per_snapshot
        # A copy always pays, and choosing by the clock could change a fractional cost's last bits.
        streamed = snapshot == 0 or (snapshot is not None and snapshot < pace.per_symbol * (length - backlog))
        if streamed:
            each = (snapshot or 0.0) + pace.per_symbol * backlog
        elif offers(compressor, "batch"):
            each = 0.0
        else:
            each = pace.plain(backlog if offers(compressor, "prime") else length)
        shares = streamed and previous.streamed
        common = _common_prefix(previous.reference, job.reference) if shares else 0
        previous = job._replace(streamed=streamed)
        priced.append(
            _Priced(
                previous,
                reading=pace.plain(length),
                shared=pace.per_symbol * int(documents[:common].sum()),
                probing=each * count + pace.per_symbol * int(probes.sum()),
                longest_pair=pace.plain(length + int(probes.max())),
            )
        )
    return priced


def _common_prefix(first: tuple[int, ...], second: tuple[int, ...]) -> int:
    differing = (index for index, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(first), len(second)))


def _pack(priced: Sequence[_Priced], grain: float, ceiling: float) -> list[Task]:
    tasks = [Task()]
    for item in priced:
        probes = item.job.probes
        longest = min(ceiling, max(grain, _WORTH_REREADING * item.reading))
        parts = min(len(probes), math.ceil(item.probing / longest) or 1)
        for part in range(parts):
            task, work = tasks[-1], item.reading + item.probing / parts
            full = min(ceiling, max(grain, _WORTH_REREADING * item.shared))
            if task.jobs and (part or task.seconds >= full):
                tasks.append(task := Task())
            task.seconds += work - (item.shared if task.jobs else 0.0)
            task.longest_pair = max(task.longest_pair, item.longest_pair)
            share = probes[len(probes) * part // parts : len(probes) * (part + 1) // parts]
            task.jobs.append(item.job._replace(probes=share))
    return sorted((task for task in tasks if task.jobs), key=lambda task: -task.seconds)


def _makespan(tasks: Sequence[Task], workers: int) -> float:
    ends = [0.0] * workers
    for task in tasks:
        heapq.heapreplace(ends, ends[0] + task.seconds)
    return max(ends)
