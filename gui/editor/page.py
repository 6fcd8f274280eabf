"""The editor: the recap's lists, the player and the script, above the timeline and the strip."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QPushButton,
    QSlider,
    QSplitter,
    QTabBar,
    QTabWidget,
    QWidget,
)

from ...base.errors import StorycutError
from ...base.times import format_time
from ...engine.selection.cards import running_time
from ..commands import WindowCommands
from ..controls import LengthControl, SpoilerBox, TimeField, typed_time
from ..session import Session
from ..widgets import (
    Button,
    Grow,
    OneLine,
    Panel,
    Segments,
    column,
    enable,
    label,
    make_action,
    row,
    tooltip,
)
from ..wording import count
from .clip_list import ClipList
from .clip_tools import ClipTools
from .commands import EditorCommands, ShareKeys
from .controller import Controller
from .episode_list import EpisodePane
from .scene_list import SceneList
from .script_pane import ScriptPane
from .sound_pane import SoundPane
from .strip import Strip
from .synopsis_pane import SynopsisPane
from .theatre import Theatre
from .time_view import TimeView
from .timeline import Timeline
from .titles_pane import TitlesPane
from .viewer import Viewer

_TALL = 620  # pixels; a page this tall has room for both the timeline and the strip
_TALLEST_BELOW = 23  # lines, for the two together
_KEEP_THEIR_KEYS = (QAbstractSpinBox, QCheckBox, QComboBox, QPushButton, QSlider, QTabBar)


class EditorPage(QWidget):
    def __init__(self, session: Session, window: WindowCommands) -> None:
        super().__init__()
        self.session = session
        self.controller = controller = Controller(self, session)
        self.commands = commands = EditorCommands(self, controller)
        self.title, self.summary = OneLine(role="title"), OneLine(role="muted")
        self.length, self.spoilers = LengthControl(), SpoilerBox()
        self.preview = Button.for_action(commands.preview, "Preview", "play")
        self.export = Button("Export…", self._export, "export", primary=True)
        self.add_video = Button.for_action(window.choose_source[1], "Add the Video…", "film")
        self._exports = (window.export_video, window.export_other)
        self._timed: bool | None = None
        self._is_divided_by_hand = False
        self.clips, self.scenes = ClipList(controller, commands.refit), SceneList(controller)
        self.tabs, self.script, self.strip = QTabWidget(), ScriptPane(controller), Strip(controller)
        self.synopsis = SynopsisPane(controller, lambda: self.script.selected_spans)
        self.sound, self.titles = SoundPane(controller), TitlesPane(controller, commands.refit)
        self.timeline = Timeline(controller)
        self.switch = Segments({"timeline": "Recap", "strip": "Story"})
        self.episodes = EpisodePane(controller, window.change_watched)
        self._panes: dict[str, QWidget] = {
            "Clips": self.clips,
            "Scenes": self.scenes,
            "Synopsis": self.synopsis,
            "Sound": self.sound,
            "Episodes": self.episodes,
            "Titles": self.titles,
        }
        self._make_actions()
        self.viewer = Viewer(controller, commands, self.fill_screen)
        self.tools = ClipTools(controller, commands, self.try_another, self.delete_clips)
        keys = [commands.play, *commands.shuttle, commands.frame_back, commands.frame_on]
        keys += [commands.previous_clip, commands.next_clip, *commands.jumps, commands.mute]
        self.theatre = Theatre(self, controller, keys)
        self._lay_out()
        self._connect()
        window.exporting.connect(lambda: controller.transport.play(0))

    def show_pane(self, pane: QWidget) -> None:
        self.tabs.setCurrentWidget(pane)
        pane.setFocus()

    def open_synopsis(self, path: Path) -> None:
        self.show_pane(self.synopsis)
        self.synopsis.open_file(path)

    def begin_search(self) -> None:
        self.script.begin_search()

    def step_search(self, direction: int) -> None:
        self.script.step(direction)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.length.slider.setVisible(self.width() > 80 * self.fontMetrics().height())
        self._arrange()

    @property
    def _zoomed(self) -> TimeView:
        """The view that the zoom keys act on."""
        is_wanted = self.controller.preview.active or self.strip.isHidden()
        return self.timeline if is_wanted and not self.timeline.isHidden() else self.strip

    def _make_actions(self) -> None:
        make, commands = partial(make_action, self), self.commands
        self.set_length = make("Recap &Length", self._focus_length, "Ctrl+L")
        self.toggle_lines = make(
            "Put Selected Lines &In or Out\tEnter", self.script.toggle_selected
        )
        self.delete_clips = make("&Delete Clip", self.clips.delete_selected)
        self.take_out = make("Take &Out the Selection", self._take_out, "Delete", "Backspace")
        self.try_another = make("&Try Another", self._try_another, "T")
        self.show_panes = [
            make(name, partial(self.show_pane, pane), f"Alt+{number}")
            for number, (name, pane) in enumerate(self._panes.items(), 1)
        ]
        self.show_script = make("Script", self.script.setFocus, "Alt+0")
        self.zooms = [
            make("Zoom &In", lambda: self._zoomed.zoom(2), "+", "="),
            make("Zoom &Out", lambda: self._zoomed.zoom(0.5), "-"),
            make("Zoom to &Fit", self._fit, "Shift+Z"),
        ]
        self.fill_screen: QAction = make("&Full Screen", lambda: self.theatre.open(), "F11")
        self.switch_views = make("&Recap or Story", self._switch_views, "Ctrl+T")
        self.addAction(make("Back", self._back, "Escape"))
        for view in (self.clips.view, self.timeline):
            view.addActions([self.try_another, commands.split, commands.lock, *commands.moves])
            view.addAction(self.delete_clips)
        self.scenes.view.addActions(
            [commands.pin, commands.exclude, commands.reset, *commands.turning_points]
        )
        self.script.view.addActions([self.toggle_lines])

    def _lay_out(self) -> None:
        self._limit = label("Up to", "muted")
        top = row(
            Grow(column(self.title, self.summary, spacing=0)),
            *(label("Length", "muted"), self.length, 6),
            *(self._limit, self.spoilers, 6),
            *(self.add_video, self.preview, self.export),
        )
        top.setContentsMargins(4, 0, 0, 0)
        for name, pane in self._panes.items():
            self.tabs.addTab(pane, name)
        self.tabs.tabBar().setAccessibleName("Lists")
        self.tabs.setAccessibleName("Lists")
        self.tabs.setUsesScrollButtons(False)
        lists, below, self._rule = Panel(), Panel(), Panel("tools")
        self._rule.setFixedHeight(1)
        lists.setLayout(column(self.tabs, margin=1))
        tools = row(self.switch, Grow(self.tools))
        views = (Grow(self.timeline), self._rule, Grow(self.strip))
        below.setLayout(column(tools, *views, margin=6, spacing=4))
        across = QSplitter(handleWidth=8, childrenCollapsible=False)
        for panel in (lists, self.viewer, self.script):
            across.addWidget(panel)
        across.setSizes([3000, 4300, 2700])  # proportions, not pixels
        self._down = down = QSplitter(
            Qt.Orientation.Vertical, handleWidth=8, childrenCollapsible=False
        )
        down.addWidget(across)
        down.addWidget(below)
        down.setStretchFactor(0, 1)
        down.splitterMoved.connect(self._keep_division)
        layout = column(top, Grow(down))
        layout.setContentsMargins(10, 4, 10, 0)
        self.setLayout(layout)
        self.setFocusProxy(self.clips)

    def _connect(self) -> None:
        keys = ShareKeys(self)
        for control in self.findChildren(QWidget):
            if isinstance(control, _KEEP_THEIR_KEYS):
                control.installEventFilter(keys)
        self.length.changed.connect(self._change_length)
        self.spoilers.activated.connect(self._change_spoiler_limit)
        self.spoilers.typed.connect(self._limit_to_typed_time)
        self.tabs.currentChanged.connect(lambda: self.setFocusProxy(self.tabs.currentWidget()))
        for action in (self.synopsis.edit, self.synopsis.open, self.synopsis.write):
            action.triggered.connect(lambda: self.show_pane(self.synopsis))
        self.session.opened.connect(self._start_over)
        self.session.changed.connect(self._refresh)
        self.controller.changed.connect(self._enable)
        self.switch.chosen.connect(self._arrange)
        self.timeline.card_opened.connect(lambda: self.show_pane(self.titles))
        for field in self.findChildren(TimeField):
            field.refused.connect(self.session.said)
            field.finished.connect(self.setFocus)
        self._enable()

    def _export(self) -> None:
        next(action for action in self._exports if action.isEnabled()).trigger()

    def _fit(self) -> None:
        self.timeline.fit()
        self.strip.fit()

    def _switch_views(self) -> None:
        self.switch.show_value("strip" if self.switch.value == "timeline" else "timeline")
        self._arrange()

    def _arrange(self) -> None:
        """Show the parts that this recap has. A short window has the timeline or the strip."""
        document = self.session.document
        has_video = bool(document and document.videos)
        has_times = has_video or bool(document and (document.timed or document.sources.subtitles))
        is_short = self.height() < _TALL
        only = "strip" if not has_times else self.switch.value if is_short else ""
        for part, wanted in (
            (self.viewer, has_video),
            (self.preview, has_video),
            (self.add_video, not has_video and not (document and document.is_series)),
            (self.tools, has_times),
            (self.switch, has_times and is_short),
            (self.timeline, only != "strip"),
            (self.strip, only != "timeline"),
            (self._rule, not only),
        ):
            if part.isHidden() == wanted:
                part.setVisible(wanted)
        self.switch_views.setEnabled(has_times and is_short)
        if not self._is_divided_by_hand:
            below = round(self.height() * (0.27 if only else 0.36))
            below = min(below, _TALLEST_BELOW * self.fontMetrics().height())
            self._down.setSizes([self.height() - below, below])

    def _keep_division(self) -> None:
        self._is_divided_by_hand = True

    def _focus_length(self) -> None:
        self.length.setFocus()
        self.length.amount.selectAll()

    def _take_out(self) -> None:
        """Take the selection of the focused list out of the recap."""
        if self.script.view.hasFocus():
            self.script.take_out_selected()
        elif self.scenes.view.hasFocus() and self.controller.scene in self.controller.shown.scenes:
            self.controller.scene_edits.toggle_scene(self.controller.scene)
        elif self.clips.view.hasFocus() or self.timeline.hasFocus():
            self.delete_clips.trigger()

    def _try_another(self) -> None:
        self.show_pane(self.clips)
        self.clips.try_another()

    def _back(self) -> None:
        """Handle Escape: leave the search box, the marked range, or else the preview."""
        if self.script.search.hasFocus():
            self.script.setFocus()
        elif self.controller.in_point is not None:
            self.controller.drop_mark()
        else:
            self.controller.preview.play(0)
            self.controller.preview.leave()
            self.clips.leave_others()
            self.setFocus()

    def _change_length(self) -> None:
        self.controller.set_request("Change Length", gradual=True, **self.length.choices)

    def _change_spoiler_limit(self) -> None:
        choice = self.spoilers.currentData()
        if choice == SpoilerBox.AT_PLAYHEAD:
            self.controller.limit_to_playhead()
        elif choice != SpoilerBox.AT_SET_TIME:
            self.controller.set_limit(turning_point=choice or None)
        self.setFocus()  # or the editing keys would be typed into the box

    def _limit_to_typed_time(self, text: str) -> None:
        try:
            self.controller.set_limit(typed_time(text))
        except StorycutError:
            self.session.said.emit(f"“{text}” is not a time. Write it like 45:00 or 1:10:00.")
        else:
            if self.spoilers.hasFocus():
                self.setFocus()

    def _start_over(self) -> None:
        self._timed = None

    def _enable(self) -> None:
        controller = self.controller
        opened = [self.set_length, *self.zooms, self.show_script]
        enable(
            (controller.document is not None, [*opened, *self.show_panes]),
            (controller.recap is not None, [self.toggle_lines, self.take_out]),
            (bool(controller.clips and controller.player.videos), [self.fill_screen]),
            (controller.selected is not None, [self.delete_clips, self.try_another]),
        )
        series = controller.document is not None and controller.document.is_series
        for pane, wanted in ((self.synopsis, not series), (self.episodes, series)):
            index = self.tabs.indexOf(pane)
            if self.tabs.isTabVisible(index) != wanted:
                self.tabs.setTabVisible(index, wanted)
            self.show_panes[index].setEnabled(wanted and controller.document is not None)

    def _refresh(self) -> None:
        document, recap = self.session.document, self.session.recap
        for control in (self.length, self.spoilers, self.export):
            control.setEnabled(recap is not None)
        if document is None:
            return
        self._arrange()
        if self._timed != document.timed:  # the scenes show first, and the clips when they come
            self._timed, had_focus = document.timed, self.tabs.currentWidget().hasFocus()
            waits = document.request.until_time is not None  # a time limit hides untimed scenes
            self.tabs.setCurrentWidget(self.clips if document.timed or waits else self.scenes)
            if had_focus:
                self.setFocus()
        episodes = document.all_shown
        scenes = sum(len(one.visible) for one in episodes)
        seconds = sum(one.alignment.duration for one in episodes if one.alignment)
        self.length.show_request(document.request, scenes or 1, seconds)
        self.length.allow("duration", bool(document.sources.video or document.sources.subtitles))
        self.spoilers.show_request(document.request)
        self._limit.setText(f"{episodes[-1].name} up to" if document.is_show else "Up to")
        self.title.setText(document.title)
        self.title.setToolTip(tooltip(*map(str, document.sources.paths)))
        summary = count(scenes, "scene") if scenes or document.complete else "Finding the scenes…"
        if document.is_series:
            summary = count(len(episodes), "episode" if document.is_show else "file")
        elif recap and scenes:
            summary = f"{len(recap.scenes())} of {summary}"
        if recap and seconds:
            summary += f" · {format_time(running_time(recap))} of {format_time(seconds)}"
        is_unscripted = not (document.sources.script or document.is_series)
        self.summary.setText(summary + " · no script" * (is_unscripted and document.complete))
