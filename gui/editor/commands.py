"""The editor's commands as actions, for menus, buttons and keys alike."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QWidget

from ...engine.episode import TURNING_POINT_NAMES, Edits
from ..widgets import enable, make_action
from .controller import Controller

_FAR_FUTURE = 1e9  # seconds


class EditorCommands(QObject):
    """The editor's actions that belong to no particular pane."""

    def __init__(self, page: QWidget, controller: Controller) -> None:
        super().__init__(page)
        self._controller = controller
        self._make = make = partial(make_action, page)
        session = controller.session
        self.undo = make("&Undo", session.undo, QKeySequence.StandardKey.Undo)
        self.redo = make("&Redo", session.redo, "Ctrl+Shift+Z", QKeySequence.StandardKey.Redo)
        self.refit = make("Re&fit to the Length", session.refit, "F")
        self.reset_all = make("Reset &All Edits", controller.reset_all)
        self._make_clip_actions()
        self._make_scene_actions()
        self._make_play_actions()
        for action in (self.lock, self.pin, self.exclude, self.keep_extra, self.preview, self.mute):
            action.setCheckable(True)
        controller.changed.connect(self._refresh)
        controller.transport_changed.connect(self._refresh)
        controller.player.moved.connect(self._follow_playhead)
        self._refresh()

    def _make_clip_actions(self) -> None:
        make, controller = self._make, self._controller
        self.mark_in = make("Mark a Range’s Start", controller.mark_in, "I")
        self.mark_out = make("Mark Its End, and Add It", partial(controller.mark_out, True), "O")
        self.skip = make(
            "Mark Its End, as Not the Story", partial(controller.mark_out, False), "Shift+X"
        )
        self.split = make("&Split at the Playhead", controller.split, "S")
        self.lock = make("&Lock", controller.toggle_lock, "Shift+L")
        self.moves = [
            make("Move &Up", partial(controller.move_selected, -1), "Alt+Up"),
            make("Move Do&wn", partial(controller.move_selected, 1), "Alt+Down"),
        ]
        self.trims = [
            make("Start at the Playhead", partial(controller.trim_to_playhead, "in"), "Q"),
            make("End at the Playhead", partial(controller.trim_to_playhead, "out"), "W"),
        ]
        self.nudges = [
            make("Start a Frame Earlier", partial(controller.nudge, "in", -1), "Alt+Left"),
            make("Start a Frame Later", partial(controller.nudge, "in", 1), "Alt+Right"),
            make("End a Frame Earlier", partial(controller.nudge, "out", -1), "Alt+Shift+Left"),
            make("End a Frame Later", partial(controller.nudge, "out", 1), "Alt+Shift+Right"),
        ]

    def _make_scene_actions(self) -> None:
        make, controller = self._make, self._controller
        edits = controller.scene_edits
        self.pin = make("&Pin", lambda: edits.toggle_pin(controller.scene), "P")
        self.exclude = make("E&xclude", lambda: edits.toggle_exclusion(controller.scene), "X")
        self.place = make(
            "Place at the Selected &Clip",
            lambda: edits.place_scene(controller.scene, controller.selected),
        )
        self.reset = make("&Reset Scene", lambda: edits.reset_scene(controller.scene), "R")
        self.turning_points = [
            make(f"&{number}  {name}", partial(self._move_point, number), f"Ctrl+{number}")
            for number, name in enumerate(TURNING_POINT_NAMES, 1)
        ]
        self.keep_extra = make("Count This Stretch as &Story", self._toggle_extra)

    def _make_play_actions(self) -> None:
        make, controller, player = self._make, self._controller, self._controller.player

        def on_transport(method: str, amount: float) -> Callable[[], None]:
            return lambda: getattr(controller.transport, method)(amount)

        self.preview = make("Preview &Recap", self._preview, "Ctrl+Return", "Ctrl+Enter")
        self.play = make("&Play or Pause", lambda: controller.transport.toggle(), "Space")
        self.shuttle = [
            make("Play Backwards", on_transport("shuttle", -1), "J"),
            make("Stop", on_transport("play", 0), "K"),
            make("Play Forwards", on_transport("shuttle", 1), "L"),
        ]
        self.frame_back = make("Back a Frame", on_transport("step", -1), "Left")
        self.frame_on = make("Forward a Frame", on_transport("step", 1), "Right")
        self.previous_clip = make("Previous Clip", partial(controller.step_clip, -1), "Ctrl+Left")
        self.next_clip = make("Next Clip", partial(controller.step_clip, 1), "Ctrl+Right")
        self.jumps = [
            make("Back a Second", on_transport("skip", -1), "Shift+Left"),
            make("Forward a Second", on_transport("skip", 1), "Shift+Right"),
            make("Back Ten Seconds", on_transport("skip", -10), "Ctrl+Shift+Left"),
            make("Forward Ten Seconds", on_transport("skip", 10), "Ctrl+Shift+Right"),
            make("Go to the Clip’s Start", partial(controller.show_selected_edge, "in"), "Shift+I"),
            make("Go to the Clip’s End", partial(controller.show_selected_edge, "out"), "Shift+O"),
            make("Go to Start", on_transport("seek", 0.0), "Home"),
            make("Go to End", on_transport("seek", _FAR_FUTURE), "End"),
        ]
        self.mute: QAction = make("&Mute", lambda: player.set_muted(not player.muted), "M")

    def _move_point(self, number: int) -> None:
        self._controller.scene_edits.move_turning_point(number, self._controller.scene)

    def _toggle_extra(self) -> None:
        if extra := self._controller.shown.extra_at(self._controller.player.position):
            self._controller.scene_edits.toggle_extra(extra)

    def _preview(self) -> None:
        preview = self._controller.preview
        if preview.speed:
            preview.play(0)
            preview.leave()
        else:
            preview.start()

    def _follow_playhead(self) -> None:
        shown = self._controller.shown
        extra = shown.extra_at(self._controller.player.position)
        self.keep_extra.setEnabled(extra is not None)
        self.keep_extra.setChecked(extra is not None and shown.keeps(extra))

    def _refresh(self) -> None:
        controller, player, recap = (
            self._controller,
            self._controller.player,
            self._controller.recap,
        )
        edits, scene, clip = controller.shown.edits, controller.scene, controller.selected
        timed, clips = controller.shown.alignment is not None, bool(controller.clips)
        edited = recap is not None and (
            recap.by_hand
            or any(episode.edits != Edits() for episode in recap.episodes)
            or any(one.locked for one in recap.clips)
        )
        enable(
            (recap is not None, [self.pin, self.exclude, *self.turning_points]),
            (recap is not None and (recap.by_hand or bool(controller.seconds_over)), [self.refit]),
            (scene in {*edits.pinned, *edits.excluded, *edits.spans}, [self.reset]),
            (edited, [self.reset_all]),
            (timed, [self.mark_in, self.mark_out, self.skip]),
            (clip is not None, [self.lock, self.place, *self.moves, *self.trims, *self.nudges]),
            (bool(player.video), [self.play, self.mute, *self.shuttle]),
            (timed or bool(player.video), [self.frame_back, self.frame_on, *self.jumps]),
            (clips, [self.previous_clip, self.next_clip, self.split]),
            (clips and bool(player.videos), [self.preview]),
        )
        self.lock.setChecked(clip is not None and clip.locked)
        self.pin.setChecked(scene in edits.pinned)
        self.exclude.setChecked(scene in edits.excluded)
        self.preview.setChecked(controller.preview.speed != 0)
        self._follow_playhead()
        document = controller.document
        _name_step(self.undo, "&Undo", document.undo_steps if document else [])
        _name_step(self.redo, "&Redo", document.redo_steps if document else [])


def _name_step(action: QAction, verb: str, steps: list) -> None:
    action.setEnabled(bool(steps))
    action.setText(f"{verb} {steps[-1].name}" if steps else verb)


class ShareKeys(QObject):
    """Lets a focused control keep the arrow keys, and a number box pass on letters and Space."""

    _ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        is_space = event.key() == Qt.Key.Key_Space
        if event.key() in self._ARROWS or (is_space and watched.inherits("QAbstractButton")):
            event.accept()
            return True
        is_letter = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z or is_space
        return is_letter and isinstance(watched, QAbstractSpinBox)
