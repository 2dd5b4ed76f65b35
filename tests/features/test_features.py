from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from compbench.data.pieces import bundled, fair_sample
from compbench.features.ngrams import Ngrams, Vocabulary, tokens, words
from compbench.plugin.methods import cut


def plain_counts(text, longest):
    return Counter(text[at : at + n] for n in range(1, longest + 1) for at in range(len(text) - n + 1))


@given(st.lists(st.text("ab \0я𝔸", max_size=30), min_size=1, max_size=4), st.text("abc я", max_size=30))
def test_counts_match_plain_counting(known, probe):
    vocabulary = Vocabulary(Ngrams(str, 3), known, 1000)
    spelt = vocabulary.kind.spell(vocabulary.keys, known)
    names = [spelt[key] for key in vocabulary.keys.tolist()]
    assert sorted(names) == sorted({name for text in known for name in plain_counts(text, 3)})
    assert vocabulary.counts([probe]).toarray()[0].tolist() == [
        plain_counts(probe, 3)[name] for name in names
    ]


def test_the_vocabulary_keeps_the_most_frequent_of_the_widespread():
    texts = ["rare rare rare rare the the of and", "the of of and"]
    vocabulary = Vocabulary(Ngrams(words, 1), texts, 2, min_texts=2)
    assert sorted(vocabulary.kind.spell(vocabulary.keys, texts).values()) == ["of", "the"]


def test_tokens_of_several_scripts():
    assert tokens("Hi, мир 42! 你好 हिन्दी") == ["Hi", ",", "мир", "42", "!", "你", "好", "हिन्दी"]


@given(st.text(max_size=200), st.integers(1, 50))
def test_pieces_are_even_and_make_up_the_text(text, size):
    pieces = cut(text, size)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) - min(map(len, pieces)) <= 1
    assert max(map(len, pieces)) <= 1.5 * size + 1


def test_a_sample_shares_out_what_small_candidates_and_texts_leave():
    texts = np.repeat([0, 1, 2, 3], [2, 100, 3, 100])
    labels = np.array([0, 1, 1, 2])[texts]
    chosen = fair_sample(labels, texts, 22)
    assert np.bincount(texts[chosen]).tolist() == [2, 7, 3, 10]
    assert (chosen[-10:] - 105).tolist() == list(range(5, 100, 10))


def test_bundles_keep_groups_whole_and_candidates_apart():
    groups, labels = np.array([5, 6, 7, 5, 8, 9]), np.array([0, 0, 0, 0, 1, 1])
    assert bundled(groups, labels, 2).tolist() == [5, 5, 7, 5, 8, 8]
