"""Exports of chats: a document for each speaker, with a line for each message that they typed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

from compbench.corpus.document import Extract
from compbench.corpus.files import Unreadable, tidy_text
from compbench.corpus.formats.source import Source
from compbench.corpus.limits import check_records

# Nothing is read from a date, so the order of its parts and the words around them need not be known.
_DATE = (
    r"(?:\d{1,4}[./\-年] ?\d{1,2}[./\-月] ?\d{1,4}[.日]?|(?:\d\d?\.? \w{3,9}\.?|\w{3,9}\.? \d\d?),? \d{4})"
)
_TIME = r"\d\d?[:.h]\d\d(?:[:.]\d\d)?"
_STAMP = re.compile(
    rf"^[ \u200e\u200f]*(?:\[(?=[^\]\n]{{0,20}}{_DATE})(?=[^\]\n]{{0,30}}{_TIME})[^\]\n]{{10,45}}\] ?"
    rf"|\[\d\d:\d\d(?::\d\d)?\] "
    rf"|{_DATE}[^\d\n]{{1,12}}{_TIME}(?:[^\d\n:]{{0,16}}? [-–]|(?:\s?[APap][Mm])?:) )",
    re.MULTILINE,
)
#: A system line has no speaker, though it may quote a colon.
_SPEAKER = re.compile(r"""(?:((?:[^:\n"“„«]|"[^:\n"]*"){1,60}):(?: |$)|<([^>\n]{1,40})> )""", re.MULTILINE)
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_PLACEHOLDER = re.compile(
    r"<[^<>\n]{4,60}>|null|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Ce message a été supprimé|Vous avez supprimé ce message"
    r"|Se eliminó este mensaje|Eliminaste este mensaje|Mensagem apagada|Questo messaggio è stato eliminato"
    r"|Данное сообщение удалено|Вы удалили данное сообщение|Missed (?:group )?(?:voice|video) call"
    r"|Waiting for this message.*|live location shared|Messages (?:and calls|to this \w+) are .*encrypt.*)\.?"
    r"|\w+: https://maps\.google\S+|POLL:\n(?s:.*)",
    re.IGNORECASE,
)
#: A file's name above its caption, the mark of an edit, and what an iPhone adds after a direction mark.
_ADDED = re.compile(
    r"\A.{1,200}\.\w{2,5} (?:\([^()\n]{4,30}\)$|• .*)|<(?:attached: |This message was edited)[^<>\n]*>"
    r"|\A<Media omitted>$|(?:\A|(?<= ))\u200e.*",
    re.MULTILINE,
)
_NOT_TYPED = ("blockquote", "pre")


class _Message(NamedTuple):
    speaker: str
    account: str
    text: str


def whatsapp_speakers(source: Source) -> list[Extract]:
    """Nothing, if the text is no chat: one opens with time stamps, and speakers follow them."""
    text = source.text
    first = _STAMP.search(text[:2000].replace("\xa0", " "))
    if not first or len(text[: first.start()].split()) > 40:
        return []
    check_records(source.name, text.count("\n"))
    entries = _STAMP.split(text.replace("\xa0", " "))[1:]
    spoken = [(found, entry) for entry in entries if (found := _SPEAKER.match(entry))]
    # A diary has time stamps too, and now and then a colon, but not the same words before it again.
    recur = 2 * len({found[0] for found, _ in spoken}) <= len(spoken)
    if len(spoken) < (0.2 if recur else 0.6) * len(entries):
        return []
    messages = (_Message(found[1] or found[2], "", _typed(entry[found.end() :])) for found, entry in spoken)
    return _by_speaker(source, messages)


def is_telegram(data: bytes) -> bool:
    data = data.replace(b"\0", b"")
    return (
        b'"messages"' in data
        and b'"from"' in data
        and re.search(rb'"type"\s*:\s*"message"', data) is not None
    )


def read_telegram(source: Source) -> list[Extract]:
    """The export of one chat, or of a whole account."""
    try:
        export = json.loads(source.text, strict=False)
        lists = (export.get(key, {}).get("list", []) for key in ("chats", "left_chats"))
        records = [record for chat in chain([export], *lists) for record in chat.get("messages", [])]
        check_records(source.name, len(records))
        return _by_speaker(source, list(_telegram_messages(records)))
    except (json.JSONDecodeError, AttributeError, KeyError, TypeError, RecursionError):
        raise Unreadable(source.name, "damaged, or not a Telegram export") from None


def _telegram_messages(records: list[dict[str, Any]]) -> Iterator[_Message]:
    for record in records:
        if record.get("type") != "service" and "forwarded_from" not in record and "via_bot" not in record:
            pieces = record.get("text") or ""
            typed = (
                piece if isinstance(piece, str) else piece["text"] * (piece.get("type") not in _NOT_TYPED)
                for piece in ([pieces] if isinstance(pieces, str) else pieces)
            )
            # A deleted account has no name.
            account = str(record.get("from_id") or "")
            yield _Message(str(record.get("from") or account), account, tidy_text("".join(typed)).strip())


def _typed(message: str) -> str:
    text = _ADDED.sub("", message).translate(_DIRECTION_MARKS).strip()
    return "" if _PLACEHOLDER.fullmatch(text) else text


def _by_speaker(source: Source, messages: Iterable[_Message]) -> list[Extract]:
    said = defaultdict(list)
    for speaker, account, text in messages:
        if text:
            # WhatsApp puts a tilde before a name that is not in the contacts.
            said[" ".join(speaker.translate(_DIRECTION_MARKS).lstrip("~").split()), account].append(text)
    if not said:
        raise Unreadable(source.name, "a chat in which nobody typed anything")
    source.notes.mention(source.name, "Read {} as a chat: each speaker's messages, without time stamps.")
    return [
        Extract(f"{source.name}/{name}", name, "\n".join(texts), None, source.metadata, account, "chat")
        for (name, account), texts in said.items()
    ]
