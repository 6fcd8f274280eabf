"""Cached questions about a video's picture and sound. The file is opened only for a new one."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from ...base.cache import remember
from ...base.device import processors
from ...base.files import fingerprint, watch
from ...base.progress import Progress
from ...base.spans import Span

if TYPE_CHECKING:
    from ...media.audio import Sound
    from ...media.shots import Known, Shots

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 4  # each holds a decoder's frames


class CachedVideo:
    """A video whose lookups are cached. Threads may share it, since each gets its own readers."""

    def __init__(self, video: Path, progress: Progress) -> None:
        self.video = video
        self._progress = progress
        self._check = watch([video])
        self.key = fingerprint(video)
        self._local = threading.local()
        self._known: Known = {}
        self._closing = ExitStack()
        self._pool = ThreadPoolExecutor(min(_MOST_THREADS, processors()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._closing.close()

    def map(self, stage: str, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Run `work` on each of `items`, on several threads, and return the results in order."""
        results: list[R] = []
        for result in self._pool.map(work, items):
            self._progress(stage, len(results) / len(items))
            results.append(result)
        return results

    def remember(
        self,
        question: tuple[object, ...],
        kind: type[R],
        answer: Callable[[], R],
        keep: Callable[[R], bool] = lambda answer: True,
    ) -> R:
        return remember((self.key, question), kind, answer, self._check, keep)

    def nearest_shot(self, time: float, limit: float) -> float | None:
        """The first shot change on the way from `time` to `limit`."""
        question = ("nearest shot", time, limit)
        return self.remember(
            question, list[float | None], lambda: [self.shots.nearest(time, limit)]
        )[0]

    def shot_changes(self, span: Span, closely: Span | None = None) -> list[float]:
        question = ("shot changes", span, closely)
        return self.remember(question, list[float], lambda: self.shots.changes(*span, closely))

    def free_edges(self, span: Span, opening: bool) -> list[float]:
        question = ("free edges", span, opening)
        return self.remember(question, list[float], lambda: self.shots.free_edges(*span, opening))

    def voices(self, start: float, end: float) -> list[Span]:
        """Find the spans in which somebody is speaking."""
        return self.remember(("voices", start, end), list[Span], lambda: self._voices(start, end))

    @property
    def shots(self) -> "Shots":
        if not hasattr(self._local, "shots"):
            from ...media.shots import open_shots

            self._local.shots = self._closing.enter_context(
                open_shots(self.video, self._progress, self._known)
            )
        return self._local.shots

    @property
    def sound(self) -> "Sound | None":
        if not hasattr(self._local, "sound"):
            from ...media.dialogue import open_dialogue

            self._local.sound = self._closing.enter_context(open_dialogue(self.video))
        return self._local.sound

    def _voices(self, start: float, end: float) -> list[Span]:
        import numpy as np

        from ...media.speech.activity import STEP_SECONDS, speech_activity

        if self.sound is None:
            return []
        speaking = speech_activity(self.sound.read(start, end - start)) > 0.5
        turns = np.flatnonzero(np.diff(speaking, prepend=False, append=False))
        return [(a, b) for a, b in (start + turns.reshape(-1, 2) * STEP_SECONDS).tolist()]
