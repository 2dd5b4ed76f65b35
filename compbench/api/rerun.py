"""`run --from`: an earlier run's settings, and what has changed since."""

from collections.abc import Sequence

import numpy as np

from compbench.attribution.methods import Method
from compbench.attribution.results import Row, Run
from compbench.corpus.notes import some
from compbench.errors import CompbenchError


def changes_since(earlier: Run, run: Run, methods: Sequence[Method]) -> list[str]:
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
    before = earlier.versions | {row.method: f"{row.spec} {row.version}".strip() for row in earlier.rows}
    after = run.versions | {
        method.label: f"{method.scorer.spec if method.scorer else ''} {method.version}".strip()
        for method in methods
    }
    return [
        f"{name} differs from the earlier run: "
        f"{before.get(name) or 'absent'} then, {after.get(name) or 'absent'} now."
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def compare_scores(earlier: Run, run: Run) -> str:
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
