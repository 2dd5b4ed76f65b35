"""What runs in a worker process. It imports little, since every loaded page makes a fork slower."""

import os
import pickle
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from compbench.engine.pricing import Job, describe, price
from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin.files import source_digest
from compbench.plugin.interface import Compressor, Data, checked

_heartbeat: Path | None = None


class Outcome(NamedTuple):
    """What a call returned, or the failure in its place."""

    value: Any
    cpu_seconds: float = 0.0
    failure: MethodFailed | None = None


class Shipped(NamedTuple):
    """A pickled compressor, and the implementation that the coordinator found for it."""

    pickled: bytes
    identity: tuple[str, ...]


class OtherVersion(MethodFailed):
    """A worker has another implementation than the coordinator, and so would give other sizes."""


def identity_of(compressor: Compressor) -> tuple[str, ...]:
    return compressor.version(), source_digest(type(compressor)) or "", compressor.fingerprint()


def start(coordinator: int, heartbeat: Path) -> None:
    global _heartbeat
    _heartbeat = heartbeat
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
        signal.signal(signal.SIGALRM, leave_if_orphaned)
        signal.setitimer(signal.ITIMER_REAL, 1, 1)


def kill_descendants(pid: int) -> None:
    import psutil

    for process in psutil.Process(pid).children(recursive=True):
        try:
            process.kill()
        except psutil.NoSuchProcess:
            continue


def beat() -> None:
    """Tell the coordinator that this worker is not hung."""
    if _heartbeat:
        os.utime(_heartbeat)


def attempt(function: Callable[..., Any], texts: Sequence[Data], *arguments: Any) -> Outcome:
    """Call a function that runs a plugin's code, which may raise anything."""
    began = _cpu_seconds()
    try:
        return Outcome(function(texts, *arguments), _cpu_seconds() - began)
    except OtherVersion as error:
        return Outcome(None, failure=error)
    except BaseException as error:
        return Outcome(None, failure=MethodFailed(describe(error)))


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


@lru_cache(maxsize=1)
def loaded(shipped: Shipped) -> Compressor:
    compressor: Compressor = pickle.loads(shipped.pickled)
    try:
        identity = identity_of(compressor)
    except Exception as error:
        raise OtherVersion(f"a worker cannot run it: {error}") from None
    if identity != shipped.identity:
        mine, theirs = identity[0], shipped.identity[0]
        differs = f"version {mine!r}, not {theirs!r}" if mine != theirs else "other source or files for it"
        raise OtherVersion(f"a worker has {differs}")
    compressor.load()
    return compressor


def costs_task(texts: Sequence[Data], shipped: Shipped, jobs: Sequence[Job]) -> Sequence[float]:
    return price(loaded(shipped), texts, jobs, beat)


def sizes_task(texts: Sequence[Data], shipped: Shipped) -> list[float]:
    compressor = loaded(shipped)
    sizes = []
    for text in texts:
        beat()
        sizes.append(checked(compressor.size(text)))
    return sizes


def symbol_costs_task(texts: Sequence[Data], shipped: Shipped) -> list[float]:
    return [float(cost) for cost in loaded(shipped).symbol_costs(*texts)]


def map_task(_: Sequence[Data], function: Callable[[Any], Any], item: Any) -> Any:
    try:
        return function(item)
    except CompbenchError as error:
        # The user's to fix, and no failure of a method.
        return error
