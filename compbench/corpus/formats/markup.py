"""The running text of a tree of tags: paragraphs with a blank line between them."""

import html
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from lxml import etree

from compbench.corpus.files import Unreadable
from compbench.corpus.limits import XML_DEPTH, PastLimit, too_deep

# XML cannot hold these characters, so they can mark breaks until spaces are collapsed.
PARAGRAPH, LINE, JOIN, GLUE, WORD = "\x00", "\x01", "\x02", "\x03", "\x04"
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_LINE_BREAKS = re.compile(f" ?{LINE}[ {LINE}]*")
_JOINS = re.compile(f"-? ?{LINE}?{JOIN}[ {WORD}]*")
_GLUES = re.compile(f" ?{GLUE}[ {GLUE}{WORD}]*")
#: A word needs a space before it, except after a mark that opens or elides, or in a script without spaces.
_WORD_GAPS = re.compile(
    rf"(?<=[^\s{PARAGRAPH}-{WORD}(\[“„«‘'’¿¡\-\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef]){WORD}"
)
_TOO_DEEP = etree.XPath(f"boolean({'/*' * (XML_DEPTH + 1)})")


@dataclass(frozen=True)
class Dialect:
    paragraphs: frozenset[str]
    lines: frozenset[str]
    skipped: frozenset[str]
    #: A further reason to skip an element, from its attributes or its place.
    is_apparatus: Callable[[Any], bool] = lambda element: False
    #: What stands before and after an element that is no paragraph and no line.
    around: Callable[[Any], tuple[str, str]] = lambda element: ("", "")


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


def tag_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def parse_xml(name: str, content: bytes | str) -> Any:
    encoding = "utf-8" if isinstance(content, str) else None
    data = content.lstrip().encode("utf-8", "replace") if isinstance(content, str) else content
    # Without huge_tree, one node of 10 MB, such as a picture, would make the file malformed.
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, collect_ids=False, huge_tree=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth in document" in error.msg:
            raise too_deep(name, "tags", XML_DEPTH) from None
        if "amplification" in error.msg:
            raise PastLimit(f"{name} has entities that expand past the XML parser's limit.") from None
        raise Unreadable(name, f"malformed XML: {' '.join(error.msg.split())}") from None
    if _TOO_DEEP(root):
        raise too_deep(name, "tags", XML_DEPTH)
    return root


def running_text(root: Any, dialect: Dialect) -> str:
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
        pending.append("" if node is root else node.tail or "")
        tag = tag_of(node)
        if node.tag is etree.Entity:
            pieces.append(html.unescape(entities.get(node.name, node.text)))
        elif isinstance(node.tag, str) and tag not in dialect.skipped and not dialect.is_apparatus(node):
            mark = PARAGRAPH if tag in dialect.paragraphs else LINE if tag in dialect.lines else ""
            before, after = (mark, mark) if mark and node.get("break") != "no" else dialect.around(node)
            if tag == "pre":
                pending += [mark, "".join(node.itertext()).replace("\n\n", mark).replace("\n", LINE), mark]
            else:
                pending += [after, *reversed(node), node.text or "", before]
    # A line end after a hyphen stays, so that the units can rejoin the word.
    text = _SPACES.sub(" ", re.sub(r"-(?<=\w-)\n", f"-{LINE}", "".join(pieces)))
    if JOIN in text:
        text = _JOINS.sub("", text.replace(f"{LINE} {JOIN}", JOIN))
    if WORD in text or GLUE in text:
        text = _WORD_GAPS.sub(" ", _GLUES.sub("", text)).replace(WORD, "")
    text = _LINE_BREAKS.sub("\n", text)
    return joined(paragraph.strip(" \n") for paragraph in text.split(PARAGRAPH))


def joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
