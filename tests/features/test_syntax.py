import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.features.syntax import repaired_heads, syntax_features, word_length_features
from compbench.units.tagging import Token


def with_heads(heads):
    return [Token("w", "w", "NOUN", "", head, "dep") for head in heads]


def sentence(text):
    fields = [word.split("/") for word in text.split()]
    return [Token(form, form, pos, "", int(head), label) for form, pos, head, label in fields]


@pytest.mark.parametrize(
    ("heads", "repaired"),
    [
        ([2, 0, 2], [2, 0, 2]),
        ([0, 0, 2], [0, 1, 2]),
        ([2, 1, 0], [3, 1, 0]),
        ([2, 3, 2], [2, 0, 2]),
        ([1], [0]),
        ([9, 0], [2, 0]),
    ],
    ids=["tree", "two roots", "cycle", "no root", "own head", "missing head"],
)
def test_repair(heads, repaired):
    assert repaired_heads(with_heads(heads)) == repaired


@given(st.lists(st.integers(-1, 9), min_size=1, max_size=8))
def test_any_parse_becomes_a_tree_and_a_tree_stays(heads):
    repaired = repaired_heads(with_heads(heads))
    assert repaired.count(0) == 1
    for node in range(1, len(heads) + 1):
        for _ in heads:
            node = node and repaired[node - 1]
        assert node == 0
    assert repaired_heads(with_heads(repaired)) == repaired


def test_the_papers_own_sentence():
    parsed = sentence(
        "Verifikujeme/VERB/0/root autorství/NOUN/1/obj se/ADP/5/case syntaktickou/ADJ/5/amod "
        "analýzou/NOUN/1/obl ./PUNCT/1/punct"
    )
    expected = {"depth": 3, "children": 3}
    for phrase in ("CLAUSE", "VP", "PP", "NP"):
        expected |= {f"phrase {phrase}": 2, f"phrase {phrase} share": 1 / 4}
    for label in ("root", "obj", "case", "amod", "obl", "punct"):
        expected |= {f"label {label}": 2, f"label {label} share": 1 / 6}
    assert syntax_features([parsed, [], parsed]) == pytest.approx(expected)


def test_phrases_from_spacys_english_labels():
    parsed = sentence(
        "I/PRON/2/nsubj know/VERB/0/ROOT he/PRON/4/nsubj sat/VERB/2/ccomp on/ADP/4/prep "
        "mats/NOUN/5/pobj and/CCONJ/6/cc rugs/NOUN/6/conj"
    )
    features = syntax_features([parsed])
    assert [features[f"phrase {name}"] for name in ("CLAUSE", "VP", "PP", "NP", "COORD")] == [2, 2, 1, 1, 1]
    assert features["depth"] == 5


def test_word_lengths():
    assert word_length_features("Я иду, а он — нет " + "x" * 30 + "!") == pytest.approx(
        {"length 1": 2 / 6, "length 2": 1 / 6, "length 3": 2 / 6, "length 20": 1 / 6}
    )
