"""TEI, FB2 and EPUB: their text, and the author that they name."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, dropwhile
from typing import Any
from urllib.parse import unquote

from compbench.corpus.archives import zip_members
from compbench.corpus.decoding import decode
from compbench.corpus.document import Extract
from compbench.corpus.files import File, Unreadable, tidy_name, tidy_text
from compbench.corpus.formats.markup import (
    GLUE,
    JOIN,
    WORD,
    Dialect,
    joined,
    names,
    parse_xml,
    running_text,
    tag_of,
)
from compbench.corpus.formats.source import Source
from compbench.corpus.formats.web import HTML, html_text
from compbench.corpus.limits import check_size

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_DATES = re.compile(r" ?(\([^()]*[\d?][^()]*\)|, \d{3,4}\??-[\d?]*)$")
_NOBODY = re.compile(r"(author )?(unknown|anon\w*\.?|various)( author)?|(автор )?неизвест\w+( автор)?", re.I)
_NOT_THE_WORK = names("cover title-page toc copyright-page colophon notes index")


def _is_other_reading(element: Any) -> bool:
    """A <choice> keeps the source's own reading, and an <app> its lemma or else its first reading."""
    tag = tag_of(element)
    if tag in ("rdg", "rdgGrp"):
        preferred, rivals = ["{*}lem"], ["{*}lem", "{*}rdg", "{*}rdgGrp"]
    elif tag in ("corr", "reg", "expan", "seg", "unclear") and tag_of(element.getparent()) == "choice":
        preferred, rivals = ["{*}sic", "{*}orig", "{*}abbr"], ["{*}*"]
    else:
        return False
    better = chain(element.itersiblings(*rivals, preceding=True), element.itersiblings(*preferred))
    return next(better, None) is not None


def _around_tei(element: Any) -> tuple[str, str]:
    """A tokenised text may have no spaces between its words, and says where there are none."""
    if element.get("break") == "no":
        return JOIN, JOIN
    if tag_of(element) not in ("w", "pc", "s") or tag_of(element.getparent()) == "w":
        return "", ""
    join = element.get("join", "")
    opens = tag_of(element) != "pc" or (element.text or "") in ("(", "[", "“", "„", "«", "¿", "¡")
    return GLUE if join in ("left", "both") else WORD * opens, GLUE * (join in ("right", "both"))


_TEI = Dialect(
    paragraphs=names(
        "p ab head div div1 div2 div3 lg sp list table label trailer opener closer epigraph body"
    ),
    lines=names("l lb item row cell salute signed dateline"),
    skipped=names(
        "teiHeader front back note fw figure del gap facsimile standOff speaker stage castList wit witDetail"
    ),
    is_apparatus=lambda element: (
        element.get("type") in ("notes", "noteAnchor")
        or _is_other_reading(element)
        or (tag_of(element) == "ref" and "note" in element.get("target", "").lower())
    ),
    around=_around_tei,
)
_FB2 = Dialect(
    paragraphs=names("p stanza subtitle text-author table"),
    lines=names("v tr td th"),
    skipped=names("description binary stylesheet annotation"),
    is_apparatus=lambda element: (
        element.get("type") == "note"
        or (tag_of(element) == "body" and element.get("name") in ("notes", "comments", "footnotes"))
    ),
)
_NAME = Dialect(
    paragraphs=frozenset(),
    lines=names("forename surname nameLink first-name middle-name last-name"),
    skipped=names("idno note affiliation email birth death date id home-page nickname"),
)


def read_xml(source: Source) -> list[Extract]:
    if not source.text.strip():
        return source.whole("")
    root = parse_xml(source.name, source.text)
    match tag_of(root):
        case "TEI" | "TEI.2":
            return _tei(source, root)
        case "teiCorpus":
            works = (_tei(source, work)[0] for work in root.iter("{*}TEI", "{*}TEI.2"))
            return [replace(work, id=f"{source.name}/{number}") for number, work in enumerate(works, 1)]
        case "FictionBook":
            authors = root.iterfind("{*}description/{*}title-info/{*}author")
            written = (
                running_text(author, _NAME) or author.findtext("{*}nickname", "") for author in authors
            )
            return source.whole(running_text(root, _FB2), *_author(written))
        case "html":
            return source.whole(running_text(root, HTML))
    raise Unreadable(source.name, "XML that is not TEI, FB2 or XHTML")


