"""`compbench verify`: did the author of the known texts write the questioned one?"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from compbench.api.report import Say
from compbench.api.result import Report
from compbench.api.run_settings import Location, saved_path
from compbench.api.run_verify import read_source, shared_settings
from compbench.api.saving import finish
from compbench.corpus import Reading, read_texts
from compbench.corpus.notes import some
from compbench.engine import Engine
from compbench.errors import CompbenchError
from compbench.plugin.options import parse_count
from compbench.plugin.registry import PluginFiles, Registry
from compbench.reports.terminal import rich_table
from compbench.reports.verification_case import FINDING, verify_page
from compbench.storage.folder import ResultFolder
from compbench.units.tagging import checked_language
from compbench.verification.case import SHORTEST_SIDE, Case
from compbench.verification.excerpts import LONGEST_SIDE, whole
from compbench.verification.protocols import documents_of
from compbench.verification.verifiers import Context, select


@dataclass(frozen=True, eq=False, repr=False)
class VerifyResult(Report):
    #: That both sides have one author, from even odds. None where nothing can be concluded.
    probability: float | None
    likelihood_ratio: float | None
    #: `false_positive_rate`, `false_negative_rate` and `auc` on the background, at the case's lengths.
    error_rates: dict[str, float]

    @property
    def sentence(self) -> str:
        return self.page.answer


def verify(
    known: Any,
    questioned: Any,
    *,
    background: Any = None,
    verifier: str = "ensemble",
    text_size: int | str = LONGEST_SIDE,
    seed: int = 0,
    keep_duplicates: bool = False,
    group_by: str | None = None,
    language: str | None = None,
    include: Sequence[str] = (),
    encoding: str | None = None,
    labels: Location | None = None,
    author_column: str | None = None,
    text_column: str | None = None,
    title_column: str | None = None,
    plugin: PluginFiles = None,
    jobs: int | None = None,
    scheduler: Any = None,
    timeout: float = 60.0,
    no_cache: bool = False,
    out: Location | None = None,
    say: Say = lambda item: None,
) -> VerifyResult:
    """Decide one case. `known` is one author's texts or files, and `background` a corpus of other authors.

    Of the reading options, only `encoding` applies to more than the background.
    """
    reading = Reading(include, encoding, labels, author_column, text_column, title_column)
    registry, language, size = Registry(plugin), checked_language(language), parse_count(str(text_size))
    if len(chosen := select(verifier, registry)) != 1:
        raise CompbenchError(f"Name one verifier here; {verifier!r} names {len(chosen)}.")
    if not SHORTEST_SIDE <= size <= LONGEST_SIDE:
        raise CompbenchError(f"--text-size must be from {SHORTEST_SIDE} to {LONGEST_SIDE:,}, not {size:,}.")
    folder = ResultFolder(out, "verify")

    own, doubted = (read_texts(side, Reading(encoding=encoding)) for side in (known, questioned))
    if len(doubted.documents) > 1:
        names = some([document.id for document in doubted.documents], 3)
        raise CompbenchError(
            f"A case has one questioned text, and there are {len(doubted.documents)}: {names}."
        )
    notes = [*own.notes, *doubted.notes]
    if len(own.authors) > 1:
        notes.append(
            f"The known texts are taken as one author's, though they are labelled {some(own.authors, 3)}. "
            "To choose among several authors, use `compbench attribute`."
        )
    others = [] if background is None else documents_of(read_source(background, reading, notes), group_by)
    author = own.authors[0] if len(own.authors) == 1 else own.name
    texts = [replace(whole(document), author=author) for document in own.documents]
    case = Case(texts, whole(doubted.documents[0]), others, keep_duplicates, size)
    for note in notes:
        say(note)
    with Engine(jobs, not no_cache, scheduler, timeout) as engine:
        finding = case.judge(chosen[0].verifier, Context(engine, seed, language, registry))

    folder.write(FINDING, json.dumps(asdict(finding)))
    places = {"known": known, "questioned": questioned, "background": background}
    settings: dict[str, Any] = {name: saved_path(place) for name, place in places.items()}
    settings |= {"verifier": chosen[0].label, "text_size": size, "seed": seed}
    settings |= {"keep_duplicates": keep_duplicates, "group_by": group_by}
    record = {
        "settings": settings | shared_settings(reading, registry, language),
        "known": own.name if len(texts) > 1 else texts[0].id.rpartition("/")[2],
        "questioned": case.questioned.id.rpartition("/")[2],
        "notes": [*notes, *case.notes],
    }
    page = finish(folder, own, record, verify_page)
    for item in (*case.notes, *map(rich_table, page.opening_tables), "", page.answer, folder.summary()):
        say(item)
    return VerifyResult(page, folder.path, finding.probability, finding.likelihood_ratio, finding.error_rates)
