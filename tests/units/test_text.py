import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.corpus import Document
from compbench.units import Alphabet, prepare
from compbench.units.text import letters, masked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cat, 3 dogs -- and Tom's bird.", "cat dogs and s bird"),
        ("an inter-\nnational well-known Inter-\n  national", "an international well known"),
        ("her dash -\nstays a break", "her dash stays a break"),
        ("Ёж ест ёлку, за́мок", "ест елку замок"),
        ("soft\u00adhyphen", "softhyphen"),
        ("नमस्ते दुनिया।", "नमस्ते दुनिया"),
        ("你好，世界。", "你好 世界"),
        ("שָׁלוֹם, עולם", "שָׁלוֹם עולם"),
        ("ALL CAPITALS 123", ""),
        ("", ""),
    ],
)
def test_letters(text, expected):
    assert letters(text) == expected


@given(st.text("abcXYZжЖ .,1\n"))
def test_letters_agree_with_a_plain_loop(text):
    words = ["".join(run) for is_letter, run in itertools.groupby(text, str.isalpha) if is_letter]
    assert letters(text) == " ".join(word for word in words if not word[0].isupper())


def test_a_script_is_rare_by_the_known_texts_alone():
    known, probe = (
        Document("k", "A", "он сказал да " * 30 + "merci"),
        Document("p", "", "mais oui " * 99 + "да"),
    )
    assert prepare([known, probe], "letters", [known]) == [("он сказал да " * 30).strip(), "да"]


@pytest.mark.parametrize("word", ["iPhone", "Python", "DNA"])
@pytest.mark.parametrize(
    ("before", "after"),
    [("我今天买了", "很好用"), ("きょうは", "を買った"), ("วันนี้ซื้อ", "ใหม่"), ("오늘", "을"), ("", "很好用")],
)
def test_a_latin_word_in_an_unspaced_script_costs_only_itself(before, word, after):
    known, text = Document("k", "A", (before + after) * 9), f"{before}{word}{after}"
    assert prepare([Document("p", "", text)], "letters", [known]) == [f"{before} {after}".strip()]
    assert masked(f"，{text}") == f"，{before}{word if word[0].islower() else '#'}{after}"


def test_japanese_scripts_are_not_rare_beside_each_other():
    document = Document("k", "A", "これは本です。" * 50 + "テスト")
    assert prepare([document], "letters")[0].endswith("テスト")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Then Mr. Smith and I saw Anna. Anna left. The end", "Then #. # and I saw #. # left. The end"),
        ("“Yes”—she said… ‘it’s\n  so’", '"Yes" - she said... "it\'s so"'),
        ("— Да, — сказал Пьер. — Нет.", "- Да, - сказал #. - Нет."),
        ("", ""),
    ],
)
def test_masked(text, expected):
    assert masked(text) == expected


def test_editions_mask_alike():
    assert masked('"No--never," said\nTom.') == masked("“No—never,” said Tom.")


def test_an_alphabet_keeps_ascii_and_gives_other_symbols_one_byte():
    assert Alphabet(["ба ab"]).encode("ab аб") == b"ab \x80\x81"


@given(st.lists(st.text(), min_size=2, max_size=2, unique=True), st.integers(0, 3000))
def test_no_two_texts_share_an_encoding(texts, known):
    alphabet = Alphabet(["".join(map(chr, range(128, 128 + known)))])
    assert alphabet.encode(texts[0]) != alphabet.encode(texts[1])


def test_a_large_alphabet_takes_two_bytes_a_rare_symbol():
    symbols = [chr(0x4E00 + number) for number in range(3000)]
    alphabet = Alphabet(["".join(symbols) + symbols[7] * 9])
    codes = [alphabet.encode(symbol) for symbol in symbols]
    assert len(set(codes)) == 3000
    assert (len(codes[7]), max(map(len, codes))) == (1, 2)
