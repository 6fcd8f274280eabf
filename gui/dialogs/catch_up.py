"""A dialog that asks which show or film, and how far it was watched.

It hides the episodes' file names, since a title may be a spoiler.
"""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QSpacerItem, QWidget

from ...base.errors import StorycutError
from ...base.times import format_time
from ...engine.library import Show
from ...engine.library.watched import Watched
from ...engine.recap import Recap
from ..controls import typed_time
from ..look.marks import draw_text
from ..look.theme import colors, resized
from ..rows import TICK_COLUMN, RowList, draw_tick
from ..tasks import BegunFilm, BegunShows
from ..widgets import (
    STRETCH,
    Button,
    Grow,
    OneLine,
    Panel,
    Segments,
    column,
    combo,
    label,
    row,
    set_role,
)
from ..wording import count, sentence

_KINDS = {"through": "The story so far", "before": "Previously on"}
_ABOUT = {
    "through": "The whole story, up to the end of {}.",
    "before": "Only what you need for the episode after {}. Nothing of that one is shown.",
}
_HOW_TO_TYPE = "Type where you stopped, such as 45:00 or 1:10:00."
_WIDTH_IN_LINES = 30
_ROWS_SHOWN = 7


class WatchedRows(RowList):
    """The list of episodes, in which all up to the selected one are ticked."""

    def __init__(self) -> None:
        super().__init__("Episodes")
        self.setUniformItemSizes(True)
        self.picked.connect(self.viewport().update)

    def describe(self, row: int) -> list[str]:
        episode = self.rows[row]
        numbers = " and ".join(map(str, episode.numbers))
        in_words = f"Season {episode.season}, episode {numbers}" if episode.season else ""
        lack = "" if episode.sources.video else "no video"
        flaw = "its files are in doubt" if episode.problem else lack
        return [episode.name, " · ".join(filter(None, (in_words, flaw)))]

    def row_height(self, row: int) -> int:
        return self.fontMetrics().height() + 14

    def draw_row(self, painter: QPainter, box: QRectF, row: int) -> None:
        watched = self.current is not None and row <= self.current
        draw_tick(painter, QRectF(box.left() + 8, box.center().y() - 7, 14, 14), watched)
        (name, about), text = self.describe(row), box.adjusted(TICK_COLUMN, 0, -6, 0)
        used = draw_text(painter, text, name, resized(self.font(), bold=True), colors().text)
        color = colors().warning if self.rows[row].problem else colors().muted
        draw_text(painter, text.adjusted(max(used + 14, 80), 0, 0, 0), about, self.font(), color)


