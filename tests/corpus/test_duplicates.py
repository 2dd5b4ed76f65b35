import random
import textwrap
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.corpus import Document
from compbench.corpus.duplicates import DuplicateIndex, Duplicates


def find_duplicates(documents):
    """Every pair of duplicates, by position, with `first` < `second`."""
    found = Duplicates(documents)
    positions = sorted(position for group in found.groups for position in group)
    return [pair for position in positions for pair in found.pairs_after(position)]


def documents(texts):
    return [Document(str(number), "", text) for number, text in enumerate(texts)]


def kinds(*texts):
    return {(pair.first, pair.second): pair.kind for pair in find_duplicates(documents(texts))}


def edited(symbols, share, seed=0):
    chance = random.Random(seed)
    return [chance.choice(symbols) if chance.random() < share else symbol for symbol in symbols]


def test_each_kind_is_found(prose):
    story, other = prose("Ann", 0), prose("Ann", 1)
    assert kinds(story, other, story) == {(0, 2): "exact"}
    assert kinds(story, other, " ".join(edited(story.split(), 0.08))) == {(0, 2): "near"}
    assert kinds(prose("Ann", 2, 9000) + story + prose("Ann", 3, 9000), other, story) == {(0, 2): "contained"}


def test_another_edition_is_a_duplicate(prose):
    story = prose("Ann")
    edition = textwrap.fill(story.upper().replace(".", " —").replace("E", "É"), 60)
    assert find_duplicates(documents([story, edition])) == [(0, 1, "near", 1.0)]


@pytest.mark.parametrize(
    ("alphabet", "length"),
    [
        ([chr(point) for point in range(0x4E00, 0x5600)], 3000),
        ([chr(point) for point in range(0x4E00, 0x5600)], 40),
        ([chr(point) for point in range(256)], 5000),
        ("абвгдежзиклмнопрст ", 3000),
        ("कखगचजटडतदनपबमािीु ", 3000),
        ("ACGT", 20_000),
    ],
    ids=["Chinese", "tiny Chinese", "bytes", "Cyrillic", "Devanagari", "DNA"],
)
def test_any_script_will_do(alphabet, length):
    first, second = (random.Random(seed).choices(alphabet, k=length) for seed in (1, 2))
    copy = ["x", *edited(first, 0.01)]
    assert kinds(*map("".join, (first, second, copy))) == {(0, 2): "near"}


def test_boilerplate_and_quotations_make_no_duplicate(prose):
    licence = prose("publisher", 0, 200)
    assert kinds(*(prose("Ann", seed) + licence for seed in range(30))) == {}
    assert kinds(prose("Ann", 0), prose("Bob") + prose("Ann", 0)[:900], prose("Ann", 0)[1000:1060]) == {}


def test_texts_without_letters_are_duplicates_only_if_equal():
    assert kinds("...", "?!", "...", "a" * 5000, "a" * 3000 + "b") == {(0, 2): "exact"}


def test_many_copies_are_all_paired(prose):
    story = prose("Ann")
    assert len(kinds(*(f"{story} {number // 2}" for number in range(120)))) == 120 * 119 // 2


@pytest.mark.parametrize("words", [60, 190, 400])
def test_close_copies_share_one_set(prose, words):
    story = prose("Ann", 0, words).split()
    copies = [" ".join([*story[:seed], "changed", *story[seed + 1 :]]) for seed in range(50)]
    found = Duplicates(documents([*copies, prose("Bob")]))
    assert (found.groups, len(found.links)) == ([list(range(50))], 49)
    assert found.of(0) is found.of(49)
    assert {len(marks) for marks in found.ties()} == {1}
    assert (found.of(0), found.of(50)) == (set(range(50)), {50})


def test_two_stories_of_one_collection_share_a_group_and_are_no_duplicates(prose):
    first, second = prose("Ann", 0), prose("Ann", 1)
    found = Duplicates(documents([first, second, first + second]))
    assert found.groups == [[0, 1, 2]]
    assert [found.of(position) for position in range(3)] == [{0, 2}, {1, 2}, {0, 1, 2}]
    assert Duplicates([]).groups == []


def patchworks(prose, most_words):
    patches = st.lists(st.tuples(st.integers(0, 3), st.integers(3, most_words)), min_size=1, max_size=3)
    texts = patches.map(lambda parts: " ".join(" ".join(prose("Ann", seed).split()[:n]) for seed, n in parts))
    return st.lists(texts, min_size=2, max_size=7)


@given(st.data())
def test_short_texts_follow_the_plain_definition(prose, data):
    texts = data.draw(patchworks(prose, 45))
    letters = ["".join(filter(str.isalnum, text.lower())) for text in texts]
    sets = [{text[i : i + 16] for i in range(len(text) - 15)} for text in letters]
    expected = {}
    for a, b in combinations(range(len(texts)), 2):
        smaller = min(len(sets[a]), len(sets[b]))
        if letters[a] == letters[b]:
            expected[a, b] = 1.0
        elif smaller >= 12 and 2 * len(sets[a] & sets[b]) >= smaller:
            expected[a, b] = len(sets[a] & sets[b]) / smaller
    assert {pair[:2]: pair.overlap for pair in find_duplicates(documents(texts))} == expected


@given(st.data())
def test_a_verdict_depends_on_the_pair_alone(prose, data):
    corpus = documents(data.draw(patchworks(prose, 400)))
    together = find_duplicates(corpus)
    alone = [
        (a, b, *pair[2:])
        for a, b in combinations(range(len(corpus)), 2)
        for pair in find_duplicates([corpus[b], corpus[a]])
    ]
    assert together == alone
    found = Duplicates(corpus)
    for position in range(len(corpus)):
        assert found.of(position) == {position}.union(*(pair[:2] for pair in alone if position in pair[:2]))
    assert set(found.links) <= set(together)
    assert len(found.links) == sum(len(group) - 1 for group in found.groups)
    assert DuplicateIndex(corpus).matches(corpus) == [found.of(position) for position in range(len(corpus))]
    ties = found.ties()
    assert [(a, b) for a, b in combinations(range(len(corpus)), 2) if ties[a] & ties[b]] == [
        pair[:2] for pair in alone
    ]
