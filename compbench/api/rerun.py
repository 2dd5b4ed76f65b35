"""`run --from`: an earlier run's settings, and what has changed since."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from compbench.api.settings.run import RunSettings
from compbench.corpus.demo import DEMO, demo_corpus
from compbench.corpus.notes import some
from compbench.errors import CompbenchError
from compbench.evaluation.contenders import Contender
from compbench.evaluation.rows import Row
from compbench.plugin.registry import METHODS, Registry
from compbench.plugin.specs import Spec, parse_specs
from compbench.results.run import RunResult


def settings_from(earlier: RunResult, asked: RunSettings) -> RunSettings:
    """The earlier settings under those given now. A cached score would prove nothing, so there is no cache.

    The folder may be a stranger's, so the plugin files that it names are never loaded.
    """
    if (needed := earlier.settings.get("plugin")) and not asked.given & {"plugin", "compressors"}:
        options = shlex.join(word for file in needed for word in ("--plugin", str(file)))
        raise CompbenchError(
            f"The earlier run used {some([Path(str(file)).name for file in needed])}. "
            f"A plugin is code, and --from runs none that you do not name. If you trust it, add: {options}"
        )
    names = RunSettings().saved()["settings"].keys() - asked.given - {"plugin", "time_limit"}
    if "test" in asked.given:
        names.discard("protocol")
    saved = {name: value for name, value in earlier.settings.items() if name in names}
    if "corpus" in saved and saved["corpus"] is None and earlier.corpus["name"] == DEMO:
        # The demo's size has changed between versions.
        saved["corpus"] = demo_corpus(
            authors := earlier.corpus["authors"], earlier.corpus["documents"] // authors
        )
    return replace(asked, **saved, no_cache=True, time_limit=asked.time_limit or "none")


def as_before(
    contenders: Sequence[Contender], earlier: RunResult, given: frozenset[str], registry: Registry
) -> list[Contender]:
    """The earlier methods with the options that they had, whatever the groups and the defaults are now."""
    rows, kept = {row.method: row for row in earlier.rows}, []
    for contender in contenders:
        choice, row = contender.choice, rows.get(contender.choice.label)
        if ("baselines" if contender.baseline else "compressors") in given:
            kept.append(contender)
        elif row and row.status != "skipped":
            if choice.plugin and row.spec not in ("", choice.plugin.spec):
                pinned = registry.choose(Spec(choice.plugin.name, parse_specs(row.spec)[0].options), METHODS)
                contender = replace(contender, choice=replace(choice, plugin=pinned.plugin))
            kept.append(contender)
        elif not row and not earlier.finished:
            kept.append(contender)
    return kept


def changes_since(earlier: RunResult, run: RunResult, contenders: Sequence[Contender]) -> list[str]:
    """A sentence for each version or method that differs. Another corpus is refused."""
    for name, then, now in (
        ("corpus", earlier.corpus, run.corpus),
        ("test corpus", earlier.corpus.get("test") or {}, run.corpus.get("test") or {}),
    ):
        if then.get("fingerprint") != now.get("fingerprint"):
            raise CompbenchError(
                f"The {name} differs from that of the earlier run: it was {_describe(then)}, "
                f"and is now {_describe(now)}. Give the original, or run without --from."
            )
    before = earlier.versions | {
        row.method: f"{row.spec} {row.version}".strip() for row in earlier.rows if row.status != "skipped"
    }
    after = run.versions | {
        choice.label: f"{choice.plugin.spec if choice.plugin else ''} {choice.version}".strip()
        for choice in (contender.choice for contender in contenders)
    }
    return [
        f"{name} differs from the earlier run: "
        f"{before[name] or 'absent'} then, {after.get(name) or 'absent'} now."
        for name in before
        if before[name] != after.get(name)
    ]


def compare_scores(earlier: RunResult, run: RunResult) -> str:
    before, after = (
        {_identity(row): row.scores for row in each.rows if row.status == "ok"} for each in (earlier, run)
    )
    differing = [key[0] for key in before if not np.array_equal(before[key], after.get(key))]  # type: ignore[arg-type]
    if differing:
        return f"Scores differ from the earlier run's for: {some(list(dict.fromkeys(differing)))}."
    return "Every score of the earlier run was repeated exactly."


def _identity(row: Row) -> tuple[str, str, str, int | None, int | None, int]:
    design = row.design
    return row.method, row.measure, design.units, design.probe_size, design.reference_size, design.seed


def _describe(corpus: dict[str, object]) -> str:
    if not corpus:
        return "absent"
    return (
        "{name} ({documents:,} documents, {characters:,} characters, fingerprint {fingerprint})".format_map(
            corpus
        )
    )
