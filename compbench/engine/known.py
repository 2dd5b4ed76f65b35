"""What an engine has found out about a compressor."""

import sys
import time

import cloudpickle

from compbench.cache import Cache, key_of
from compbench.engine.inputs import Inputs, is_built_in
from compbench.engine.pace import Pace
from compbench.engine.worker import Shipped, identity_of
from compbench.errors import MethodFailed
from compbench.plugin.external import Program
from compbench.plugin.files import file_of
from compbench.plugin.interface import Compressor, offers, settings_of


class Known:
    def __init__(self, compressor: Compressor, cache: Cache) -> None:
        self.shipped = Shipped(
            cloudpickle.dumps(compressor), identity_of(compressor), _package_of(compressor)
        )
        # A class that no file holds is known by its pickle, which has its code and what that refers to.
        settings = settings_of(compressor) if self.shipped.identity[1] else self.shipped.pickled
        self.inputs = Inputs(compressor, cache, key_of(compressor.spec, *self.shipped.identity, settings))
        self.lean = (
            compressor.fork_safe and not offers(compressor, "load") and not offers(compressor, "batch")
        )
        ours = is_built_in(compressor) or isinstance(compressor, Program)
        #: Only compressors of one family share a worker. A plugin's model then stays loaded, and the files
        #: that a worker has opened are that plugin's.
        self.family = "" if ours and not compressor.max_workers else _family_of(compressor)
        #: A plugin that may be slow to load, and dear for each token.
        self.is_model = bool(self.family) and (
            not self.lean or bool(compressor.max_workers) or offers(compressor, "cost")
        )
        self.pace: Pace | MethodFailed | None = None
        #: What loading and trying out a model took, until that is counted in a row's time.
        self.trial_seconds = 0.0
        #: For each shape of work that was rehearsed, the real time over the estimated.
        self.corrections: dict[str, float] = {}

    @property
    def key(self) -> str:
        return self.inputs.key

    def timing_key(self, what: str) -> str:
        # Kept for an hour only, since it may have been timed on a busy machine.
        return key_of("timing", what, self.key, str(time.time() // 3600))


def _family_of(compressor: Compressor) -> str:
    plugin = type(compressor)
    heavy = compressor.max_workers or offers(compressor, "load")
    return f"{file_of(plugin)} {plugin.__qualname__ if heavy else ''}"


def _package_of(compressor: Compressor) -> str:
    module = sys.modules.get(type(compressor).__module__.partition(".")[0])
    return (
        module.__name__ if module and hasattr(module, "__path__") and module.__name__ != "compbench" else ""
    )
