"""The models that count code lengths are real codes, and their snapshots are exact."""

import heapq
import math
import random
from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.errors import MethodFailed
from compbench.plugin.registry import Registry, compressor
from compbench_compressors.kernels import blending

PREDICTORS = [
    "ppm",
    "ppm:order=0",
    "ppm:escape=A",
    "ppm:escape=C:order=0",
    "ppm:escape=D:order=8",
    "ha",
    "dmc",
]
MODELS = [*PREDICTORS, "dmc:memory=1KiB", "huffman", "lzss", "lzari"]

data = st.text("ab c\0", max_size=200).map(str.encode) | st.binary(max_size=40)


@pytest.fixture(scope="module")
def long_text(prose):
    return prose("Ann", words=16_000).encode() + b"z" * 300 + random.Random(0).randbytes(600)


def primed(spec, reference):
    stream = compressor(spec).stream()
    stream.feed(reference)
    return stream


@pytest.mark.parametrize("spec", PREDICTORS)
def test_probabilities_sum_to_one(spec, prose):
    for reference in (b"", b"\0\0a", bytes(range(256)) * 2, prose("Ann").encode()[:-3], b"a" * 5000):
        costs = primed(spec, reference).costs([bytes([symbol]) for symbol in range(256)])
        assert sum(256**-cost for cost in costs) == pytest.approx(1)


def test_ngram_probabilities_sum_to_one(prose):
    ngram, reference = compressor("ngram"), prose("Ann", words=100).encode()
    last = [ngram.symbol_costs(reference, reference[20:30] + bytes([symbol]))[-1] for symbol in range(256)]
    assert sum(256**-cost for cost in last) == pytest.approx(1)


@pytest.mark.parametrize("spec", MODELS)
@given(data, data, st.lists(data, max_size=3))
def test_a_stream_gives_the_plain_formula_however_it_is_fed(spec, first, second, probes):
    model, stream = compressor(spec), primed(spec, first)
    twin = stream.copy()
    twin.feed(second)
    assert twin.finish() == pytest.approx(model.size(first + second))
    assert twin.costs(probes) == pytest.approx([model.cost(first + second, probe) for probe in probes])
    assert stream.finish() == pytest.approx(model.size(first))


@pytest.mark.parametrize("spec", MODELS)
def test_long_and_short_probes_leave_no_trace(spec, long_text):
    model, reference = compressor(spec), long_text[:30_000]
    probes = [long_text[-900:], long_text[20_000:], long_text[500:530], long_text[-900:], b""]
    costs = primed(spec, reference).costs(probes)
    assert costs == pytest.approx([model.cost(reference, probe) for probe in probes], abs=model.tolerance)
    assert costs[0] == costs[3]
    if spec in PREDICTORS:
        assert sum(model.symbol_costs(reference, probes[0])) == pytest.approx(costs[0])


def escaping(text, order, method):
    after, text, bits = defaultdict(Counter), bytes(order) + text, 0
    for i in range(order, len(text)):
        ruled_out = set()
        for length in range(order, -1, -1):
            row = after[text[i - length : i]]
            left = {symbol: count for symbol, count in row.items() if symbol not in ruled_out}
            ruled_out |= set(left)
            row[text[i]] += 1
            if left:
                weights = {symbol: count - 0.5 * (method == "D") for symbol, count in left.items()}
                escape = {"A": 1, "C": len(left), "D": len(left) / 2}[method]
                bits -= math.log2(weights.get(text[i], escape) / (sum(weights.values()) + escape))
            if text[i] in left:
                break
        else:
            bits += math.log2(256 - len(ruled_out))
    return bits / 8


@pytest.mark.parametrize(("order", "method"), [(0, "A"), (2, "C"), (5, "D"), (9, "C")])
@given(data)
def test_classic_ppm_follows_its_formula(order, method, text):
    assert compressor(f"ppm:order={order}:escape={method}").size(text) == pytest.approx(
        escaping(text, order, method)
    )


