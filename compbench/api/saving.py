"""The ending that the commands share: save the record, and make the report from it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from compbench.corpus import Corpus
from compbench.reports.html import render
from compbench.reports.page import Page
from compbench.storage.folder import REPORT, ResultFolder


def finish(
    folder: ResultFolder, corpus: Corpus, record: Mapping[str, object], page_of: Callable[[Path], Page]
) -> Page:
    """The page is made from the saved folder, just as `compbench report` makes it."""
    record = {"corpus": corpus.summary, **record}
    folder.record(record, finished=False)
    page = page_of(folder.path)
    folder.write(REPORT, render(page))
    folder.record(record)
    return page
