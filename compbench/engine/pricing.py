"""Prices pairs inside one process, reading each reference, and each shared prefix, once."""

import itertools
import mmap
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from compbench.errors import MethodFailed
from compbench.plugin.blame import located
from compbench.plugin.interface import Compressor, Data, Stream, checked, offers

_MESSAGE_BYTES = 1000


class Job(NamedTuple):
    """One reference and its probes, as indices into a list of texts."""

    reference: tuple[int, ...]
    probes: Sequence[int]
    streamed: bool = False


def can_fork(compressor: Compressor) -> bool:
    native_threads = Path("/proc/self/task")
    threads = len(list(native_threads.iterdir())) if native_threads.exists() else threading.active_count()
    return compressor.fork_safe and hasattr(os, "fork") and threads == 1


def can_snapshot(compressor: Compressor) -> bool:
    return offers(compressor, "stream") and (offers(compressor.stream_for(0), "copy") or can_fork(compressor))


def price(
    compressor: Compressor,
    texts: Sequence[Data],
    jobs: Sequence[Job],
    beat: Callable[[], None] = lambda: None,
) -> list[float]:
    """Every job's costs, in order. `beat` is called as the work moves on."""
    if offers(compressor, "batch"):
        return _price_batch(compressor, texts, jobs, beat)
    starts = [0, *itertools.accumulate(len(job.probes) for job in jobs)]
    pricer = _Pricer(texts, starts.pop(), beat)
    snapshots = any(job.streamed for job in jobs) and can_snapshot(compressor)
    streamed = []
    for start, job in zip(starts, jobs, strict=True):
        if job.streamed and snapshots:
            streamed.append((job, start))
        else:
            pricer.prime(compressor, job, start)
    if streamed:
        longest = max(_longest_input(texts, job) for job, _ in streamed)
        pricer.walk(compressor.stream_for(longest), sorted(streamed, key=lambda item: item[0].reference), 0)
    return pricer.results()


def _longest_input(texts: Sequence[Data], job: Job) -> int:
    return sum(len(texts[index]) for index in job.reference) + max(len(texts[index]) for index in job.probes)


class Beating(list[Any]):
    """A batch that takes its next text is not hung."""

    def __init__(self, items: Iterable[Any], beat: Callable[[], None]) -> None:
        super().__init__(items)
        self._beat = beat

    def __getitem__(self, index: Any) -> Any:
        self._beat()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Any]:
        for item in super().__iter__():
            self._beat()
            yield item

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)


def _price_batch(
    compressor: Compressor, texts: Sequence[Data], jobs: Sequence[Job], beat: Callable[[], None]
) -> list[float]:
    import numpy as np

    wanted = np.concatenate([np.asarray(job.probes, np.int32) for job in jobs])
    is_probe = np.zeros(len(texts), bool)
    is_probe[wanted] = True
    probe_of = (np.cumsum(is_probe, dtype=np.int32) - 1)[wanted]
    reference_of = np.repeat(np.arange(len(jobs), dtype=np.int32), [len(job.probes) for job in jobs])
    references = [tuple(texts[index] for index in job.reference) for job in jobs]
    probes = [texts[index] for index in np.flatnonzero(is_probe).tolist()]
    return compressor.batch(Beating(references, beat), Beating(probes, beat), reference_of, probe_of)  # type: ignore[return-value]


class _Pricer:
    def __init__(self, texts: Sequence[Data], count: int, beat: Callable[[], None]) -> None:
        self.texts, self.count, self.beat = texts, count, beat
        # Shared memory, which forked snapshots write into. The last slot is for the reference alone.
        self.totals = memoryview(mmap.mmap(-1, 8 * count + 8)).cast("d")
        self.message = mmap.mmap(-1, _MESSAGE_BYTES)

    def results(self) -> list[float]:
        return [float(total) for total in self.totals[: self.count]]

    def prime(self, compressor: Compressor, job: Job, start: int) -> None:
        nothing = self.texts[job.probes[0]][:0]
        cost = compressor.prime(nothing.join(self.texts[index] for index in job.reference))
        for slot, probe in enumerate(job.probes, start):
            self.beat()
            self.totals[slot] = cost(self.texts[probe])

    def walk(self, stream: Stream, jobs: list[tuple[Job, int]], depth: int) -> None:
        """Price sorted jobs whose first `depth` documents are the same, and are already in the stream."""
        while jobs:
            while jobs and len(jobs[0][0].reference) == depth:
                self.price_probes(stream, *jobs[0])
                jobs = jobs[1:]
            if not jobs:
                return
            by_next = itertools.groupby(jobs, key=lambda item: item[0].reference[depth])
            # The largest branch goes on in this stream, so that snapshots nest only logarithmically deep.
            *others, jobs = sorted((list(branch) for _, branch in by_next), key=len)
            for branch in others:
                self.on_snapshot(stream, partial(self.branch, branch, depth))
            self.read(stream, jobs[0][0].reference[depth])
            depth += 1

    def branch(self, jobs: list[tuple[Job, int]], depth: int, stream: Stream) -> None:
        self.read(stream, jobs[0][0].reference[depth])
        self.walk(stream, jobs, depth + 1)

    def read(self, stream: Stream, text: int) -> None:
        self.beat()
        stream.feed(self.texts[text])

    def price_probes(self, stream: Stream, job: Job, start: int) -> None:
        if offers(stream, "costs"):
            costs = stream.costs([self.texts[probe] for probe in job.probes])
            for slot, cost in zip(range(start, start + len(job.probes)), costs, strict=True):
                self.totals[slot] = cost
            return
        self.on_snapshot(stream, partial(self.finish, None, self.count, 0.0))
        alone = self.totals[self.count]
        for slot, probe in enumerate(job.probes, start):
            self.on_snapshot(stream, partial(self.finish, probe, slot, alone))

    def finish(self, probe: int | None, slot: int, alone: float, stream: Stream) -> None:
        if probe is not None:
            self.read(stream, probe)
        self.totals[slot] = checked(stream.finish()) - alone

    def on_snapshot(self, stream: Stream, action: Callable[[Stream], None]) -> None:
        """Run an action on a snapshot, and leave the stream as it is."""
        if offers(stream, "copy"):
            action(stream.copy())
            return
        if (child := os.fork()) == 0:
            status = 1
            try:
                action(stream)
                status = 0
            except BaseException as error:
                self.message.write(describe(error).encode(errors="replace")[:_MESSAGE_BYTES])
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status:
            said = self.message[:].rstrip(b"\0").decode(errors="replace")
            raise MethodFailed(said or describe_exit(status))


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "it ran out of memory"
    return str(error) if isinstance(error, MethodFailed) else located(error)


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"its process crashed with status {status}"
    name = signal.Signals(-status).name
    return f"its process was ended by {name}" + (", as when memory runs out" if name == "SIGKILL" else "")
