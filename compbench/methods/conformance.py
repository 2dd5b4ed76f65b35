"""The conformance check for attributors and verifiers, on invented authors who are easy to tell apart."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from compbench.data.excerpts import Excerpt
from compbench.engine.conformance import Finding
from compbench.engine.pace import invented_text
from compbench.engine.pricing import describe
from compbench.errors import Unavailable
from compbench.methods.attributors.fitting import scored
from compbench.methods.verifiers.sides import Array
from compbench.plugin import Attributor, Background, Pair, References, Verifier

_AUTHORS, _TEXTS, _WORDS = 6, 4, 400
_LABELS = [author for author in range(_AUTHORS) for _ in range(_TEXTS)]

Scorer = Callable[[Sequence[Any]], Array]


def check_method(method: Attributor | Verifier) -> list[Finding]:
    try:
        return _check_attributor(method) if isinstance(method, Attributor) else _check_verifier(method)
    except Unavailable as error:
        return [Finding("runs", "skipped", str(error))]
    except Exception as error:
        return [Finding("runs", "failed", describe(error))]


def _check_attributor(attributor: Attributor) -> list[Finding]:
    texts = [_text(author, number) for number, author in enumerate(_LABELS)]

    def fit() -> Scorer:
        fitted = attributor.fit(References(texts, _LABELS, range(len(texts)), len(texts[0])))
        return lambda probes: scored(fitted, probes, _AUTHORS)

    scores, findings = _shared_checks(
        fit, [_text(author, -1) for author in range(_AUTHORS)], ["a", "?", "字"]
    )
    own = np.diag(scores).mean() < scores.mean()
    return [
        *findings,
        _finding("lower is closer", own, "a text's own author scores no lower than the others"),
    ]


def _check_verifier(verifier: Verifier) -> list[Finding]:
    def writing(text: str) -> Excerpt:
        return Excerpt("", "", text)

    def pair(known: str, questioned: str) -> Pair:
        return Pair(writing(known), writing(questioned), np.ones(len(_LABELS), bool), questioned)

    def fit() -> Scorer:
        texts = [writing(_text(author, number)) for number, author in enumerate(_LABELS)]
        scorer = verifier.fit(Background(texts, np.array(_LABELS)))
        return lambda pairs: np.asarray(scorer(pairs), np.float64).reshape(len(pairs), -1)

    pairs = [
        pair(_text(one, 0), _text(one + apart, 1))
        for apart in (0, 1)
        for one in range(_AUTHORS, 2 * _AUTHORS)
    ]
    scores, findings = _shared_checks(fit, pairs, [pair("a", "?"), pair("字", "字")])
    if type(verifier).calibrator is not Verifier.calibrator:
        return findings
    higher = scores[:_AUTHORS].mean() > scores[_AUTHORS:].mean()
    return [
        *findings,
        _finding("higher is one author", higher, "pairs by one author score no higher than others"),
    ]


def _shared_checks(
    fit: Callable[[], Scorer], items: Sequence[Any], odd: Sequence[Any]
) -> tuple[Array, list[Finding]]:
    scorer = fit()
    scores, alone = scorer(items), np.concatenate([scorer([item]) for item in items])
    scorer(odd)
    return scores, [
        _finding(
            "deterministic",
            np.allclose(scores, fit()(items), equal_nan=True),
            "a second fit gives other scores; fix its seed",
        ),
        _finding(
            "each text by itself",
            np.allclose(scores, alone, atol=1e-5, equal_nan=True),
            "a score depends on the other texts",
        ),
    ]


def _finding(check: str, passed: bool | np.bool_, otherwise: str) -> Finding:
    return Finding(check, "passed") if passed else Finding(check, "failed", otherwise)


def _text(author: int, number: int) -> str:
    """Each author favours other words, and has sentences of another length."""
    vocabulary, taste = sorted(set(invented_text(3000).split())), random.Random(author)
    weights = [taste.lognormvariate(0, 1.5) for _ in vocabulary]
    words, length = random.Random(f"{author} {number}").choices(vocabulary, weights, k=_WORDS), 6 + author
    return " ".join(" ".join(words[at : at + length]).capitalize() + "." for at in range(0, _WORDS, length))
