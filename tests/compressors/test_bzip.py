"""Our count of a bzip2 block's bits, against the library."""

import bz2
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import compbench
from compbench.engine.pace import invented_text
from compbench_compressors.kernels import bzip
from compbench_compressors.kernels.rotations import Rotations

TEXT = invented_text(260_000).encode()
pieces = st.one_of(
    st.binary(max_size=300),
    st.tuples(st.sampled_from([b"a", b"\0", b"ab"]), st.integers(1, 520)).map(lambda run: run[0] * run[1]),
    st.tuples(st.integers(0, 500), st.integers(0, 3000)).map(lambda cut: TEXT[cut[0] : sum(cut)]),
)
texts = st.lists(pieces, max_size=4).map(b"".join)


def assert_counted(reference, probe):
    """Returns whether the count was ours."""
    bits = bzip.OpenBlock(reference, 899_981).bits(probe)
    assert bits is None or (bits + 112 + 7) // 8 == len(bz2.compress(reference + probe))
    return bits is not None


@given(st.text("abc", min_size=40, max_size=200), st.text("abcd", max_size=60))
def test_the_transform_is_the_last_column_of_the_sorted_rotations(text, ending):
    whole = (text + ending).encode()
    column = Rotations(text.encode()).transform(np.frombuffer(ending.encode(), np.uint8))
    expected = [rotation[-1] for rotation in sorted(whole[at:] + whole[:at] for at in range(len(whole)))]
    assert column is None or column.tolist() == expected


@settings(max_examples=200)
@given(texts, texts)
def test_any_block_has_the_librarys_size(reference, probe):
    assert_counted(reference, probe)


@pytest.mark.parametrize("length", [100, 400, 1000, 2000, 5000, 200_000])
def test_prose_and_noise_are_counted_with_any_number_of_tables(length):
    for probe in (b"", TEXT[-length // 4 :], TEXT[30:60], b"e" * 300, random.Random(0).randbytes(length)):
        assert assert_counted(TEXT[:length], probe)


def test_codes_that_would_be_too_long_are_flattened():
    draw = random.Random(0)
    skewed = bytes(min(int(draw.expovariate(0.75)), 255) for _ in range(700_000)) + bytes(range(256))
    assert assert_counted(skewed, TEXT[:99])


@pytest.mark.parametrize("length", [60_000, 99_000, 99_981, 99_982, 160_000, 230_000])
@pytest.mark.parametrize(
    "text", [TEXT, TEXT.replace(b"e ", b"eeee").replace(b"tt", b"t" * 300)], ids=["prose", "runs"]
)
def test_a_stream_is_exact_around_the_end_of_a_block(text, length):
    probes = [TEXT[-300 * count :] for count in range(1, 11)] + [b"", text[: length // 3]]
    stream = compbench.compressor("bz2:level=1").stream()
    stream.feed(text[: length // 2])
    stream.feed(text[length // 2 : length])
    alone, *totals = (len(bz2.compress(text[:length] + probe, 1)) for probe in (b"", *probes))
    assert (stream.finish(), stream.costs(probes)) == (alone, [total - alone for total in totals])


def test_a_count_that_the_library_contradicts_is_not_used(monkeypatch):
    monkeypatch.setattr(bzip, "_HEADER_BITS", 1000)
    stream, probe = compbench.compressor("bz2").stream(), TEXT[-999:]
    stream.feed(TEXT[:150_000])
    assert stream.costs([probe] * 5) == [compbench.compressor("bz2").cost(TEXT[:150_000], probe)] * 5
