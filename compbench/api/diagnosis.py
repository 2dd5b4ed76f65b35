"""The ending that `inspect`, `audit` and `distances` share."""

from collections.abc import Callable, Mapping
from pathlib import Path

from compbench.api.report import Say
from compbench.corpus import Corpus
from compbench.reports.html import render
from compbench.reports.page import Page
from compbench.reports.wording import counted
from compbench.storage.folder import REPORT, ResultFolder


def announce(corpus: Corpus, say: Say) -> None:
    authors = f" by {counted(len(corpus.authors), 'author')}" if corpus.authors else ""
    for sentence in (
        f"Read {corpus.name}: {counted(len(corpus.documents), 'document')}{authors}.",
        *corpus.notes,
    ):
        say(sentence)


def finish(
    folder: ResultFolder, corpus: Corpus, record: Mapping[str, object], page_of: Callable[[Path], Page]
) -> Page:
    """The page is made from the saved folder, just as `compbench report` makes it."""
    record = {"corpus": {"name": corpus.name, "fingerprint": corpus.fingerprint}, **record}
    folder.record(record, finished=False)
    page = page_of(folder.path)
    folder.write(REPORT, render(page))
    folder.record(record)
    return page
