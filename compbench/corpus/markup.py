"""The running text of HTML, Markdown, TEI, FB2 and docx: paragraphs with a blank line between them."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from lxml import etree

from compbench.corpus.archives import zip_members
from compbench.corpus.files import Unreadable
from compbench.corpus.limits import HTML_DEPTH, XML_DEPTH, PastLimit

# XML cannot hold these characters, so they can mark breaks until spaces are collapsed.
_PARAGRAPH, _LINE, _JOIN = "\x00", "\x01", "\x02"
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_LINE_BREAKS = re.compile(f" ?{_LINE}[ {_LINE}]*")
_JOINS = re.compile(rf"-?\s*{_JOIN}\s*")


@dataclass(frozen=True)
class _Dialect:
    paragraphs: frozenset[str]
    lines: frozenset[str]
    skipped: frozenset[str]
    #: A further reason to skip an element, from its attributes or its place.
    is_apparatus: Callable[[Any], bool] = lambda element: False


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_editors_reading(element: Any) -> bool:
    """Of the alternatives in a <choice>, the source's own is kept."""
    return _tag(element) in ("corr", "reg", "expan") and _tag(element.getparent()) == "choice"


_HTML = _Dialect(
    paragraphs=_names(
        "p div h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl dd dt table hr center section article main header "
        "footer aside figure figcaption address"
    ),
    lines=_names("br li tr td th"),
    skipped=_names("head title script style noscript template nav svg select button iframe rt"),
    is_apparatus=lambda element: element.get("hidden") is not None or element.get("class") == "pagenum",
)
_TEI = _Dialect(
    paragraphs=_names(
        "p ab head div div1 div2 div3 lg sp list table label trailer opener closer epigraph body"
    ),
    lines=_names("l lb item row cell speaker salute signed dateline"),
    skipped=_names("teiHeader front back note fw figure del rdg gap facsimile standOff"),
    is_apparatus=lambda element: (
        element.get("type") in ("notes", "noteAnchor")
        or _is_editors_reading(element)
        or (_tag(element) == "ref" and "note" in element.get("target", "").lower())
    ),
)
_FB2 = _Dialect(
    paragraphs=_names("p stanza subtitle text-author table"),
    lines=_names("v tr td th"),
    skipped=_names("description binary stylesheet annotation"),
    is_apparatus=lambda element: (
        element.get("type") == "note"
        or (_tag(element) == "body" and element.get("name") in ("notes", "comments", "footnotes"))
    ),
)
_DIALECTS = {"TEI": _TEI, "TEI.2": _TEI, "teiCorpus": _TEI, "FictionBook": _FB2, "html": _HTML}

_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_ASIDES = ("{*}del", "{*}moveFrom", "{*}txbxContent", "{*}pPr")


def html_text(name: str, source: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(source.encode("utf-8", "replace"), parser)
    # Past its depth the parser drops the rest of the page and raises nothing.
    if "depth" in str(parser.error_log.filter_from_fatals()):
        raise PastLimit(f"{name} nests its tags past the limit of {HTML_DEPTH} levels.")
    return "" if root is None else _running_text(root, _HTML)


def markdown_text(name: str, source: str) -> str:
    from markdown_it import MarkdownIt

    source = re.sub(r"\A\s*--- *\n[\w-]+:.*?\n(---|\.\.\.) *\n", "", source, flags=re.DOTALL)
    # Indented paragraphs are far more common in prose than indented code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    return html_text(name, parser.render(source))


def xml_text(name: str, source: str) -> str:
    root = _parse_xml(name, source.lstrip().encode("utf-8", "replace"), "utf-8")
    if _tag(root) not in _DIALECTS:
        raise Unreadable(name, "XML that is not TEI, FB2 or XHTML")
    return _running_text(root, _DIALECTS[_tag(root)])


def docx_text(name: str, data: bytes) -> str:
    """The body with tracked changes accepted; headers, notes and comments are other parts of the file."""
    parts = [part for part in zip_members(name, data) if re.fullmatch(r"word/document\d*\.xml", part.name)]
    if not parts:
        raise Unreadable(name, "not a Word document")
    root = _parse_xml(name, parts[0].read())
    etree.strip_elements(root, *_WORD_ASIDES)
    return _joined(
        "".join(
            node.text or "" if _tag(node) == "t" else _WORD_MARKS.get(_tag(node), "") for node in p.iter()
        )
        for p in root.iter("{*}p")
    )


def _parse_xml(name: str, data: bytes, encoding: str | None = None) -> Any:
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True, collect_ids=False)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth in document" in error.msg:
            raise PastLimit(f"{name} nests its tags past the limit of {XML_DEPTH} levels.") from None
        if "amplification" in error.msg:
            raise PastLimit(f"{name} has entities that expand past the XML parser's limit.") from None
        raise Unreadable(name, f"malformed XML: {' '.join(error.msg.split())}") from None


def _running_text(root: Any, dialect: _Dialect) -> str:
    declared = root.getroottree().docinfo.internalDTD
    entities = {entity.name: entity.content or "" for entity in declared.entities()} if declared else {}
    pieces = []
    # Elements still to be read, and the text that follows each. Recursion would not reach HTML's depth.
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
            continue
        pending.append(node.tail or "")
        if node.tag is etree.Entity:
            pieces.append(html.unescape(entities.get(node.name, node.text)))
        elif (
            isinstance(node.tag, str) and _tag(node) not in dialect.skipped and not dialect.is_apparatus(node)
        ):
            mark = _break_at(node, dialect)
            if _tag(node) == "pre":
                pending += [mark, "".join(node.itertext()).replace("\n\n", mark).replace("\n", _LINE), mark]
            else:
                pending += [mark, *reversed(node), node.text or "", mark]
    text = "".join(pieces)
    if _JOIN in text:
        text = _JOINS.sub("", text)
    # A line end after a hyphen stays, so that the units can rejoin the word.
    text = _SPACES.sub(" ", re.sub(r"-(?<=\w-)\n", f"-{_LINE}", text))
    text = _LINE_BREAKS.sub("\n", text)
    return _joined(paragraph.strip(" \n") for paragraph in text.split(_PARAGRAPH))


def _break_at(element: Any, dialect: _Dialect) -> str:
    if element.get("break") == "no":
        return _JOIN
    return (
        _PARAGRAPH if _tag(element) in dialect.paragraphs else _LINE if _tag(element) in dialect.lines else ""
    )


def _joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
