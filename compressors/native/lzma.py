"""liblzma's raw encoder, as declared in lzma/base.h, lzma/filter.h and lzma/lzma12.h."""

import ctypes
import lzma
from ctypes import CFUNCTYPE, Structure, c_char_p, c_int, c_size_t, c_ubyte, c_uint32, c_uint64, c_void_p

from compbench.plugin import Encoder, KiB, Stream

from .heap import Free, Heap, Rewinding, library_behind

_RUN, _FINISH = 0, 3
_OK, _END = 0, 1
_NO_FILTER = 2**64 - 1
_Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t, c_size_t)

LIBRARY = library_behind(
    "_lzma",
    lzma_lzma_preset=(c_ubyte, c_void_p, c_uint32),
    lzma_raw_encoder=(c_int, c_void_p, c_void_p),
    lzma_code=(c_int, c_void_p, c_int),
)


class _LzmaHooks(Structure):
    _fields_ = (("alloc", _Allocate), ("free", Free), ("opaque", c_void_p))


class _LzmaFilter(Structure):
    _fields_ = (("id", c_uint64), ("options", c_void_p))


class _LzmaOptions(Structure):
    _fields_ = (
        ("dict_size", c_uint32),
        ("preset_dict", c_void_p),
        *((name, c_uint32) for name in ("preset_dict_size", "lc", "lp", "pb", "mode", "nice_len", "mf")),
        ("rest", c_uint64 * 16),
    )


class _LzmaStream(Structure):
    _fields_ = (
        ("next_in", c_char_p),
        ("avail_in", c_size_t),
        ("total_in", c_uint64),
        ("next_out", c_void_p),
        ("avail_out", c_size_t),
        ("total_out", c_uint64),
        ("allocator", c_void_p),
        ("rest", c_uint64 * 16),
    )


def lzma_stream(preset: int, dictionary: int, finder: int) -> Stream:
    library, heap = LIBRARY, Heap()
    assert library
    options = _LzmaOptions()
    library.lzma_lzma_preset(ctypes.byref(options), preset)
    options.dict_size, options.mf = dictionary, finder
    filters = (_LzmaFilter * 2)(
        _LzmaFilter(lzma.FILTER_LZMA2, ctypes.addressof(options)), _LzmaFilter(_NO_FILTER)
    )
    hooks = _LzmaHooks(_Allocate(lambda _, count, size: heap.allocate(_, count * size)), heap.hooks[1])
    # The stream's own record is part of the state, so it lives in the heap too.
    address = heap.allocate(None, ctypes.sizeof(_LzmaStream)) or 0
    ctypes.memset(address, 0, ctypes.sizeof(_LzmaStream))
    state, output = _LzmaStream.from_address(address), ctypes.create_string_buffer(64 * KiB)
    state.allocator, state.keep = ctypes.addressof(hooks), hooks
    if library.lzma_raw_encoder(address, filters) != _OK:
        raise lzma.LZMAError("the encoder could not be set up")

    def code(data: bytes, action: int) -> bytes:
        state.next_in, state.avail_in, pieces = data, len(data), []
        while True:
            state.next_out, state.avail_out = ctypes.addressof(output), len(output)
            if (status := library.lzma_code(address, action)) not in (_OK, _END):
                raise lzma.LZMAError(f"liblzma gave the status {status}")
            pieces.append(ctypes.string_at(output, len(output) - state.avail_out))
            if status == _END or (action == _RUN and not state.avail_in):
                return b"".join(pieces)

    return Rewinding(Encoder(lambda data: code(data, _RUN), lambda: code(b"", _FINISH)), heap)
