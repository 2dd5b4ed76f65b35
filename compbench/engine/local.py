"""Worker processes on this machine. Each can crash or be killed without harming another."""

import os
import re
import tempfile
import threading
import time
import warnings
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from pathlib import Path

import loky
import psutil
from loky.backend.context import LokyContext

from compbench.engine import worker
from compbench.engine.executor import Call
from compbench.engine.pricing import describe_exit
from compbench.engine.worker import Outcome
from compbench.errors import MethodFailed

_POLL_SECONDS = 0.2
_MOST_STARTED_EARLY = 2
# Workers together may plan on this share of the memory that is free, and are stopped near the end of it.
_MEMORY_SHARE = 0.8
_MEMORY_RESERVE = 256 << 20

# loky replaces a worker that has grown, which is welcome and no news to the user.
warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while some jobs were given")


def free_memory() -> int:
    """The bytes that can still be had, within a container's or a batch job's limit too."""
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError, TypeError):
        group = Path("/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().rpartition("::")[2].strip())
        in_use = re.search(r"^anon (\d+)", (group / "memory.stat").read_text(), re.MULTILINE)
        free = min(free, int((group / "memory.max").read_text()) - int(in_use[1] if in_use else 0))
    return free


class _Worker:
    def __init__(self, lean: bool) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="compbench-", ignore_cleanup_errors=True)
        self.heartbeat = Path(self.folder.name, "heartbeat")
        self.heartbeat.touch()
        # There is a worker for each core already, and a lean one must have no threads when it forks.
        environment = {"OPENBLAS_NUM_THREADS": "1"}
        if lean:
            # Keeps freed memory, which a compressor would otherwise fault in again for every input.
            environment |= {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}
            environment |= {"OMP_NUM_THREADS": "1"}
        # By name, the context would be joblib's once scikit-learn is loaded, and its workers import NumPy.
        self.pool = loky.ProcessPoolExecutor(
            1,
            context=LokyContext(),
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
        beat = self.heartbeat.stat().st_mtime_ns
        self.silent_seconds = self.silent_seconds + elapsed if beat == self.last_beat else 0.0
        self.last_beat = beat
        return self.silent_seconds

    def stop(self) -> None:
        self.pool.shutdown(wait=True, kill_workers=True)
        self.folder.cleanup()


class LocalExecutor:
    """Keeps lean workers apart from those that load models, and starts each on first use."""

    def __init__(self, jobs: int | None, stop: threading.Event | None = None) -> None:
        self._stop = stop or threading.Event()
        self.cores: int = loky.cpu_count()
        self.jobs = jobs or self.cores
        self._idle: dict[bool, list[_Worker]] = {True: [], False: []}

    def capacity(self, memory_each: int) -> int:
        return max(1, min(self.jobs, int(free_memory() * _MEMORY_SHARE) // memory_each))

    def start(self, call: Call) -> None:
        """Start workers on a trusted call whose outcome is not needed. Their next calls wait behind it."""
        for _ in range(min(self.jobs, _MOST_STARTED_EARLY)):
            self._idle[call.lean].append(early := _Worker(call.lean))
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
                    idle = self._idle[call.lean]
                    busy = idle.pop() if idle else _Worker(call.lean)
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
                        self._idle[calls[index].lean].append(busy)
                    finished.append((index, outcome))
        finally:
            for _, busy in running.values():
                busy.stop()

    def close(self) -> None:
        for idle in self._idle.values():
            while idle:
                idle.pop().stop()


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
