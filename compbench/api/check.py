"""`compbench check`: the conformance check for plugin authors."""

from collections.abc import Iterable
from dataclasses import dataclass

from compbench.api.report import Say
from compbench.engine import Engine
from compbench.engine.conformance import Finding, conformance_task, fresh_costs_task
from compbench.errors import MethodFailed
from compbench.plugin import Compressor
from compbench.plugin.registry import PluginFiles, Registry, Wanted

# The longest reference passes every built-in's small blocks and windows, unless that would take long.
_LONGEST, _SHORTEST = 140_000, 2_000
_SECONDS_A_CALL = 0.05


@dataclass(frozen=True)
class CheckResult:
    #: For each compressor's label, what each check found.
    findings: dict[str, list[Finding]]

    @property
    def passed(self) -> bool:
        return all(finding.status != "failed" for findings in self.findings.values() for finding in findings)


def check(
    spec: Wanted | Iterable[Wanted] | None = None,
    *,
    plugin: PluginFiles = None,
    timeout: float = 60.0,
    say: Say = lambda _: None,
) -> CheckResult:
    """Check that compressors are deterministic, lossless, and equal to the plain formula on every path."""
    registry, findings = Registry(plugin), {}
    for choice in registry.select(spec or registry.given or "all"):
        if choice.compressor:
            found = _check(choice.compressor, timeout)
        else:
            found = [Finding("available", "failed" if choice.by_name else "skipped", choice.reason)]
        findings[choice.label] = found
        say(_verdict(choice.label, found))
    return CheckResult(findings)


def _check(compressor: Compressor, timeout: float) -> list[Finding]:
    try:
        # Two engines, and so two processes: a size must not depend on a process's id or hash seed.
        with (
            Engine(1, cache=False, timeout=timeout) as first,
            Engine(1, cache=False, timeout=timeout) as second,
        ):
            affordable = int(_SECONDS_A_CALL / first.pace(compressor).per_symbol)
            longest = max(_SHORTEST, min(_LONGEST, affordable))
            findings: list[Finding] = first.call(compressor, conformance_task, longest)
            one, other = (engine.call(compressor, fresh_costs_task, longest) for engine in (first, second))
    except MethodFailed as error:
        return [Finding("runs", "failed", str(error))]
    if all(abs(a - b) <= compressor.tolerance for a, b in zip(one, other, strict=True)):
        return [*findings, Finding("same in another process", "passed")]
    return [*findings, Finding("same in another process", "failed", f"costs were {one}, then {other}")]


def _verdict(label: str, findings: list[Finding]) -> str:
    if failed := [
        f"\n  {finding.check}: {finding.detail}" for finding in findings if finding.status == "failed"
    ]:
        return f"{label}: FAILED{''.join(failed)}"
    passed = [finding.check for finding in findings if finding.status == "passed"]
    return (
        f"{label}: passed ({', '.join(passed)})" if passed else f"{label}: unavailable: {findings[0].detail}"
    )
