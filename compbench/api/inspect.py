"""`compbench inspect`: what is in a corpus, and what in it could give its authors away."""

import os
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from compbench.api.report import Say
from compbench.api.result import Report
from compbench.api.saving import finish
from compbench.corpus import Reading, read_texts
from compbench.diagnostics.inspection import Copy, inspect_corpus
from compbench.reports.inspection import inspection_page, printed
from compbench.storage.folder import ResultFolder
from compbench.storage.tables import table_csv
from compbench.units import check_units


def inspect(
    corpus: Any,
    *,
    units: str = "raw",
    include: Sequence[str] = (),
    encoding: str | None = None,
    labels: str | os.PathLike[str] | None = None,
    author_column: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    out: str | os.PathLike[str] | None = None,
    say: Say = lambda item: None,
) -> Report:
    """Sizes, encodings, doubtful labels, duplicates, boilerplate, authors' names and typography.

    The documents need no labels. Of the `units`, only `bytes` changes anything: it reads files as stored.
    """
    reading = Reading(
        include, encoding, labels, author_column, text_column, title_column, check_units(units) == "bytes"
    )
    folder = ResultFolder(out, "inspect")
    texts = read_texts(corpus, reading)
    inspection = inspect_corpus(texts, reading.as_stored)
    documents = (
        {
            "document": item.id,
            "author": item.author,
            "characters": len(item.text),
            "encoding": item.metadata.get("encoding"),
        }
        for item in texts.documents
    )
    folder.write("documents.csv", table_csv(documents))
    folder.write("authors.csv", table_csv(map(vars, inspection.authors)))
    folder.write(
        "duplicates.csv", table_csv(map(vars, inspection.duplicates), [field.name for field in fields(Copy)])
    )
    # The pairs may be very many, and have their own file.
    record = asdict(replace(inspection, duplicates=[]))
    page = finish(folder, texts, {"inspection": record}, inspection_page)
    for item in (*printed(page), folder.summary()):
        say(item)
    return Report(page, folder.path)
