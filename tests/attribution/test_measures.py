import math
import zlib

import numpy as np
import pytest

from compbench.attribution.calibration import calibrate
from compbench.attribution.measures import MEASURES, Measures
from compbench.attribution.protocols import Protocol
from compbench.attribution.trials import Material
from compbench.corpus import Document
from compbench.engine import Engine
from compbench.plugin.registry import compressor


@pytest.fixture(scope="module")
def engine():
    with Engine(1, cache=False) as engine:
        yield engine


def size(text):
    return len(zlib.compress(text.encode(), 9))


def measures(engine, known, probes=(), protocol="test", window=math.inf, **relations):
    documents = [Document(str(at), author, text) for at, (author, text) in enumerate([*known, *probes])]
    material = Material(documents, [each.text for each in documents], len(known), "raw", **relations)
    return Measures(engine, compressor("zlib"), Protocol(protocol, probe_size=1000).trials(material), window)


@pytest.fixture
def known(prose):
    return [(author, prose(author, number, 300)) for author in "ABC" for number in range(3)]


def test_ncd_and_cbc_take_the_nearest_document(engine, known, prose):
    probe = prose("B", 9)[:1000]
    made = measures(engine, known, [("B", probe)])
    sizes = [(size(probe), size(text), size(text + probe)) for _, text in known]
    ncd = [(both - min(x, y)) / max(x, y) for x, y, both in sizes]
    cbc = [1 - (x + y - both) / math.sqrt(x * y) for x, y, both in sizes]
    assert made.scores("ncd")[0] == pytest.approx(np.reshape(ncd, (3, 3)).min(axis=1))
    assert made.scores("cbc")[0] == pytest.approx(np.reshape(cbc, (3, 3)).min(axis=1))


def test_chunked_averages_over_equal_chunks_that_cover_the_reference(engine, known, prose):
    probe, reference = prose("B", 9)[:1000], "".join(text for _, text in known[:3])
    assert 4200 < len(reference) < 6300
    chunks = reference[:2100], reference[2100:4200], reference[-2100:]
    scores = measures(engine, known, [("B", probe)], window=2400).scores("chunked")
    assert scores[0, 0] == pytest.approx(np.mean([size(chunk + probe) - size(chunk) for chunk in chunks]))


def test_calibration_recovers_a_planted_bias_without_the_own_authors_column():
    random = np.random.default_rng(0)
    bias, own = np.array([0.0, 1.0, 5.0]), np.arange(90) % 3
    costs = random.normal(size=(90, 1)) + bias + random.normal(0, 0.01, (90, 3))
    costs[np.arange(90), own] = -99
    found = calibrate(costs, np.arange(3) != own[:, None]).bias
    assert found - found[0] == pytest.approx(bias, abs=0.02)


@pytest.mark.parametrize("authors", ["AB", "ABCD"])
def test_calibration_undoes_the_pull_of_a_long_reference(engine, prose, authors):
    known = [
        (author, prose(author, at, 1200 if author == "A" else 60)) for author in authors for at in range(4)
    ]
    probes = [(author, prose(author, 50 + at, 180)) for author in authors for at in range(5)]
    made, truth = measures(engine, known, probes), np.repeat(range(len(authors)), 5)
    plain, calibrated = ((made.scores(name).argmin(axis=1) == truth).mean() for name in MEASURES[:2])
    assert plain < 0.7 < calibrated


@pytest.mark.parametrize("authors", [2, 3])
@pytest.mark.parametrize("measure", MEASURES)
def test_the_rest_of_a_probes_document_reaches_none_of_its_scores(engine, known, prose, measure, authors):
    known = known[: 3 * authors]
    text = known[0][1]
    start = (len(text) - 1000) // 2
    other = prose("Z", 0)
    changed = other[:start] + text[start : start + 1000] + other[: len(text) - start - 1000]
    before, after = (
        measures(engine, [("A", first), *known[1:]], protocol="loo", window=2400).scores(measure)[0]
        for first in (text, changed)
    )
    assert before.tolist() == after.tolist()


@pytest.mark.parametrize("measure", MEASURES)
def test_neither_its_label_nor_other_probes_reach_a_probes_scores(engine, known, prose, measure):
    probe = prose("B", 9)
    alone = measures(engine, known, [("B", probe)], window=2400).scores(measure)
    among = measures(engine, known, [("C", probe), ("A", prose("A", 8))], window=2400).scores(measure)
    assert alone[0].tolist() == among[0].tolist()


@pytest.mark.parametrize("measure", MEASURES)
def test_a_candidate_left_with_nothing_is_last(engine, known, measure):
    scores = measures(engine, known[:7], [known[6]], duplicates={7: {6}, 6: {7}}).scores(measure)[0]
    assert np.isfinite(scores).tolist() == [True, True, False]
