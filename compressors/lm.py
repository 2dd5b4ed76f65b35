"""A pretrained language model as a compressor. Only `load` imports torch."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from compbench.errors import MethodFailed, Unavailable
from compbench.plugin import Compressor, Option

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._causal import CausalModel, Tokens

#: Weights, settings and vocabularies. Neither code nor pickles are fetched.
_FILES = ("*.safetensors", "*.json", "*.txt", "*.model")


class Lm(Compressor):
    """The code length under a causal language model from Hugging Face, after the reference's last tokens."""

    name = "lm"
    requires = ("torch", "transformers")
    in_all = False
    wants_text = True
    fork_safe = False
    max_workers = 1
    # Sums of float32 come out a little differently in batches of other shapes.
    tolerance = 0.01

    model = Option("Qwen/Qwen3-0.6B-Base", help="a name on the Hugging Face Hub, or a folder")
    revision = Option("main", help="the model's branch, tag or commit")
    context = Option(2048, 8, 1 << 20, help="tokens in view at once, if the model allows so many")
    batch_tokens = Option(8192, 1, 1 << 24, help="tokens in view over a whole batch, which sets the memory")
    device = Option("auto", help="cpu, cuda, cuda:1, mps, ...; auto takes a GPU if there is one")

    def version(self) -> str:
        if not all(map(find_spec, self.requires)):
            raise Unavailable('needs torch and transformers; in the checkout, run pip install ".[lm]"')
        return super().version()

    def fingerprint(self) -> str:
        """Fetches the model, so that no worker is thought hung while it downloads."""
        folder = _folder(self.model, self.revision)
        files = [Path(__file__).with_name("_causal.py")]
        # A snapshot from the Hub is named after its commit.
        if own := Path(self.model).expanduser().is_dir():
            files += sorted(file for pattern in _FILES for file in folder.glob(pattern))
        return " ".join(["" if own else folder.name, *map(_digest, files)])

    def load(self) -> None:
        self._network()

    def cost(self, reference: str, probe: str) -> float:
        """By plain forward passes, each over the reference and a stretch of the probe."""
        return sum(cost for _, cost in self.token_costs(reference, probe))

    def batch(
        self,
        references: Sequence[Sequence[str]],
        probes: Sequence[str],
        reference_of: NDArray[np.int32],
        probe_of: NDArray[np.int32],
    ) -> NDArray[np.float64]:
        import numpy as np

        tokens, network, costs = self._tokens(), self._network(), np.zeros(len(probe_of))
        for reference in np.unique(reference_of).tolist():
            pairs = np.flatnonzero(reference_of == reference)
            # Probes are taken as they are needed, which tells the engine that the work goes on.
            wanted = (tokens.of(probes[probe])[0] for probe in probe_of[pairs].tolist())
            prefix = tokens.prefix("".join(references[reference]))[0]
            costs[pairs] = network.total_costs(prefix, wanted, self.batch_tokens)
        return costs

    def token_costs(self, reference: str, probe: str) -> list[tuple[str, float]]:
        """The probe cut into tokens, each with its cost in bytes. Those within one character are joined."""
        (ids, ends), prefix = self._tokens().of(probe), self._tokens().prefix(reference)[0]
        pieces: list[tuple[str, float]] = []
        done = 0
        for end, cost in zip(ends, self._network().plain_costs(prefix, ids), strict=True):
            if pieces and end <= done:
                pieces[-1] = pieces[-1][0], pieces[-1][1] + cost
            else:
                pieces.append((probe[done:end], cost))
                done = end
        return pieces

    def symbol_costs(self, reference: str, probe: str) -> list[float]:
        """A token's characters share its cost."""
        costs = [cost / len(text) for text, cost in self.token_costs(reference, probe) for _ in text]
        return costs or [0.0] * len(probe)

    def seen_in(self, reference: str) -> int:
        """How many of a reference's symbols bear on a probe's cost. That depends on their tokens."""
        return self._tokens().prefix(reference)[1]

    def _tokens(self) -> Tokens:
        return _tokens(_folder(self.model, self.revision), self.context)

    def _network(self) -> CausalModel:
        return _network(_folder(self.model, self.revision), self._tokens().context, self.device)


@functools.cache
def _folder(model: str, revision: str) -> Path:
    if not (folder := Path(model).expanduser()).is_dir():
        try:
            fetched = import_module("huggingface_hub").snapshot_download(
                model, revision=revision, allow_patterns=list(_FILES), ignore_patterns="*/*"
            )
        except Exception as error:
            raise MethodFailed(
                f"{model} is no folder, and could not be fetched from the Hugging Face Hub "
                f"({type(error).__name__}). Check the name and the connection, or give lm:model=FOLDER."
            ) from error
        folder = Path(fetched)
    if not any(folder.glob("*.safetensors")):
        raise MethodFailed(f"{model} has no safetensors weights, and other formats can run code when loaded")
    return folder


@functools.lru_cache(maxsize=1)
def _tokens(folder: Path, context: int) -> Tokens:
    from ._causal import Tokens

    return Tokens(folder, context)


@functools.lru_cache(maxsize=1)
def _network(folder: Path, context: int, device: str) -> CausalModel:
    from ._causal import CausalModel

    return CausalModel(folder, context, device)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
