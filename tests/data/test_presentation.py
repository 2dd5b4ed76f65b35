import pytest
from hypothesis import given
from hypothesis import strategies as st

from compbench.corpus import Document
from compbench.data.habits import Habits, folded, spoken
from compbench.data.presentation import plain_letters


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("The ﬁrſt oﬃce", "The first office"),
        ("con\u00adfi\u200bdent, ex\u00ad\nact, ex-\nact", "confident, exact, exact"),
        ("Ｆｕｌｌ　ｗｉｄｔｈ！ 𝐛𝐨𝐥𝐝", "Full width! bold"),
        ("It is \u0430 w\u043erd, and \u03bfne of mine", "It is a word, and one of mine"),
        ("Он был \u0061 д\u006fм\u0061, mon cher", "Он был а дома, mon cher"),
        ("Мы въ Россіи ѣли хлѣбъ, объявилъ Ѳома", "Мы в России ели хлеб, объявил Фома"),
        ("Cæsar's œconomy, fu\u0364r", "Caesar's oeconomy, für"),
    ],
)
def test_what_is_never_style_is_folded(printed, plain):
    assert plain_letters(printed) == plain


@pytest.mark.parametrize(
    "text", ["Він і вона їдуть", "Et lækkert brød", "She said «нет» — twice…", "x² №5 naïve"]
)
def test_other_languages_and_marks_stay(text):
    assert plain_letters(text) == text


@given(st.text("ſ\u00adﬁaаоъ -\n\u0364Ｆ\ud800"))
def test_any_text_can_be_folded(text):
    assert not {"ſ", "\u00ad", "ﬁ"} & set(plain_letters(text))


@pytest.fixture(scope="module")
def habits(prose):
    return Habits([[prose(author, at).replace("u", "ú") for at in range(3)] for author in "ABCD"])


@pytest.mark.parametrize(
    ("change", "certain", "doubtful"),
    [
        (str, [], []),
        (str.upper, ["capitals"], []),
        (lambda text: text.replace("m", "rn"), ["rn for m"], []),
        (str.lower, [], ["capitals"]),
        (lambda text: text.replace("ú", "u"), [], ["accents"]),
        (lambda text: text.replace(".", ""), [], ["punctuation"]),
        (lambda text: text.replace(".", " ."), [], ["spacing"]),
    ],
)
def test_a_habit_is_noticed_and_its_folding_hides_it(habits, prose, change, certain, doubtful):
    text = prose("A", 9).replace("u", "ú")
    assert habits.differences(change(text)) == (set(certain), set(doubtful))
    one, other = (
        folded(Document("", "", each), frozenset(certain + doubtful)) for each in (text, change(text))
    )
    assert one.text.split() == other.text.split()


def test_letters_confused_in_a_chain_all_become_one():
    folding = frozenset({"n for u", "u for v", "v for u"})
    assert len(set(folded(Document("", "", "nuv"), folding).text)) == 1
    assert spoken(frozenset({"capitals", "rn for m"})) == "capitals and misread or old letters (rn for m)"
