"""Looks pairs up in the cache, and sends the misses to the workers."""

import json
import math
import time
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

import cloudpickle
import numpy as np
from numpy.typing import ArrayLike, NDArray

from compbench.cache import Cache, key_of
from compbench.engine.executor import Call, Executor
from compbench.engine.local import LocalExecutor
from compbench.engine.pace import Pace, pace_task, sample
from compbench.engine.pairs import Pairs
from compbench.engine.planning import Task, plan
from compbench.engine.pricing import Job, describe
from compbench.engine.worker import Shipped, costs_task, identity_of, map_task, sizes_task
from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin.interface import Compressor, Data, offers
from compbench.plugin.options import GiB

# A worker counts as hung after the timeout plus this many times what its work should take.
_SLACK = 20

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Timing:
    seconds: float = 0.0
    cpu_seconds: float = 0.0


@dataclass
class _Known:
    """What has been found out about a compressor."""

    shipped: Shipped
    key: str
    pace: Pace | MethodFailed | None = None

    @property
    def pace_key(self) -> str:
        # Kept for an hour only, since it may have been timed on a busy machine.
        return key_of("pace", self.key, str(time.time() // 3600))


class Engine:
    """Prices pairs exactly, on every core or on a cluster. Use it in a `with` block."""

    def __init__(
        self, jobs: int | None = None, cache: bool = True, scheduler: Any = None, timeout: float = 60.0
    ) -> None:
        if jobs is not None and jobs < 1:
            raise CompbenchError(f"jobs must be 1 or more, not {jobs}.")
        self.cache = Cache.open() if cache else Cache.in_memory()
        self.timeout = timeout
        #: Called with the estimated seconds of each task as it finishes.
        self.on_progress: Callable[[float], None] = lambda seconds: None
        self._local = LocalExecutor(jobs)
        self._executor: Executor = self._local
        if scheduler is not None:
            from compbench.engine.cluster import connect

            self._executor = connect(scheduler)
        self._known: dict[tuple[type, str], _Known] = {}
        # Time that this process's clocks miss: the workers' CPU, and what cached costs first took.
        self._elsewhere = Timing()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._executor.close()
        self._local.close()
        self.cache.close()

    def costs(
        self,
        compressor: Compressor,
        references: Sequence[Sequence[Data]],
        probes: Sequence[Data],
        reference_of: ArrayLike,
        probe_of: ArrayLike,
    ) -> NDArray[np.float64]:
        """C(probe | reference) for each pair of indices. A reference is a sequence of documents."""
        pairs = Pairs(references, probes, reference_of, probe_of)
        self._price(compressor, pairs, self.key(compressor), self._costs_call)
        return pairs.costs()

    def matrix(
        self, compressor: Compressor, references: Sequence[Sequence[Data]], probes: Sequence[Data]
    ) -> NDArray[np.float64]:
        """Every pair's cost, probes by references."""
        return self.costs(
            compressor, references, probes, np.arange(len(references)), np.arange(len(probes))[:, None]
        )

    def sizes(self, compressor: Compressor, texts: Sequence[Data]) -> NDArray[np.float64]:
        """`size` of each text."""
        pairs = Pairs([()], texts, 0, np.arange(len(texts)))
        self._price(compressor, pairs, key_of("sizes", self.key(compressor)), self._sizes_call)
        return pairs.costs()

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """One of our own functions over items, on this machine's cores, in order."""
        items = list(items)
        workers = min(len(items), self._local.capacity(GiB))
        if workers <= 1:
            return [function(item) for item in items]
        calls = [Call(map_task, (), (function, item), math.inf, lean=False) for item in items]
        results: dict[int, Result] = {}
        with closing(self._local.run(calls, workers)) as outcomes:
            for index, outcome in outcomes:
                if error := outcome.failure or (isinstance(outcome.value, CompbenchError) and outcome.value):
                    raise error
                results[index] = outcome.value
                self._elsewhere.cpu_seconds += outcome.cpu_seconds
        return [results[index] for index in range(len(items))]

    def key(self, compressor: Compressor) -> str:
        """Changes with anything that could change the compressor's costs."""
        return self._about(compressor).key

    def warm_up(self, compressors: Iterable[Compressor]) -> None:
        """Let local workers load our own models' kernels while the caller reads its corpus."""
        ours = [each for each in compressors if type(each).__module__.startswith("compbench_compressors.")]
        if (models := [each for each in ours if offers(each, "load")]) and self._executor is self._local:
            self._local.start(self._pace_call(models[0]))

    def try_out(self, compressors: Iterable[Compressor]) -> None:
        """Give each compressor its short trial, side by side. A failure is raised when it is next used."""
        untried, calls = [], []
        for compressor in compressors:
            try:
                known = self._about(compressor)
            except MethodFailed:
                continue
            if known.pace is None and (stored := self.cache.get(known.pace_key)):
                known.pace = Pace(*json.loads(stored))
            if known.pace is None and known not in untried:
                untried.append(known)
                calls.append(self._pace_call(compressor))
        with closing(self._executor.run(calls, self._executor.capacity(GiB))) as outcomes:
            for index, outcome in outcomes:
                untried[index].pace = outcome.failure or outcome.value
                if not outcome.failure:
                    self.cache.put(untried[index].pace_key, json.dumps(outcome.value).encode())

    def pace(self, compressor: Compressor) -> Pace:
        known = self._about(compressor)
        if known.pace is None:
            self.try_out([compressor])
        if not isinstance(known.pace, Pace):
            raise MethodFailed(str(known.pace))
        return known.pace

    def call(
        self, compressor: Compressor, task: Callable[..., Result], *arguments: Any, texts: Sequence[Data] = ()
    ) -> Result:
        """`task(texts, shipped, *arguments)` in a worker, where the compressor can do no harm."""
        patience = self.timeout + _SLACK * self.pace(compressor).plain(sum(map(len, texts)))
        call = Call(
            task, texts, (self._about(compressor).shipped, *arguments), patience, _is_lean(compressor)
        )
        ((_, outcome),) = self._executor.run([call], 1)
        if outcome.failure:
            raise outcome.failure
        return cast(Result, outcome.value)

    def estimate(self, compressor: Compressor, pairs: Pairs) -> tuple[float, int]:
        """The seconds of work that these pairs would take with an empty cache, and on how many workers."""
        tasks, workers = self._plan(compressor, pairs, pairs.missing())
        return sum(task.seconds for task in tasks), max(1, min(workers, len(tasks)))

    @contextmanager
    def timed(self) -> Iterator[Timing]:
        """Times a block, counting cached costs at what they first took."""

        def clocks() -> tuple[float, float]:
            return (
                time.perf_counter() + self._elsewhere.seconds,
                time.process_time() + self._elsewhere.cpu_seconds,
            )

        timing, began = Timing(), clocks()
        yield timing
        timing.seconds, timing.cpu_seconds = (now - then for now, then in zip(clocks(), began, strict=True))

    def add_time(self, timing: Timing) -> None:
        """Count work that was done earlier towards the block being timed."""
        self._elsewhere.seconds += timing.seconds
        self._elsewhere.cpu_seconds += timing.cpu_seconds

    def _about(self, compressor: Compressor) -> _Known:
        name = type(compressor), compressor.spec
        if name not in self._known:
            try:
                shipped = Shipped(cloudpickle.dumps(compressor), identity_of(compressor))
            except Exception as error:
                raise MethodFailed(describe(error)) from error
            # A class that no file holds is known by its pickle, which has its code and what that refers to.
            code = b"" if shipped.identity[1] else shipped.pickled
            self._known[name] = _Known(shipped, key_of(compressor.spec, *shipped.identity, code))
        return self._known[name]

    def _pace_call(self, compressor: Compressor) -> Call:
        shipped = self._about(compressor).shipped
        return Call(pace_task, [sample(compressor)], (shipped,), self.timeout, _is_lean(compressor))

    def _plan(self, compressor: Compressor, pairs: Pairs, jobs: list[Job]) -> tuple[list[Task], int]:
        longest = max((int(pairs.lengths[list(job.reference)].sum()) for job in jobs), default=0)
        longest += max((int(pairs.lengths[np.asarray(job.probes)].max()) for job in jobs), default=0)
        workers = self._executor.capacity(compressor.memory_needed(longest))
        workers = min(workers, compressor.max_workers or workers)
        return plan(compressor, self.pace(compressor), pairs.lengths, jobs, workers), workers

    def _price(
        self,
        compressor: Compressor,
        pairs: Pairs,
        key: str,
        call_for: Callable[[Shipped, Pairs, Task], tuple[Callable[..., Any], list[Data], tuple[Any, ...]]],
    ) -> None:
        caching = compressor.cache_costs and self.cache.path is not None
        if caching:
            self.add_time(Timing(*pairs.recall(self.cache, key)))
        if not (jobs := pairs.missing()):
            return
        tasks, workers = self._plan(compressor, pairs, jobs)
        shipped, lean = self._about(compressor).shipped, _is_lean(compressor)
        calls = [
            Call(
                *call_for(shipped, pairs, task),
                self.timeout + _SLACK * (task.seconds + task.longest_pair),
                lean,
            )
            for task in tasks
        ]
        last_finish = time.perf_counter()
        with closing(self._executor.run(calls, workers)) as outcomes:
            for index, outcome in outcomes:
                if outcome.failure:
                    raise outcome.failure
                task, now = tasks[index], time.perf_counter()
                ends = np.cumsum([len(job.probes) for job in task.jobs])
                costs = np.split(_checked_costs(outcome.value, ends[-1]), ends[:-1])
                each = (now - last_finish) / ends[-1], outcome.cpu_seconds / ends[-1]
                for job, part in zip(task.jobs, costs, strict=True):
                    pairs.fill(job, part)
                if caching:
                    self.cache.put_all(
                        [pairs.entry(key, *done, *each) for done in zip(task.jobs, costs, strict=True)]
                    )
                last_finish = now
                self._elsewhere.cpu_seconds += outcome.cpu_seconds
                self.on_progress(task.seconds)

    @staticmethod
    def _costs_call(
        shipped: Shipped, pairs: Pairs, task: Task
    ) -> tuple[Callable[..., Any], list[Data], tuple[Any, ...]]:
        used = np.zeros(len(pairs.texts), bool)
        for job in task.jobs:
            used[job.probes] = used[list(job.reference)] = True
        # A task carries only its own texts, and plain arrays, which a lean worker reads without NumPy.
        number = np.cumsum(used, dtype=np.intc) - 1
        jobs = [
            Job(
                tuple(number[list(job.reference)].tolist()),
                array("i", number[job.probes].tobytes()),
                job.streamed,
            )
            for job in task.jobs
        ]
        return costs_task, [pairs.texts[index] for index in np.flatnonzero(used).tolist()], (shipped, jobs)

    @staticmethod
    def _sizes_call(
        shipped: Shipped, pairs: Pairs, task: Task
    ) -> tuple[Callable[..., Any], list[Data], tuple[Any, ...]]:
        return sizes_task, [pairs.texts[index] for job in task.jobs for index in job.probes], (shipped,)


def _is_lean(compressor: Compressor) -> bool:
    return compressor.fork_safe and not offers(compressor, "load") and not offers(compressor, "batch")


def _checked_costs(returned: Any, count: int) -> NDArray[np.float64]:
    try:
        costs = np.asarray(returned, np.float64)
    except (TypeError, ValueError):
        raise MethodFailed("it returned costs that are not numbers") from None
    if costs.shape != (count,):
        raise MethodFailed(f"it returned {costs.size} costs for {count} pairs")
    if not np.isfinite(costs).all():
        raise MethodFailed(f"it returned {costs[~np.isfinite(costs)][0]} as a cost")
    return costs
