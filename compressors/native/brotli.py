"""Brotli's streaming encoder, as declared in brotli/encode.h."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p

from .._blocks import Writer
from .heap import Allocate, Free, Heap, library_behind

_PROCESS, _FLUSH, _FINISH = 0, 1, 2
_PARAMETERS = {"quality": 1, "lgwin": 2, "lgblock": 3}

LIBRARY = library_behind(
    "_brotli",
    BrotliEncoderCreateInstance=(c_void_p, Allocate, Free, c_void_p),
    BrotliEncoderSetParameter=(c_int, c_void_p, c_int, c_uint32),
    BrotliEncoderCompressStream=(c_int, c_void_p, c_int, *[c_void_p] * 5),
    BrotliEncoderHasMoreOutput=(c_int, c_void_p),
    BrotliEncoderTakeOutput=(c_void_p, c_void_p, c_void_p),
)


def brotli_writer(heap: Heap, parameters: dict[str, int]) -> Writer:
    library = LIBRARY
    assert library
    if not (state := library.BrotliEncoderCreateInstance(*heap.hooks, None)):
        raise MemoryError
    for name, value in parameters.items():
        library.BrotliEncoderSetParameter(state, _PARAMETERS[name], value)

    def code(data: bytes, action: int) -> bytes:
        left, following, no_room, pieces = c_size_t(len(data)), c_char_p(data), c_size_t(0), []
        while True:
            step = _PROCESS if left.value else action
            arguments = byref(left), byref(following), byref(no_room), None, None
            if not library.BrotliEncoderCompressStream(state, step, *arguments):
                raise RuntimeError("the Brotli encoder failed")
            while library.BrotliEncoderHasMoreOutput(state):
                start = library.BrotliEncoderTakeOutput(state, byref(size := c_size_t(0)))
                pieces.append(ctypes.string_at(start, size.value))
            if step == action:
                return b"".join(pieces)

    return Writer(block=lambda data: code(data, _FLUSH), end=lambda data: code(data, _FINISH))
