"""Runs a parser in a process of its own, within the limits on time and memory.

A PDF of a few kilobytes can ask for gigabytes, and its library can be neither asked beforehand nor stopped.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from compbench.corpus import limits
from compbench.corpus.files import Unreadable
from compbench.corpus.limits import MIB, PastLimit
from compbench.errors import CompbenchError

Content = TypeVar("Content", bytes, str)
Parsed = TypeVar("Parsed")

_lock = threading.Lock()
#: By the id of the process that started it, since a fork must not share its parent's.
_helpers: dict[int, subprocess.Popen[bytes]] = {}


def confined(parse: Callable[[str, Content], Parsed], name: str, content: Content) -> Parsed:
    """`parse(name, content)`. One helper process serves every file, until a file takes it down."""
    size = len(content) / MIB
    seconds = limits.PARSER_SECONDS + limits.PARSER_SECONDS_PER_MIB * size
    memory = int(limits.PARSER_BYTES + limits.PARSER_BYTES_PER_MIB * size)
    with _lock:
        helper = _helper()
        requests, replies = cast(IO[bytes], helper.stdin), cast(IO[bytes], helper.stdout)
        timer = threading.Timer(seconds, helper.kill)
        timer.start()
        try:
            pickle.dump((parse, name, content, memory), requests)
            requests.flush()
            reply = pickle.load(replies)
        except BaseException as error:
            _stop()
            if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                raise
            raise PastLimit(
                f"{name} is past the limit of {seconds:,.0f} seconds or {memory // MIB:,} MiB of memory that "
                "a file of its size may take to read. If you trust it, save it as text."
            ) from None
        finally:
            timer.cancel()
    if isinstance(reply, CompbenchError):
        raise reply
    return cast(Parsed, reply)


def _helper() -> subprocess.Popen[bytes]:
    if os.getpid() not in _helpers or _helpers[os.getpid()].poll() is not None:
        _stop()
        start = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
        _helpers[os.getpid()] = subprocess.Popen(
            [sys.executable, "-c", start, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # Threads of a numerical library would spend the limit on address space.
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        )
    return _helpers[os.getpid()]


@atexit.register
def _stop() -> None:
    if helper := _helpers.pop(os.getpid(), None):
        with suppress(OSError), helper:
            helper.kill()


def serve() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        parse, name, content, memory = pickle.load(sys.stdin.buffer)
        _limit_memory(memory)
        reply: Any
        try:
            reply = parse(name, content)
        except CompbenchError as error:
            reply = error
        except MemoryError:
            return
        except RecursionError:
            reply = PastLimit(f"{name} nests its groups past the limit of its parser.")
        except Exception as error:  # A parser raises whatever a damaged file leads it to.
            reply = Unreadable(name, f"damaged ({type(error).__name__}: {str(error)[:80]})")
        pickle.dump(reply, replies)
        replies.flush()


def _limit_memory(size: int) -> None:
    """Only Linux enforces it. Elsewhere the limit on time stands alone."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (size if hard < 0 else min(size, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
