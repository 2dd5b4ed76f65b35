"""`compbench check`: the conformance check for plugin authors."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from compbench.api.settings import Say
from compbench.engine import Engine
from compbench.engine.conformance import Finding, conformance_task, fresh_costs_task
from compbench.errors import MethodFailed
from compbench.methods.conformance import check_method
from compbench.methods.context import Context
from compbench.plugin import Compressor, Verifier
from compbench.plugin.files import Plugin
from compbench.plugin.registry import METHODS, VERIFIERS, Choice, PluginFiles, Registry, Wanted
from compbench.plugin.specs import parse_specs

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
    """Check that plugins are deterministic, and that compressors are lossless and alike on every path."""
    registry, findings = Registry(plugin), dict[str, list[Finding]]()
    for choice in _choices(registry, spec):
        if isinstance(choice.plugin, Compressor):
            found = _check(choice.plugin, timeout)
        elif choice.plugin:
            with Context(Engine(1, cache=False, timeout=timeout), registry=registry).entered():
                found = check_method(choice.plugin)
        else:
            found = [Finding("available", "failed" if choice.by_name else "skipped", choice.reason)]
        label = f"{choice.label} (verifier)" if choice.label in findings else choice.label
        findings[label] = found
        say(_verdict(label, found))
    return CheckResult(findings)


def _choices(registry: Registry, wanted: Wanted | Iterable[Wanted] | None) -> Iterator[Choice[Plugin]]:
    """A name that is both a method's and a verifier's stands for both."""
    wanted = wanted or list(dict.fromkeys([*registry.given(METHODS), *registry.given(VERIFIERS)])) or "all"
    verifiers = {name for name, entry in registry.entries(VERIFIERS).items() if entry.plugin}
    for item in [wanted] if isinstance(wanted, str | Plugin | type) else wanted:
        if not isinstance(item, str):
            is_verifier = issubclass(item if isinstance(item, type) else type(item), Verifier)
            yield from registry.select(item, VERIFIERS) if is_verifier else registry.select(item, METHODS)
            continue
        for spec in parse_specs(item):
            if spec.name not in verifiers or spec.name in registry.entries(METHODS):
                yield from registry.select(str(spec), METHODS)
            if spec.name in verifiers:
                yield registry.choose(spec, VERIFIERS)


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
