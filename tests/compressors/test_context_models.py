"""markov, ngram and ppm against their formulas, written out plainly."""

import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench_compressors.markov import Markov
from compbench_compressors.ngram import Ngram
from compbench_compressors.ppm import Ppm

texts = st.text("ab c\0", max_size=60)
data = texts.map(str.encode) | st.binary(max_size=40)


def matrix(compressor, references, probes):
    reference_of, probe_of = np.indices((len(references), len(probes)), np.int32).reshape(2, -1)
    return compressor.batch(references, probes, reference_of, probe_of).reshape(len(references), -1)


def chain(documents, probe, order=1, smoothing=0):
    if order == 0:
        documents, probe = [document[:-1] for document in documents], probe[:-1]
    after = defaultdict(Counter)
    for document in documents:
        for i in range(order, len(document)):
            after[document[i - order : i]][document[i]] += 1
    size, nats = len(set(probe).union(*documents)), 0
    for i in range(order, len(probe)):
        row = after[probe[i - order : i]]
        if row[probe[i]] + smoothing:
            nats -= math.log((row[probe[i]] + smoothing) / (row.total() + smoothing * size))
    return nats


class KneserNey:
    def __init__(self, order, discount=0.85):
        self.order, self.discount, self.after = order, discount, defaultdict(Counter)

    def read(self, text, learn):
        text, costs = bytes(self.order) + text, []
        for i in range(self.order, len(text)):
            rows = [self.after[text[i - length : i]] for length in range(self.order + 1)]
            probability = 1 / 256
            for row in filter(None, rows):
                kept = max(row[text[i]] - self.discount, 0)
                probability = (kept + self.discount * len(row) * probability) / row.total()
            costs.append(-math.log2(probability) / 8)
            for row in reversed(rows) if learn else ():
                row[text[i]] += 1
                if row[text[i]] > 1:
                    break
        return costs


def frozen(documents, probe, order):
    model = KneserNey(order)
    for document in documents:
        model.read(document, learn=True)
    return sum(model.read(probe, learn=False))


def test_markov_by_hand():
    # After a: b twice and a once. After b: a. The probe's b-to-b is unseen, and free.
    assert Markov(smoothing=0).cost("abaab", "aabba") == pytest.approx(math.log(3) + math.log(3 / 2))
    assert Markov(order=0, smoothing=0).cost("abaab", "abz.") == pytest.approx(math.log(4 / 3) + math.log(4))
    assert Markov(smoothing=1).cost("abaab", "bb") == pytest.approx(math.log(3))


def test_markov_counts_no_transition_between_documents():
    apart, together = matrix(Markov(smoothing=0), [("aa", "bb"), ("aabb",)], ["ab"])[:, 0]
    assert (apart, together) == (0, pytest.approx(math.log(2)))


@pytest.mark.parametrize(("order", "smoothing"), [(0, 0), (1, 0), (3, 0), (0, 1), (1, 0.5), (2, 0.01)])
@given(st.lists(texts, min_size=1, max_size=4), st.lists(texts, min_size=1, max_size=3))
def test_markov_follows_its_formula(order, smoothing, documents, probes):
    markov = Markov(order=order, smoothing=smoothing)
    references = [documents, documents[1:], documents[:1] * 2, ()]
    expected = [[chain(reference, probe, order, smoothing) for probe in probes] for reference in references]
    assert matrix(markov, references, probes) == pytest.approx(np.array(expected))
    assert markov.cost(documents[0], probes[0]) == pytest.approx(
        chain(documents[:1], probes[0], order, smoothing)
    )


@pytest.mark.parametrize("order", [1, 3, 8])
def test_markov_takes_thousands_of_symbols(order):
    draw = random.Random(0)
    words = ["".join(chr(draw.randrange(0x4E00, 0x9000)) for _ in range(9)) for _ in range(300)] + [
        "😀\ud800"
    ]
    reference, probe = ("".join(draw.choices(words, k=900)) for _ in range(2))
    assert matrix(Markov(order=order, smoothing=0), [(reference,)], [probe])[0, 0] == pytest.approx(
        chain([reference], probe, order)
    )


@pytest.mark.parametrize("order", [0, 1, 4, 7])
@given(st.lists(data, min_size=1, max_size=4), st.lists(data, min_size=1, max_size=3))
def test_ngram_follows_its_formula(order, documents, probes):
    ngram = Ngram(order=order, discount=0.85)
    references = [documents, documents[1:], documents[:1] * 2, ()]
    expected = [[frozen(reference, probe, order) for probe in probes] for reference in references]
    assert matrix(ngram, references, probes) == pytest.approx(np.array(expected), abs=1e-5)
    assert ngram.cost(documents[0], probes[0]) == pytest.approx(
        frozen(documents[:1], probes[0], order), abs=1e-5
    )


@pytest.mark.parametrize(
    "compressor", [Markov(smoothing=0), Markov(order=2, smoothing=0.1), Ngram()], ids=repr
)
def test_a_cost_is_the_same_to_the_bit_in_any_batch(compressor, prose):
    documents = [prose(author, seed, 2400) for author in "AB" for seed in range(3)]
    probes = [document[:300] for document in documents] + documents + ["Zürich", ""]
    if not compressor.wants_text:
        documents, probes = [text.encode() for text in documents], [text.encode() for text in probes]
    references = [documents[:3], documents[3:], documents[1:3], documents[4:], documents[:3:2]]
    together = matrix(compressor, references, probes)
    for row, reference in enumerate(references):
        for column, probe in enumerate(probes):
            assert matrix(compressor, [reference], [probe])[0, 0] == together[row, column]
    few = np.array([0, 2, 4], np.int32)
    assert compressor.batch(references, probes, few, few).tolist() == together[few, few].tolist()


def test_ngram_prices_many_references_at_once_as_it_does_each_alone(prose):
    ngram, probes = Ngram(), [prose("A", seed, 3000).encode() for seed in range(3)] + [b"", b"\xff" * 99]
    references = [[prose(author, 0, 200 * author).encode()] for author in range(19)]
    together = matrix(ngram, references, probes)
    assert together.tolist() == [matrix(ngram, [reference], probes)[0].tolist() for reference in references]
    assert together[18, 2] == pytest.approx(frozen(references[18], probes[2], 5))


@pytest.mark.parametrize("order", [0, 1, 5, 12])
@given(data, st.lists(data, max_size=3))
def test_ppm_follows_its_formula(order, reference, probes):
    ppm = Ppm(order=order, discount=0.85)
    stream = ppm.stream()
    stream.feed(reference)
    for probe, cost in zip(probes, stream.costs(probes), strict=True):
        expected = KneserNey(order).read(reference + probe, learn=True)
        assert cost == pytest.approx(sum(expected[len(reference) :]))
        assert ppm.symbol_costs(reference, probe) == pytest.approx(expected[len(reference) :])
        assert ppm.size(reference + probe) == pytest.approx(sum(expected))


def test_ppm_follows_its_formula_over_many_runs(prose):
    reference, probe = prose("A", words=3000).encode(), prose("B").encode()
    expected = KneserNey(5).read(reference + probe, learn=True)[len(reference) :]
    assert Ppm(order=5, discount=0.85).symbol_costs(reference, probe) == pytest.approx(expected)
