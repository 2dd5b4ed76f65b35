import math
import zlib

import numpy as np
import pytest

from compbench.corpus import Document
from compbench.data.prepared import PreparedCorpus
from compbench.data.protocols import Protocol
from compbench.methods.attributors.compression import Compression
from compbench.methods.attributors.fitting import references_for
from compbench.methods.attributors.measures import MEASURES, Measures
from compbench.plugin.registry import compressor
from compbench.stats.normalisation import fit_bias

pytestmark = pytest.mark.usefixtures("context")
# `mixed` needs more than zlib gives, and meets the same tests in test_mixing.py.
OF_SIZES = [name for name in MEASURES if name != "mixed"]


def size(text):
    return len(zlib.compress(text.encode(), 9))


def measures(known, probes=(), protocol="test", window=math.inf, **relations):
    documents = [Document(str(at), author, text) for at, (author, text) in enumerate([*known, *probes])]
    material = PreparedCorpus(documents, [each.text for each in documents], len(known), "raw", **relations)
    made = Measures(compressor("zlib"), Protocol(protocol, probe_size=1000).trials(material))
    made.window = window
    return made


@pytest.fixture
def known(prose):
    return [(author, prose(author, number, 300)) for author in "ABC" for number in range(3)]


def test_ncd_and_cbc_take_the_nearest_document(known, prose):
    probe = prose("B", 9)[:1000]
    made = measures(known, [("B", probe)])
    sizes = [(size(probe), size(text), size(text + probe)) for _, text in known]
    ncd = [(both - min(x, y)) / max(x, y) for x, y, both in sizes]
    cbc = [1 - (x + y - both) / math.sqrt(x * y) for x, y, both in sizes]
    assert made.scores("ncd")[0] == pytest.approx(np.reshape(ncd, (3, 3)).min(axis=1))
    assert made.scores("cbc")[0] == pytest.approx(np.reshape(cbc, (3, 3)).min(axis=1))


def test_chunked_averages_over_equal_chunks_that_cover_the_reference(known, prose):
    probe, reference = prose("B", 9)[:1000], "".join(text for _, text in known[:3])
    assert 4200 < len(reference) < 6300
    chunks = reference[:2100], reference[2100:4200], reference[-2100:]
    scores = measures(known, [("B", probe)], window=2400).scores("chunked")
    assert scores[0, 0] == pytest.approx(np.mean([size(chunk + probe) - size(chunk) for chunk in chunks]))


def test_calibration_recovers_a_planted_bias_without_the_own_authors_column():
    random = np.random.default_rng(0)
    bias, own = np.array([0.0, 1.0, 5.0]), np.arange(90) % 3
    costs = random.normal(size=(90, 1)) + bias + random.normal(0, 0.01, (90, 3))
    costs[np.arange(90), own] = -99
    found = fit_bias(costs, np.arange(3) != own[:, None]).bias
    assert found - found[0] == pytest.approx(bias, abs=0.02)


@pytest.mark.parametrize("authors", ["AB", "ABCD"])
def test_calibration_undoes_the_pull_of_a_long_reference(prose, authors):
    known = [
        (author, prose(author, at, 1200 if author == "A" else 60)) for author in authors for at in range(4)
    ]
    probes = [(author, prose(author, 50 + at, 180)) for author in authors for at in range(5)]
    made, truth = measures(known, probes), np.repeat(range(len(authors)), 5)
    plain, calibrated = ((made.scores(name).argmin(axis=1) == truth).mean() for name in MEASURES[:2])
    assert plain < 0.7 < calibrated


@pytest.mark.parametrize("authors", [2, 3])
@pytest.mark.parametrize("measure", OF_SIZES)
def test_the_rest_of_a_probes_document_reaches_none_of_its_scores(known, prose, measure, authors):
    known = known[: 3 * authors]
    text = known[0][1]
    start = (len(text) - 1000) // 2
    other = prose("Z", 0)
    changed = other[:start] + text[start : start + 1000] + other[: len(text) - start - 1000]
    before, after = (
        measures([("A", first), *known[1:]], protocol="loo", window=2400).scores(measure)[0]
        for first in (text, changed)
    )
    assert before.tolist() == after.tolist()


@pytest.mark.parametrize("measure", OF_SIZES)
def test_neither_its_label_nor_other_probes_reach_a_probes_scores(known, prose, measure):
    probe = prose("B", 9)
    alone = measures(known, [("B", probe)], window=2400).scores(measure)
    among = measures(known, [("C", probe), ("A", prose("A", 8))], window=2400).scores(measure)
    assert alone[0].tolist() == among[0].tolist()


@pytest.mark.parametrize("measure", OF_SIZES)
def test_a_candidate_left_with_nothing_is_last(known, measure):
    scores = measures(known[:7], [known[6]], duplicates={7: {6}, 6: {7}}).scores(measure)[0]
    assert np.isfinite(scores).tolist() == [True, True, False]


@pytest.mark.parametrize("authors", [2, 3])
@pytest.mark.parametrize("measure", OF_SIZES)
def test_a_fitted_compressor_gives_the_scores_of_a_run(known, prose, measure, authors):
    probe = prose("B", 9)[:1000]
    trials = measures(known[: 3 * authors], [("B", probe)]).trials
    method = Compression(compressor("zlib"), measure, "raw")
    fitted = method.fit(references_for(method, trials.corpus, trials.corpus.references, 1000))
    assert fitted.scores([probe]) == pytest.approx(method.trial_scores(trials))
