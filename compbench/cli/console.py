"""Where the command line prints. Nothing printed here is read as markup or as an escape sequence."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType

from compbench.api.settings import OnProgress
from compbench.storage.text import duration, printable

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_LOG_EVERY_SECONDS = 20


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def say(item: RenderableType) -> None:
    """Print a sentence, or a table from `compbench.reports`."""
    if isinstance(item, str):
        out.print(_lines(item), soft_wrap=True)
    else:
        out.print(item)


def complain(message: str) -> None:
    err.print(f"Error: {_lines(message)}", style="red", soft_wrap=True)


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A bar on a terminal; in a log, a line now and then."""
    if not out.is_terminal:
        logged = time.monotonic()

        def log(label: str, share: float, seconds_left: float) -> None:
            nonlocal logged
            if time.monotonic() - logged > _LOG_EVERY_SECONDS:
                logged = time.monotonic()
                err.print(f"{printable(label)}: {_status(share, seconds_left)}", soft_wrap=True)

        yield log
        return

    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    label_column, status = (
        TextColumn(text, markup=False) for text in ("{task.description}", "{task.fields[status]}")
    )
    with Progress(SpinnerColumn(), label_column, BarColumn(), status, console=out, transient=True) as bar:
        task = bar.add_task("Preparing", total=None, status="")
        yield lambda label, share, seconds_left: bar.update(
            task,
            description=printable(label),
            total=1.001,
            completed=share,
            status=_status(share, seconds_left),
        )


def _status(share: float, seconds_left: float) -> str:
    return f"{share:.0%} of the run, about {duration(math.ceil(seconds_left))} left" if seconds_left else ""
