import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.corpus import Document
from compbench.data.prepared import PreparedCorpus
from compbench.data.protocols import Protocol
from compbench.data.spans import Span, capped, spread
from compbench.errors import CompbenchError
from compbench.methods.attributors.fitting import fits_needed


def material(lengths, **relations):
    documents = [
        Document(f"{author}{at}", author, f"{author}{at}".ljust(length, "x"))
        for author, sizes in lengths.items()
        for at, length in enumerate(sizes)
    ]
    return PreparedCorpus(
        documents, [document.text for document in documents], len(documents), "raw", **relations
    )


def documents_met(trials, probe):
    return {span.document for index in trials.reference_of[probe] for span in trials.references[index]}


def probed(trials):
    return [trials.corpus.documents[probe.document].id for probe in trials.probes]


@given(
    st.lists(st.lists(st.integers(5, 60), min_size=2, max_size=7), min_size=2, max_size=4),
    st.sampled_from(["holdout", "loo", "kfold"]),
    st.integers(0, 9),
    st.sampled_from([None, 10]),
)
def test_no_probe_meets_its_document_its_duplicate_or_its_group(lengths, name, seed, size):
    last = sum(map(len, lengths)) - 1
    relations = {"duplicates": {0: {last}, last: {0}}, "groups": {1: "g", len(lengths[0]): "g"}}
    made = material(dict(zip("ABCD", lengths, strict=False)), **relations)
    trials = Protocol(name, seed, size, 3).trials(made)
    barred = {0: last, last: 0, 1: len(lengths[0]), len(lengths[0]): 1}
    for at, probe in enumerate(trials.probes):
        assert not {probe.document, barred.get(probe.document)} & documents_met(trials, at)
    if name != "holdout":
        assert {probe.document for probe in trials.probes} == set(range(last + 1))


def test_leave_one_out_leaves_out_nothing_else():
    trials = Protocol("loo").trials(material({"A": [9, 9, 9], "B": [9, 9], "C": [9]}))
    assert probed(trials) == ["A0", "A1", "A2", "B0", "B1"]
    assert [documents_met(trials, at) for at in range(5)] == [set(range(6)) - {at} for at in range(5)]


def test_holdout_takes_one_seeded_control_an_author_that_fills_the_probe():
    made = material({"A": [10, 50, 10, 50], "B": [10, 20], "C": [99]})
    chosen = {tuple(probed(Protocol("holdout", seed, 50).trials(made))) for seed in range(20)}
    assert chosen == {("A1", "B1"), ("A3", "B1")}


def test_few_authors_with_many_documents_give_more_controls():
    assert len(Protocol().trials(material({"A": [9] * 100, "B": [9] * 100})).probes) == 30


def test_kfold_spreads_each_author_over_the_folds():
    trials = Protocol("kfold").trials(material({"A": [9] * 10, "B": [9] * 5}))
    for split in trials.splits:
        assert sorted(trials.corpus.documents[probe.document].author for probe in split.probes) == [
            "A",
            "A",
            "B",
        ]


def test_single_texts_alone_are_refused():
    with pytest.raises(CompbenchError, match="nothing to test"):
        Protocol().trials(material({"A": [9], "B": [9]}))


def test_probes_are_spread_evenly_and_never_overlap():
    assert spread(Span(0, 0, 100), 10, 2) == [Span(0, 20, 30), Span(0, 70, 80)]
    assert spread(Span(0, 0, 25), 10, 9) == [Span(0, 1, 11), Span(0, 13, 23)]
    assert spread(Span(0, 0, 7), 10, 3) == [Span(0, 0, 7)]


def test_a_capped_reference_takes_equal_shares_from_the_starts():
    documents = [Span(0, 0, 100), Span(1, 0, 10), Span(2, 0, 100)]
    assert capped(documents, 70) == (Span(0, 0, 30), Span(1, 0, 10), Span(2, 0, 30))
    assert capped(documents, 999) == tuple(documents)


def test_many_probes_with_duplicates_share_one_fit_that_has_none_of_them():
    made = material({"A": [9] * 30, "B": [9] * 30})
    made.known, made.duplicates = 50, {50 + at: {at} for at in range(6)}
    clean, dirty = sorted(fits_needed(Protocol("test").trials(made)), key=lambda fold: len(fold.excluded))
    assert (clean.excluded, len(clean.probes)) == (frozenset(), 4)
    assert (dirty.excluded, len(dirty.probes)) == (frozenset(range(6)), 6)
