import math

import numpy as np
import pytest

import compbench
from compbench.corpus import Document
from compbench.data.prepared import PreparedCorpus
from compbench.data.protocols import Protocol
from compbench.errors import MethodFailed, Unavailable
from compbench.methods.attributors import mixing
from compbench.methods.attributors.compression import Compression
from compbench.methods.attributors.fitting import references_for
from compbench.methods.attributors.measures import Measures
from compbench.plugin import Compressor
from compbench.plugin.registry import compressor

pytestmark = pytest.mark.usefixtures("context")


def trials_of(known, probes=(), protocol="test", **relations):
    documents = [Document(str(at), author, text) for at, (author, text) in enumerate([*known, *probes])]
    corpus = PreparedCorpus(documents, [each.text for each in documents], len(known), "raw", **relations)
    return Protocol(protocol, probe_size=1000).trials(corpus)


def mixed(*arguments, model="ngram", **options):
    return Measures(compressor(model), trials_of(*arguments, **options)).scores("mixed")


def frequencies(spare=0):
    class Frequencies(Compressor):
        name = "frequencies"

        def cost(self, reference, probe):
            return sum(self.symbol_costs(reference, probe))

        def symbol_costs(self, reference, probe):
            shares = [(reference.count(symbol) + 1) / (len(reference) + 2) for symbol in probe]
            return [-math.log2(share) / 8 for share in shares] + [0.0] * spare

    return Frequencies()


@pytest.fixture
def known(prose):
    return [(author, prose(author, number, 300)) for author in "ABC" for number in range(3)]


def test_a_case_worked_by_hand():
    # The candidates give "a" 3/4 and 1/4, and so 5/8 and 3/8 once mixed.
    (scores,) = mixed([("A", "aa"), ("B", "bb")], [("A", "aab")], model=frequencies())
    assert 2 ** (-8 * 3 * scores) == pytest.approx([5 * 5 * 3 / 8**3, 3 * 3 * 5 / 8**3])


@pytest.mark.parametrize("spec", ["ngram", "ppm"])
def test_it_is_the_plain_formula(spec, known, prose):
    references, probes = known[::3], [("B", prose("B", 9, 40)), ("A", prose("A", 9, 20))]
    model, expected = compressor(spec), []
    for _, probe in probes:
        costs = np.array([model.symbol_costs(text.encode(), probe.encode()) for _, text in references])
        own = 256.0**-costs
        expected.append(-np.log2((own + own.mean(axis=0)) / 2).mean(axis=1) / 8)
    assert mixed(references, probes, model=spec) == pytest.approx(np.array(expected), rel=1e-5)


@pytest.mark.parametrize("spec", ["ngram", "ppm"])
def test_neither_its_label_nor_other_probes_reach_a_probes_scores(spec, known, prose, monkeypatch):
    probes = [("A", prose("A", 8) + " 字"), ("C", prose("B", 9)), ("C", prose("B", 9)), ("A", "é字")]
    among = mixed(known, probes, model=spec)
    assert mixed(known, [("B", probes[1][1])], model=spec)[0].tolist() == among[1].tolist()
    monkeypatch.setattr(mixing, "_MOST_HELD", 100)
    assert mixed(known, probes, model=spec).tolist() == among.tolist()


def test_a_probes_own_document_is_in_no_model(known):
    trials = trials_of(known, protocol="loo")
    scores = Measures(compressor("ngram"), trials).scores("mixed")
    for (document, start, stop), row in zip(trials.probes, scores, strict=True):
        others = [each for at, each in enumerate(known) if at != document]
        assert mixed(others, [("A", known[document][1][start:stop])])[0] == pytest.approx(row)


def test_a_candidate_left_with_nothing_is_last_and_not_in_the_mean(known):
    (scores,) = mixed(known[:7], [known[6]], duplicates={7: {6}, 6: {7}})
    assert scores.tolist() == pytest.approx([*mixed(known[:6], [("A", known[6][1])])[0], math.inf])


def test_a_fitted_compressor_gives_the_scores_of_a_run(known, prose):
    probe = prose("B", 9)[:1000]
    trials, method = trials_of(known, [("B", probe)]), Compression(compressor("ngram"), "mixed", "raw")
    fitted = method.fit(references_for(method, trials.corpus, trials.corpus.references, 1000))
    assert fitted.scores([probe]) == pytest.approx(method.trial_scores(trials))


def test_costs_that_do_not_match_the_symbols_are_refused():
    with pytest.raises(MethodFailed, match="each symbol"):
        mixed([("A", "aa"), ("B", "bb")], [("A", "aab")], model=frequencies(spare=1))


def test_run_and_attribute_offer_it_to_the_same_models(corpus_folder, prose):
    ranks = compbench.run(
        corpus_folder, compressors="ngram,zlib", measures="mixed", baselines="none", jobs=1
    ).ranks
    rows = ranks.set_index("method")
    assert (rows.at["ngram", "status"], rows.at["zlib", "status"]) == ("ok", "unavailable")
    assert "no cost for each symbol" in rows.at["zlib", "reason"]
    asked = {"measure": "mixed", "jobs": 1}
    answers = compbench.attribute(corpus_folder, [prose("Bob", 9)], method="ngram", **asked).answers
    assert answers["best"].tolist() == ["Bob"]
    with pytest.raises(Unavailable, match="no cost for each symbol"):
        compbench.attribute(corpus_folder, [prose("Bob", 9)], method="zlib", **asked)
