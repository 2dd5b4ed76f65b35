"""Code lengths from a causal language model, through transformers."""

import copy
import inspect
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from compbench.errors import MethodFailed

# By name, so that type checking is quick, and the same whether or not they are installed.
torch, transformers = map(import_module, ("torch", "transformers"))

#: The share of the context that a reference may fill, and of the rest that a stretch repeats of the last.
REFERENCE_SHARE, OVERLAP_SHARE = 3 / 4, 1 / 4
_NATS_A_BYTE = 8 * math.log(2)
_NO_CODE: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
#: Tokens near a cut in the text may differ from the whole text's, so this many more are made, and dropped.
_MARGIN = 64


class Tokens:
    """A model's tokeniser, and how many tokens the model has in view."""

    def __init__(self, folder: Path, context: int) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            config = transformers.AutoConfig.from_pretrained(folder, **_NO_CODE).get_text_config()
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_NO_CODE)
        except (OSError, ValueError) as error:
            raise _refusal(folder, error) from error
        if not self.of("a")[0]:
            raise MethodFailed(f"{folder} has no tokeniser")
        self.context = min(context, getattr(config, "max_position_embeddings", None) or context)
        beginning, end = self._tokenizer.bos_token_id, self._tokenizer.eos_token_id
        self._opening = [beginning] * (self._tokenizer("a")["input_ids"][0] == beginning)
        self._separator = next((token for token in (beginning, end) if token is not None), 0)

    def of(self, text: str) -> tuple[list[int], list[int]]:
        """The tokens, and where each ends. Text that spells a special token stays text."""
        found = self._tokenizer(
            text.encode("utf-8", "replace").decode(),
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )
        ends = [max(end, 1) for _, end in found["offset_mapping"]]
        return found["input_ids"], [*ends[:-1], len(text)] if ends else []

    def prefix(self, reference: str) -> tuple[list[int], int]:
        """The tokens that stand before a probe, and how many symbols of the reference they hold."""
        most = int(self.context * REFERENCE_SHARE) - len(self._opening)
        length = 4 * most
        while len((found := self.of(reference[-length:]))[0]) < most + _MARGIN and length < len(reference):
            length *= 2
        ids, ends = found
        seen = ends[-1] - ends[-most - 1] if len(ids) > most else len(reference)
        # The first token of all needs something to follow.
        return self._opening + ids[-most:] or [self._separator], seen


class Stretch(NamedTuple):
    """Some of a probe's tokens. All but the first `repeated` are priced."""

    tokens: Sequence[int]
    repeated: int


def stretches(probe: Sequence[int], room: int) -> Iterator[Stretch]:
    """The window slides over the probe alone, so that every token is priced with the reference in view."""
    done = 0
    while done < len(probe):
        start = max(0, done - int(room * OVERLAP_SHARE))
        yield Stretch(probe[start : start + room], done - start)
        done = start + room


class CausalModel:
    def __init__(self, folder: Path, context: int, device: str) -> None:
        self._context, self._device = context, _best_device() if device == "auto" else device
        try:
            model, report = transformers.AutoModelForCausalLM.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **_NO_CODE
            )
        except (OSError, ValueError) as error:
            raise _refusal(folder, error) from error
        self._model = model.to(self._device).eval().requires_grad_(False)
        # Later releases of transformers have a new name for the saved state.
        self._state_name = (
            "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        )
        prefix, probe = [3, 1, 4], [1, 5, 9, 2]
        plain = self.plain_costs(prefix, probe)
        if report["missing_keys"] or not _close(self.plain_costs(prefix, probe[:1]), plain[:1]):
            raise MethodFailed(f"{folder} is not a whole causal language model")
        # Some recurrent models take up a saved state wrongly, or not at all. They read the prefix anew.
        try:
            resumed = self._costs(prefix, [Stretch(probe, 0)] * 2, self._state_after(prefix))[1]
            self._can_resume = _close(resumed, plain)
        except Exception:
            self._can_resume = False

    def plain_costs(self, prefix: list[int], probe: Sequence[int]) -> list[float]:
        """Each token's cost in bytes."""
        parts = stretches(probe, self._context - len(prefix))
        return [cost for part in parts for cost in self._costs(prefix, [part], None)[0]]

    def total_costs(
        self, prefix: list[int], probes: Iterable[Sequence[int]], batch_tokens: int
    ) -> list[float]:
        """Each probe's cost, with the prefix read once for them all."""
        state = self._state_after(prefix) if self._can_resume and len(prefix) > 1 else None
        totals: list[float] = []

        def numbered() -> Iterator[tuple[int, Stretch]]:
            for number, probe in enumerate(probes):
                totals.append(0.0)
                yield from ((number, part) for part in stretches(probe, self._context - len(prefix)))

        for batch in _batches(numbered(), len(prefix), batch_tokens):
            numbers, parts = zip(*batch, strict=True)
            for number, costs in zip(numbers, self._costs(prefix, parts, state), strict=True):
                totals[number] += sum(costs)
        return totals

    def _state_after(self, prefix: list[int]) -> Any:
        """Less the last token, whose output is needed: it predicts the probe's first."""
        ids = torch.tensor([prefix[:-1]], device=self._device)
        return self._model.base_model(input_ids=ids, use_cache=True)[self._state_name]

    def _costs(self, prefix: list[int], parts: Sequence[Stretch], state: Any) -> list[list[float]]:
        unread, longest = prefix if state is None else prefix[-1:], max(len(part.tokens) for part in parts)
        # Padding comes last, where a causal model cannot see it.
        rows = [[*unread, *part.tokens, *[0] * (longest - len(part.tokens))] for part in parts]
        ids, resumed = torch.tensor(rows, device=self._device), {}
        if state is not None:
            resumed[self._state_name] = state = copy.deepcopy(state)
            state.reorder_cache(torch.zeros(len(rows), dtype=torch.long, device=self._device))
        logits = self._model(input_ids=ids[:, :-1], use_cache=bool(resumed), **resumed).logits
        costs = []
        for row, part in enumerate(parts):
            start, stop = len(unread) + part.repeated, len(unread) + len(part.tokens)
            nats = torch.nn.functional.cross_entropy(
                logits[row, start - 1 : stop - 1], ids[row, start:stop], reduction="none"
            )
            costs.append((nats / _NATS_A_BYTE).tolist())
        return costs


def _batches(
    parts: Iterable[tuple[int, Stretch]], prefix: int, most: int
) -> Iterator[list[tuple[int, Stretch]]]:
    """Stretches of like length go together, so that little is spent on padding."""
    waiting = defaultdict(list)
    for number, part in parts:
        kind = int(4 * math.log2(len(part.tokens)))
        waiting[kind].append((number, part))
        if (len(waiting[kind]) + 1) * (prefix + len(part.tokens)) > most:
            yield waiting.pop(kind)
    yield from waiting.values()


def _best_device() -> Any:
    return torch.accelerator.current_accelerator() if torch.accelerator.is_available() else "cpu"


def _close(first: Sequence[float], second: Sequence[float]) -> bool:
    return all(math.isclose(*pair, abs_tol=1e-3) for pair in zip(first, second, strict=True))


def _refusal(folder: Path, error: Exception) -> MethodFailed:
    if "trust_remote_code" in str(error):
        return MethodFailed(f"{folder} needs code of its own, which lm never runs")
    return MethodFailed(f"{folder} cannot be loaded as a causal language model: {str(error).splitlines()[0]}")
