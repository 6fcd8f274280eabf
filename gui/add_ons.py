"""Answers jobs that want a download, and runs the downloads. It shows nothing itself."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from ..base.errors import Cancelled
from ..base.optional import use_add_ons
from ..base.progress import SILENT
from ..engine.add_ons import managing
from ..engine.add_ons.catalogue import AddOn, Package, offer_for
from .jobs import BackgroundJob, Lane, Question, ignore
from .preferences import Preferences
from .wording import sentence, size_text


class AddOns(QObject):
    wanted = Signal(object)  # an add-on that the user must now accept or decline
    changed = Signal()  # a download or a removal has begun or ended
    added = Signal(object)
    failed = Signal(object)
    packages_changed = Signal()  # a process that has imported the old ones must end

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self.downloads: dict[str, BackgroundJob] = {}  # this and the next two are by key
        self.problems: dict[str, str] = {}
        self._waiting: dict[str, list[Question]] = defaultdict(list)
        self._preferences = preferences
        self._put_off: set[str] = set()
        self._began: dict[AddOn, float] = {}  # when each download under way did
        self._lanes: list[Lane] = []

    def offer(self, question: Question) -> None:
        """Answer a job from what the user has said before, or else have them asked."""
        add_on = offer_for(question.need)
        if add_on is None:
            question.answer.set_result(None)
            return
        key = add_on.key
        is_declined = key in self._preferences.declined
        is_declined |= question.by_itself and key in self._put_off
        if is_declined and key not in self.downloads:
            question.answer.set_result(_refusal(add_on))
            return
        self._waiting[key].append(question)
        if len(self._waiting[key]) == 1:
            self.wanted.emit(add_on)

    def decline(self, add_on: AddOn, for_good: bool = False) -> None:
        """Let the jobs that wait for it go on without it."""
        self._put_off.add(add_on.key)
        if for_good and add_on.key not in self._preferences.declined:
            self._preferences.declined.append(add_on.key)
            self._preferences.save()
        self._answer(add_on, _refusal(add_on))

    def add(self, add_on: AddOn) -> None:
        if add_on.key not in self.downloads:
            self.problems.pop(add_on.key, None)
            self._began[add_on] = time.time()
            done, failed = partial(self._added, add_on), partial(self._failed, add_on)
            self.downloads[add_on.key] = self.run(managing.add, add_on, done=done, failed=failed)
            self.changed.emit()

    def cancel(self, add_on: AddOn) -> None:
        if job := self.downloads.get(add_on.key):
            job.progress.stop.set()

    def remove(self, add_on: AddOn) -> None:
        def finish(error: Exception | None) -> None:
            if error:
                self.problems[add_on.key] = sentence(error)
            self.changed.emit()

        self.problems.pop(add_on.key, None)
        if isinstance(add_on, Package):
            self.packages_changed.emit()  # first, since Windows moves no library that is loaded
        self.run(managing.remove, add_on, done=finish, failed=finish)

    def run(
        self,
        *work: Any,
        done: Callable[[Any], object] = ignore,
        failed: Callable[[Exception], object] = ignore,
    ) -> BackgroundJob:
        """Start a job in an idle lane, so that it never waits for a long download."""
        lane = next((lane for lane in self._lanes if not lane.jobs), None)
        if lane is None:
            self._lanes.append(lane := Lane(self))
        job = lane.start(*work, done=done, failed=failed)
        lane.renew()  # these jobs are rare, so no process is kept for them
        return job

    def close(self) -> None:
        for lane in self._lanes:
            lane.cancel()
        for lane in self._lanes:
            lane.close()
        while self._began:
            managing.tidy(*self._began.popitem(), SILENT)

    def _added(self, add_on: AddOn, result: None) -> None:
        del self.downloads[add_on.key], self._began[add_on]
        self._put_off.discard(add_on.key)
        if add_on.key in self._preferences.declined:
            self._preferences.declined.remove(add_on.key)
            self._preferences.save()
        if isinstance(add_on, Package):
            use_add_ons()  # new processes search where this one does
            self.packages_changed.emit()
        self._answer(add_on, None)
        self.added.emit(add_on)
        self.changed.emit()

    def _failed(self, add_on: AddOn, error: Exception) -> None:
        del self.downloads[add_on.key]
        self.run(managing.tidy, add_on, self._began.pop(add_on))
        if not isinstance(error, Cancelled):
            self.problems[add_on.key] = sentence(error)
            self.failed.emit(add_on)
        self.changed.emit()

    def _answer(self, add_on: AddOn, refusal: str | None) -> None:
        for question in self._waiting.pop(add_on.key, []):
            question.answer.set_result(refusal)


def _refusal(add_on: AddOn) -> str:
    return (
        f"this needs the add-on “{add_on.name}” ({size_text(add_on.megabytes)}). "
        "You can download it in Preferences, under Add-ons"
    )
