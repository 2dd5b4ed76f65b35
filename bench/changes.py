"""What an edition, a scanner or a mail program does to a text, for bench/verdicts.py.

A change takes a text and, for a questioned one, a known text of the changed candidate.
"""

import random
import re
import unicodedata

FOOTER = (
    "\n\nThis message and any attachments are confidential and meant solely for the addressee. If you have "
    "received it in error, please notify the sender at once and delete it from your system. Any use, copying "
    "or disclosure is prohibited. The company accepts no liability for any damage caused by this message."
)


def replacing(pairs, share=1.0):
    """Each match of a pattern is replaced with this chance."""

    def change(text, _):
        draw = random.Random(len(text))
        for pattern, new in pairs.items():
            text = re.sub(pattern, lambda found, new=new: new if draw.random() < share else found[0], text)
        return text

    return change


def quoting(text, source):
    quoted = source and source[len(source) // 100 :][:500].replace("\n", "\n> ")
    return f"> {quoted}\n\n{text}" if source else text


def look_alikes(text, _):
    latin, cyrillic = "aeopc", "аеорс"
    old, new = (cyrillic, latin) if text.count("е") > text.count("e") else (latin, cyrillic)
    return text.translate(str.maketrans(old, new))


def without_accents(text, _):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


CHANGES = {
    "none": lambda text, _: text,
    "footer": lambda text, _: text + FOOTER,
    "quotation": quoting,
    "capitals": lambda text, _: text.upper(),
    "long-s": replacing({"fi": "ﬁ", "fl": "ﬂ", r"s(?=\w)": "ſ"}),
    "soft-hyphens": replacing({r"(?<=\w\w\w)(?=\w\w\w)": "\u00ad"}, 0.4),
    "look-alikes": look_alikes,
    "full-width": lambda text, _: text.translate({point: point + 0xFEE0 for point in range(33, 127)}),
    "old-letters": replacing(
        {r"(?<=\w)v(?=\w)": "u", r"\bu": "v", "j": "i", "(?<=[вдлмнст])е": "ѣ", "и(?=[аеийоюя])": "і"}
        | {r"(?<=[бвгджзклмнпрстфх])\b": "ъ"}
    ),
    "ocr": replacing({"m": "rn", "l": "1", "h": "b", "e": "c", "и": "н", "п": "н", "о": "0"}, 0.1),
    # These may be an author's own.
    "lower-case": lambda text, _: text.lower(),
    "no-accents": without_accents,
    "no-punctuation": lambda text, _: re.sub(r"[^\w\s]", "", text),
}
