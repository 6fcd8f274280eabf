"""Background work, with its results delivered on the UI thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from ..base.optional import Need
from ..base.progress import Progress
from ..engine.worker import Worker
from .tasks import run_at_low_priority

_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class Question:
    """A job's wish to download something. The job waits for `answer`: None, or why it may not."""

    need: Need
    by_itself: bool  # the user did not start this job
    answer: Future[str | None] = field(default_factory=Future)


def ignore(*arguments: object) -> None:
    pass


class BackgroundJob:
    """A job in a Lane. `cancel` drops its outcome; `progress.stop.set()` still delivers it."""

    def __init__(self, stage: str) -> None:
        self.progress = Progress(self._note)
        self.stage = stage
        self.fraction: float | None = None
        self.forgotten = False

    def cancel(self) -> None:
        self.forgotten = True
        self.progress.stop.set()

    def _note(self, stage: str, fraction: float | None) -> None:
        # Views poll these, so a chatty job cannot flood the event loop.
        self.stage, self.fraction = stage, fraction


class Lane(QObject):
    """Runs jobs one after another in its own process, which keeps its models between them.

    Python work on a thread would hold the interpreter's lock and stall the window, so
    `on_thread` is only for jobs that mostly wait, or are over in a tenth of a second.
    With `offer`, its jobs download nothing before that has answered their question.
    """

    started = Signal()
    _posted = Signal(object)

    def __init__(
        self,
        parent: QObject,
        on_thread: bool = False,
        offer: Callable[[Question], None] | None = None,
    ) -> None:
        super().__init__(parent)
        self._offer = offer
        self.jobs: list[BackgroundJob] = []
        self._worker = None if on_thread else Worker()
        self._thread = ThreadPoolExecutor(1, "lane")
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def current(self) -> BackgroundJob | None:
        return next((job for job in self.jobs if not job.forgotten), None)

    def start(
        self,
        function: Callable[..., Any],
        *arguments: object,
        stage: str = "",
        by_itself: bool = False,
        done: Callable[[Any], object] = ignore,
        failed: Callable[[Exception], object] = ignore,
        **callbacks: Callable[..., object],
    ) -> BackgroundJob:
        """Call `function(*arguments, progress=..., **callbacks)`, then `done` or `failed`.

        `stage` shows until the job names its own, as a process takes a moment to start.
        """
        job = BackgroundJob(stage)
        self.jobs.append(job)
        call = function
        if self._worker:
            asker = partial(self._ask, job, self._offer, by_itself) if self._offer else None
            call = partial(self._worker.run, run_at_low_priority, function, asker=asker)
        relays = {name: partial(self._post, job, to, False) for name, to in callbacks.items()}

        def run() -> None:
            try:
                job.progress.check()
                result = call(*arguments, progress=job.progress, **relays)
            except Exception as error:
                self._post(job, failed, True, error)
            else:
                self._post(job, done, True, result)

        self._thread.submit(run)
        self.started.emit()
        return job

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancel()

    def renew(self) -> None:
        """End the process after the jobs in line, so that later ones import packages afresh."""
        if self._worker:
            self._thread.submit(self._worker.close)

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()
        if self._worker:
            self._worker.close()

    def _ask(
        self, job: BackgroundJob, offer: Callable[[Question], None], by_itself: bool, need: Need
    ) -> str | None:
        question = Question(need, by_itself)
        self._post(job, offer, False, question)
        while not job.progress.stop.is_set():
            with suppress(TimeoutError):
                return question.answer.result(_POLL_SECONDS)
        return None

    def _post(
        self, job: BackgroundJob, to: Callable[..., object], last: bool, *arguments: object
    ) -> None:
        self._posted.emit((job, partial(to, *arguments), last))

    def _deliver(self, message: tuple[BackgroundJob, Callable[[], object], bool]) -> None:
        job, callback, last = message
        if last:
            self.jobs.remove(job)
        if not job.forgotten:
            callback()
