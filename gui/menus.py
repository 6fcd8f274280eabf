"""The menu bar. Every command is in it, with its key."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from .commands import WindowCommands

if TYPE_CHECKING:
    from .editor.page import EditorPage

Group = list[QAction]
_TITLES = ("&File", "&Edit", "&Clip", "&Scene", "S&ynopsis", "&Play", "&View", "&Help")


class Menus:
    """The window's menus. The editor's commands are added once the editor is built."""

    def __init__(self, bar: QMenuBar, window: WindowCommands) -> None:
        self._bar, self._window = bar, window
        self._menus = {title: bar.addMenu(title) for title in _TITLES}
        file = [
            [window.open_files, window.catch_up, window.recent.menuAction(), window.open_sample],
            [window.open_batch],
            [*window.choose_source, window.change_watched, window.reload],
            [window.save, window.save_as],
            [window.export_video, window.export_other],
            [window.close_file, window.quit],
        ]
        help = [[window.manual, window.keys, window.explain_points], [window.doctor, window.about]]
        self._fill({"&File": file, "&Help": help})

    def add_editor(self, page: "EditorPage") -> None:
        window, editor = self._window, page.commands
        points = QMenu("Make &Turning Point", self._bar)
        points.addActions(editor.turning_points)
        menus: dict[str, list[Group]] = {
            "&Edit": [
                [editor.undo, editor.redo],
                [page.toggle_lines, page.take_out, editor.mark_in, editor.mark_out, editor.skip],
                [page.set_length, editor.refit, editor.reset_all],
                [window.find_text, *window.find_steps],
                [window.edit_preferences],
            ],
            "&Clip": [
                [page.try_another, editor.split, editor.lock, page.delete_clips],
                editor.moves,
                [*editor.trims, *editor.nudges],
            ],
            "&Scene": [
                [editor.pin, editor.exclude, points.menuAction(), editor.place, editor.reset],
                [editor.keep_extra],
            ],
            "S&ynopsis": [
                [page.synopsis.edit, page.synopsis.open, page.synopsis.write],
                page.synopsis.repoints,
                [page.synopsis.remove],
            ],
            "&Play": [
                [editor.preview, page.fill_screen],
                [editor.play, *editor.shuttle, editor.mute],
                [editor.frame_back, editor.frame_on, editor.previous_clip, editor.next_clip],
                editor.jumps,
            ],
            "&View": [
                [*page.show_panes, page.show_script],
                [page.switch_views, *page.zooms],
                [window.show_notes],
            ],
        }
        self._fill(menus)

    def _fill(self, menus: dict[str, list[Group]]) -> None:
        for title, groups in menus.items():
            for group in groups:
                self._menus[title].addSeparator()
                self._menus[title].addActions(group)
