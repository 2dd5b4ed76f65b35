"""One file as one document, by its suffix."""

import re
from collections.abc import Callable

from compbench.corpus.document import Document
from compbench.corpus.files import File, Unreadable, decode, tidy_text
from compbench.corpus.reading import Reading

_PLAIN = frozenset({"", ".txt", ".text"})
_HTML = frozenset({".html", ".htm", ".xhtml"})
_MARKDOWN = frozenset({".md", ".markdown"})
_XML = frozenset({".xml", ".tei", ".fb2"})
_CONLLU = frozenset({".conllu", ".conll"})
_FASTA = frozenset({".fasta", ".fa", ".fna", ".faa", ".ffn", ".fas"})
_KNOWN = _PLAIN | _HTML | _MARKDOWN | _XML | _CONLLU | _FASTA | {".docx"}
#: Some of these would decode, and their markup would pass for text.
UNSUPPORTED = frozenset({".pdf", ".doc", ".rtf", ".odt", ".epub", ".mobi", ".djvu", ".pages"})


def is_document(file: File) -> bool:
    return file.suffix in _KNOWN or _is_zipped_fb2(file)


def document_of(file: File, reading: Reading, author: str = "") -> Document:
    """A file of no known format is read as plain text."""
    if reading.as_stored:
        return Document(file.name, author, file.read().decode("latin-1"))
    name, suffix = file.name, file.suffix
    if suffix in UNSUPPORTED:
        raise Unreadable(name, f"{suffix} is not read; save it as text or docx")
    if suffix == ".docx":
        from compbench.corpus.markup import docx_text

        return Document(name, author, tidy_text(docx_text(name, file.read())))
    if _is_zipped_fb2(file):
        file, suffix = _unzipped_fb2(file), ".fb2"
    source, encoding = decode(name, file.read(), reading.encoding)
    extract = _extractor(suffix)
    text = tidy_text(extract(name, source)) if extract and source.strip() else source
    return Document(name, author, text, source if suffix in _CONLLU else None, {"encoding": encoding})


def _extractor(suffix: str) -> Callable[[str, str], str] | None:
    if suffix in _HTML or suffix in _MARKDOWN or suffix in _XML:
        from compbench.corpus import markup

        return (
            markup.html_text
            if suffix in _HTML
            else markup.xml_text
            if suffix in _XML
            else markup.markdown_text
        )
    return _conllu_text if suffix in _CONLLU else _fasta_text if suffix in _FASTA else None


def _is_zipped_fb2(file: File) -> bool:
    return file.name.lower().endswith(".fb2.zip")


def _unzipped_fb2(file: File) -> File:
    from compbench.corpus.archives import zip_members

    books = [member for member in zip_members(file.name, file.read()) if member.suffix == ".fb2"]
    if not books:
        raise Unreadable(file.name, "no FB2 book inside")
    return books[0]


def _fasta_text(name: str, source: str) -> str:
    """A line for each record's sequence."""
    records = re.split(r"^[>;].*", source, flags=re.MULTILINE)
    return "\n".join(filter(None, ("".join(record.split()) for record in records)))


def _conllu_text(name: str, source: str) -> str:
    pieces = []
    for sentence in re.split(r"\n\s*\n", source.strip()):
        if not re.search(r"^\d+(\t[^\t\n]*){9}", sentence, re.MULTILINE):
            if all(line.startswith("#") for line in sentence.splitlines()):
                continue
            raise Unreadable(name, "not CoNLL-U, which has ten columns with tabs between them")
        # Parsing every token would take most of the time, and the comment already has the text.
        comment = re.search(r"^# ?text ?= ?(.+)", sentence, re.MULTILINE)
        opens = re.search(r"^# ?new(par|doc)\b", sentence, re.MULTILINE)
        pieces += ["\n\n" if opens else " ", comment[1].strip() if comment else _from_tokens(name, sentence)]
    return "".join(pieces[1:])


def _from_tokens(name: str, sentence: str) -> str:
    import conllu
    from conllu.exceptions import ParseException

    try:
        tokens = conllu.parse(sentence)[0]
    except ParseException as error:
        raise Unreadable(name, f"malformed CoNLL-U: {error}") from None
    words, covered = [], 0
    for token in tokens:
        # An id is a number, a range (1, "-", 2) for a contraction, or (1, ".", 1) for an unspoken word.
        _, kind, last = token["id"] if isinstance(token["id"], tuple) else (0, "-", token["id"] or 0)
        if kind == "-" and last > covered:
            covered = last
            words.append(token["form"] + " " * ((token.get("misc") or {}).get("SpaceAfter") != "No"))
    return "".join(words).strip()