class CatchUpDialog(QDialog):
    """Asks what the user is watching, and then how far they are.

    The first answer is that of an `earlier` recap of the same show, or else the library's.
    """

    def __init__(
        self,
        parent: QWidget,
        choose_show: Callable[[], None],
        choose_film: Callable[[], None],
        earlier: Recap | None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Catch Me Up")
        self.begun: BegunFilm | BegunShows | None = None
        self._earlier = earlier
        self._first_answer = Watched()
        self._timed_episode = ""  # the one that the time is about
        self.choose_show = Button("A Show…", choose_show, "series")
        self.choose_film = Button("A Film…", choose_film, "film")
        self.choose_show.setToolTip("Choose the folder that holds its episodes.")
        self.choose_film.setToolTip("Choose its video file.")
        self.name, self.shows = OneLine(role="title"), combo("Show", {})
        self.shows.setSizeAdjustPolicy(
            self.shows.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.episodes, self.kind, self.time = WatchedRows(), Segments(_KINDS), QLineEdit()
        self.time.setAccessibleName("Where you stopped")
        self._question, self._length = label(), label(role="muted")
        self.about, self.notes = label(role="muted", wrap=True), label(role="warning", wrap=True)
        self.go = Button("Catch Me Up", self._accept_if_sound, primary=True)
        self._lay_out()
        self.shows.currentIndexChanged.connect(self._list_episodes)
        self.episodes.picked.connect(self._follow_episode)
        for signal in (self.episodes.picked, self.kind.chosen, self.time.textChanged):
            signal.connect(self._refresh)
        for signal in (self.episodes.entered, self.episodes.opened):
            signal.connect(self.go.click)
        self._show_parts()
        self.say("Nothing past the point where you stopped will be shown.")

    @property
    def chosen_show(self) -> Show | None:
        if isinstance(self.begun, BegunShows) and self.shows.currentIndex() >= 0:
            return self.begun.found.shows[self.shows.currentIndex()]
        return None

    @property
    def until(self) -> float | None:
        """The time at which the user stopped, if they typed one. Raises if it is not a time."""
        return typed_time(self.time.text()) if self.time.text().strip() else None

    @property
    def limits(self) -> dict[str, str | None]:
        """The `before` and `through` fields of a Request, as the user has chosen them."""
        assert self.chosen_show
        if self.kind.value == "before":
            return {"before": self.chosen_show.after(self._last_episode), "through": None}
        return {"before": None, "through": self._last_episode}

    def offer(self, begun: BegunFilm | BegunShows) -> None:
        """Go on to ask how far the user is."""
        self.begun = begun
        self.shows.clear()
        if isinstance(begun, BegunFilm):
            self._ask_about_film(begun)
        else:
            self._ask_about_shows(begun)
        self._show_parts()
        self._refresh()
        self.go.setDefault(True)
        (self.episodes if self.chosen_show else self.time).setFocus()

    def say(self, message: str, role: str = "muted") -> None:
        self.about.setText(message)
        set_role(self.about, role)

    def fail(self, error: Exception) -> None:
        self.say(sentence(error)[:400], "error")

    @property
    def _last_episode(self) -> str:
        return self.episodes.rows[self.episodes.current or 0].name

    def _lay_out(self) -> None:
        line = max(16, self.fontMetrics().height())
        self.episodes.setFixedHeight(_ROWS_SHOWN * self.episodes.row_height(0))
        self.time.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00:00") + 28)
        listed, self._of_show, self._of_time = Panel(), QWidget(), QWidget()
        listed.setLayout(column(self.episodes, margin=4))
        self._of_show.setLayout(column(label("Pick the last episode that you saw."), listed))
        self._of_time.setLayout(row(self._question, self.time, self._length, STRETCH))
        asking = label("What are you watching?", "heading")
        layout = column(
            row(Grow(asking), self.choose_show, self.choose_film),
            *(4, self.name, self.shows, self._of_show, self._of_time),
            *(row(self.kind, STRETCH), self.about, self.notes),
            row(STRETCH, Button("Cancel", self.reject), self.go),
            margin=20,
            spacing=10,
        )
        layout.addItem(QSpacerItem(_WIDTH_IN_LINES * line, 0))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def _show_parts(self) -> None:
        is_chosen, is_show = self.begun is not None, isinstance(self.begun, BegunShows)
        self.name.setVisible(is_chosen and self.shows.count() < 2)
        self.shows.setVisible(self.shows.count() > 1)
        self.notes.hide()
        for part in (self._of_show, self.kind):
            part.setVisible(is_show)
        for part in (self._of_time, self.go):
            part.setVisible(is_chosen)

    def _ask_about_film(self, film: BegunFilm) -> None:
        self.name.setText(film.video.stem)
        self._question.setText("I stopped at")
        self._length.setText(f"of {format_time(film.seconds)}")
        self.time.setPlaceholderText("")
        self._show_time((film.watched.until or film.seconds) if film.watched else None)

    def _ask_about_shows(self, begun: BegunShows) -> None:
        self._question.setText("I watched it up to")
        self._length.setText("Type a time if you stopped part-way.")
        self.time.setPlaceholderText("the end")
        names = [show.name for show in begun.found.shows]
        self.shows.addItems(names)
        if self._earlier and self._earlier.show in names:
            self.shows.setCurrentIndex(names.index(self._earlier.show))
            self.kind.show_value("before" if self._earlier.request.before else "through")
        else:
            self.shows.setCurrentIndex(next((n for n, at in enumerate(begun.watched) if at), 0))

    def _list_episodes(self) -> None:
        """List the chosen show. With nothing known, the first episode is the safest guess."""
        show, earlier = self.chosen_show, self._earlier
        if show is None or not isinstance(self.begun, BegunShows):
            return
        watched = self.begun.watched[self.shows.currentIndex()] or Watched()
        if earlier and earlier.show == show.name:
            watched = Watched(earlier.episodes[-1].name, earlier.request.until_time)
        names = [episode.name for episode in show.episodes]
        self.name.setText(show.name)
        self.episodes.show_rows(show.episodes)
        last = names.index(watched.episode) if watched.episode in names else 0
        self.episodes.select_row(last)
        self._first_answer, self._timed_episode = watched, names[last]
        self._show_time(watched.until)
        self._show_parts()
        self._refresh()
        self.episodes.scrollTo(self.episodes.currentIndex(), RowList.ScrollHint.PositionAtCenter)

    def _follow_episode(self) -> None:
        """Keep a time with its episode: to drop it on a click would give the rest away."""
        if (name := self._last_episode) != self._timed_episode:
            self._timed_episode, first = name, self._first_answer
            self._show_time(first.until if name == first.episode else None)

    def _show_time(self, seconds: float | None) -> None:
        self.time.setText("" if seconds is None else format_time(int(seconds)))

    def _refresh(self) -> None:
        is_part_way = bool(self.time.text().strip())
        if is_part_way:  # a "previously on" leads up to the start of an episode
            self.kind.show_value("through")
        self.kind.buttons["before"].setEnabled(not is_part_way)
        try:
            self.say(self._promise())
        except StorycutError as error:
            self.say(sentence(error))
        notes = " ".join(self._notes())[:400]
        self.notes.setText(notes)
        self.notes.setVisible(bool(notes))

    def _promise(self) -> str:
        """Say in words what the recap will cover, so that a mistyped time shows. Or raise."""
        try:
            until = self.until
        except StorycutError:
            raise StorycutError(_HOW_TO_TYPE) from None
        if until is None and self.chosen_show:
            return _ABOUT[self.kind.value].format(self._last_episode)
        if until is None or until < 1:
            raise StorycutError(_HOW_TO_TYPE)
        if isinstance(self.begun, BegunFilm) and until > self.begun.seconds + 1:
            raise StorycutError(f"the film is only {format_time(self.begun.seconds)} long")
        if self.chosen_show:
            return f"The whole story, up to {_in_words(until)} into {self._last_episode}."
        return f"A recap of the first {_in_words(until)}. Nothing later will be shown."

    def _notes(self) -> tuple[str, ...]:
        if not (self.chosen_show and isinstance(self.begun, BegunShows)):
            return ()
        try:
            return (*self.chosen_show.reach(**self.limits).notes, *self.begun.found.notes)
        except StorycutError as error:
            return (sentence(error),)

    def _accept_if_sound(self) -> None:
        try:
            self._promise()
        except StorycutError as error:
            self.fail(error)
            self.time.setFocus()
        else:
            self.accept()


def _in_words(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    parts = zip((*divmod(minutes, 60), second), ("hour", "minute", "second"), strict=True)
    return " ".join(count(number, unit) for number, unit in parts if number)
