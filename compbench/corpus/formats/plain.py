"""Files without markup: plain text, CoNLL-U and FASTA."""

import re

from compbench.corpus.document import Extract
from compbench.corpus.formats.chats import whatsapp_speakers
from compbench.corpus.formats.signatures import mail_start
from compbench.corpus.formats.source import Source
from compbench.corpus.formats.treebanks import conllu_text
from compbench.corpus.limits import check_records


def read_plain(source: Source) -> list[Extract]:
    """Mail programs save without a suffix, and WhatsApp as .txt."""
    if mail_start(source.data) is not None:
        from compbench.corpus.formats.mail import read_message

        return read_message(source)
    return whatsapp_speakers(source) or read_as_it_is(source)


def read_as_it_is(source: Source) -> list[Extract]:
    return [Extract(source.name, "", source.text, metadata=source.metadata)]


def read_conllu(source: Source) -> list[Extract]:
    return [Extract(source.name, "", conllu_text(source.name, source.text), source.text, source.metadata)]


def read_fasta(source: Source) -> list[Extract]:
    """A document for each record, named by the first word of its header."""
    check_records(source.name, source.data.count(b">"))
    above, *records = re.split(r"^[ \t]*>", re.sub(r"(?m)^;.*", "", source.text), flags=re.MULTILINE)
    if not records:
        return source.whole("".join(above.split()))
    if above.strip():
        source.notes.leave_out(f"the top of {source.name}", "above the first FASTA header")
    extracts = []
    for number, record in enumerate(records, 1):
        header, _, sequence = record.partition("\n")
        name = f"{source.name}/{next(iter(header.split()), number)}" if len(records) > 1 else source.name
        extracts.append(Extract(name, "", "".join(sequence.split()), metadata=source.metadata))
    return extracts
