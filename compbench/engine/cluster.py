"""The same calls on a Dask cluster."""

import logging
import secrets
import threading
import warnings
from collections import Counter, defaultdict, deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from compbench.engine.executor import Call, Executor
from compbench.engine.local import LocalExecutor
from compbench.engine.pairs import digest_of
from compbench.engine.worker import OtherVersion, Outcome, Shipped
from compbench.errors import CompbenchError, MethodFailed
from compbench.plugin.interface import Data

_CONNECT_SECONDS = 10
_WAIT_FOR_WORKERS_SECONDS = 600
_POLL_SECONDS = 0.2
# How often a call may lose its worker before it is taken to be the cause.
_MOST_TRIES = 4

_log = logging.getLogger("compbench")


# A text's digest, and whether it is a str.
_Key = tuple[int, bool]


class _Holdings:
    """What a Dask worker keeps for one engine: its texts, and processes to run calls in."""

    def __init__(self) -> None:
        self.texts: dict[_Key, Data] = {}
        self.arrival = threading.Condition()
        self.idle: list[LocalExecutor] = []
        self.closed = threading.Event()


_holdings: dict[str, _Holdings] = {}


@dataclass(frozen=True, repr=False)
class _RemoteCall:
    """A call with keys for texts, and those texts that the worker has not been sent before."""

    session: str
    call: Call
    sent: dict[_Key, Data]

    def __call__(self) -> Outcome:
        holdings = _holdings.setdefault(self.session, _Holdings())
        with holdings.arrival:
            holdings.texts.update(self.sent)
            holdings.arrival.notify_all()
            # Another thread's call may carry the rest.
            holdings.arrival.wait_for(lambda: holdings.texts.keys() >= set(self.call.texts), _CONNECT_SECONDS)
            call = self.call._replace(texts=[holdings.texts[key] for key in self.call.texts])
            holdings.idle.sort(key=lambda idle: idle.is_ready_for(call))
            executor = holdings.idle.pop() if holdings.idle else LocalExecutor(1, holdings.closed)
        # In a process of its own: Dask's has threads, so it must not fork, and a plugin must not crash it.
        outcomes = dict(executor.run([call], 1))
        holdings.idle.append(executor)
        if holdings.closed.is_set():
            executor.close()
        return outcomes[0]


def _release(session: str) -> None:
    if holdings := _holdings.pop(session, None):
        holdings.closed.set()
        while holdings.idle:
            holdings.idle.pop().close()


class ClusterExecutor:
    """Chooses each call's worker itself, so that it knows which texts that worker has."""

    def __init__(self, client: Any, owned: bool) -> None:
        self._client, self._owned = client, owned
        self._session = secrets.token_hex(8)
        self._has: dict[str, set[_Key]] = {}
        self._memory_each = 1
        #: For each compressor, the workers that have another version of it.
        self._refused: dict[Shipped, dict[str, Outcome]] = defaultdict(dict)
        self._last: dict[Shipped, str] = {}

    def capacity(self, memory_each: int) -> int:
        self._memory_each = memory_each
        return sum(self._slots().values())

    def run(self, calls: Sequence[Call], at_once: int) -> Generator[tuple[int, Outcome]]:
        from distributed import CancelledError, wait

        waiting, tries = deque(range(len(calls))), [0] * len(calls)
        running: dict[Any, tuple[int, str]] = {}
        keys: dict[Data, _Key] = {}
        try:
            while waiting or running:
                free = Counter(self._slots())
                for future, (index, address) in list(running.items()):
                    if address in free and not future.done():
                        free[address] -= 1
                        continue
                    del running[future]
                    tries[index] += future.status != "finished"
                    if outcome := self._collect(future, calls[index], address, tries[index]):
                        yield index, outcome
                    else:
                        waiting.appendleft(index)
                while waiting and len(running) < at_once:
                    shipped = calls[waiting[0]].arguments[0]
                    refused = self._refused[shipped]
                    address = max(free.keys() - refused.keys(), key=free.__getitem__, default="")
                    # Work for one worker at a time goes where its model is loaded.
                    last = self._last.get(shipped, "")
                    address = last if at_once == 1 and free[last] > 0 and last not in refused else address
                    if not address:
                        yield waiting.popleft(), next(iter(refused.values()))
                    elif free[address] > 0:
                        free[address] -= 1
                        self._last[shipped] = address
                        index = waiting.popleft()
                        running[self._submit(calls[index], address, keys)] = index, address
                    else:
                        break
                if running:
                    with suppress(TimeoutError, CancelledError), self._client.as_current():
                        wait(list(running), _POLL_SECONDS, "FIRST_COMPLETED")
        finally:
            self._client.cancel(list(running))

    def _collect(self, future: Any, call: Call, address: str, tries: int) -> Outcome | None:
        """A call's outcome, or None if another worker should try it."""
        if future.status != "finished":
            # The worker is gone, and its texts with it.
            self._has.pop(address, None)
            cause = future.exception() if future.status == "error" else "each was lost"
            future.cancel()
            failure = MethodFailed(f"no Dask worker could run it: {cause}")
            return Outcome(None, failure=failure) if tries >= _MOST_TRIES else None
        try:
            outcome: Outcome = future.result(_CONNECT_SECONDS)
        except Exception:
            # The worker died between finishing and handing over.
            future.cancel()
            return None
        if not isinstance(outcome.failure, OtherVersion):
            return outcome
        self._refused[call.arguments[0]][address] = outcome
        _log.warning("Refused the Dask worker %s: %s.", address, outcome.failure)
        return None

    def close(self) -> None:
        if self._client.status == "running":
            self._client.run(_release, self._session, on_error="ignore")
            if self._owned:
                self._client.close()

    def _submit(self, call: Call, address: str, keys: dict[Data, _Key]) -> Any:
        for text in call.texts:
            if text not in keys:
                keys[text] = digest_of(text), isinstance(text, str)
        has = self._has.setdefault(address, set())
        unsent = {keys[text]: text for text in call.texts if keys[text] not in has}
        has.update(unsent)
        remote = _RemoteCall(self._session, call._replace(texts=[keys[text] for text in call.texts]), unsent)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(remote, key=f"compbench-{secrets.token_hex(8)}", workers=[address])

    def _slots(self) -> dict[str, int]:
        """How many calls each worker can take, by its threads and its memory."""
        if not (workers := self._client.scheduler_info(n_workers=-1).get("workers")):
            try:
                self._client.wait_for_workers(1, _WAIT_FOR_WORKERS_SECONDS)
            except TimeoutError:
                raise CompbenchError("The Dask scheduler has no workers.") from None
            return self._slots()
        return {
            address: max(1, min(about["nthreads"], (about["memory_limit"] or 1 << 60) // self._memory_each))
            for address, about in workers.items()
        }


def connect(scheduler: Any) -> Executor:
    """An executor on a `distributed.Client`, or on the scheduler at an address."""
    try:
        from distributed import Client
    except ImportError:
        raise CompbenchError('--scheduler needs Dask: run pip install ".[dask]" in the checkout.') from None
    if isinstance(scheduler, Client):
        return ClusterExecutor(scheduler, owned=False)
    try:
        return ClusterExecutor(Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False), owned=True)
    except (OSError, ValueError) as error:
        raise CompbenchError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None
