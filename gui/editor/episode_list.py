"""The episodes that a series' recap draws on, and the character whom it follows."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QWidget

from ...base.times import format_time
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
        controller.session.opened.connect(lambda: self.view.show_rows(()))

    def _go_to(self, index: int) -> None:
        if clips := self.view.clips_of(index):
            self._controller.select_clip(clips[0])
        else:
            self._controller.player.open(self.view.rows[index])

    def _follow(self, name: str) -> None:
        wanted = None if name == _EVERYONE else name.strip() or None
        self._controller.set_request("Follow a Character", follow=wanted)
        self.view.setFocus()

    def _offer(self, names: list[str]) -> None:
        self.follow.clear()
        self.follow.addItems([_EVERYONE, *names[:_MOST_CHARACTERS]])
        self._refresh()

    def _refresh(self) -> None:
        session, recap = self._controller.session, self._controller.recap
        if not (recap and session.document and session.document.is_series):
            return
        names = [episode.name for episode in recap.episodes]
        if names != self.view.rows:
            work = (tasks.call, characters, recap)
            session.start("characters", session.media, *work, done=self._offer)
        self.view.show_rows(names)
        self.view.select_row(names.index(self._controller.player.episode))
        self.reach.setText(f"Watched up to {names[-1]}" if recap.show else "")
        if not self.follow.hasFocus():  # or it would wipe out what is being typed
            self.follow.setCurrentText(recap.request.follow or _EVERYONE)
