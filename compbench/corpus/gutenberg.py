"""Project Gutenberg's header and licence, which would make all its books look alike."""

import re

_FLAGS = re.IGNORECASE | re.MULTILINE
_START = re.compile(
    r"^ *\*{3} ?START OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG(?:[^*]{0,300}\*{3}|.*)"
    r"|^\*END\*? ?THE SMALL PRINT.*",
    _FLAGS,
)
_END = re.compile(r"^ *(?:\*{3} ?)?END OF (?:TH(?:E|IS) )?(?:COPYRIGHTED )?PROJECT GUTENBERG", _FLAGS)
_CREDITS = re.compile(
    r"\s*(?:Produced by|(?:This )?E-?text (?:was )?(?:prepared|produced) by)(?:.+\n){1,6}\n"
)
#: The header and the licence are each shorter than this.
_REACH = 40_000


def without_gutenberg(text: str) -> str:
    head, tail = text[:_REACH], text[-_REACH:]
    if not any(word in part for word in ("Gutenberg", "GUTENBERG") for part in (head, tail)):
        return text
    start = _START.search(head)
    begin = start.end() if start else 0
    if start and (thanks := _CREDITS.match(text, begin)):
        begin = thanks.end()
    end = _END.search(text, max(begin, len(text) - _REACH))
    return text[begin : end.start() if end else None].strip("\n") if start or end else text
