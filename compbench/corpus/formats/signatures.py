"""Formats that show themselves in their first bytes. A pipe has no name, and Word calls RTF files .doc."""

import re

_SIGNATURES = {
    ".pdf": rb"%PDF-\d",
    ".rtf": rb"\s*\{\\rtf\d",
    ".epub": rb"PK.{28}mimetypeapplication/epub",
    ".odt": rb"PK.{28}mimetypeapplication/vnd\.oasis\.opendocument\.text",
    ".docx": rb"PK.*word/document",
    ".html": rb"\s*(<\?xml[^>]*>\s*)?<(?i:!doctype html|html[\s>])",
    ".xml": rb"\s*<(\?xml |TEI\b|FictionBook\b)",
    ".tex": rb"(\s|[%\\][^\n]*\n)*?\\documentclass\b",
    ".ps": rb"%!PS",
}
_SIGNATURE = re.compile(b"|".join(b"(?P<%s>%s)" % (s[1:].encode(), p) for s, p in _SIGNATURES.items()), re.S)
_BOM = b"\xef\xbb\xbf\xfe\xff"
_HEADERS = re.compile(rb"^(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*+){2,}+", re.MULTILINE)
_SENDER = re.compile(rb"^From:.*(@| at )", re.IGNORECASE | re.MULTILINE)
_ANY_HEADER = re.compile(rb"^(Subject|Date|To):", re.IGNORECASE | re.MULTILINE)
_TECHNICAL_HEADER = re.compile(rb"^(Message-ID|MIME-Version|Content-Type|Received):", re.IGNORECASE | re.M)
#: How far down the headers may start, under a title that someone added.
_TITLE_BYTES = 300


def suffix_by_content(data: bytes) -> str | None:
    signature = _SIGNATURE.match(data[:4096] if data.startswith(b"PK") else _as_ascii(data[:4096]))
    return f".{signature.lastgroup}" if signature else None


def mail_start(data: bytes) -> int | None:
    """The line where a mail's headers start. A story may quote a mail, but not its technical headers."""
    if b":" not in data[:_TITLE_BYTES]:
        return None
    head = _as_ascii(data[:65536]).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    starts = (found.end() for found in re.finditer(rb"\A|\n", head[:_TITLE_BYTES]))
    for headers in filter(None, (_HEADERS.match(head, start) for start in starts)):
        above = head[: headers.start()]
        is_mail = _TECHNICAL_HEADER.search(headers[0]) or (
            not above.strip() and _ANY_HEADER.search(headers[0])
        )
        if is_mail and _SENDER.search(headers[0]):
            return above.count(b"\n")
    return None


def _as_ascii(head: bytes) -> bytes:
    """Without its mark and its zeros, UTF-16 starts like any other text."""
    return head.lstrip(_BOM).replace(b"\0", b"")
