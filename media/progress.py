"""The one argument through which long work reports progress and learns of a cancel."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from media.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """Call it often. The listener gets the stage and the fraction done, None when unknown."""

    listener: Callable[[str, float | None], None] = lambda stage, fraction: None
    stop: Event = field(default_factory=Event)

    def __call__(self, stage: str, fraction: float | None = None) -> None:
        self.check()
        self.listener(stage, fraction)

    def check(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    def part(self, start: float, end: float) -> "Progress":
        """Progress for a step that covers `start` to `end` of the whole."""

        def scaled(stage: str, fraction: float | None) -> None:
            self.listener(stage, None if fraction is None else start + fraction * (end - start))

        return replace(self, listener=scaled)


SILENT = Progress()
