"""The units that need no tagger, `letters` and `masked`, computed on arrays of code points."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from compbench.units.alphabet import code_points, count_characters, from_code_points

NAME_MARK = "#"
#: A script is rare if it has less than this share of the known texts' letters.
RARE_SCRIPT_SHARE = 0.05

_UNSEEN, _OTHER, _LETTER, _CAPITAL, _UNSPACED = range(5)
_KINDS = np.full(0x110000, _UNSEEN, np.uint8)
# Scripts that one language mixes, and so are never rare beside each other.
_EAST_ASIAN = {"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HALFWIDTH", "HANGUL"}
# Scripts that set no space around a foreign word, so that only the change of script shows where it ends.
_UNSPACED_SCRIPTS = {*_EAST_ASIAN, "VARIATION", "BOPOMOFO", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"}

_INVISIBLE = "\u00ad\u200c\u200d\u2060\ufeff"
_LINE_BREAK_IN_WORD = re.compile(r"-(?<=[^\W\d_]-|[\u0300-\u0dff]-)[ \t]*\n[ \t]*(?=[^\W\d_])")
_STRESS = re.compile("\u0301(?<=[\u0400-\u04ff]\u0301)")
_TYPOGRAPHY = {
    **dict.fromkeys("«»„“”‟‹›", '"'),
    **dict.fromkeys("‘’‚‛`´", "'"),
    **dict.fromkeys(["---", "--", "—", "–", "―", "‒", "−"], " - "),
    "…": "...",
    ". . .": "...",
    "_": "",
}
_SINGLE_QUOTE = re.compile(r"'(?:(?<!\w')|(?!\w))")
_SENTENCE_ENDS = code_points('.!?:"(')
_SPACE, _DASH, _PERIOD = map(ord, " -.")


def mended(text: str) -> str:
    """Words hyphenated across lines joined, invisible characters and Russian stress removed, ё as е."""
    for hyphen in ("\u2010", "\u2011"):
        text = text.replace(hyphen, "-")
    text = _LINE_BREAK_IN_WORD.sub("", text.replace("\u00ad\n", "-\n")) if "\n" in text else text
    if text.isascii():
        return text
    for character in _INVISIBLE:
        text = text.replace(character, "")
    if "\u0301" in text:
        text = _STRESS.sub("", text)
    return text.replace("ё", "е").replace("Ё", "Е")


def unified(text: str) -> str:
    """Mended, with one kind of quotation mark, dash, ellipsis and white space, whatever the edition."""
    text = mended(text)
    for fancy, plain in _TYPOGRAPHY.items():
        text = text.replace(fancy, plain)
    return " ".join(_SINGLE_QUOTE.sub('"', text).split())


def common_scripts(known: Iterable[str]) -> frozenset[str]:
    counts = count_characters(known)
    by_script: Counter[str] = Counter()
    for point in np.flatnonzero(counts).tolist():
        if script := _script(chr(point)):
            by_script[script] += int(counts[point])
    return frozenset(
        name for name, count in by_script.items() if count >= RARE_SCRIPT_SHARE * by_script.total()
    )


def letters(text: str, scripts: frozenset[str] | None = None) -> str:
    """The words alone, with a space between them, less the capitalised ones and those of other scripts."""
    points = code_points(mended(text) + " ")
    kinds = _kinds(points)
    if len(seams := _seams(kinds)):
        points, kinds = np.insert(points, seams, _SPACE), np.insert(kinds, seams, _OTHER)
    starts, stops = _words(kinds)
    kept = kinds[starts] != _CAPITAL
    if scripts is not None and len(starts) and not (text.isascii() and "LATIN" in scripts):
        present = np.flatnonzero(_KINDS[: int(points.max()) + 1] >= _LETTER)
        is_foreign = np.zeros(int(points.max()) + 1, bool)
        is_foreign[[point for point in present.tolist() if _script(chr(point)) not in {"", *scripts}]] = True
        kept[np.searchsorted(starts, np.flatnonzero(is_foreign.take(points)), "right") - 1] = False
    spaced = points.copy()
    spaced[stops] = _SPACE
    return from_code_points(spaced[_inside(starts[kept], stops[kept] + 1, len(points))][:-1])


def masked(text: str) -> str:
    """Punctuation and case kept, typography and white space unified, each name replaced by one mark.

    A name is a capitalised word inside a sentence. One that opens a sentence is a name if it stands
    inside one at least a quarter as often.
    """
    # The padding makes the first word open a sentence, and keeps every look back inside the array.
    text = f"... {unified(text)} "
    points = code_points(text)
    kinds = _kinds(points)
    starts, stops = _words(np.where(kinds == _UNSPACED, _OTHER, kinds))
    capitalised = (kinds[starts] == _CAPITAL) & ((points[starts] != ord("I")) | (stops - starts > 1))
    starts, stops = starts[capitalised], stops[capitalised]

    before = starts - 1 - (points[starts - 1] == _SPACE)
    before -= 2 * ((points[before] == _DASH) & (points[before - 1] == _SPACE))
    opens = np.isin(points[before], _SENTENCE_ENDS)
    # The full stop of "Mr." or of an initial ends no sentence.
    opens[1:] &= ~(
        (stops[:-1] == before[1:]) & (points[before[1:]] == _PERIOD) & ((stops - starts)[:-1] <= 3)
    )
    words = np.array(
        [text[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)], object
    )
    inside, opening = Counter(words[~opens]), Counter(words[opens])
    is_name = ~opens | np.array([4 * inside[word] >= opening[word] for word in words], bool)

    marked = points.copy()
    marked[starts[is_name]] = ord(NAME_MARK)
    return from_code_points(marked[~_inside(starts[is_name] + 1, stops[is_name], len(points))][4:-1])


def _kinds(points: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _KINDS.take(points)
    if kinds.all():
        return kinds
    for point in np.flatnonzero(np.bincount(points[kinds == _UNSEEN])).tolist():
        _KINDS[point] = _kind(chr(point))
    return _KINDS.take(points)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] not in "LM":
        return _OTHER
    if unicodedata.name(character, "").partition(" ")[0] in _UNSPACED_SCRIPTS:
        return _UNSPACED
    return _CAPITAL if category in ("Lu", "Lt") else _LETTER


def _seams(kinds: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Where a word of an unspaced script meets one of another with nothing between."""
    changes = np.flatnonzero(np.diff(kinds == _UNSPACED)) + 1
    return changes[(kinds[changes] >= _LETTER) & (kinds[changes - 1] >= _LETTER)]


def _words(kinds: NDArray[np.uint8]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each run of letters and marks starts and stops. The last character must be no letter."""
    edges = np.flatnonzero(np.diff(kinds >= _LETTER, prepend=False))
    return edges[::2], edges[1::2]


def _inside(starts: NDArray[np.intp], stops: NDArray[np.intp], length: int) -> NDArray[np.bool_]:
    """A mask of the positions in any of these spans, which do not overlap."""
    flips = np.zeros(length + 1, bool)
    flips[starts] = True
    flips[stops] ^= True
    return np.logical_xor.accumulate(flips[:-1])


@cache
def _script(character: str) -> str:
    """A letter's script; empty for anything that belongs to none."""
    script = unicodedata.name(character, "").partition(" ")[0] if character.isalpha() else ""
    return "CJK" if script in _EAST_ASIAN else "" if script == "MODIFIER" else script
