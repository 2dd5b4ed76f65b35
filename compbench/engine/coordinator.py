"""Looks pairs up in the cache, and sends the misses to the workers."""

import json
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from compbench.cache import Cache, key_of
from compbench.engine.executor import Call, Executor
from compbench.engine.inputs import is_built_in
from compbench.engine.known import Known
from compbench.engine.local import LocalExecutor
from compbench.engine.pace import Pace, pace_task, sample
from compbench.engine.pairs import Pairs
from compbench.engine.planning import Task, plan, rehearsal
from compbench.engine.pricing import Job, describe
from compbench.engine.worker import Outcome, costs_task, map_task, rehearsal_task, sizes_task
from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin.interface import Compressor, Data, offers, settings_of
from compbench.plugin.options import GiB

# A worker counts as hung after the timeout plus this many times what its work should take.
_SLACK = 20

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Timing:
    seconds: float = 0.0
    cpu_seconds: float = 0.0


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
        self._known: dict[tuple[type, str, bytes], Known] = {}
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
        self._price(compressor, pairs, costs_task)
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
        self._price(compressor, pairs, sizes_task)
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
        """Changes with anything that could change the compressor's costs.

        Work can reveal a file that it depends on, so ask again before storing anything under the key.
        """
        return self._about(compressor).key

    def is_model(self, compressor: Compressor) -> bool:
        """Whether it is a plugin whose every token may be dear, and should be spared optional work."""
        return self._about(compressor).is_model

    def warm_up(self, compressors: Iterable[Compressor]) -> None:
        """Let local workers load our own models' kernels while the caller reads its corpus."""
        models = [
            each
            for each in compressors
            if is_built_in(each) and offers(each, "load") and not each.max_workers
        ]
        if models and self._executor is self._local:
            self._local.start(self._pace_call(models[0]))

    def try_out(self, compressors: Iterable[Compressor]) -> None:
        """Give each compressor its short trial, side by side. A failure is raised when it is next used."""
        untried: dict[Known, Compressor] = {}
        for compressor in compressors:
            try:
                known = self._about(compressor)
            except MethodFailed:
                continue
            if known.pace is None and (stored := self.cache.get(known.timing_key("pace"))):
                known.pace = Pace(*json.loads(stored))
            if known.pace is None:
                untried[known] = compressor
        light = [each for each in untried.values() if not each.max_workers]
        self._try_out(light, self._executor.capacity(GiB))
        # Each variant of a model that limits its workers is another copy in memory.
        self._try_out([each for each in untried.values() if each.max_workers], 1)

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
        known = self._about(compressor)
        call = Call(task, texts, (known.shipped, *arguments), patience, known.lean, known.family)
        ((_, outcome),) = self._executor.run([call], 1)
        return cast(Result, self._accept(known, outcome))

    def estimate(self, compressor: Compressor, pairs: Pairs) -> tuple[float, int]:
        """The seconds of work that these pairs would take with an empty cache, and on how many workers.

        All but short work is timed on a small share of the pairs.
        """
        if not (jobs := pairs.missing()):
            return 0.0, 1
        known, shape = self._about(compressor), pairs.extent.shape
        if shape not in known.corrections:
            if stored := self.cache.get(known.timing_key(shape)):
                known.corrections[shape] = float(stored)
            elif correction := self._rehearse(compressor, pairs, jobs):
                known.corrections[shape] = correction
                self.cache.put(known.timing_key(shape), str(correction).encode())
        tasks, workers = self._plan(compressor, pairs, jobs)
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

    def _about(self, compressor: Compressor) -> Known:
        try:
            name = type(compressor), compressor.spec, settings_of(compressor)
            if name not in self._known:
                self._known[name] = Known(compressor, self.cache)
        except Exception as error:
            raise MethodFailed(describe(error)) from error
        return self._known[name]

    def _accept(self, known: Known, outcome: Outcome) -> Any:
        if outcome.failure:
            raise outcome.failure
        if outcome.files:
            known.inputs.add(outcome.files, remote=self._executor is not self._local)
        return outcome.value

    def _try_out(self, compressors: list[Compressor], at_once: int) -> None:
        with closing(self._executor.run(list(map(self._pace_call, compressors)), at_once)) as outcomes:
            for index, outcome in outcomes:
                known = self._about(compressors[index])
                try:
                    known.pace, seconds = self._accept(known, outcome)
                except MethodFailed as failure:
                    known.pace = failure
                    continue
                known.trial_seconds = seconds if known.is_model else 0.0
                self.cache.put(known.timing_key("pace"), json.dumps(known.pace).encode())

    def _pace_call(self, compressor: Compressor) -> Call:
        known = self._about(compressor)
        arguments = known.shipped, known.is_model
        return Call(pace_task, [sample(compressor)], arguments, self.timeout, known.lean, known.family)

    def _workers(self, compressor: Compressor, pairs: Pairs) -> int:
        workers = self._executor.capacity(compressor.memory_needed(pairs.extent.longest_pair))
        return min(workers, compressor.max_workers or workers)

    def _plan(self, compressor: Compressor, pairs: Pairs, jobs: list[Job]) -> tuple[list[Task], int]:
        workers = self._workers(compressor, pairs)
        correction = self._about(compressor).corrections.get(pairs.extent.shape, 1.0)
        return plan(compressor, self.pace(compressor), pairs.lengths, jobs, workers, correction), workers

    def _rehearse(self, compressor: Compressor, pairs: Pairs, jobs: list[Job]) -> float | None:
        """The real time of a share of the jobs over its estimate. The workers run together, as they will."""
        known, workers = self._about(compressor), self._workers(compressor, pairs)
        tasks = rehearsal(compressor, self.pace(compressor), pairs.lengths, jobs, workers)
        calls = [self._call_for(known, pairs, task, rehearsal_task, task.seconds) for task in tasks]
        with closing(self._executor.run(calls, workers)) as outcomes:
            seconds = sum(self._accept(known, outcome) for _, outcome in outcomes)
        return seconds / sum(task.seconds for task in tasks) if tasks else None

    def _price(self, compressor: Compressor, pairs: Pairs, function: Callable[..., Any]) -> None:
        known = self._about(compressor)
        caching = compressor.cache_costs and self.cache.path is not None
        if caching:
            self.add_time(Timing(*pairs.recall(self.cache, key_of(function.__name__, known.key))))
        if not (jobs := pairs.missing()):
            return
        tasks, workers = self._plan(compressor, pairs, jobs)
        calls = [self._call_for(known, pairs, task, function) for task in tasks]
        self._elsewhere.seconds += known.trial_seconds
        last_finish, known.trial_seconds = time.perf_counter() - known.trial_seconds, 0.0
        with closing(self._executor.run(calls, workers)) as outcomes:
            for index, outcome in outcomes:
                task, now = tasks[index], time.perf_counter()
                ends = np.cumsum([len(job.probes) for job in task.jobs])
                costs = np.split(_checked_costs(self._accept(known, outcome), ends[-1]), ends[:-1])
                each = (now - last_finish) / ends[-1], outcome.cpu_seconds / ends[-1]
                for job, part in zip(task.jobs, costs, strict=True):
                    pairs.fill(job, part)
                if caching:
                    key = key_of(function.__name__, known.key)
                    self.cache.put_all(
                        [pairs.entry(key, *done, *each) for done in zip(task.jobs, costs, strict=True)]
                    )
                last_finish = now
                self._elsewhere.cpu_seconds += outcome.cpu_seconds
                self.on_progress(task.seconds)

    def _call_for(
        self, known: Known, pairs: Pairs, task: Task, function: Callable[..., Any], *more: Any
    ) -> Call:
        texts, jobs = pairs.excerpt(task.jobs)
        patience = self.timeout + _SLACK * (task.seconds + task.longest_step)
        return Call(function, texts, (known.shipped, jobs, *more), patience, known.lean, known.family)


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
