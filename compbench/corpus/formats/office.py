"""Word and OpenDocument texts: the body with tracked changes accepted, less notes, headers and comments."""

import re
from typing import Any

from lxml import etree

from compbench.corpus.archives import zip_members
from compbench.corpus.document import Extract
from compbench.corpus.files import Unreadable
from compbench.corpus.formats.markup import Dialect, joined, names, parse_xml, running_text, tag_of
from compbench.corpus.formats.source import Source

_WORD_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_ASIDES = ("{*}del", "{*}moveFrom", "{*}txbxContent", "{*}pPr")
_ODT = Dialect(
    paragraphs=names("p h"),
    lines=names("line-break"),
    skipped=names(
        "automatic-styles scripts note annotation tracked-changes frame custom-shape table-of-content "
        "alphabetical-index bibliography forms ruby-text number"
    ),
    around=lambda element: (" " if tag_of(element) in ("s", "tab") else "", ""),
)


def read_docx(source: Source) -> list[Extract]:
    root = _body(source, r"word/document\d*\.xml", "a Word document")
    etree.strip_elements(root, *_WORD_ASIDES)
    paragraphs = (
        "".join(
            node.text or "" if tag_of(node) == "t" else _WORD_MARKS.get(tag_of(node), "") for node in p.iter()
        )
        for p in root.iter("{*}p")
    )
    return source.whole(joined(paragraphs))


def read_odt(source: Source) -> list[Extract]:
    return source.whole(running_text(_body(source, r"content\.xml", "an OpenDocument text"), _ODT))


def _body(source: Source, pattern: str, kind: str) -> Any:
    parts = [part for part in zip_members(source.name, source.data) if re.fullmatch(pattern, part.name)]
    data = parts[0].read() if parts else b""
    if b"<" not in data[:8]:
        raise Unreadable(source.name, f"not {kind}, or locked by a password")
    return parse_xml(source.name, data)
