"""The whole script or transcript: searching it, and putting its lines in and out."""

import re
from bisect import bisect_left, bisect_right

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import (
    QKeyEvent,
)
from PySide6.QtWidgets import QLineEdit

from ...base.spans import Span
from ...engine.timing import Match
from ..document import ShownEpisode
from ..widgets import Button, Grow, Panel, column, label, row
from .controller import Controller
from .script_list import ScriptList
from .script_rows import ScriptRow, fold, script_rows, search_pattern

_COMING = "What is said appears here, line by line, once it has been read or heard."
_WAITING = "The lines appear once it is known which come before the spoiler limit."


class ScriptPane(Panel):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.matches: list[int] = []
        self.sights: list[Match] = []  # what a search of the picture found, best first
        self._sight = 0
        self._controller = controller
        self._source: object = None
        self._timed: list[tuple[Span, int]] = []
        self._folded: list[str] = []
        self._leading = False  # the playhead is following the selection, not the other way round
        self.view = ScriptList(controller)
        self.search = QLineEdit(placeholderText="Search the script", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the script")
        self.tally = label(role="muted")
        self.look = Button("Search the Picture", self.search_picture)
        self.look.setToolTip(
            "Find footage that shows these words. The first time, this downloads a model of 813 MB."
        )
        self.steps = [
            Button(clicked=lambda: self.step(-1), picture="match-before", flat=True),
            Button(clicked=lambda: self.step(1), picture="match-after", flat=True),
        ]
        for button, name in zip(self.steps, ("Previous match", "Next match"), strict=True):
            button.setAccessibleName(name)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Enter and Shift+Enter do the same
        finder = row(Grow(self.search), 4, self.tally, *self.steps, margin=6, spacing=0)
        self.setLayout(column(finder, self.look, self.view, margin=2, spacing=0))
        self.setFocusProxy(self.view)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._start_search)
        self.view.picked.connect(self._go_to)
        self.view.opened.connect(lambda: controller.transport.play())
        self.view.ticked.connect(lambda index: self._toggle([index]))
        self.view.entered.connect(self.toggle_selected)
        controller.changed.connect(self._refresh)
        controller.scene_revealed.connect(self._reveal_scene)
        controller.player.moved.connect(self._follow_playhead)
        controller.session.opened.connect(self.search.clear)
        controller.session.opened.connect(self.view.scrollToTop)
        self._show_tally()

    @property
    def selected_spans(self) -> list[Span]:
        lines, wordless = self._spans(self.view.selected_rows)
        return lines + wordless

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def toggle_selected(self) -> None:
        self._toggle(self.view.selected_rows)

    def take_out_selected(self) -> None:
        self._controller.remove_lines(*self._spans(self.view.selected_rows))

    def search_picture(self) -> None:
        def take(matches: list[Match]) -> None:
            if self._controller.shown.sources.video == video:
                self.sights, self._sight = matches, -1
                self.step(1)

        shown, session = self._controller.shown, self._controller.session
        video = shown.sources.video
        session.search_picture(self.search.text(), shown.name, take)

    def step(self, direction: int) -> None:
        """Go to the next match or the one before, going on into a series' other episodes."""
        if self.sights:
            self._sight = (self._sight + direction) % len(self.sights)
            self._controller.go_to(self.sights[self._sight].time)
            self._show_tally()
            return
        here = -1 if self.view.current is None else self.view.current
        further = [index for index in self.matches if (index - here) * direction > 0]
        if not further and self.view.pattern:
            self._open_episode_with(self.view.pattern, direction)
        if found := further or self.matches:
            self._show_match(found[0 if direction > 0 else -1])
        elif self.view.pattern and (timed := self._controller.shown.alignment) and timed.looks:
            self.search_picture()  # it has been looked at, so this is quick

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
                return True
            if event.key() == Qt.Key.Key_Down:
                self.view.setFocus()
                return True
        return False

    def _spans(self, indexes: list[int]) -> tuple[list[Span], list[Span]]:
        """Return the spans of the spoken rows, and those of the wordless rows."""
        rows = [self.view.rows[index] for index in indexes]
        spoken = [one.span for one in rows if one.span and one.kind not in ("wordless", "extra")]
        return spoken, [one.span for one in rows if one.kind == "wordless"]

    def _toggle(self, indexes: list[int]) -> None:
        """Put the rows into the recap, or take them out if all are in it already."""
        controller, lines = self._controller, [self.view.rows[index] for index in indexes]
        if any(spans := self._spans(indexes)):
            played = all(self.view.played(one) == 1 for one in lines if one.span and not one.extra)
            (controller.remove_lines if played else controller.add_lines)(*spans)
        elif lines and lines[0].extra:
            controller.scene_edits.toggle_extra(lines[0].extra)
        elif lines and lines[0].kind == "heading":
            controller.scene_edits.toggle_scene(lines[0].scene)
        elif lines:
            controller.session.said.emit(
                "This has no time in the video. To add any footage, press I at its first frame "
                "and O at its last."
            )

    def _go_to(self, index: int) -> None:
        line = self.view.rows[index]
        self._leading = True
        self._controller.select_scene(line.scene, seek=line.kind == "heading", reveal=False)
        if line.span:
            self._controller.go_to(line.span[0])
        self._leading = False
        self._show_tally()

    def _refresh(self) -> None:
        shown = self._controller.shown
        screenplay, times = shown.screenplay, shown.found
        # Leave out the scenes' edges: they move as scenes are chosen, and would rebuild the rows.
        timing = times and (
            times.cues,
            times.extras,
            times.action,
            [scene.lines for scene in times.scenes],
        )
        if (source := (screenplay, timing, shown.limit)) != self._source:
            self._source, self.view.spoken, self._folded = source, None, []
            lines = _rows_of(shown)
            spans = ((line.span, n) for n, line in enumerate(lines) if line.span and not line.extra)
            self._timed = sorted(spans)
            self.view.show_rows(lines)
            self._find()
            self._follow_playhead(self._controller.player.position)
        is_waiting = self._controller.has_limit and shown.alignment is None
        coming = _COMING * self._controller.is_analysing
        self.view.placeholder = _WAITING if is_waiting else coming
        self.search.setPlaceholderText(
            f"Search the {'script' if shown.sources.script else 'lines'}"
        )
        self.view.viewport().update()

    def _find(self) -> None:
        self.sights = []
        self._controller.session.forget("search")
        self.view.pattern = pattern = search_pattern(self.search.text())
        if pattern and not self._folded:
            self._folded = [fold(f"{line.speaker} {line.text}") for line in self.view.rows]
        self.matches = [
            n for n, text in enumerate(self._folded) if pattern and pattern.search(text)
        ]
        self.view.viewport().update()
        self._show_tally()

    def _start_search(self) -> None:
        self._find()
        if self.matches:
            place = bisect_left(self.matches, self.view.current or 0)
            self._show_match(self.matches[place % len(self.matches)])

    def _show_match(self, index: int) -> None:
        self.view.select_row(index)
        self._scroll_to(index)
        self._go_to(index)

    def _open_episode_with(self, pattern: re.Pattern[str], direction: int) -> None:
        for episode in self._controller.other_episodes[::direction]:
            rows = _rows_of(episode)
            if any(pattern.search(fold(f"{row.speaker} {row.text}")) for row in rows):
                self._controller.player.open(episode.name)
                return

    def _show_tally(self) -> None:
        found, here = self.matches, self.view.current
        place = f"{found.index(here) + 1} of " if here in found else ""
        self.tally.setText(f"{place}{len(found)}" if found else "None here")
        if self.sights:
            self.tally.setText(f"{self._sight + 1} of {len(self.sights)} pictures")
        can_look = self.view.pattern and self._controller.shown.sources.video and not self.sights
        self.look.setVisible(bool(can_look))
        for widget in (self.tally, *self.steps):
            widget.setVisible(self.view.pattern is not None)

    def _reveal_scene(self, scene: int) -> None:
        for index, line in enumerate(self.view.rows):
            if line.scene == scene and line.kind == "heading":
                self.view.select_row(index)
                self.view.scrollTo(
                    self.view.model().index(index, 0), self.view.ScrollHint.PositionAtTop
                )
                return

    def _follow_playhead(self, seconds: float) -> None:
        """Mark and select the spoken line, but keep the user's selection during playback."""
        seconds += self._controller.player.frame_seconds
        place = bisect_right(self._timed, seconds, key=lambda entry: entry[0][0])
        begun = self._timed[place - 1] if place else None
        spoken = begun[1] if begun and seconds < begun[0][1] else None
        if spoken != self.view.spoken:
            self.view.spoken = spoken
            self.view.viewport().update()
        near = self._timed[min(place, len(self._timed) - 1)][1] if self._timed else None
        shown = near if spoken is None else spoken
        if shown is None or self._leading:
            return
        picking = self._controller.player.speed and (self.view.hasFocus() or self.search.hasFocus())
        if not picking and shown != self.view.current:
            self.view.select_row(shown)
        self._scroll_to(shown)

    def _scroll_to(self, index: int) -> None:
        bar, height = self.view.verticalScrollBar(), self.view.viewport().height()
        top = self.view.row_box(index).top()
        if not 0.05 < top / max(1, height) < 0.8:
            bar.setValue(bar.value() + top - height // 3)


def _rows_of(shown: ShownEpisode) -> list[ScriptRow]:
    """Make the episode's rows, without the bare headings that hidden scenes would leave."""
    rows = script_rows(shown.screenplay, shown.found) if shown.screenplay else []
    visible = set(shown.visible)
    return [row for row in rows if row.kind != "heading" or row.scene in visible]
