"""What a reading has to tell the user."""

from collections import defaultdict
from collections.abc import Sequence

_NAMED = 8


def some(names: Sequence[str], most: int = _NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class Notes:
    def __init__(self) -> None:
        self._remarks: list[str] = []
        self._mentioned: dict[str, dict[str, None]] = defaultdict(dict)
        self._left_out: dict[str, list[str]] = defaultdict(list)

    def add(self, sentence: str) -> None:
        self._remarks.append(sentence)

    def mention(self, name: str, sentence: str) -> None:
        """One sentence for all the names that it is said of. They stand for its `{}`."""
        self._mentioned[sentence][name] = None

    def leave_out(self, name: str, reason: str) -> None:
        self._left_out[reason].append(name)

    def sentences(self) -> tuple[str, ...]:
        left_out = [
            f"Left out {len(names):,} ({reason}): {some(names)}." for reason, names in self._left_out.items()
        ]
        mentions = [sentence.replace("{}", some(list(names))) for sentence, names in self._mentioned.items()]
        return tuple(dict.fromkeys(self._remarks + mentions + left_out))
