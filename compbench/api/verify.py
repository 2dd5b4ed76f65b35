"""`compbench verify`: did the author of the known texts write the questioned ones?"""

from dataclasses import replace
from pathlib import Path

from compbench.api.command import Report, about, command, finish, reading_of, size_of, told, working
from compbench.api.models import opened, read_source
from compbench.api.settings.casework import VerifySettings
from compbench.casework.background import SHORTEST_SIDE
from compbench.casework.case import Case
from compbench.corpus import Reading, read_collection, read_texts
from compbench.corpus.notes import some
from compbench.data.excerpts import LONGEST_SIDE, whole
from compbench.data.pan import documents_of
from compbench.errors import CompbenchError
from compbench.plugin.registry import VERIFIERS, Registry
from compbench.results.verify import VerifyResult


@command(VerifySettings)
def verify(asked: VerifySettings) -> Report[VerifyResult]:
    """Say whether the author of the known texts wrote each questioned one.

    `include` chooses among the known and the questioned files. `labels` and the columns are the background's.
    """
    registry = Registry(asked.plugin)
    saved, asked = opened(asked.background, "verifier", asked, registry)
    verifier = registry.one(asked.verifier or registry.given(VERIFIERS)[:1] or "ensemble", VERIFIERS)
    size, folder = size_of(asked, "text_size", SHORTEST_SIDE, LONGEST_SIDE), VerifyResult.folder(asked.out)
    sides = Reading(include=asked.include, encoding=asked.encoding)
    own, doubted = read_collection(asked.known, sides), read_texts(asked.questioned, sides)
    notes, others = [*own.notes, *doubted.notes], []
    if len(own.authors) > 1 and (
        any(getattr(each, "medium", "") for each in own.documents)
        or (isinstance(asked.known, str | Path) and Path(asked.known).is_file())
    ):
        raise CompbenchError(
            f"{own.name} holds texts by {some(own.authors, 3)}, and the known texts must be one author's. "
            "To choose among several authors, use `compbench attribute`."
        )
    if len(own.authors) > 1:
        notes.append(
            f"The known texts are taken as one author's, though they are labelled {some(own.authors, 3)}. "
            "To choose among several authors, use `compbench attribute`."
        )
    if asked.background is not None:
        background, read = read_source(
            saved.corpus if saved else asked.background, replace(reading_of(asked), include=())
        )
        notes, others = notes + read, documents_of(background, asked.group_by)
    author = own.authors[0] if len(own.authors) == 1 else own.name
    known = [replace(whole(document), author=author) for document in own.documents]
    told(asked, *notes)
    with working(asked, registry, saved):
        conclusions = Case(verifier, known, others, asked.keep_duplicates, size).judge(
            list(map(whole, doubted.documents))
        )
    record = about(
        replace(asked, verifier=verifier.spec, text_size=size),
        own.summary,
        {verifier.name: verifier.version()},
    )
    name = own.name if len(known) > 1 else known[0].id.rpartition("/")[2]
    return finish(VerifyResult(conclusions, **record, notes=notes, known=name), folder, asked.say)
