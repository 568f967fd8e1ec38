"""How long jobs report progress and get cancelled."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and the current step. It cancels by raising `Cancelled`."""


def silent(share: float, step: str) -> None:
    """The progress callback of a caller that does not watch."""


def stage(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that fills `start` to `end` of a larger job."""
    return lambda share, step: progress(start + (end - start) * share, step)
