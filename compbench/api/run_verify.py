"""`compbench run-verify`: measure verifiers on pairs from a corpus, or on PAN's problems."""

from dataclasses import replace

from compbench.api.command import Report, about, command, finish, reading_of, size_of, told, working
from compbench.api.models import read_source
from compbench.api.settings.casework import RunVerifySettings
from compbench.cache import key_of
from compbench.data.pan import Source
from compbench.errors import CompbenchError
from compbench.evaluation.scoring import failure
from compbench.evaluation.verification import Plan, VerificationProtocol
from compbench.flags import Location
from compbench.methods.context import current
from compbench.plugin import Verifier
from compbench.plugin.registry import VERIFIERS, Choice, Registry
from compbench.reports.run_verify import verifier_line
from compbench.results.run_verify import RunVerifyResult, VerifierRow, problem_line

_SHORTEST_TEXT = 50


@command(RunVerifySettings)
def run_verify(asked: RunVerifySettings) -> Report[RunVerifyResult]:
    """Measure how well verifiers tell whether two texts share an author.

    They are cross-validated on a labelled corpus or a PAN set, or trained on it to answer `test`.
    """
    size = None if asked.text_size is None else size_of(asked, "text_size", _SHORTEST_TEXT)
    registry = Registry(asked.plugin)
    specs = (registry.given(VERIFIERS) or "ensemble") if asked.verifiers is None else asked.verifiers
    asked = replace(asked, text_size=size, verifiers=specs)
    if not (chosen := registry.select(specs, VERIFIERS)):
        raise CompbenchError("Name at least one verifier.")
    folder, notes = RunVerifyResult.folder(asked.out), list[str]()

    def read(given: object, truth: Location | None = None) -> Source:
        source, found = read_source(given, reading_of(asked), truth)
        notes.extend(told(asked, *found))
        return source

    source = read(asked.corpus, asked.truth if asked.test is None else None)
    test = None if asked.test is None else read(asked.test, asked.truth)
    protocol = VerificationProtocol(
        asked.folds,
        asked.pairs,
        size,
        asked.texts_per_author,
        asked.seed,
        asked.keep_duplicates,
        asked.group_by,
    )
    plan = protocol.plan(source, test, None if asked.background is None else read(asked.background))
    told(asked, *plan.notes, *(f"Warning: {warning}" for warning in plan.warnings))
    corpus = {"name": source.name, "fingerprint": _fingerprint(plan)}
    result = RunVerifyResult(
        list(map(problem_line, plan.problems)),
        **about(asked, corpus, {choice.label: choice.version for choice in chosen if choice.version}),
        test={"name": test.name} if test else None,
        specs={choice.label: choice.plugin.spec for choice in chosen if choice.plugin},
        notes=[*notes, *plan.notes],
        warnings=plan.warnings,
        finished=False,
    )
    with working(asked, registry):
        for choice in chosen:
            result.rows.append(_row(choice, plan))
            result.save(folder)
            asked.say(verifier_line(result, result.rows[-1]))
    return finish(result, folder, asked.say)


def _row(choice: Choice[Verifier], plan: Plan) -> VerifierRow:
    try:
        with current().engine.timed() as timing:
            answers = plan.answers(choice.require())
    except Exception as error:
        status, reason = failure(error)
        return VerifierRow(choice.label, status, reason=choice.reason or reason, by_name=choice.by_name)
    return VerifierRow(choice.label, "ok", answers, timing.seconds, by_name=choice.by_name)


def _fingerprint(plan: Plan) -> str:
    learned = [problem for split in plan.splits for problem in split.training.problems]
    return key_of(*sorted(f"{problem.key} {problem.same}" for problem in (*plan.problems, *learned)))[:16]
