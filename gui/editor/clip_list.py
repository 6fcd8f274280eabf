"""The recap's clips in playing order, their total, and other passages for one of them."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QListView, QStackedWidget, QWidget

from ...base.times import format_time
from ...engine.recap import Clip
from ...engine.selection.cards import running_time
from ..look.icons import draw_icon
from ..look.marks import draw_text, draw_wrapped
from ..look.theme import colors, resized
from ..progress import Bar
from ..rows import RowList, draw_still
from ..widgets import STRETCH, Button, Grow, OneLine, Panel, column, row, set_role
from ..wording import count
from .controller import Controller
from .facts import clip_length, clip_lines, clip_place, clip_words


class ClipRows(RowList):
    def __init__(self, controller: Controller, name: str) -> None:
        super().__init__(name)
        self._controller = controller
        self.setUniformItemSizes(True)
        controller.stills.arrived.connect(self.viewport().update)

    def describe(self, row: int) -> list[str]:
        return clip_lines(self.rows[row], row + 1)

    def row_height(self, row: int) -> int:
        return max(52, 3 * self.fontMetrics().height() + 3) + 14

    def draw_row(self, painter: QPainter, box: QRectF, row: int) -> None:
        clip, look, small = self.rows[row], colors(), resized(self.font(), 0.9)
        painter.setFont(small)
        painter.setPen(QColor(look.muted))
        number = QRectF(box.left(), box.top(), 26, box.height())
        painter.drawText(number, Qt.AlignmentFlag.AlignCenter, str(row + 1))
        video = self._controller.player.videos.get(clip.episode)
        still = self._controller.stills.within(video.path, clip.start, clip.end) if video else None
        left = number.right()
        if self._controller.player.videos:
            left = draw_still(painter, box, left, still)
        height = (box.height() - 10) / 3
        words = QRectF(left, box.top() + 5, box.right() - left - 6, 2 * height)
        draw_wrapped(
            painter,
            words,
            clip_words(clip),
            self.font(),
            look.text if clip.text or clip.narration else look.muted,
        )
        line = QRectF(left, words.bottom(), words.width(), height)
        for name, present in (("lock", clip.locked), ("narration", clip.narration)):
            if present:
                mark = QRectF(line.right() - 14, line.center().y() - 7, 14, 14)
                draw_icon(painter, name, look.accent_text, mark)
                line.setRight(mark.left() - 3)
        details = filter(None, (clip_length(clip), clip.episode, clip.reason or clip_place(clip)))
        draw_text(painter, line, " · ".join(details), small, look.muted)


class PlayingOrder(ClipRows):
    """The list of the recap's clips, which the user reorders by dragging."""

    dropped = Signal(int, int)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Clips")
        self._pressed_at: float | None = None
        self._gap: int | None = None  # the dragged clip would land before this row
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_row = self.indexAt(event.position().toPoint()).isValid()
        self._pressed_at = event.position().y() if on_row else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        y, bar = event.position().y(), self.verticalScrollBar()
        if self._pressed_at is None:
            super().mouseMoveEvent(event)
        elif self._gap is not None or abs(y - self._pressed_at) > QApplication.startDragDistance():
            beyond = y - min(max(y, 12), self.viewport().height() - 12)
            bar.setValue(bar.value() + round(beyond))
            gap = round((y + bar.value()) / self.row_height(0))
            self._gap = min(max(gap, 0), len(self.rows))
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap, self._gap, self._pressed_at = self._gap, None, None
        super().mouseReleaseEvent(event)
        if gap is not None and (index := self.current) is not None:
            self.dropped.emit(index, gap - (gap > index))
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            y = max(1, self._gap * self.row_height(0) - self.verticalScrollBar().value())
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(colors().accent_text), 2))
                painter.drawLine(QLineF(6, y, self.viewport().width() - 6, y))


