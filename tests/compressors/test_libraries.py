import bz2
import random
import time
import zlib

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import compbench
from compbench.engine.pace import invented_text
from compbench.plugin.registry import Registry

STREAMS = ["zlib", "bz2", "lzma", "ppmd", "zstd:block=1KiB", "brotli:block=1KiB", "lz4:block=1KiB"]


# `lm` would download its default model. Its own tests check it with a small one.
@pytest.mark.parametrize("name", [name for name in Registry().entries() if name != "lm"])
def test_every_compressor_conforms(name):
    if not (choice := Registry().select(name)[0]).plugin:
        pytest.skip(choice.reason)
    result = compbench.check(name)
    assert result.passed, result.findings


@given(st.binary(max_size=3000))
def test_zlib_and_bz2_have_the_standard_librarys_sizes(data):
    assert compbench.compressor("zlib").size(data) == len(zlib.compress(data, 9))
    assert compbench.compressor("bz2").size(data) == len(bz2.compress(data, 9))


@pytest.mark.parametrize("spec", STREAMS)
@given(cuts=st.lists(st.integers(0, 6000), min_size=1, max_size=4))
def test_a_stream_does_not_depend_on_how_its_input_is_split(spec, cuts):
    compressor, data = compbench.compressor(spec), invented_text(6000).encode()
    *inner, end = sorted(cuts)
    stream = compressor.stream_for(end)
    for start, stop in zip([0, *inner], [*inner, end], strict=True):
        stream.feed(data[start:stop])
    assert stream.finish() == len(compressor.compress(data[:end]))


@pytest.mark.parametrize("level", [3, 13, 19])
def test_zstds_small_tables_change_no_size(level):
    compressor, data = compbench.compressor(f"zstd:level={level}"), invented_text(130_000).encode()
    large = compressor.stream_for(5_000_000)
    large.feed(data)
    assert large.finish() == compressor.size(data)
    assert zstandard.decompress(compressor.compress(data), len(data)) == data


@pytest.mark.parametrize("name", ["lzma", "ppmd", "zstd", "brotli", "zstd-dict", "zlib", "lz4"])
def test_a_repeat_helps_as_far_back_as_the_window_claims(name):
    compressor = compbench.compressor(name)
    passage = random.Random(0).randbytes(3000)
    between = invented_text(min(600_000, compressor.window - 4000)).encode()
    assert compressor.cost(passage + between, passage) < 0.5 * len(passage)


@pytest.mark.parametrize("name", ["gzip", "7z-lzma", "7z-ppmd", "arj", "lzop", "zpaq"])
def test_a_programs_size_is_free_of_the_clock_and_the_environment(name, monkeypatch):
    if not (compressor := Registry().select(name)[0].plugin):
        pytest.skip(f"{name} is not installed")
    data = invented_text(5000).encode()
    before = compressor.size(data)
    for variable in ("GZIP", "LZOP"):
        monkeypatch.setenv(variable, "--no-such-option")
    time.sleep(1.1)
    assert compressor.size(data) == before


@pytest.mark.parametrize("variant", "HI")
@pytest.mark.parametrize("length", [0, 1, 2**20, 2**21 + 5])
def test_both_variants_of_ppmd_round_trip(variant, length):
    compressor, data = (
        compbench.compressor(f"ppmd:variant={variant}"),
        (invented_text(9000).encode() * 250)[:length],
    )
    assert compressor.decompress(compressor.compress(data)) == data
