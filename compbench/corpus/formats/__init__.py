"""The documents in one file. Its suffix says which reader gets it, unless its content says otherwise."""

from dataclasses import replace
from importlib import import_module

from compbench.corpus.document import Document, Extract
from compbench.corpus.files import File, Unreadable
from compbench.corpus.formats.chats import is_telegram
from compbench.corpus.formats.signatures import suffix_by_content
from compbench.corpus.formats.source import Source
from compbench.corpus.limits import DOCUMENT_BYTES, TABLE_BYTES
from compbench.corpus.notes import Notes
from compbench.corpus.own_output import is_model
from compbench.corpus.reading import Reading

#: Each reader, as its module and function, since a module's libraries load only when it is needed.
_SUFFIXES = {
    "plain.read_plain": ".txt .text",
    "plain.read_conllu": ".conllu .conll",
    "plain.read_fasta": ".fasta .fa .fna .faa .ffn .fas",
    "web.read_html": ".html .htm .xhtml",
    "web.read_markdown": ".md .markdown",
    "books.read_xml": ".xml .tei .fb2",
    "books.read_epub": ".epub",
    "office.read_docx": ".docx",
    "office.read_odt": ".odt",
    "rtf.read_rtf": ".rtf",
    "latex.read_latex": ".tex .latex .ltx",
    "pdf.read_pdf": ".pdf",
    "mail.read_message": ".eml",
    "mail.read_mailbox": ".mbox .mbx",
    "chats.read_telegram": ".json",
}
_READERS = {"": "plain.read_plain"} | {
    suffix: reader for reader, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}
#: Some of these would decode, and their markup would pass for text, so not even --include admits them.
_UNSUPPORTED = frozenset(
    {".doc", ".mobi", ".azw3", ".djvu", ".pages", ".ps", ".fodt", ".msg", ".emlx", ".pst", ".mht", ".mhtml"}
)


def is_document(file: File) -> bool:
    if file.suffix != ".json":
        return not file.suffix or has_known_suffix(file)
    try:
        return is_telegram(file.read(TABLE_BYTES))
    except Unreadable:
        return False


def has_known_suffix(file: File) -> bool:
    return bool(file.suffix) and (file.suffix in _READERS or _is_zipped_fb2(file))


def refusal_of(suffix: str) -> str:
    """Why a file that is no document is not read."""
    if suffix in _UNSUPPORTED:
        return "a format that is not read; save it as text, docx, PDF or eml"
    return "an unknown format; if it is plain text, rename it to .txt or name it in --include"


def size_limit(file: File) -> int:
    """A mailbox or an export of chats is a whole corpus."""
    return TABLE_BYTES if file.suffix in (".mbox", ".mbx", ".json") else DOCUMENT_BYTES


def extracts_of(file: File, reading: Reading, notes: Notes) -> list[Extract]:
    data = file.stored() if reading.as_stored else file.read(size_limit(file))
    if is_model(data):
        raise Unreadable(file.name, "a saved compbench model")
    if reading.as_stored:
        return [Extract(file.name, "", data.decode("latin-1"))]
    module, function = _reader(file, data, reading).split(".")
    read = getattr(import_module(f"{__name__}.{module}"), function)
    extracts: list[Extract] = read(Source(file.name, data, reading.encoding, notes))
    return [replace(extract, medium="mailbox") for extract in extracts] if file.in_maildir else extracts


def document_of(file: File, reading: Reading, author: str = "", notes: Notes | None = None) -> Document:
    """A file that has to be one text."""
    extracts = extracts_of(file, reading, notes or Notes())
    if len(extracts) != 1:
        raise Unreadable(file.name, f"it holds {len(extracts):,} texts, and one is needed here")
    return replace(extracts[0], author=author)


def _reader(file: File, data: bytes, reading: Reading) -> str:
    if _is_zipped_fb2(file):
        return "books.read_zipped_fb2"
    suffix = file.suffix
    if suffix in ("", ".txt", ".text", ".doc"):
        suffix = suffix_by_content(data) or suffix
    if suffix in _READERS:
        return _READERS[suffix]
    if reading.include and reading.includes(file.name) and suffix not in _UNSUPPORTED:
        return "plain.read_as_it_is"
    raise Unreadable(file.name, refusal_of(suffix))


def _is_zipped_fb2(file: File) -> bool:
    return file.name.lower().endswith(".fb2.zip")