class Alternatives(QWidget):
    """Other passages for a clip. Picking one shows it in the player; only Use changes the recap."""

    def __init__(self, controller: Controller, leave: Callable[[], None]) -> None:
        super().__init__()
        self._controller, self._leave = controller, leave
        self.title, self.view = OneLine(role="heading"), ClipRows(controller, "Other passages")
        self.use = Button("Use This", self._use, primary=True)
        buttons = row(STRETCH, Button("Cancel", leave), self.use, margin=6)
        self.setLayout(column(row(Grow(self.title), margin=8), self.view, buttons, spacing=0))
        self.setFocusProxy(self.view)
        self.view.picked.connect(lambda index: controller.show_clip(self.view.rows[index]))
        self.view.entered.connect(self._use)
        self.view.opened.connect(self._use)

    def offer(self, number: int, clips: list[Clip]) -> None:
        self.title.setText(f"Instead of clip {number}")
        self.view.show_rows(clips)
        self.view.select_row(0, reveal=True)
        self._controller.show_clip(clips[0])

    def _use(self) -> None:
        if (index := self.view.current) is not None:
            self._controller.swap(self.view.rows[index])
        self._leave()


class ClipList(QStackedWidget):
    def __init__(self, controller: Controller, refit: QAction) -> None:
        super().__init__()
        self._controller = controller
        self._offered_for: Clip | None = None
        self.view, self.others = (
            PlayingOrder(controller),
            Alternatives(controller, self.leave_others),
        )
        self.total, self.bar = OneLine(), Bar()
        self.total.setAccessibleName("Total")
        self.bar.setAccessibleName("Total against the target")
        self.refit = Button.for_action(refit, "Refit")
        footer, self._own = Panel("tools"), QWidget()
        total = column(self.total, self.bar, spacing=4)
        footer.setLayout(row(2, Grow(total), 4, self.refit, margin=8))
        self._own.setLayout(column(4, self.view, footer, spacing=0))
        self.addWidget(self._own)
        self.addWidget(self.others)
        self.setFocusProxy(self.view)
        self.view.picked.connect(controller.select_clip)
        self.view.dropped.connect(controller.move)
        self.view.opened.connect(self._play)
        self.view.entered.connect(self._play)
        controller.changed.connect(self._refresh)
        controller.session.opened.connect(self.view.scrollToTop)
        controller.limit_moved.connect(self.leave_others)
        controller.clip_revealed.connect(self._reveal)

    def delete_selected(self) -> None:
        self._controller.delete(self.view.selected_rows)

    def try_another(self) -> None:
        if (index := self._controller.clip) is not None:
            self._controller.session.find_alternatives(
                index, lambda found: self._offer(index, found)
            )

    def leave_others(self) -> None:
        if self.currentWidget() is self.others:
            self.setCurrentWidget(self._own)
            self.others.view.show_rows(())
            self.view.setFocus()

    def _offer(self, index: int, found: list[Clip]) -> None:
        if not found:
            self._controller.session.said.emit("This part of the story has no other passage.")
        elif index == self._controller.clip:
            self._offered_for = self._controller.selected
            self.setCurrentWidget(self.others)
            self.others.offer(index + 1, found)
            self.others.setFocus()

    def _play(self) -> None:
        self._controller.preview.start(self._controller.clip)

    def _reveal(self, index: int) -> None:
        self.view.scrollTo(self.view.model().index(index, 0))

    def _refresh(self) -> None:
        controller, recap, document = (
            self._controller,
            self._controller.recap,
            self._controller.document,
        )
        if controller.selected != self._offered_for:
            self.leave_others()
        self.view.show_rows(controller.clips)
        if self.view.current != controller.clip:
            self.view.select_row(controller.clip)
        self.view.placeholder = (
            "The clips appear when the episode has been analysed."
            if document is None or not document.complete
            else "Tick lines in the script, or press I and O around any footage."
            if document.timed
            else "Clips need the video or its subtitles. The chosen scenes are under Scenes."
        )
        target = recap.request.duration if recap and recap.clips else None
        seconds = running_time(recap) if recap and recap.clips else 0.0
        over = controller.seconds_over
        text = format_time(seconds) + (f" of {format_time(target)}" if target else "")
        extra = f"{format_time(over)} over" if over else ""
        self.total.setText(f"{text} · {extra or count(len(controller.clips), 'clip')}")
        self.bar.show_fraction(min(1.0, seconds / target) if target else 0)
        self.bar.setVisible(target is not None)
        for widget in (self.total, self.bar):
            set_role(widget, "warning" if over else "")
