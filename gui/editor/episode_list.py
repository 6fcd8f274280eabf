"""The episodes that a series' recap draws on, and the character whom it follows."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QWidget

from ...base.times import format_time
from ...engine.episode import Episode
from ...engine.selection.characters import characters
from .. import tasks
from ..look.marks import draw_text
from ..look.theme import colors, resized
from ..rows import RowList
from ..widgets import Button, Grow, OneLine, Panel, column, combo, label, row
from ..wording import count
from .controller import Controller

_EVERYONE = "Everyone"
_MOST_CHARACTERS = 40


class EpisodeRows(RowList):
    def __init__(self, controller: Controller) -> None:
        super().__init__("Episodes")
        self._controller = controller
        self.setUniformItemSizes(True)

    def clips_of(self, row: int) -> list[int]:
        return [
            n for n, clip in enumerate(self._controller.clips) if clip.episode == self.rows[row]
        ]

    def describe(self, row: int) -> list[str]:
        clips = [self._controller.clips[index] for index in self.clips_of(row)]
        length = format_time(sum(clip.seconds for clip in clips))
        return [self.rows[row], f"{count(len(clips), 'clip')} · {length}" if clips else "No clips"]

    def row_height(self, row: int) -> int:
        return self.fontMetrics().height() + 14

    def draw_row(self, painter: QPainter, box: QRectF, row: int) -> None:
        (name, share), text = self.describe(row), box.adjusted(10, 0, -6, 0)
        used = draw_text(painter, text, name, resized(self.font(), bold=True), colors().text)
        color = colors().accent_text if self.clips_of(row) else colors().muted
        draw_text(painter, text.adjusted(max(used + 14, 80), 0, 0, 0), share, self.font(), color)


class EpisodePane(QWidget):
    """The list of episodes. Picking one shows it in the player, the script and the strip."""

    def __init__(self, controller: Controller, change_watched: QAction) -> None:
        super().__init__()
        self._controller = controller
        self._listed_for: list[str] = []  # the episodes whose characters are offered
        self._characters: list[str] = []
        self.view, self.reach = EpisodeRows(controller), OneLine(role="muted")
        self.follow = combo("Character to follow", {_EVERYONE: None})
        self.follow.setEditable(True)  # for a name that the list lacks
        self.follow.setInsertPolicy(self.follow.InsertPolicy.InsertAtBottom)
        self.follow.setSizeAdjustPolicy(
            self.follow.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.watched = Button.for_action(change_watched, "Change…")
        footer = Panel("tools")
        footer.setLayout(row(2, Grow(self.reach), self.watched, margin=8))
        top = row(4, label("Follow", "muted"), Grow(self.follow), margin=6)
        self.setLayout(column(top, self.view, footer, spacing=0))
        self.setFocusProxy(self.view)
        self.view.picked.connect(self._go_to)
        self.follow.textActivated.connect(self._follow)
        controller.changed.connect(self._refresh)
        controller.session.opened.connect(self._forget_characters)
        controller.limit_moved.connect(self._forget_characters)

    def _go_to(self, index: int) -> None:
        if clips := self.view.clips_of(index):
            self._controller.select_clip(clips[0])
        else:
            self._controller.player.open(self.view.rows[index])

    def _follow(self, name: str) -> None:
        wanted = None if name == _EVERYONE else name.strip() or None
        met = [word.casefold() for one in self._characters for word in (one, *one.split())]
        if wanted and self._controller.has_limit and wanted.casefold() not in met:
            # Trying the name would tell whether such a character comes later.
            self._controller.session.said.emit(f"No “{wanted}” has appeared so far.")
        else:
            self._controller.set_request("Follow a Character", follow=wanted)
        self.view.setFocus()

    def _forget_characters(self) -> None:
        self._listed_for = []
        self._list_characters([])

    def _list_characters(self, names: list[str]) -> None:
        self._characters = names
        self.follow.clear()
        self.follow.addItems([_EVERYONE, *names[:_MOST_CHARACTERS]])

    def _offer(self, names: list[str]) -> None:
        self._list_characters(names)
        self._refresh()

    def _refresh(self) -> None:
        session, recap = self._controller.session, self._controller.recap
        if not (recap and session.document and session.document.is_series):
            return
        names = [episode.name for episode in recap.episodes]
        if names != self._listed_for:
            self._listed_for, shown = names, session.document.all_shown
            seen = tuple(Episode(one.analysis, name=one.name) for one in shown if one.analysis)
            work = (tasks.call, characters, replace(recap, episodes=seen))
            session.start("characters", session.media, *work, done=self._offer)
        self.view.show_rows(names)
        self.view.select_row(names.index(self._controller.player.episode))
        watched = "Part-way through" if self._controller.has_limit else "Watched up to"
        self.reach.setText(f"{watched} {names[-1]}" if recap.show else "")
        if not self.follow.hasFocus():  # or it would wipe out what is being typed
            self.follow.setCurrentText(recap.request.follow or _EVERYONE)
