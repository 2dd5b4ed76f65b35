"""Cuts jobs into tasks that keep every worker busy and seldom read a reference twice."""

import heapq
import itertools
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
# A batch is split by its probes once they are this many times its references, and holds so many symbols.
_OUTWEIGHING, _MOST_PROBED_AT_ONCE = 8, 40_000_000
# The short trial is on invented text, so long work is also timed on a share of itself.
_REHEARSED_SHARE, _MOST_REHEARSING = 0.08, 4
_SHORT_REHEARSAL_SECONDS, _LONGEST_REHEARSAL_SECONDS = 0.25, 5.0
# A model that is too quick to cache gains from a large batch, so a share of one says little.
_QUICK_BATCH_SECONDS = 10.0


@dataclass
class Task:
    jobs: list[Job] = field(default_factory=list)
    seconds: float = 0.0
    #: The most that it may take between heartbeats: the plain formula for a pair, or for a whole batch.
    longest_step: float = 0.0


@dataclass(frozen=True)
class _Priced:
    """A job with its estimated times."""

    job: Job
    reading: float
    #: The part of `reading` that the job before it has done already.
    shared: float
    probing: float
    longest_step: float


def plan(
    compressor: Compressor,
    pace: Pace,
    lengths: NDArray[np.int64],
    jobs: Sequence[Job],
    workers: int,
    correction: float = 1.0,
) -> list[Task]:
    """Tasks that cover the jobs, longest first. `lengths` are those of the texts that the jobs index."""
    priced = _estimate(compressor, pace, lengths, sorted(jobs, key=lambda job: job.reference), correction)
    total = sum(item.reading - item.shared + item.probing for item in priced)
    if offers(compressor, "batch") and not compressor.cache_costs:
        # Nothing is saved on the way, and a batch gains from being large.
        return _by_probes(priced, lengths, workers) or _pack(priced, total / workers * 1.001, math.inf)
    grain = min(_LONGEST_SECONDS, max(_SHORTEST_SECONDS, total / workers / _TASKS_PER_WORKER))
    tasks = _pack(priced, grain, math.inf)
    if workers == 1 or _makespan(tasks, workers) < 1.03 * total / workers:
        return tasks
    # Few or uneven references: reading some twice may be quicker than leaving a worker idle.
    splits = (_pack(priced, grain, total / workers / parts) for parts in (1, 1.5, 2, 3, 4, 6, 8, 12))
    return min(tasks, *splits, key=lambda tasks: _makespan(tasks, workers))


def rehearsal(
    compressor: Compressor, pace: Pace, lengths: NDArray[np.int64], jobs: Sequence[Job], workers: int
) -> list[Task]:
    """A small, typical share of the jobs for each worker, to be timed. Empty if that would not pay."""
    priced = sorted(_estimate(compressor, pace, lengths, jobs), key=lambda item: item.reading + item.probing)
    ends = np.cumsum([item.reading + item.probing for item in priced])
    if not compressor.cache_costs and ends[-1] < _QUICK_BATCH_SECONDS:
        return []
    workers = min(workers, _MOST_REHEARSING)
    tasks = []
    for index in np.searchsorted(ends, (np.arange(workers) + 0.5) / workers * ends[-1]):
        item = priced[index]
        probes, each = item.job.probes, item.probing / len(item.job.probes)
        # Enough probes to outweigh the reference, as they do in the whole job.
        wanted = max(3 * item.reading, each, _SHORT_REHEARSAL_SECONDS)
        count = min(len(probes), int(min(wanted, _LONGEST_REHEARSAL_SECONDS - item.reading) / each))
        if count > 0 and workers * (item.reading + count * each) <= _REHEARSED_SHARE * ends[-1]:
            job = item.job._replace(probes=probes[:: len(probes) // count][:count])
            (part,) = _estimate(compressor, pace, lengths, [job])
            tasks.append(Task([part.job], part.reading + part.probing, part.longest_step))
    return tasks


def _estimate(
    compressor: Compressor,
    trial: Pace,
    lengths: NDArray[np.int64],
    jobs: Sequence[Job],
    correction: float = 1.0,
) -> list[_Priced]:
    priced, previous, batched = [], Job((), ()), offers(compressor, "batch")
    length_of, window, primes = lengths.tolist().__getitem__, compressor.window, offers(compressor, "prime")
    probes = lengths[np.concatenate([job.probes for job in jobs])]
    starts = np.cumsum([0, *(len(job.probes) for job in jobs[:-1])])
    totals, longest = (combine.reduceat(probes, starts).tolist() for combine in (np.add, np.maximum))
    for job, probed, longest_probe in zip(jobs, totals, longest, strict=True):
        length, count = sum(map(length_of, job.reference)), len(job.probes)
        backlog = compressor.backlog(length)
        in_use = min(length, window or length)
        pace = trial._replace(per_symbol=trial.per_symbol * max(1.0, in_use / _FITS_IN_CACHE) ** _SLOWING)
        snapshot = pace.per_snapshot
        # A copy always pays, and choosing by the clock could change a fractional cost's last bits.
        streamed = snapshot == 0 or (snapshot is not None and snapshot < pace.per_symbol * (length - backlog))
        if streamed:
            each = (snapshot or 0.0) + pace.per_symbol * backlog
        elif batched:
            each = 0.0
        else:
            each = pace.plain(backlog if primes else length)
        shares = streamed and previous.streamed
        common = _common_prefix(previous.reference, job.reference) if shares else 0
        previous = job._replace(streamed=streamed)
        priced.append(
            _Priced(
                previous,
                reading=correction * pace.plain(length),
                shared=correction * pace.per_symbol * sum(map(length_of, job.reference[:common])),
                probing=correction * (each * count + pace.per_symbol * probed),
                longest_step=pace.plain(length + longest_probe) * (count if batched else 1),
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
            task.longest_step = max(task.longest_step, item.longest_step)
            share = probes[len(probes) * part // parts : len(probes) * (part + 1) // parts]
            task.jobs.append(item.job._replace(probes=share))
    return sorted((task for task in tasks if task.jobs), key=lambda task: -task.seconds)


def _by_probes(priced: Sequence[_Priced], lengths: NDArray[np.int64], workers: int) -> list[Task]:
    """A share of the probes for each task, if they outweigh the references enough to read those twice."""
    probed = np.zeros(len(lengths), bool)
    probed[np.concatenate([item.job.probes for item in priced])] = True
    ends = np.cumsum(lengths * probed)
    documents = list(set().union(*(item.job.reference for item in priced)))
    if ends[-1] <= _OUTWEIGHING * lengths[documents].sum():
        return []
    parts = workers * math.ceil(ends[-1] / workers / _MOST_PROBED_AT_ONCE)
    edges, tasks = (
        np.searchsorted(ends, np.arange(1, parts) / parts * ends[-1]),
        [Task() for _ in range(parts)],
    )
    for item in priced:
        probes = item.job.probes
        cuts = itertools.pairwise([0, *np.searchsorted(probes, edges), len(probes)])
        for task, (start, end) in zip(tasks, cuts, strict=True):
            if len(share := probes[start:end]):
                task.jobs.append(item.job._replace(probes=share))
                task.seconds += item.reading + item.probing * len(share) / len(probes)
                task.longest_step = max(task.longest_step, item.longest_step)
    return [task for task in tasks if task.jobs]


def _makespan(tasks: Sequence[Task], workers: int) -> float:
    ends = [0.0] * workers
    for task in tasks:
        heapq.heapreplace(ends, ends[0] + task.seconds)
    return max(ends)
