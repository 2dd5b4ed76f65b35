"""libzstd's streaming encoder, as declared in zstd.h."""

import ctypes
from ctypes import Structure, byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

from compbench.plugin import KiB

from .._blocks import Writer
from .heap import Allocate, Free, Heap, library_behind

_CONTINUE, _FLUSH, _END = 0, 1, 2
# The members of ZSTD_cParameter, by the names that the zstandard package gives them.
_PARAMETERS = {
    "window_log": 101,
    "hash_log": 102,
    "chain_log": 103,
    "search_log": 104,
    "min_match": 105,
    "target_length": 106,
    "strategy": 107,
    "write_content_size": 200,
    "write_checksum": 201,
    "write_dict_id": 202,
}


class _ZstdHooks(Structure):
    _fields_ = (("alloc", Allocate), ("free", Free), ("opaque", c_void_p))


class _ZstdBuffer(Structure):
    _fields_ = (("start", c_char_p), ("size", c_size_t), ("position", c_size_t))


LIBRARY = library_behind(
    "zstandard._cffi",
    ZSTD_createCCtx_advanced=(c_void_p, _ZstdHooks),
    ZSTD_CCtx_setParameter=(c_size_t, c_void_p, c_int, c_int),
    ZSTD_compressStream2=(c_size_t, c_void_p, c_void_p, c_void_p, c_int),
    ZSTD_isError=(c_uint, c_size_t),
)


def zstd_writer(heap: Heap, parameters: Any) -> Writer:
    library = LIBRARY
    assert library

    def checked(result: int) -> int:
        if library.ZSTD_isError(result):
            raise RuntimeError(f"libzstd gave the error {ctypes.c_ssize_t(result).value}")
        return result

    if not (state := library.ZSTD_createCCtx_advanced(_ZstdHooks(*heap.hooks))):
        raise MemoryError
    for name, number in _PARAMETERS.items():
        checked(library.ZSTD_CCtx_setParameter(state, number, getattr(parameters, name)))
    room = ctypes.create_string_buffer(64 * KiB)
    output = _ZstdBuffer(ctypes.cast(room, c_char_p), len(room))

    def code(data: bytes, action: int) -> bytes:
        given, pieces = _ZstdBuffer(data, len(data)), []
        while True:
            # The input goes in first: given with the end, its length would become a parameter.
            step, output.position = _CONTINUE if given.position < len(data) else action, 0
            left = checked(library.ZSTD_compressStream2(state, byref(output), byref(given), step))
            pieces.append(ctypes.string_at(room, output.position))
            if step == action and not left:
                return b"".join(pieces)

    return Writer(block=lambda data: code(data, _FLUSH), end=lambda data: code(data, _END))