def read_zipped_fb2(source: Source) -> list[Extract]:
    books = [member for member in zip_members(source.name, source.data) if member.suffix == ".fb2"]
    if len(books) != 1:
        raise Unreadable(source.name, f"it holds {len(books)} FB2 books, not one; unpack it")
    return read_xml(replace(source, data=books[0].read()))


def read_epub(source: Source) -> list[Extract]:
    """The chapters in the order of the spine. A chapter that is missing or locked refuses the whole book."""
    members = {member.name: member for member in zip_members(source.name, source.data)}

    def member(path: str) -> File:
        if path not in members:
            raise Unreadable(source.name, f"an EPUB book that lacks its {path or 'package file'}")
        return members[path]

    def paths(path: str, tag: str, attribute: str) -> list[str]:
        root = parse_xml(source.name, member(path).read())
        return [_path("", element.get(attribute, "")) for element in root.iter(tag)]

    home = next(iter(paths("META-INF/container.xml", "{*}rootfile", "full-path")), "")
    package = parse_xml(source.name, member(home).read())
    chapters = _chapters(package, posixpath.dirname(home))
    locks = "META-INF/encryption.xml"
    if locks in members and set(paths(locks, "{*}CipherReference", "URI")) & set(chapters):
        raise Unreadable(source.name, "locked by DRM")
    check_size(source.name, sum(member(path).size for path in chapters))
    pages = (decode(source.name, member(path).read(), notes=source.notes)[0] for path in chapters)
    paragraphs = [paragraph for page in pages for paragraph in html_text(source.name, page).split("\n\n")]
    # Converters open a book with its title and author.
    byline = {"", *((field.text or "").strip() for field in package.iter("{*}title", "{*}creator"))}
    return source.whole(joined(dropwhile(byline.__contains__, paragraphs)), *_author(_creators(package)))


def _tei(source: Source, root: Any) -> list[Extract]:
    written = []
    for author in root.iterfind("{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author"):
        # One name may be given in several languages.
        forms = sorted(author.iterchildren("{*}persName"), key=lambda form: form.get(_LANGUAGE) != "en")
        written.append(running_text(forms[0] if forms else author, _NAME))
    return source.whole(running_text(root, _TEI), *_author(written))


def _author(written: Iterable[str]) -> tuple[str, str]:
    """The name, and the dates of life that tell namesakes apart. Joint authors are a label of their own."""
    people = [name for name in (" ".join(tidy_text(name).split())[:200] for name in written) if name]
    people = [name for name in dict.fromkeys(people) if not _NOBODY.fullmatch(_DATES.sub("", name))]
    dates = [found[1].strip("(), ") for name in people if (found := _DATES.search(name))]
    return " & ".join(_DATES.sub("", name) for name in people), ", ".join(dates)


def _chapters(package: Any, folder: str) -> list[str]:
    items = {
        item.get("id"): _path(folder, item.get("href", ""))
        for item in package.iter("{*}item")
        if "nav" not in item.get("properties", "").split()
        and not item.get("media-type", "").startswith("image")
    }
    # A reference with a fragment points into a file that may hold the work too.
    asides = {
        _path(folder, reference.get("href", ""))
        for reference in package.iter("{*}reference")
        if reference.get("type") in _NOT_THE_WORK and "#" not in reference.get("href", "")
    }
    spine = (items.get(ref.get("idref")) for ref in package.iter("{*}itemref") if ref.get("linear") != "no")
    return [path for path in dict.fromkeys(spine) if path and path not in asides]


def _creators(package: Any) -> list[str]:
    """Translators and illustrators are creators too, in a role that EPUB 2 and 3 each give their own way."""
    metas = (meta for meta in package.iter("{*}meta") if meta.get("property") == "role")
    roles = {meta.get("refines"): (meta.text or "").strip() for meta in metas}
    return [
        creator.text or ""
        for creator in package.iter("{*}creator")
        if creator.get("{http://www.idpf.org/2007/opf}role", roles.get(f"#{creator.get('id')}", "aut"))
        == "aut"
    ]


def _path(folder: str, link: str) -> str:
    return tidy_name(posixpath.normpath(posixpath.join(folder, unquote(link.partition("#")[0]))))
