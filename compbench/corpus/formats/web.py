"""HTML and Markdown."""

import re
from typing import Any

from lxml import etree

from compbench.corpus.document import Extract
from compbench.corpus.files import Unreadable
from compbench.corpus.formats.markup import Dialect, names, running_text, tag_of
from compbench.corpus.formats.source import Source
from compbench.corpus.limits import HTML_DEPTH, too_deep

#: What EPUB, ARIA and the usual converters call the parts of a page that are not its running text.
_APPARATUS = names(
    "pagenum pagebreak noteref footnote footnotes endnote endnotes rearnote rearnotes toc landmarks "
    "cover titlepage halftitlepage copyright-page colophon imprint footnote-ref sdfootnoteanc sdfootnote "
    "pg-boilerplate"
)


def _is_apparatus(element: Any) -> bool:
    if not element.attrib:
        return False
    kinds = f"{element.get('epub:type', '')} {element.get('role', '').replace('doc-', '')}".split()
    # LibreOffice's page header and footer, and pandoc's byline.
    if tag_of(element) == "div" and element.get("title") in ("header", "footer"):
        return True
    if element.get("hidden") is not None or element.get("id") == "title-block-header":
        return True
    # A class is free text, so it counts only if it says nothing else.
    return not _APPARATUS.isdisjoint([*kinds, element.get("class")])


# The head is not skipped whole: where a page has no <body> tag, the parser puts HTML5's elements there.
HTML = Dialect(
    paragraphs=names(
        "p div h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl dd dt table hr center section article main header "
        "footer aside figure figcaption address details summary"
    ),
    lines=names("br li tr td th"),
    skipped=names("title script style noscript template nav svg select button iframe rt xml"),
    is_apparatus=_is_apparatus,
)
#: Browsers read on after these, and the parser does not.
_ENDS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
#: XHTML may close these at once. In HTML they would stay open, and take in the rest of the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b[^<>]*/>", re.IGNORECASE)
_TELEGRAM_PAGE = '<div class="message default clearfix'

_MARKDOWN_TAGS = (HTML.paragraphs | HTML.lines) | names(
    "a abbr b big cite code del em font i img ins kbd mark q rp rt ruby s small span strike strong sub sup "
    "tbody tfoot thead caption tt u wbr"
)
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*|!--)")
_FRONT_MATTER = re.compile(r"\A\s*--- *\n[\w-]+:.*?\n(---|\.\.\.) *\n", re.DOTALL)


def read_html(source: Source) -> list[Extract]:
    if _TELEGRAM_PAGE in source.text:
        raise Unreadable(source.name, "a Telegram chat saved as HTML; export it as JSON")
    return source.whole(html_text(source.name, source.text))


def read_markdown(source: Source) -> list[Extract]:
    from markdown_it import MarkdownIt

    # Indented paragraphs are far more common in prose than indented code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    for kind in ("html_inline", "html_block"):
        parser.add_render_rule(kind, lambda _, tokens, at, *rest: _stray_tags_as_text(tokens[at].content))
    return source.whole(html_text(source.name, parser.render(_FRONT_MATTER.sub("", source.text))))


def html_text(name: str, page: str) -> str:
    return running_text(parse_html(name, page), HTML)


def parse_html(name: str, page: str) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(_SELF_CLOSED.sub("", _ENDS.sub("", page)).encode("utf-8", "replace"), parser)
    # Past its depth the parser drops the rest of the page and raises nothing.
    if "depth" in str(parser.error_log.filter_from_fatals()):
        raise too_deep(name, "tags", HTML_DEPTH)
    return etree.Element("html") if root is None else root


def _stray_tags_as_text(markup: str) -> str:
    """A tag that formats nothing and is not closed on the spot is one that the author writes about."""
    closed = {name.lower() for slash, name in _TAG.findall(markup) if slash}
    opened = {name.lower() for slash, name in _TAG.findall(markup) if not slash}
    real = _MARKDOWN_TAGS | (opened & closed) | ({"!--"} if "-->" in markup else set())
    return _TAG.sub(lambda tag: tag[0] if tag[2].lower() in real else f"&lt;{tag[0][1:]}", markup)
