"""What the sender of a mail typed: its body without quoted and forwarded mail, and without a signature."""

import re

#: Nothing from here on was typed for this mail.
_END = re.compile(
    r"^(?:--$"
    r"|[ \t]*-{2,} ?(?:Original (?:Message|Appointment)|Forwarded (?:message|by)|Ursprüngliche Nachricht"
    r"|Weitergeleitete Nachricht|Message (?:d.origine|transféré)|Mensaje (?:original|reenviado)"
    r"|Messaggio (?:originale|inoltrato)|Původní (?:zpráva|e-mail)|Исходное сообщение"
    r"|Пересылаемое сообщение|Oorspronkelijk bericht|原始邮件|next part|BEGIN PGP SIGNATURE)"
    r"|Begin forwarded message:|Anfang der weitergeleiteten Nachricht:"
    # Outlook repeats the headers of the mail below, where others mark its lines.
    r"|\*?(?:From|Von|De|Da|Van|Od|Från|Fra|От|От кого|发件人|差出人) ?[:：].*\n(?:.*\n){0,2}?"
    r"\*?(?:Sent|Date|To|Gesendet|Datum|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Odesláno|Wysłano|Skickat"
    r"|Sendt|Отправлено|Дата|发送时间|送信日時) ?[:：]"
    r"|_{20,} *\n(?=(?:.*\n){0,8}?.*(?:mailing list|unsubscribe))"
    r"|(?:CONFIDENTIALITY NOTICE|DISCLAIMER):"
    r"|This (?:e-?mail|message),? (?:and|including) any (?:attach|files)"
    r")",
    re.IGNORECASE | re.MULTILINE,
)
_DEVICE = re.compile(
    r"^(?:Sent (?:from|with) (?:my (?:i[Pp]\w+|Android|Samsung|Galaxy|BlackBerry|mobile|\w*phone)"
    r"|Mail for|Outlook|Yahoo|Proton)|Get Outlook for|Von meinem \w+ gesendet|Envoyé de mon "
    r"|Enviado desde mi |Отправлено (?:с iP|из (?:мобильной )?[Пп]очты)).{0,60}$|^_{20,}\s*\Z",
    re.MULTILINE,
)
_ARMOUR = re.compile(r"\A\s*-----BEGIN PGP SIGNED MESSAGE-----\n(?:.+\n)*\n")
_WROTE = (
    r"(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napsal|napisał|пишет|писал"
    r"|写道)"
)
#: A mail program's line above a quotation has an address or a time in it, or is only a name and a verb.
_ATTRIBUTION = re.compile(
    rf"(?:(?=.*(?:\w@\w|\d:\d\d|\d{{4}}.*{_WROTE})).*|(?:\S+ ){{1,4}}{_WROTE}\S*) ?[:：]"
)
_OPENS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den|Dne|W dniu|In article|\w\w,) .*\d")
#: The same, above an earlier mail whose lines are not marked.
_UNMARKED = re.compile(
    rf"^(?:On|Am|Le|El) .{{0,60}}\d:\d\d.{{0,150}}\n?.{{0,150}}{_WROTE}.{{0,80}}: *$", re.M
)
_SIGNATURE_LINES, _SIGNATURE_WIDTH = 8, 60


def typed_text(body: str, sender: str) -> str:
    lines: list[str] = []
    for line in map(str.rstrip, _ARMOUR.sub("", body).split("\n")):
        if line.lstrip().startswith(">"):
            _drop_attribution(lines)
            lines.append(">")
        else:
            lines.append(line)
    text = "\n".join("" if line == ">" else line for line in lines)
    for end in (_END, _UNMARKED):
        text = text[: found.start()] if (found := end.search(text)) else text
    text = _without_card(_DEVICE.sub("", text).rstrip(), sender)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _drop_attribution(lines: list[str]) -> None:
    while lines and not lines[-1]:
        lines.pop()
    # A long one is wrapped.
    wrapped = (
        len(lines) > 1 and _OPENS_ATTRIBUTION.match(lines[-2]) and not _OPENS_ATTRIBUTION.match(lines[-1])
    )
    count = 2 if wrapped else 1
    text = " ".join(line.strip() for line in lines[-count:])
    if len(text) < 300 and _ATTRIBUTION.fullmatch(text):
        del lines[-count:]


def _without_card(text: str, sender: str) -> str:
    """A signature with no `--` above it: the sender's full name, and short lines of titles and addresses."""
    name = set(re.findall(r"\w\w+", sender.casefold()))
    lines = text.split("\n")
    for at in reversed(range(max(1, len(lines) - _SIGNATURE_LINES), len(lines))):
        if len(lines[at]) > _SIGNATURE_WIDTH or re.match(r"P\.? ?S\b", lines[at]):
            break
        words = set(re.findall(r"\w\w+", lines[at].casefold()))
        if at < len(lines) - 1 and len(name) > 1 and name <= words and len(words) <= len(name) + 2:
            return "\n".join(lines[:at])
    return text
