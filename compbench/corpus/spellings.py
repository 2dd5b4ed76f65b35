"""One spelling for each author, and another for each namesake."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from unicodedata import normalize

from compbench.corpus.document import Document, Extract
from compbench.corpus.notes import Notes

#: Letters that transliterations swap.
_SWAPPED = str.maketrans("yjw", "iiv")


def author_key(author: str) -> str:
    """Equal for two spellings of one author. Where the words part counts: Li Nan is not Lin An."""
    spaced = " ".join(normalize("NFC", author).casefold().replace("_", " ").split())
    return re.sub(r" ?([.,-]) ?", r"\1", spaced) or author.strip()


def words_of(name: str) -> list[str]:
    """Without case or accents. `AaronPressman` has two."""
    bare = re.sub("[\u0300-\u036f]", "", normalize("NFD", _parted(name)))
    return re.findall(r"[^\W\d_]+", bare.casefold())


def spellings(authors: Iterable[str], notes: Notes) -> dict[str, str]:
    """One spelling for labels that differ only in case, spacing or Unicode form."""
    counts = Counter(authors)
    keys = {author: author_key(author) for author in sorted(counts)}
    known = set(keys.values())
    variants = defaultdict(list)
    for author, key in keys.items():
        variants[parted if (parted := author_key(_parted(author))) in known else key].append(author)
    usual: dict[str, str] = {}
    for labels in variants.values():
        # A capitalised spelling beats a more frequent one that is all in one case.
        best = max(labels, key=lambda label: (not label.islower() and not label.isupper(), counts[label]))
        best = " ".join(normalize("NFC", best).split())
        usual |= dict.fromkeys(labels, best)
        if len(labels) > 1 and best:
            notes.add(f"Read {' and '.join(map(repr, labels))} as one author, {best}.")
    _note_lookalikes(set(usual.values()), notes)
    return usual


def with_namesakes_apart(documents: Sequence[Document], notes: Notes) -> list[Document]:
    """One name for each mail address or account, and the address after it where two people share a name."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        names[_account(document)][document.author] += 1
    # A real name beats a more frequent bare address.
    usual = {
        key: max(sorted(own), key=lambda name: ("@" not in name, own[name])) for key, own in names.items()
    }
    authors = [usual[account] if (account := _account(item)) else item.author for item in documents]
    people = defaultdict(set)
    for document, author in zip(documents, authors, strict=True):
        if author and _person(document):
            people[author_key(author)].add(_person(document))
    renamed = []
    for document, author in zip(documents, authors, strict=True):
        if _person(document) and len(people[author_key(author)]) > 1:
            author = f"{author} ({_person(document)})"
            notes.mention(author, "Kept apart authors who share a name: {}.")
        renamed.append(document if author == document.author else replace(document, author=author))
    return renamed


def _person(document: Document) -> str:
    return document.person if isinstance(document, Extract) else ""


def _account(document: Document) -> str:
    """An address or a chat's account is one person's own, as dates of life or a table's ids are not."""
    is_own = isinstance(document, Extract) and (document.medium or "@" in document.person)
    return _person(document) if is_own else ""


def _parted(name: str) -> str:
    return "".join(
        f" {b}" if a.islower() and b.isupper() else b for a, b in zip(f" {name}", name, strict=False)
    )


def _note_lookalikes(authors: set[str], notes: Notes) -> None:
    alike = defaultdict(list)
    for author in sorted(authors):
        if len(author) > 5 and not re.search(r"\d", author):
            alike[re.sub("i+", "i", " ".join(words_of(author)).translate(_SWAPPED))].append(author)
    for key, labels in alike.items():
        if key and len(labels) > 1:
            notes.mention(" and ".join(labels), "Kept apart, though they may be one name spelt two ways: {}.")
