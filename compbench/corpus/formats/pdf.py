"""A PDF's text layer, through PDFium, as lines with their places on the page."""

import re
from typing import Any

from compbench.corpus.document import Extract
from compbench.corpus.files import Unreadable
from compbench.corpus.formats.confined import confined
from compbench.corpus.formats.pages import TypesetLine, flowing_text, without_running_heads
from compbench.corpus.formats.source import Source

#: PDFium puts one of these for a hyphen that ends a line, and no line end after it.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\\s{_HYPHENS}][^\\r\\n{_HYPHENS}]*[{_HYPHENS}]?")
_PLAIN = str.maketrans(
    {**dict.fromkeys(_HYPHENS, "-"), "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
#: A page with a picture and less text than this is a scan, perhaps with a stamp on it.
_STAMP = 100


def read_pdf(source: Source) -> list[Extract]:
    text, has_scans = confined(_text, source.name, source.data)
    if has_scans:
        source.notes.mention(source.name, "Some pages of {} are pictures, and any text in those is not read.")
    return source.whole(text)


def _text(name: str, data: bytes) -> tuple[str, bool]:
    import pypdfium2

    pages, scans = [], 0
    try:
        with pypdfium2.PdfDocument(data) as document:
            for page in document:
                pages.append(_lines(page))
                if sum(len(line.text) for line in pages[-1]) < _STAMP:
                    scans += any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
    except pypdfium2.PdfiumError as error:
        reason = "locked by a password" if "password" in str(error) else "damaged, or not a PDF"
        raise Unreadable(name, reason) from None
    text = flowing_text(without_running_heads(pages))
    if not text or scans == len(pages):
        raise Unreadable(name, "a scan, or a PDF with no text layer; run OCR on it first")
    text, unknown = _NO_CHARACTER.subn("", text)
    if 20 * unknown > len(text):
        raise Unreadable(name, "its fonts do not say which letters they draw; run OCR on it first")
    return text, scans > 0


def _lines(page: Any) -> list[TypesetLine]:
    from pypdfium2 import raw

    layer, lines = page.get_textpage(), []
    _, bottom, _, top = page.get_bbox()
    text, place, units = layer.get_text_range(), 0, 0
    for found in _LINE.finditer(text):
        # PDFium counts in UTF-16 units.
        start = units + len(text[place : found.start()].encode("utf-16-le")) // 2
        content = found[0].rstrip()
        place, units = found.start() + len(content), start + len(content.encode("utf-16-le")) // 2
        first, last = (max(0, raw.FPDFText_GetCharIndexFromTextIndex(layer, at)) for at in (start, units - 1))
        if not all(_is_artifact(raw.FPDFText_GetTextObject(layer, end)) for end in (first, last)):
            left, low, _, high = layer.get_charbox(first, loose=True)
            right = layer.get_charbox(last, loose=True)[2]
            lines.append(
                TypesetLine(content.translate(_PLAIN), left, right, top - high, low - bottom, high - low)
            )
    return lines


def _is_artifact(drawn: Any) -> bool:
    """A tagged PDF says itself what is only on the page for its layout."""
    import ctypes

    from pypdfium2 import raw

    for number in range(raw.FPDFPageObj_CountMarks(drawn) if drawn else 0):
        name, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(drawn, number), name, ctypes.sizeof(name), length)
        if bytes(name).decode("utf-16-le", "replace").rstrip("\0") == "Artifact":
            return True
    return False
