"""cm is a true code, undoes its probes exactly, and compresses."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench_compressors.cm import Cm
from compbench_compressors.kernels import mixing
from compbench_compressors.ppmd import Ppmd

data = st.text("ab c\0", max_size=400).map(str.encode) | st.binary(max_size=60)
ROOMY_AND_FULL = pytest.mark.parametrize("cm", [Cm(), Cm(memory=5000), Cm(memory=0)], ids=repr)


@ROOMY_AND_FULL
def test_the_next_symbol_has_probabilities_that_sum_to_one(cm, prose):
    """A model that peeked at the symbol that it prices would not."""
    text = prose("A").encode()
    model = cm.model()
    model.learn(text)
    for before in (b"", text[100:140], b"\xff\0Q"):
        last = [model.probabilities(before + bytes([symbol]) + b"ahead")[-6] for symbol in range(256)]
        assert sum(last) == pytest.approx(1, abs=1e-9)


@ROOMY_AND_FULL
@given(data, data, st.lists(data, max_size=3))
def test_a_probe_costs_what_it_adds_to_the_size(cm, first, second, probes):
    stream = cm.stream()
    stream.feed(first)
    stream = stream.copy()
    stream.feed(second)
    expected = [cm.size(first + second + probe) - cm.size(first + second) for probe in probes]
    assert stream.costs(probes) == pytest.approx(expected, abs=1e-9)


def test_long_probes_leave_no_trace(prose, monkeypatch):
    reference, probe = (prose(author, words=3000).encode() for author in "AB")
    assert len(probe) > 2 * mixing.PIECE
    whole = Cm().model().probabilities(reference + probe)
    model = Cm().model()
    model.learn(reference)
    for longest in (len(probe), len(probe), 0, len(probe)):
        monkeypatch.setattr(mixing, "LONGEST_JOURNALED", longest)
        assert model.probabilities(probe).tolist() == whole[len(reference) :].tolist()
    assert Cm().symbol_costs(reference, probe) == pytest.approx(-np.log2(whole[len(reference) :]) / 8)


def test_it_comes_near_the_entropy_of_known_sources():
    draw = random.Random(0)
    assert Cm().size(draw.randbytes(40_000)) == pytest.approx(40_000, rel=0.03)
    coin = bytes(draw.choices(b"ab", [0.9, 0.1], k=40_000))
    entropy = -sum(count * math.log2(count / len(coin)) for count in map(coin.count, b"ab")) / 8
    assert entropy < Cm().size(coin) < 1.06 * entropy
    assert Cm().size(bytes(40_000)) < 10


def test_a_long_repeat_is_cheap():
    noise = bytes(random.Random(0).choices(b"acgt", k=60_000))
    assert Cm().cost(noise, noise[:5000]) < 0.15 * 5000 / 4


def test_it_beats_ppmd_on_words(prose):
    text = prose("A", words=20_000).encode()
    assert Cm().size(text) < 0.95 * Ppmd().size(text)
