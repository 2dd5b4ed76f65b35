"""Typeset lines back into a text: without running heads and page numbers, and with whole paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median_low
from typing import NamedTuple

#: In points. A browser prints its title and address closer to the edge than this, and no body text is.
_EDGE = 27
#: Running heads lie within this distance of the edge. LaTeX's page number is 140 points from it.
_MARGIN = 170
_MOST_ROWS = 3
_NUMBER = r"(\d{1,4}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))"
_PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*((Page|page|Seite|Стр|стр|p)\.? )?{_NUMBER}( ?(/|of|von|из) ?\d+)?[-–—\]) ]*"
)
#: Two characters either side of a line's end that was no space: in Chinese or Thai, or at a closed dash.
_UNSPACED = re.compile(r".[\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]|\S[—–]|..\n—\w")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-\x00([^\W\d_]*)")


class TypesetLine(NamedTuple):
    text: str
    left: float
    right: float
    #: The distances to the top and the bottom of the page.
    above: float
    below: float
    height: float


Page = list[TypesetLine]


def without_running_heads(pages: list[Page]) -> list[Page]:
    for side in ("above", "below"):
        for peeled in range(_MOST_ROWS):
            heads = set(_running_heads(pages, attrgetter(side), outermost=not peeled))
            pages = [[line for line in page if (at, line) not in heads] for at, page in enumerate(pages)]
    return pages


def _running_heads(
    pages: list[Page], distance: Callable[[TypesetLine], float], outermost: bool
) -> Iterator[tuple[int, TypesetLine]]:
    """Of each page's row nearest to one edge, those that are no text.

    Rows at one height are heads if half of them repeat, so that a head goes even where it changes with the
    chapter. A row that stands apart goes by itself if it holds the page's number or hugs the edge.
    """
    by_height = defaultdict(list)
    for at, page in enumerate(pages):
        nearest = min(map(distance, page), default=_MARGIN)
        row = [line for line in page if distance(line) < nearest + line.height / 2]
        if nearest >= _MARGIN or not row:
            continue
        text = " ".join(line.text for line in row)
        by_height[round(nearest / 2)].append((at, row, _repeating_forms(text, at)))
        gap = min((distance(line) for line in page if line not in row), default=2 * _MARGIN) - nearest
        numbered = _PAGE_NUMBER.fullmatch(text) or (
            str(at + 1) == text.split()[-1] and at and not re.match(r"(?i)chapter|part|глава|kapitel", text)
        )
        if outermost and gap > 1.5 * row[0].height and (numbered or nearest < _EDGE):
            yield from ((at, line) for line in row)
    for rows in by_height.values():
        counts = Counter(form for *_, forms in rows for form in forms)
        if 2 * sum(any(counts[form] > 1 for form in forms) for *_, forms in rows) > len(rows):
            yield from ((at, line) for at, row, _ in rows for line in row)


def _repeating_forms(text: str, page: int) -> set[tuple[str, int | None]]:
    """What stays the same from page to page: the text, or the text around a number that counts with them."""
    around = re.sub(r"\d+", "", text)
    return {(text, None), *((around, int(number) - page) for number in re.findall(r"\d{1,6}", text))}


def flowing_text(pages: list[Page]) -> str:
    """A line runs on into the next if that one's first word had no room on it."""
    steps = [
        b.above - a.above for page in pages for a, b in pairwise(page) if b.above > a.above + a.height / 2
    ]
    pitch = sorted(steps)[len(steps) // 10] if steps else 0
    lines = [line for page in pages for line in page]
    if not lines:
        return ""
    # By where they start, since each column has its own right margin.
    rights = defaultdict(list)
    for line in lines:
        rights[round(line.left / 100)].append(line.right)
    margins = {column: sorted(ends)[len(ends) * 9 // 10] for column, ends in rights.items()}
    letter = median_low((line.right - line.left) / len(line.text) for line in lines)
    pieces = [lines[0].text]
    for line, following in pairwise(lines):
        room = margins[round(line.left / 100)] - line.right
        if following.above - line.above > 1.25 * pitch and following.above > line.above + line.height / 2:
            joint = "\n\n"
        elif re.search(r"[^\W\d_]-$", line.text):
            joint = "\0"
        elif room > 1.3 * letter * (len(following.text.partition(" ")[0]) + 1):
            joint = "\n"
        else:
            joint = "" if _UNSPACED.match(f"{line.text[-2:]:>2}\n{following.text[:2]}") else " "
        pieces += [joint, following.text]
    return _rejoined("".join(pieces))


def _rejoined(text: str) -> str:
    """A hyphen at a line's end stays if the text spells the word so elsewhere, or else breaks no words."""
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def evidence(head: str, tail: str) -> int:
        head, tail = head.lower(), tail.lower()
        return (head + tail in words) - (f"{head}-{tail}" in words)

    broken = _BROKEN_WORD.findall(text)
    breaks_words = sum(evidence(*parts) > 0 for parts in broken) > len(broken) / 10

    def whole(found: re.Match[str]) -> str:
        # Typesetters break a compound only at its own hyphens.
        in_compound = "-" in text[found.start() - 1 : found.start()] + text[found.end() : found.end() + 1]
        is_one_word = evidence(*found.groups()) or (breaks_words and found[2].islower() and not in_compound)
        return found[1] + "-" * (is_one_word <= 0) + found[2]

    return _BROKEN_WORD.sub(whole, text).replace("\0", "")
