"""`compbench audit`: measure each compressor."""

from dataclasses import replace

from compbench.api.command import Report, about, command, finish, reading_of, size_of, told, working
from compbench.api.settings.diagnostics import AuditSettings
from compbench.corpus import read_collection
from compbench.corpus.demo import demo_corpus
from compbench.diagnostics.audit import audit_compressor, samples_of
from compbench.errors import CompbenchError
from compbench.methods.window import FARTHEST_REACH, NEAREST
from compbench.plugin.registry import COMPRESSORS, Registry
from compbench.reports.audit import audit_line
from compbench.results.audit import AuditResult


@command(AuditSettings)
def audit(asked: AuditSettings) -> Report[AuditResult]:
    """Measure each compressor: window, header, self-distance, asymmetry, ratio, speed, round trip."""
    reading, reach = reading_of(asked, asked.units), size_of(asked, "reach", NEAREST + 1, FARTHEST_REACH)
    registry = Registry(asked.plugin)
    if not (choices := registry.select(asked.compressors or registry.given() or "all", COMPRESSORS)):
        raise CompbenchError("Name at least one compressor to audit.")
    folder = AuditResult.folder(asked.out)
    texts = demo_corpus() if asked.corpus is None else read_collection(asked.corpus, reading)
    notes = told(asked, texts.description, *texts.notes)
    used = replace(asked, compressors=[choice.label for choice in choices], reach=reach)
    with working(asked, registry) as context:
        samples = samples_of(texts, asked.units, asked.language, context.engine)
        result = AuditResult(
            [],
            **about(used, texts.summary, {choice.label: choice.version for choice in choices}),
            notes=notes,
            samples=list(map(len, samples.symbols)),
            by_name=[choice.label for choice in choices if choice.by_name],
            finished=False,
        )
        for choice in choices:
            result.audits.append(audit_compressor(choice, samples, reach, context.engine))
            result.save(folder)
            asked.say(audit_line(result.audits[-1], reach))
    return finish(result, folder, asked.say)
