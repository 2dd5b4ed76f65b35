"""States that are put back in place give the sizes of the libraries' own Python packages."""

import random

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compbench
from compbench.engine.pace import invented_text
from compbench.plugin.interface import offers
from compbench_compressors.native import brotli, heap, lzma, zstd

TEXT = invented_text(300_000).encode()


def rewinding(spec, length):
    compressor = compbench.compressor(spec)
    if not offers(stream := compressor.stream_for(length), "costs"):
        pytest.skip("this build of the library hides its functions")
    return compressor, stream


def assert_exact(spec, reference, probes):
    compressor, stream = rewinding(spec, len(reference) + max(map(len, probes)))
    stream.feed(reference)
    alone = compressor.size(reference)
    assert stream.costs(probes) == [compressor.size(reference + probe) - alone for probe in probes]
    stream.feed(probes[0])
    assert stream.finish() == compressor.size(reference + probes[0])


@pytest.mark.parametrize(
    "spec",
    [
        *("lzma", "lzma:level=1", "lzma:dictionary=64KiB", "lzma:finder=bt4:dictionary=1MiB"),
        *(f"zstd:level={level}" for level in (1, 3, 7, 12, 13, 19, 22)),
        *("brotli", "zstd:block=1MiB"),
    ],
)
def test_probes_after_a_long_reference(spec):
    # A repeat from the very start needs all of the window, and a long probe completes a block.
    assert_exact(spec, TEXT[:225_000], [TEXT[:3000], TEXT[-36_000:], random.Random(0).randbytes(500)])


def test_a_long_block_of_literals():
    noise = bytes(random.Random(0).choices(range(100), k=200_000))
    assert_exact("brotli:block=1MiB", noise, [TEXT[:100]])


@pytest.mark.parametrize("spec", ["lzma", "zstd:block=1KiB", "brotli:block=1KiB", "brotli:level=11"])
@given(
    st.integers(0, 5000),
    st.lists(
        st.binary(max_size=99) | st.integers(0, 3000).map(lambda n: TEXT[-n - 1 :]), min_size=1, max_size=3
    ),
)
def test_any_probes_after_a_short_one(spec, length, probes):
    assert_exact(spec, TEXT[:length], probes)


@pytest.mark.parametrize("spec", ["lzma", "zstd", "brotli"])
def test_no_memory_is_kept(spec):
    def used_after(streams):
        for _ in range(streams):
            stream = rewinding(spec, 200_000)[1]
            stream.feed(TEXT[:33_000])
            stream.costs([TEXT[-50:]] * 5)
        return psutil.Process().memory_info().rss

    assert -used_after(3) + used_after(20) < 10_000_000


def test_a_library_that_hides_its_functions_leaves_the_usual_stream(monkeypatch):
    assert heap.library_behind("_lzma", no_such_function=(None,)) is None
    assert heap.library_behind("no_such_package.module") is None
    for module, spec in ((lzma, "lzma"), (zstd, "zstd"), (brotli, "brotli")):
        monkeypatch.setattr(module, "LIBRARY", None)
        assert not offers(compbench.compressor(spec).stream_for(100), "costs")
