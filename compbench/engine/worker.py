"""What runs in a worker process. It imports little, since every loaded page makes a fork slower."""

import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from loky.backend.process import LokyProcess

from compbench.engine.pricing import Beating, Job, describe, price
from compbench.engine.watch import BUILT_IN, Files, Watch
from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin.external import Program
from compbench.plugin.files import source_digest
from compbench.plugin.interface import Compressor, Data, checked

_BEAT_SECONDS = 0.05
_CHEAP_SECONDS = 1.0

_heartbeat: Path | None = None
_last_beat = 0.0
_watch: Watch | None = None
_loaded: dict["Shipped", Compressor] = {}


class Process(LokyProcess):  # type: ignore[misc]
    """A worker, which even a daemon may start: a Dask worker under a nanny, or one of a `Pool`.

    Python forbids that for fear of orphans, and an orphaned worker leaves by itself.
    """

    _starting = threading.Lock()

    def start(self) -> None:
        parent, self.daemon = multiprocessing.current_process(), False
        with self._starting:
            was_daemon, parent.daemon = parent.daemon, False
            try:
                super().start()
            finally:
                parent.daemon = was_daemon


class Outcome(NamedTuple):
    """What a call returned, or the failure in its place."""

    value: Any
    cpu_seconds: float = 0.0
    failure: MethodFailed | None = None
    #: The user's files that compressors have opened in this worker so far.
    files: Files | None = None


class Shipped(NamedTuple):
    """A pickled compressor, and the implementation that the coordinator found for it."""

    pickled: bytes
    identity: tuple[str, ...]
    #: The package that it is part of, if any.
    package: str


class OtherVersion(MethodFailed):
    """A worker has another implementation than the coordinator, and so would give other sizes."""


def identity_of(compressor: Compressor) -> tuple[str, ...]:
    return compressor.version(), source_digest(type(compressor)) or "", compressor.fingerprint()


def start(coordinator: int, heartbeat: Path) -> None:
    global _heartbeat, _watch
    # Temporary files go where the coordinator clears up, however this process ends.
    tempfile.tempdir = str(heartbeat.parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_if_orphaned(*_: object) -> None:
        if os.getppid() != coordinator:
            shutil.rmtree(heartbeat.parent, ignore_errors=True)
            kill_descendants(os.getpid())
            os._exit(1)

    # A timer, because a thread would make forking unsafe.
    if sys.platform != "win32":
        # Sent to the whole group, these may end the coordinator, and a worker must live to clear up.
        signal.signal(signal.SIGHUP, leave_if_orphaned)
        signal.signal(signal.SIGTERM, leave_if_orphaned)
        signal.signal(signal.SIGALRM, leave_if_orphaned)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)
    heartbeat.parent.mkdir(0o700, exist_ok=True)
    heartbeat.touch()
    _heartbeat, _watch = heartbeat, Watch(heartbeat.parent)


def kill_descendants(pid: int) -> None:
    import psutil

    for process in psutil.Process(pid).children(recursive=True):
        try:
            process.kill()
        except psutil.NoSuchProcess:
            continue


def beat() -> None:
    """Tell the coordinator that this worker is not hung."""
    global _last_beat
    if _heartbeat and (now := time.monotonic()) > _last_beat + _BEAT_SECONDS:
        _last_beat = now
        os.utime(_heartbeat)


def _watch_for(package: str | None) -> None:
    if _watch:
        _watch.package = package


def attempt(function: Callable[..., Any], texts: Sequence[Data], *arguments: Any) -> Outcome:
    """Call a function that runs a plugin's code, which may raise anything."""
    began = _cpu_seconds()
    try:
        value = function(texts, *arguments)
        return Outcome(value, _cpu_seconds() - began, files=_watch.files() if _watch else None)
    except OtherVersion as error:
        return Outcome(None, failure=error)
    except BaseException as error:
        return Outcome(None, failure=MethodFailed(describe(error)))
    finally:
        _watch_for(None)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def loaded(shipped: Shipped) -> Compressor:
    """The compressor, ready to use. From here to the end of the call, the files that it opens are noted."""
    _watch_for(shipped.package)
    if shipped not in _loaded:
        # The last model is let go first, so that there is only ever one in memory.
        _loaded.clear()
        _loaded[shipped] = _load(shipped)
    return _loaded[shipped]


def _load(shipped: Shipped) -> Compressor:
    compressor: Compressor = pickle.loads(shipped.pickled)
    # Built-in compressors and programs share workers, and what one's identity reads is in its key already.
    shared = shipped.package == BUILT_IN or isinstance(compressor, Program)
    _watch_for(None if shared else shipped.package)
    try:
        identity = identity_of(compressor)
    except Exception as error:
        raise OtherVersion(f"a worker cannot run it: {error}") from None
    if identity != shipped.identity:
        mine, theirs = identity[0], shipped.identity[0]
        differs = f"version {mine!r}, not {theirs!r}" if mine != theirs else "other source or files for it"
        raise OtherVersion(f"a worker has {differs}")
    _watch_for(shipped.package)
    compressor.load()
    return compressor


def costs_task(texts: Sequence[Data], shipped: Shipped, jobs: Sequence[Job]) -> Sequence[float]:
    return price(loaded(shipped), texts, jobs, beat)


def rehearsal_task(texts: Sequence[Data], shipped: Shipped, jobs: Sequence[Job], expected: float) -> float:
    """The seconds that these jobs take."""
    compressor = loaded(shipped)

    def timed() -> float:
        began = time.perf_counter()
        price(compressor, texts, jobs, beat)
        return time.perf_counter() - began

    # A first run that is far slower than expected may have paid for imports and compiling.
    seconds = timed()
    return min(seconds, timed()) if seconds > 1.5 * expected and expected < _CHEAP_SECONDS else seconds


def sizes_task(texts: Sequence[Data], shipped: Shipped, jobs: Sequence[Job]) -> list[float]:
    compressor = loaded(shipped)
    sizes = []
    for probe in (probe for job in jobs for probe in job.probes):
        beat()
        sizes.append(checked(compressor.size(texts[probe])))
    return sizes


def symbol_costs_task(texts: Sequence[Data], shipped: Shipped) -> list[float]:
    return [float(cost) for cost in loaded(shipped).symbol_costs(*texts)]


def symbol_batch_task(texts: Sequence[Data], shipped: Shipped, jobs: Sequence[Job]) -> Sequence[Any]:
    references = [tuple(texts[index] for index in job.reference) for job in jobs]
    probes = [Beating([texts[index] for index in job.probes], beat) for job in jobs]
    return loaded(shipped).symbol_batch(references, probes)


def map_task(_: Sequence[Data], function: Callable[[Any], Any], item: Any) -> Any:
    try:
        return function(item)
    except CompbenchError as error:
        # The user's to fix, and no failure of a method.
        return error
