"""E-mail, through the standard library's parser: a document for each message, by its sender."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import parseaddr
from itertools import chain
from typing import cast

from compbench.corpus.decoding import decode, guess_encoding, tidy_text
from compbench.corpus.document import Extract
from compbench.corpus.files import Unreadable
from compbench.corpus.formats.replies import typed_text
from compbench.corpus.formats.signatures import mail_start
from compbench.corpus.formats.source import Source
from compbench.corpus.limits import MAIL_DEPTH, check_records, check_size, too_deep

_HEADER_LENGTH = 2000
#: A line of a body may begin with "From" too, but with no time or address in it, or no header below it.
_SEPARATOR = re.compile(rb"^From (?=.*(?:\d:\d\d|@)|\S+\s*$).*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
#: Lists and services send many people's mail from one address.
_RELAYED = re.compile(r" via .*| \(via .*", re.IGNORECASE)
_SHARED_ADDRESS = re.compile(r"no-?reply|^notifications?@")
_QUOTED = (
    "//blockquote | //*[contains(@class, 'gmail_quote') or contains(@class, 'yahoo_quoted') "
    "or contains(@class, 'protonmail_quote') or contains(@class, 'moz-cite-prefix') "
    "or contains(@class, 'signature') or contains(@id, 'ignature')]"
)


class _Headers(Compat32):
    """The older policy is several times faster. Some headers take time by the square of their length."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:_HEADER_LENGTH]


def read_message(source: Source) -> list[Extract]:
    data = _content(source)
    return read_mailbox(source) if data.startswith(b"From ") else [_message(source, source.name, data)]


def read_mailbox(source: Source) -> list[Extract]:
    data = _content(source)
    check_records(source.name, data.count(b"\nFrom "))
    above, *messages = _SEPARATOR.split(data)
    if not messages:
        return [_message(source, source.name, above)] if above else source.whole("")
    if above:
        source.notes.leave_out(f"the top of {source.name}", "above the first message")
    extracts = []
    for number, message in enumerate(messages, 1):
        name = f"{source.name}/{number}" if len(messages) > 1 else source.name
        try:
            extracts.append(
                replace(_message(source, name, _ESCAPED_FROM.sub(rb"\1", message)), medium="mailbox")
            )
        except Unreadable as fault:
            source.notes.leave_out(name, fault.reason)
    return extracts


def _content(source: Source) -> bytes:
    data = source.data.removeprefix(codecs.BOM_UTF8)
    data = data if b"\n" in data else data.replace(b"\r", b"\n")
    return data.split(b"\n", mail_start(data) or 0)[-1].lstrip()


def _message(source: Source, name: str, data: bytes) -> Extract:
    check_size(name, len(data))
    try:
        message = BytesParser(policy=_Headers()).parsebytes(data)
    except RecursionError:
        raise too_deep(name, "parts", MAIL_DEPTH) from None
    if not any(header in message for header in ("From", "Subject", "Content-Type")):
        raise Unreadable(name, "it does not start with a mail's headers; save it again from the mail program")
    sender, address = _sender(source, message)
    bodies = [_body(source, name, part) for part in _typed_parts(name, message, 0)]
    if not bodies or bodies[0].lstrip().startswith("-----BEGIN PGP MESSAGE"):
        raise Unreadable(name, "a mail with only attachments, or an encrypted one")
    subject = re.sub(r"(?i)^((re|fwd?|aw|wg): *)+", "", _words(source, message.get("Subject", "")))
    text = typed_text("\n".join(bodies), sender)
    return Extract(name, sender, text, metadata={"sender": address, "subject": subject}, person=address)


def _sender(source: Source, message: Message) -> tuple[str, str]:
    """The name, and the address. A name alone is no proof of who wrote."""
    # Archives of lists hide an address as "ann at example.org (Ann Lee)".
    header = re.sub(r"^(\S+) at (\S+\.\S+)", r"\1@\2", " ".join(message.get("From", "").split()))
    # A comma or a bracket in a name that is not quoted would end it.
    usual = re.fullmatch(r"([^<>]*)<([^<>]*@[^<>]*)>", header)
    name, address = (usual[1], usual[2]) if usual else parseaddr(re.sub(r"\(+", "(", header))
    name, address = _words(source, name).replace("\\", ""), _words(source, address).lower()
    if "@" not in address:
        return _words(source, header), ""
    own = _RELAYED.sub("", name).strip("\"' ")
    if _RELAYED.search(name) or _SHARED_ADDRESS.search(address):
        address = f"{own} via {address}"
    return own or address, address


def _words(source: Source, header: str) -> str:
    """Bytes beyond ASCII are not allowed in a header, and are common."""
    if not header.isascii():
        data = header.encode("ascii", "surrogateescape")
        header = data.decode(source.encoding or guess_encoding(data)[0] or "utf-8", "replace")
    elif "=?" in header:
        with suppress(HeaderParseError, LookupError, ValueError):
            header = str(make_header(decode_header(header)))
    return " ".join(tidy_text(header).split())


def _typed_parts(name: str, part: Message, depth: int) -> Iterator[Message]:
    if depth > MAIL_DEPTH:
        raise too_deep(name, "parts", MAIL_DEPTH)
    if part.get_content_disposition() == "attachment" or (depth and part.get_filename()):
        return
    if part.get_content_type() in ("text/plain", "text/html"):
        yield part
    elif part.get_content_maintype() == "multipart" and part.is_multipart():
        children = [
            list(_typed_parts(name, child, depth + 1)) for child in cast(list[Message], part.get_payload())
        ]
        if part.get_content_subtype() == "alternative":
            # The plainest comes first, and some programs leave it empty.
            children = [parts for parts in children if any(_payload(one).strip() for one in parts)][:1]
        yield from chain.from_iterable(children)


def _payload(part: Message) -> bytes:
    return cast(bytes, part.get_payload(decode=True))


def _body(source: Source, name: str, part: Message) -> str:
    data = _payload(part)
    text = decode(name, data, _charset(part, data) or source.encoding, source.notes)[0]
    if part.get_content_subtype() == "html":
        return _html_body(name, text)
    if str(part.get_param("format", "")).lower() == "flowed":
        # A space at a line's end marks a break that the program made.
        joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
        lines = (
            line if line.startswith((">", "-- ")) else line.removeprefix(" ") for line in text.split("\n")
        )
        return "".join(
            line[:-1] + joint if line.endswith(" ") and not line.startswith((">", "-- ")) else f"{line}\n"
            for line in lines
        )
    return text


def _charset(part: Message, data: bytes) -> str | None:
    """The declared one. Programs put ASCII or Latin-1 by default, so those say little."""
    try:
        declared = codecs.lookup(part.get_content_charset() or "ascii").name
        "a".encode(declared)
    except (LookupError, ValueError):
        return None
    if declared in ("iso8859-1", "cp1252"):
        return guess_encoding(data, ("utf-8", "cp1252"))[0] or declared
    return (
        None
        if declared == "ascii" and not data.isascii()
        else "gb18030"
        if declared == "gb2312"
        else declared
    )


def _html_body(name: str, page: str) -> str:
    """With each quotation as the `>` of a plain mail."""
    from compbench.corpus.formats.markup import running_text
    from compbench.corpus.formats.web import HTML, parse_html

    root = parse_html(name, page)
    for quotation in root.xpath(_QUOTED):
        quotation.clear(keep_tail=True)
        quotation.tag, quotation.text = "p", ">"
    return tidy_text(running_text(root, HTML))
