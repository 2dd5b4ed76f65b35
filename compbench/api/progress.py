"""How far a command has come, and how long the rest should take."""

import time

from compbench.api.settings import OnProgress

# The estimate gives way to the observed pace over about this many seconds.
_SETTLING_SECONDS = 3.0


class Progress:
    def __init__(self, work: float, wall: float, on_progress: OnProgress | None) -> None:
        self._work, self._wall, self._on_progress = work, wall, on_progress
        self._label, self._done, self._step_end = "", 0.0, 0.0
        self._began = time.monotonic()

    def begin(self, label: str, work: float) -> None:
        """Start a step. The one before is now done, whatever it reported."""
        self._label, self._done, self._step_end = label, self._step_end, self._step_end + work
        self.advance(0.0)

    def advance(self, work: float) -> None:
        self._done = min(self._done + work, self._step_end)
        if self._on_progress:
            share = self._done / self._work if self._work else 0.0
            elapsed = time.monotonic() - self._began
            slowdown = (elapsed + _SETTLING_SECONDS) / (share * self._wall + _SETTLING_SECONDS)
            self._on_progress(self._label, share, (1 - share) * self._wall * slowdown)
