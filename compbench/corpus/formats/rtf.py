"""RTF, through striprtf."""

import re

from compbench.corpus.document import Extract
from compbench.corpus.files import Unreadable
from compbench.corpus.formats.confined import confined
from compbench.corpus.formats.source import Source

#: What to change so that striprtf gives the typed text alone. An escaped backslash stays.
_REWRITES = {
    "\\\\": "\\\\",
    # Deleted text becomes a group to ignore.
    "\\deleted": "\\*",
    # With a space, a link is not recognised, and so its address is not added to its text.
    "\\field": "\\field ",
    "\\cell": "\\par",
    "\\nestcell": "\\par",
    "\\par": "\\par\\par",
}
_CONTROL = re.compile(r"\\\\|\\(?:deleted|cell|nestcell|par)\b|\\field(?=\{)")
_PICTURE = re.compile(r"(?<=[\s}])[0-9a-fA-F\r\n]{256,}")


def read_rtf(source: Source) -> list[Extract]:
    if b"{\\rtf" not in source.data[:16]:
        raise Unreadable(source.name, "not RTF")
    # RTF is ASCII, with escapes. Some programs leave other bytes bare, and those need decoding.
    content = source.data.decode("latin-1") if b"\\bin" in source.data else source.text
    return source.whole(confined(_text, source.name, content))


def _text(name: str, content: str) -> str:
    from striprtf.striprtf import remove_pict_groups, rtf_to_text

    content = _PICTURE.sub("", remove_pict_groups(content))
    text: str = rtf_to_text(_CONTROL.sub(lambda word: _REWRITES[word[0]], content))
    # A character beyond U+FFFF is written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "\n\n".join(filter(None, (paragraph.strip() for paragraph in text.split("\n\n"))))
