"""Habits of an edition, which a compressor learns as readily as an author's style."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import comb
from statistics import fmean

from compbench.corpus import Document

_SAMPLE = 50_000
#: A habit follows the author if it closes this share of the gap between chance and full agreement.
_TELLING = 0.3
_FEWEST_AUTHORS = 2
# A lost character, or UTF-8 that was once read as Windows-1252 or Windows-1251.
_GARBLED = re.compile("\ufffd|â€|Ã[\xa0-\xbf]|Ð[\xb0-\xbf]|вЂ|Р[°µѕё]С")


@dataclass(frozen=True)
class Habit:
    name: str
    #: How many documents have each style.
    styles: dict[str, int]
    #: How often two documents agree in it, if by one author and if by two.
    within: float | None
    between: float | None
    follows_author: bool


def typography(documents: Sequence[Document]) -> list[Habit]:
    """The habits in which the documents differ."""
    samples = [_middle(document.text) for document in documents]
    authors = [document.author for document in documents]
    styles = {name: [style_of(sample) for sample in samples] for name, style_of in _HABITS.items()}
    habits = (_habit(name, authors, found) for name, found in styles.items())
    return [habit for habit in habits if len(habit.styles) > 1]


def is_garbled(text: str) -> bool:
    return not text.isascii() and _GARBLED.search(_middle(text)) is not None


def _middle(text: str) -> str:
    start = max(0, (len(text) - _SAMPLE) // 2)
    return text[start : start + _SAMPLE]


def _habit(name: str, authors: list[str], styles: list[str | None]) -> Habit:
    by_author: dict[str, Counter[str]] = defaultdict(Counter)
    for author, style in zip(authors, styles, strict=True):
        if style:
            by_author[author][style] += 1
    overall = dict(Counter(filter(None, styles)).most_common())
    several = [counts for counts in by_author.values() if counts.total() > 1]
    if not several or len(by_author) < 2:
        return Habit(name, overall, None, None, False)
    # Every author weighs the same, or the most prolific would decide alone.
    within = fmean(sum(comb(count, 2) for count in own.values()) / comb(own.total(), 2) for own in several)
    shares = [[own[style] / own.total() for own in by_author.values()] for style in overall]
    agreeing = sum(sum(row) ** 2 - sum(share**2 for share in row) for row in shares)
    between = agreeing / (len(by_author) * (len(by_author) - 1))
    follows = len(several) >= _FEWEST_AUTHORS and within - between >= _TELLING * (1 - between) > 0
    return Habit(name, overall, within, between, follows)


def _commonest(styles: dict[str, str], text: str) -> str | None:
    """The style whose mark is the most frequent; None for a text that has none of the marks."""
    counts = {style: text.count(mark) for style, mark in styles.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def _quotation_marks(text: str) -> str | None:
    """Told by the mark that opens a quotation."""
    styles = ('"a"', "'a'", "“a”", "‘a’", "„a“", "«a»", "»a«")
    return _commonest({style: f" {style[0]}" for style in styles}, " " + text.replace("\n", " "))


def _wrapping(text: str) -> str | None:
    lengths = sorted(len(line) for line in text.split("\n") if line.strip())
    if sum(lengths) < 500:
        return None
    return "wrapped" if lengths[len(lengths) * 95 // 100] <= 100 else "not wrapped"


def _paragraphs(text: str) -> str | None:
    breaks = text.strip().count("\n")
    if breaks < 4:
        return None
    if 20 * (text.count("\n ") + text.count("\n\t") + text.count("\n\xa0")) > breaks:
        return "indented"
    return "blank lines" if 20 * text.count("\n\n") > breaks else "plain"


def _sentence_spacing(text: str) -> str | None:
    stops = text.count(". ")
    return None if stops < 4 else "two" if 3 * text.count(".  ") > stops else "one"


def _yo(text: str) -> str | None:
    """Russian printers may or may not put the dots on ё, which is about one е in twenty."""
    plain = text.count("е") if "ы" in text else 0
    return None if plain < 200 else "ё" if 100 * text.count("ё") > plain else "е"


_HABITS: dict[str, Callable[[str], str | None]] = {
    "quotation marks": _quotation_marks,
    "apostrophes": partial(_commonest, {"a's": "'s", "a’s": "’s"}),
    "dashes": partial(_commonest, {"em": "—", "en": "–", "double hyphen": "--", "hyphen": " - "}),
    "ellipses": partial(_commonest, {"…": "…", "...": "...", ". . .": ". . ."}),
    "lines": _wrapping,
    "paragraphs": _paragraphs,
    "spaces after a stop": _sentence_spacing,
    "the letter ё": _yo,
}
