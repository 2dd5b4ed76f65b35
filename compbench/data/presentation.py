"""The forms of letters that follow the edition or the keyboard, and are never an author's style."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

import numpy as np
import regex

from compbench.data.passages import Text
from compbench.units.alphabet import code_points
from compbench.units.text import mended

#: Old forms of single letters, which Unicode does not take for variants.
_OLD_LETTERS = dict(zip("ꝛꞅʃѣѢѳѲѵѴ", "rssеЕфФиИ", strict=True)) | {"œ": "oe", "Œ": "Oe", "\u0364": "\u0308"}
_FINAL_HARD_SIGN = re.compile(r"[ъЪ](?<=[^\W\d_].)(?![^\W\d_])")
# Each script's letters that look like Latin ones, and those.
_LOOK_ALIKES = {
    "Cyrillic": ("аеорсухіјѕԁһԛԝӏАВЕКМНОРСТУХІЈЅ", "aeopcyxijsdhqwlABEKMHOPCTYXIJS"),
    "Greek": ("οναικρυχΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ovaikpuxABEZHIKMNOPTYX"),
}
_SCRIPTS = {name: regex.compile(rf"\p{{{name}}}") for name in ("Latin", *_LOOK_ALIKES)}
_LETTER = regex.compile(r"[\p{L}\p{M}]")


def in_plain_letters(document: Text) -> Text:
    text = plain_letters(document.text)
    return document if text == document.text else replace(document, text=text)


def plain_letters(text: str) -> str:
    """One form for each letter, and no word broken by a line's end or an invisible character.

    It folds long s, ligatures, full-width and mathematical letters, look-alikes from another script, and the
    letters that Russian lost in 1918.
    """
    if text.isascii():
        return mended(text)
    counts = _character_counts(text)
    if changes := {each: _plain(each) for each in counts if _plain(each) != each}:
        # Before the soft hyphen goes, since it may end a line.
        text = text.replace("\u00ad\n", "-\n")
        for character, plain in changes.items():
            text = text.replace(character, plain)
        text = unicodedata.normalize("NFC", text) if "\u0364" in changes else text
        counts = _character_counts(text)
    text = _in_one_script(mended(text), counts)
    # æ is a letter in its own right in Nordic languages, and so is і in Ukrainian and Belarusian.
    if counts.keys().isdisjoint("øåðØÅÐ"):
        text = text.replace("æ", "ae").replace("Æ", "Ae")
    if ("ы" in text and "и" in text) or ("Ы" in text and "И" in text):
        text = text.replace("і", "и").replace("І", "И")
    return text if counts.keys().isdisjoint("ъЪ") else _FINAL_HARD_SIGN.sub("", text)


def _character_counts(text: str) -> dict[str, int]:
    counts = np.bincount(code_points(text))
    return {chr(point): int(counts[point]) for point in np.flatnonzero(counts).tolist()}


@cache
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":
        return ""
    wide = unicodedata.decomposition(character).startswith("<wide>")
    if wide or category in ("Lu", "Ll", "Lt", "Nd", "Nl", "Zs"):
        character = unicodedata.normalize("NFKC", character)
    return _OLD_LETTERS.get(character, character)


def _in_one_script(text: str, counts: dict[str, int]) -> str:
    """Look-alikes become letters of the text's main script, except in words that are wholly of another."""
    letters = {name: [each for each in counts if script.match(each)] for name, script in _SCRIPTS.items()}
    doubtful = "".join(own + latin for own, latin in _LOOK_ALIKES.values())
    # A look-alike counts for less, since half of a text may be replaced.
    main = max(
        letters, key=lambda name: sum(counts[each] / (3 if each in doubtful else 1) for each in letters[name])
    )
    for name, (own, latin) in _LOOK_ALIKES.items():
        if main in ("Latin", name):
            other, table = (name, (own, latin)) if main == "Latin" else ("Latin", (latin, own))
            if not counts.keys().isdisjoint(table[0]):
                text = _translated(text, "".join(letters[other]), *table)
    return text


def _translated(text: str, script: str, alikes: str, twins: str) -> str:
    table = str.maketrans(alikes, twins)

    def mend(found: re.Match[str]) -> str:
        start, stop = found.span()
        mixed = (start and _LETTER.match(text, start - 1)) or _LETTER.match(text, stop)
        return found[0].translate(table) if mixed or not found[0].strip(alikes) else found[0]

    return re.sub(f"[{script}]+", mend, text)
