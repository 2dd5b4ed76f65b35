"""Who wrote a document: the one that its label says, or the one that its file names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from compbench.corpus.document import Extract
from compbench.corpus.labels import Label
from compbench.corpus.layouts import is_container
from compbench.corpus.notes import Notes
from compbench.corpus.spellings import author_key, words_of

#: The values of --author-column that settle the choice for every file.
METADATA, LAYOUT = "metadata", "layout"

Found = tuple[Extract, Label]


def with_authors(found: Sequence[Found], chosen: str | None, notes: Notes) -> list[Extract]:
    """A label stands, unless it is plainly no person's. A chat or a mailbox is never merged into one."""
    by_label = defaultdict(list)
    for extract, label in found:
        by_label[label.author, label.origin].append(extract)
    names = {extract.author for extract, _ in found if extract.author}
    if not names:
        return [_labelled(extract, label) for extract, label in found]
    labels = {author for author, _ in by_label if author}
    # Far more labels than names are titles, as in Emma_1815.epub.
    are_titles = 1 < len(names) < len(labels) and 4 * len(labels) >= 3 * len(found)
    own: set[Extract] = set()
    for (author, origin), extracts in by_label.items():
        label = Label(author, origin=origin)
        if chosen == LAYOUT and author:
            continue
        # Folders that tell authors apart are worth more than one name in every file.
        stands = origin == "given" or (origin == "folder" and len(names) == 1 < len(labels))
        if (
            not author
            or chosen == METADATA
            or (not stands and _gives_way(label, extracts, len(labels), are_titles))
        ):
            own.update(extracts)
            continue
        shared = [extract for extract in extracts if extract.medium]
        own.update(shared if _several_people(shared) else ())
        if origin != "given" and _several_people(extract for extract in extracts if extract not in own):
            notes.mention(
                author,
                "The files labelled {} name several authors, and keep their label. "
                f"To go by the names, add --author-column {METADATA}.",
            )
    if taken := sum(bool(extract.author) and extract.medium != "chat" for extract in own):
        overruled = any(label.author and label.origin != "given" and item in own for item, label in found)
        way_back = f" To go by folders and file names, add --author-column {LAYOUT}." * overruled
        notes.add(
            f"Took the author or sender that the file itself names, for {taken:,} of the texts.{way_back}"
        )
    return [
        replace(extract, metadata={**extract.metadata, **label.metadata})
        if extract in own
        else _labelled(extract, label)
        for extract, label in found
    ]


def _labelled(extract: Extract, label: Label) -> Extract:
    return replace(extract, author=label.author, person="", metadata={**extract.metadata, **label.metadata})


def _gives_way(label: Label, extracts: list[Extract], labels: int, are_titles: bool) -> bool:
    named = [extract for extract in extracts if extract.author]
    if is_container(label.author):
        return True
    if 2 * len(named) < len(extracts):
        return False
    if label.origin == "guess" or re.search(r"\d", label.author):
        return True
    if {word for extract in named for word in words_of(extract.author)} & set(words_of(label.author)):
        return False
    if label.origin == "name":
        return are_titles or named[0].medium == "chat" or _several_people(named)
    return labels == 1 and _several_people(named)


def _several_people(extracts: Iterable[Extract]) -> bool:
    """A name may lack words of a fuller one, or have their initials, and be the same person's."""
    people = {
        extract.person if "@" in extract.person else extract.author: extract.author for extract in extracts
    }
    names = {author_key(name) for name in people.values() if name}
    # Digits count, since they are all that tells two phone numbers apart.
    words = [[*words_of(name), *re.findall(r"\d+", name)] for name in sorted(names)]
    fullest = max(words, key=lambda own: len("".join(own)), default=[])
    initials = {word[0] for word in fullest if word.isalpha()}
    return any(not set(own) <= {*fullest, *initials} for own in words)
