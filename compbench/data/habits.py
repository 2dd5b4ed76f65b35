"""Ways of writing that follow an edition or a scanner, and how to make all texts alike in them.

Such a habit cannot be undone in one text: lost accents and capitals do not come back. So where texts differ
in it, it is folded in all of them. A folding is a set of the names below.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from compbench.data.passages import Text
from compbench.storage.plain import plain
from compbench.units.text import unified

Folding = frozenset[str]
#: Attributors never see the style of quotes and dashes, so it is not among the habits that are looked for.
TYPOGRAPHY = "the style of quotes and dashes"

#: So many characters show the habits of an author's edition, or fewer if the authors are many.
_SAMPLE, _LEAST_SAMPLE, _ALL_SAMPLES, _STRETCHES = 30_000, 2000, 600_000, 20
#: A text has a kind of mark from this many times the rate below which it lacks it.
_CONTRAST = 4
#: More capitals a character than this are a typesetter's.
_MOST_CAPITALS = 0.12
#: A text is misread if this share of its words, and so many different ones, are damaged common words.
_DAMAGED_SHARE, _DAMAGED_WORDS, _COMMON_WORDS = 0.008, 6, 600

_ACCENT = re.compile("[\u0300-\u036f]")
_CAPITAL = regex.compile(r"\p{Lu}")
_PUNCTUATION = regex.compile(r"\p{P}")
_LOOSE_SPACE = re.compile(r" (?<=[^\W\d_] ) *(?=[,;:!?]|\.(?! ?\.))|- (?<=[^\W\d_]- )(?=[^\W\d_])")
_WORD = re.compile(r"\w+")


class _Habit(NamedTuple):
    marks: re.Pattern[str] | regex.Pattern[str]
    #: With fewer marks a character than this, a text lacks them.
    least: float
    fold: Callable[[str], str]
    #: Whether it is usual to have them. If not, a text that lacks them has no habit.
    usual: bool = True


def _without_accents(text: str) -> str:
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    return bare.replace("ł", "l").replace("Ł", "L").replace("đ", "d").replace("ı", "i")


def _without_punctuation(text: str) -> str:
    return _PUNCTUATION.sub(" ", text.replace("'", "").replace("’", ""))


_HABITS = {
    "spacing": _Habit(_LOOSE_SPACE, 0.0005, lambda text: _LOOSE_SPACE.sub("", text), usual=False),
    "capitals": _Habit(_CAPITAL, 0.0015, str.lower),
    "accents": _Habit(_ACCENT, 0.001, _without_accents),
    "punctuation": _Habit(_PUNCTUATION, 0.003, _without_punctuation),
}
#: What scanners and old printers put for a letter, and what was meant.
_MISREADINGS = (
    "rn>m in>m m>rn cl>d b>h li>h c>e e>c 1>l i>l l>i 1>i 0>o f>t f>s 5>s n>u ii>u u>n ri>n q>g "
    "v>u u>v w>v vv>w j>i i>j y>i g>j j>í þ>th ss>ß ß>ss ae>ä oe>ö ue>ü "
    "н>и и>н п>н н>п п>л щ>ш с>е 0>о 3>з 6>б i>и"
)
_CONFUSIONS = {each.replace(">", " for "): each.partition(">")[::2] for each in _MISREADINGS.split()}


class Differences(NamedTuple):
    #: Never style: a text in capitals, and misread or old letters.
    certain: Folding
    #: An author's or an edition's: no capitals, accents or punctuation, or spaces before punctuation.
    doubtful: Folding


@plain
class Habits:
    """Those of some authors' texts. It is plain data."""

    def __init__(self, texts_by_author: Sequence[Sequence[str]]) -> None:
        size = max(_LEAST_SAMPLE, min(_SAMPLE, _ALL_SAMPLES // len(texts_by_author)))
        samples = [_sample(texts, size) for texts in texts_by_author]
        rates = [_rates(sample) for sample in samples]
        self.ranges = {
            name: (min(own[name] for own in rates), max(own[name] for own in rates)) for name in _HABITS
        }
        counts = [_word_counts(sample) for sample in samples]
        self.damage = _damaged_words(counts)
        #: What must be folded for the known texts' own sake.
        self.certain = frozenset[str]().union(*map(self._certain, rates, counts))

    @property
    def varied(self) -> Folding:
        """The habits that one author has and another lacks."""
        return frozenset(
            name for name, (low, high) in self.ranges.items() if low < _HABITS[name].least < high / _CONTRAST
        )

    def differences(self, text: str) -> Differences:
        """What must be folded before this text is compared with the known ones."""
        sample = _sample([text], _SAMPLE)
        rates = _rates(sample)
        certain = self.certain | self._certain(rates, _word_counts(sample))
        doubtful = set()
        for name, (lowest, highest) in self.ranges.items():
            habit, rate = _HABITS[name], rates[name]
            if lowest < habit.least < rate / _CONTRAST or (
                habit.usual and rate < habit.least < highest / _CONTRAST
            ):
                doubtful.add(name)
        return Differences(certain, frozenset(doubtful) - certain)

    def _certain(self, rates: dict[str, float], words: Counter[str]) -> Folding:
        damaged = words.keys() & self.damage.keys()
        confusions = Counter(name for word in damaged for name in self.damage[word])
        found = {"capitals"} if rates["capitals"] > _MOST_CAPITALS else set()
        enough = _DAMAGED_SHARE * words.total()
        if len(damaged) >= max(_DAMAGED_WORDS, enough / 3) and sum(map(words.__getitem__, damaged)) > enough:
            # Some words look damaged by chance, so a confusion needs two of them, and a share of all.
            found |= {name for name, count in confusions.items() if count >= max(2, len(damaged) / 25)}
        return frozenset(found)


def shows_habit(text: str, folding: Folding) -> bool:
    """Whether it is this text that has one of these habits, and not only the texts that it is set against."""
    rates = _rates(_sample([text], _SAMPLE))
    return any((rates[name] < _HABITS[name].least) == _HABITS[name].usual for name in folding)


def folded(document: Text, folding: Folding) -> Text:
    return replace(document, text=_folded(document.text, folding)) if folding else document


def _folded(text: str, folding: Folding) -> str:
    for seen, meant in _merges([_CONFUSIONS[name] for name in sorted(folding & _CONFUSIONS.keys())]):
        text = text.replace(seen, meant)
        if seen.isalpha():
            text = text.replace(seen.capitalize(), meant.capitalize()).replace(seen.upper(), meant.upper())
    if TYPOGRAPHY in folding:
        text = "\n".join(map(unified, text.split("\n")))
    for name, habit in _HABITS.items():
        text = habit.fold(text) if name in folding else text
    return text


def spoken(folding: Folding) -> str:
    """As in "capitals and misread or old letters (rn for m)"."""
    names = [name for name in (*_HABITS, TYPOGRAPHY) if name in folding]
    if letters := sorted(folding & _CONFUSIONS.keys()):
        names.append(f"misread or old letters ({', '.join(letters)})")
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]


def _merges(confusions: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Replacements after which no two confused spellings differ, though they be confused in a chain."""
    merges: list[tuple[str, str]] = []
    for pair in sorted(confusions, key=lambda pair: -len("".join(pair))):
        for earlier in merges:
            pair = (pair[0].replace(*earlier), pair[1].replace(*earlier))
        if pair[0] != pair[1]:
            merges.append(pair if len(pair[0]) >= len(pair[1]) else pair[::-1])
    return merges


def _sample(texts: Sequence[str], size: int) -> str:
    """Stretches from all over these texts."""
    if sum(map(len, texts)) <= size:
        return " ".join(texts)
    whole = " ".join(texts)
    starts = (len(whole) * at // _STRETCHES for at in range(_STRETCHES))
    return " ".join(whole[start : start + size // _STRETCHES] for start in starts)


def _rates(sample: str) -> dict[str, float]:
    split = unicodedata.normalize("NFD", sample)
    return {name: len(habit.marks.findall(split)) / max(len(sample), 1) for name, habit in _HABITS.items()}


def _word_counts(sample: str) -> Counter[str]:
    return Counter(_WORD.findall(sample.lower()))


def _damaged_words(counts: Sequence[Counter[str]]) -> dict[str, list[str]]:
    """What the confusions make of the common words, unless that is a word which most authors use too."""
    users, pooled = Counter(word for own in counts for word in own), Counter[str]()
    for own in counts:
        pooled.update(own)
    damage = defaultdict(list)
    common = [word for word in pooled if len(word) > 2 and 2 * users[word] >= len(counts)]
    for word in sorted(common, key=lambda word: -pooled[word])[:_COMMON_WORDS]:
        for name, (seen, meant) in _CONFUSIONS.items():
            for damaged in _misreadings(word, seen, meant) if meant in word else ():
                if 2 * users[damaged] <= len(counts) and len(damaged) > 2:
                    damage[damaged].append(name)
    return dict(damage)


def _misreadings(word: str, seen: str, meant: str) -> Iterable[str]:
    singly = (word[: found.start()] + seen + word[found.end() :] for found in re.finditer(meant, word))
    return sorted({*singly, word.replace(meant, seen)})