def test_dmc_follows_its_description(prose):
    text = prose("Bob").encode()
    counts, links = defaultdict(lambda: [0.2, 0.2]), {}

    def onward(state, bit):
        if (state, bit) in links:
            return links[state, bit]
        previous, bits = state
        return (previous, bits + str(bit)) if len(bits) < 7 else (int(bits + str(bit), 2), "")

    state, total, clones = (0, ""), 0, 0
    for bit in map(int, "".join(f"{byte:08b}" for byte in text)):
        taken, target = counts[state][bit], onward(state, bit)
        total -= math.log2(taken / sum(counts[state]))
        if taken >= 2 and sum(counts[target]) - taken >= 2:
            clones += 1
            share = taken / sum(counts[target])
            counts[clones] = [count * share for count in counts[target]]
            counts[target] = [count * (1 - share) for count in counts[target]]
            links.update({(clones, side): onward(target, side) for side in (0, 1)})
            links[state, bit] = target = clones
        counts[state][bit] += 1
        state = target
    # The kernel's counts are single floats, so a few states are cloned a step earlier or later.
    assert clones > 500 and compressor("dmc").size(text) == pytest.approx(total / 8, rel=2e-3)


@given(data.filter(lambda text: len(set(text)) > 1))
def test_huffman_counts_a_prefix_code(text):
    heap = sorted((count, [(symbol, "")]) for symbol, count in Counter(text).items())
    while len(heap) > 1:
        pair = heapq.heappop(heap), heapq.heappop(heap)
        words = [(symbol, f"{bit}{word}") for bit, (_, side) in enumerate(pair) for symbol, word in side]
        heapq.heappush(heap, (pair[0][0] + pair[1][0], words))
    code = dict(heap[0][1])
    assert sum(2 ** -len(word) for word in code.values()) == 1
    assert compressor("huffman").size(text) == 2 * len(code) + len("".join(map(code.get, text))) / 8


def tokens(spec, text):
    codes, distances, _ = compressor(spec).model().tokens(text)
    return list(zip(codes.tolist(), distances.tolist(), strict=True))


def test_a_decoder_reads_the_bits_that_lzss_counts(long_text):
    bits = "".join(
        f"1{far:012b}{code - 256:04b}" if far else f"0{code:08b}" for code, far in tokens("lzss", long_text)
    )
    decoded, at = bytearray(), 0
    while at < len(bits):
        if bits[at] == "0":
            decoded.append(int(bits[at + 1 : at + 9], 2))
            at += 9
        else:
            for _ in range(int(bits[at + 13 : at + 17], 2) + 3):
                decoded.append(decoded[-int(bits[at + 1 : at + 13], 2)])
            at += 17
    assert decoded == long_text
    assert compressor("lzss").size(long_text) == len(bits) / 8


def test_lzari_prices_the_longest_matches_by_proper_distributions(long_text):
    text, counts, bits, at = long_text * 2, [1] * 314, 0, 0
    weights = {far: 10000 // (far + 200) for far in range(1, 4097)}
    all_weights, halved = sum(weights.values()), False
    for code, far in tokens("lzari", text):
        length = code - 253 if far else 1
        assert text[at : at + length] == (text[at - far :][:length] if far else bytes([code])) and far <= 4036
        longer = max(length + 1, 3)
        if longer <= min(60, len(text) - at):
            assert text.find(text[at : at + longer], max(at - 4036, 0), at + longer - 1) < 0
        bits -= math.log2(counts[code] / sum(counts) * (weights[far] / all_weights if far else 1))
        if sum(counts) >= 32767:
            counts, halved = [(count + 1) // 2 for count in counts], True
        counts[code] += 1
        at += length
    assert halved and at == len(text)
    assert compressor("lzari").size(text) == pytest.approx(bits / 8)


def test_ppm_refuses_more_than_it_can_count(monkeypatch):
    monkeypatch.setattr(blending, "MOST_SYMBOLS", 100)
    with pytest.raises(MethodFailed, match="--reference-size"):
        primed("ppm", bytes(101)).costs([b"a"])


def test_the_paper_has_sixteen_programs_and_three_stand_ins():
    choices = Registry().select("paper")
    assert len(choices) == 16
    assert [choice.label for choice in choices if choice.stand_in] == ["bsa", "rarw", "rk"]
    assert {choice.label for choice in choices if not choice.plugin} <= {"arj", "rar"}
