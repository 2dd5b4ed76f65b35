"""The author in names such as `Austen_Emma` and `Jane_Austen_Emma`, judged by all the names together."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib import resources
from itertools import takewhile

from compbench.corpus.labels import Label
from compbench.corpus.notes import Notes
from compbench.corpus.spellings import words_of
from compbench.errors import CompbenchError

Parts = list[str]

_SEPARATOR = re.compile(r"_| [-–—] ")
_PARTICLE = re.compile("de|del|della|di|da|du|le|la|van|von|der|den|ter|ibn|mac|mc|st|mrs?|де|фон|ван", re.I)
_ARTICLE = re.compile("the|an|on|of|in|my|les|el|il|die|das|ein", re.IGNORECASE)
#: What tells the pieces of one work apart, where a title would tell two works apart.
_NUMBERING = re.compile(r"\b([ivx]+|[a-z]|part|vol|volume|book|ch|chap|chapter|one|two|three|train|test)\b")


class TwoReadings(CompbenchError):
    """Names that give different authors in two ways, neither of them evident."""


def has_parts(stem: str) -> bool:
    return _SEPARATOR.search(stem) is not None


def labels_by_name(stems: Sequence[str], chosen: str | None, notes: Notes) -> list[Label | None]:
    """`chosen` is the user's word on which parts hold the author, such as `2` or `1-2`."""
    names = [[part.strip() for part in _SEPARATOR.split(stem)] for stem in stems]
    if span := re.fullmatch(r"([1-9])(?:-([1-9]))?", chosen or ""):
        first, last = int(span[1]) - 1, int(span[2] or span[1])
        return [Label(" ".join(parts[first:last])) if len(parts) >= max(last, 2) else None for parts in names]
    if any(_initials(parts) > 1 for parts in names):
        # Beside J_K_Berg_Title, the H of H_Moe_Title is an initial too, and no author.
        names = [[" ".join(parts[: _initials(parts) + 1]), *parts[_initials(parts) + 1 :]] for parts in names]
    titled = [parts for parts in names if len(parts) > 1 and parts[0]]
    if place := _place_after_ids(titled):
        notes.add(
            f"File names start with ids. Where a file names no author, part {place + 1} of its name does."
        )
        return [Label(parts[place], origin="guess") if len(parts) > place else None for parts in names]
    full = _are_full_names(titled, notes)
    if full:
        names = _with_middle_names(names)
    return [
        Label(" ".join(parts[: _length(parts, full)]), origin="name") if len(parts) > 1 and parts[0] else None
        for parts in names
    ]


def _initials(parts: Parts) -> int:
    """How many single capitals stand before a surname and a title."""
    count = len(list(takewhile(lambda part: len(part.rstrip(".")) == 1 and part.isupper(), parts)))
    return count if count + 1 < len(parts) and parts[count][:1].isupper() else 0


def _place_after_ids(names: list[Parts]) -> int | None:
    """Where the author stands in `ENG001_Austen`, if no id is used twice and some name after one is."""
    if len(names) < 3 or len({parts[0] for parts in names}) < len(names):
        return None
    for place in range(min(map(len, names))):
        column = [parts[place] for parts in names]
        if not all(re.search(r"\d", part) for part in column):
            return place if 1 < len(set(column)) <= 0.75 * len(column) else None
    return None


def _are_full_names(names: list[Parts], notes: Notes) -> bool:
    """Is the second part more of the author's name, or the start of the title?"""
    fit = [parts for parts in names if len(parts) > 2 and _may_be_a_name(parts[1], parts[0])]
    rests = defaultdict(list)
    for first, second, *rest in fit:
        rests[first, second].append(_title(rest))
    firsts, seconds = (Counter(pair[place] for pair in rests) for place in (0, 1))
    given = any(2 * sum(map(_is_given_name, column)) > len(column) for column in (firsts, seconds))
    # Several authors have both a "Letter" and an "Essay", where few Janes share their surnames with others.
    telling = [second for first, second in rests if firsts[first] > 1] or [second for _, second in rests]
    shared = 2 * sum(seconds[second] > 1 for second in telling) > len(telling)
    if 3 * len(fit) < 2 * len(names) or not fit or shared:
        return False
    repeated = 2 * sum(len(own) for own in rests.values() if len(own) > 1) >= len(fit)
    several_works = 2 * sum(len(own) for own in rests.values() if len(set(own)) > 1) >= len(fit)
    split = next((first for first, count in firsts.items() if count > 1), None)
    examples = [f"{first} {second}" for first, second in rests if split in (None, first)][:2]
    if (several_works and (split or given)) or (given and repeated):
        notes.add(
            f"Read file names as starting with a full name, such as {' and '.join(examples)}. "
            "If the first part alone is the author, add --author-column 1."
        )
        return True
    if split and (given or repeated):
        doubt = (
            f"File names such as {' and '.join(examples)} can be read in two ways. If both are by {split}, "
            "add --author-column 1; if they are two people, add --author-column 1-2."
        )
        if given:
            raise TwoReadings(doubt)
        notes.add(f"{doubt} They were read as by {split}.")
    return False


def _with_middle_names(names: list[Parts]) -> list[Parts]:
    """Mary_Elizabeth_Braddon is one name if each file of Mary_Elizabeth goes on so, before several titles."""
    titles: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for parts in names:
        third = parts[2] if len(parts) > 3 and _may_be_a_name(parts[2], parts[0] or "A") else ""
        titles[tuple(parts[:2])][third].add(_title(parts[3:]))
    longer = {
        start
        for start, own in titles.items()
        if "" not in own and 2 * sum(len(one) > 1 for one in own.values()) >= len(own)
    }
    return [[" ".join(parts[:2]), *parts[2:]] if tuple(parts[:2]) in longer else parts for parts in names]


def _title(parts: Parts) -> str:
    return _NUMBERING.sub("", " ".join(words_of(" ".join(parts)))).strip()


def _may_be_a_name(second: str, first: str) -> bool:
    is_word = re.fullmatch(r"[^\W\d_]+([-'’. ]+[^\W\d_]+)*\.?", second) and not _ARTICLE.fullmatch(second)
    return bool(is_word and (_PARTICLE.fullmatch(second) or second[0].islower() == first[0].islower()))


def _length(parts: Parts, full: bool) -> int:
    """How many parts the author takes. A name does not end in a particle or an initial."""
    length = 2 if full and len(parts) > 2 and _may_be_a_name(parts[1], parts[0]) else 1
    while length < len(parts) - 1:
        last, following = parts[length - 1], parts[length]
        is_particle = _PARTICLE.fullmatch(last) and (
            following[:1].isupper() or _PARTICLE.fullmatch(following)
        )
        is_initial = length > 1 and full and len(last.rstrip(".")) == 1
        if not (is_particle or is_initial):
            break
        length += 1
    return length


def _is_given_name(part: str) -> bool:
    return " ".join(words_of(part)) in _given_names()


@cache
def _given_names() -> frozenset[str]:
    """A model-written list of common ones. It only ever tips a doubtful case."""
    return frozenset(words_of((resources.files(__package__) / "given_names.txt").read_text("utf-8")))
