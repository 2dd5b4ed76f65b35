"""Where the command line prints. Nothing printed here is read as markup or as an escape sequence."""

import re

from rich.console import Console, RenderableType

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def say(item: RenderableType) -> None:
    """Print a sentence, or a table from `compbench.reports`."""
    if isinstance(item, str):
        out.print(_printable(item), soft_wrap=True)
    else:
        out.print(item)


def complain(message: str) -> None:
    err.print(f"Error: {_printable(message)}", style="red", soft_wrap=True)
