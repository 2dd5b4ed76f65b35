"""Snapshots without a fork: a library keeps its state in our memory, which is copied aside and back."""

import copy
import ctypes
import importlib.util
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import CFUNCTYPE, PYFUNCTYPE, c_size_t, c_void_p
from typing import Any

from compbench.plugin import MiB, Stream

#: Past this length the tables take longer to copy than the process does to fork.
LONGEST_INPUT = 4 * MiB

Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
Free = CFUNCTYPE(None, c_void_p, c_void_p)
_malloc = PYFUNCTYPE(c_void_p, c_size_t)(("PyMem_RawMalloc", ctypes.pythonapi))
_free = PYFUNCTYPE(None, c_void_p)(("PyMem_RawFree", ctypes.pythonapi))


def library_behind(module: str, **functions: tuple[Any, ...]) -> ctypes.CDLL | None:
    """The very library that an extension module uses, or None if this build hides its functions.

    Each function is given as its result's type, and then its arguments'.
    """
    try:
        spec = importlib.util.find_spec(module)
        if spec is None or not spec.has_location:
            return None
        library = ctypes.CDLL(spec.origin)
        for name, (result, *arguments) in functions.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (ImportError, OSError, AttributeError):
        return None
    return library


class Heap:
    """All the memory of one encoder. It is freed with this object."""

    def __init__(self) -> None:
        sizes: dict[int, int] = {}
        saved: dict[int, bytes] = {}

        def allocate(_: object, size: int) -> int | None:
            if address := _malloc(size):
                sizes[address] = size
            return address  # type: ignore[no-any-return]

        def free(_: object, address: int) -> None:
            # A saved block must still be at its address when the state is put back.
            if address and address not in saved:
                del sizes[address]
                _free(address)

        self._sizes, self._saved = sizes, saved
        #: The hooks. Their first argument is the library's opaque pointer.
        self.allocate, self.free = allocate, free
        self.hooks = Allocate(allocate), Free(free)
        weakref.finalize(self, lambda: [_free(address) for address in sizes])

    @contextmanager
    def saved(self) -> Iterator[Callable[[], None]]:
        """Gives a function that puts the memory back as it is now."""

        def restore() -> None:
            for address in self._sizes.keys() - self._saved.keys():
                self.free(None, address)
            for address, contents in self._saved.items():
                ctypes.memmove(address, contents, len(contents))

        self._saved.update(
            {address: ctypes.string_at(address, size) for address, size in self._sizes.items()}
        )
        try:
            yield restore
        finally:
            self._saved.clear()


class Rewinding(Stream):
    """A stream whose state is a heap, besides attributes that a shallow copy preserves."""

    def __init__(self, stream: Stream, heap: Heap) -> None:
        self._stream, self._heap = stream, heap

    def feed(self, data: bytes) -> None:
        self._stream.feed(data)

    def finish(self) -> float:
        return self._stream.finish()

    def costs(self, probes: Sequence[bytes]) -> list[float]:
        sizes = []
        with self._heap.saved() as restore:
            for probe in (b"", *probes):
                twin = copy.copy(self._stream)
                twin.feed(probe)
                sizes.append(twin.finish())
                restore()
        return [size - sizes[0] for size in sizes[1:]]
