"""Worker processes on this machine. Each can crash or be killed without harming another."""

import os
import re
import secrets
import shutil
import tempfile
import threading
import time
import warnings
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from pathlib import Path

import loky
from loky.backend.context import LokyContext

from compbench.engine import worker
from compbench.engine.executor import Call
from compbench.engine.memory import free_memory
from compbench.engine.pricing import describe_exit
from compbench.engine.worker import Outcome
from compbench.errors import MethodFailed

_POLL_SECONDS = 0.2
_MOST_STARTED_EARLY = 2
# Workers together may plan on this share of the memory that is free, and are stopped near the end of it.
_MEMORY_SHARE = 0.8
_MEMORY_RESERVE = 256 << 20
_MOST_KEPT, _MEMORY_TO_KEEP = 2, 2 << 30

# loky replaces a worker that has grown, which is welcome and no news to the user.
warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")


class _Context(LokyContext):  # type: ignore[misc]
    Process = worker.Process


class _Worker:
    def __init__(self, lean: bool, family: str) -> None:
        self.kind = lean, family
        # The worker makes it, once it is ready to clear it up whatever becomes of this process.
        self.folder = Path(tempfile.gettempdir(), f"compbench-{secrets.token_hex(8)}")
        self.heartbeat = self.folder / "heartbeat"
        # There is a worker for each core already, and a lean one must have no threads when it forks.
        environment = {"OPENBLAS_NUM_THREADS": "1"}
        if lean:
            # Keeps freed memory, which a compressor would otherwise fault in again for every input.
            environment |= {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
            environment |= {"OMP_NUM_THREADS": "1"}
        # By name, the context would be joblib's once scikit-learn is loaded, and its workers import NumPy.
        self.pool = loky.ProcessPoolExecutor(
            1,
            context=_Context(),
            initializer=worker.start,
            initargs=(os.getpid(), self.heartbeat),
            env=environment,
        )
        self.last_beat = 0
        self.silent_seconds = 0.0

    def submit(self, call: Call) -> Future[Outcome]:
        self.silent_seconds = 0.0
        future: Future[Outcome] = self.pool.submit(worker.attempt, call.function, call.texts, *call.arguments)
        return future

    def silence(self, elapsed: float) -> float:
        beat = self.heartbeat.stat().st_mtime_ns if self.heartbeat.exists() else 0
        self.silent_seconds = self.silent_seconds + elapsed if beat == self.last_beat else 0.0
        self.last_beat = beat
        return self.silent_seconds

    def stop(self) -> None:
        self.pool.shutdown(wait=True, kill_workers=True)
        shutil.rmtree(self.folder, ignore_errors=True)


class LocalExecutor:
    """Keeps lean workers apart from those that load models, and starts each on first use."""

    def __init__(self, jobs: int | None, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self.cores: int = loky.cpu_count()
        self.jobs = jobs or self.cores
        #: The one that was used last comes last.
        self._idle: list[_Worker] = []

    def capacity(self, memory_each: int) -> int:
        return max(1, min(self.jobs, int(free_memory() * _MEMORY_SHARE) // memory_each))

    def start(self, call: Call) -> None:
        """Start workers on a trusted call whose outcome is not needed. Their next calls wait behind it."""
        for _ in range(min(self.jobs, _MOST_STARTED_EARLY)):
            self._idle.append(early := _Worker(call.lean, call.family))
            early.submit(call)

    def run(self, calls: Sequence[Call], at_once: int) -> Generator[tuple[int, Outcome]]:
        waiting = deque(enumerate(calls))
        running: dict[Future[Outcome], tuple[int, _Worker]] = {}
        finished: list[tuple[int, Outcome]] = []
        crowding = max(1.0, at_once / self.cores)
        polled = time.monotonic()
        try:
            while (waiting or running or finished) and not self._stop.is_set():
                while waiting and len(running) < at_once:
                    index, call = waiting.popleft()
                    busy = self._worker_for(call)
                    running[busy.submit(call)] = index, busy
                # Only now, so that the workers are busy while the caller stores the results.
                yield from finished
                finished = []
                done, _ = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
                # Time in which this process was suspended is not held against a worker.
                now = time.monotonic()
                elapsed, polled = min(now - polled, 5 * _POLL_SECONDS) / crowding, now
                for future, (index, busy) in list(running.items()):
                    outcome = (
                        _outcome(future)
                        if future in done
                        else _trouble(busy, calls[index], elapsed, bool(done))
                    )
                    if outcome is None:
                        continue
                    del running[future]
                    if outcome.failure:
                        busy.stop()
                    else:
                        self._idle.append(busy)
                    finished.append((index, outcome))
        finally:
            for _, busy in running.values():
                busy.stop()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def is_ready_for(self, call: Call) -> bool:
        return any(idle.kind == (call.lean, call.family) for idle in self._idle)

    def _worker_for(self, call: Call) -> _Worker:
        for idle in reversed(self._idle):
            if idle.kind == (call.lean, call.family):
                self._idle.remove(idle)
                return idle
        # Idle plugins keep their models, but not without end, nor when memory is short.
        plugins = [idle for idle in self._idle if idle.kind[1]]
        while plugins and (len(plugins) > self.jobs + _MOST_KEPT or free_memory() < _MEMORY_TO_KEEP):
            self._idle.remove(oldest := plugins.pop(0))
            oldest.stop()
        return _Worker(call.lean, call.family)


def _outcome(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except BrokenExecutor as error:
        status = re.search(r"\((-?\d+)\)\}", str(error))
        return Outcome(None, failure=MethodFailed(describe_exit(int(status[1])) if status else "it crashed"))
    except Exception as error:
        return Outcome(None, failure=MethodFailed(f"its work cannot pass between processes: {error}"))


def _trouble(busy: _Worker, call: Call, elapsed: float, others_finished: bool) -> Outcome | None:
    if busy.silence(elapsed) > call.patience:
        reason = f"it hung: no answer in {call.patience:.0f} s (--timeout allows more)"
    elif not others_finished and free_memory() < _MEMORY_RESERVE:
        reason = "it ran out of memory"
    else:
        return None
    return Outcome(None, failure=MethodFailed(reason))
