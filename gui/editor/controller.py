"""What the user can do to a recap. Most of it applies to the selected clip or scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from ...base.errors import StorycutError
from ...base.spans import Span
from ...base.times import format_time
from ...engine.episode import Edits
from ...engine.project import clips, editing
from ...engine.project.editing import Side
from ...engine.recap import Clip, Recap
from ...engine.selection.cards import running_time
from ...engine.selection.notes import NEEDS_TIMES
from ...engine.selection.spoilers import start_in_film
from ...engine.sources import Sources
from ...engine.timing import NO_LIMIT, Limit
from ..document import OpenRecap, ShownEpisode
from ..session import Session
from ..wording import sentence
from .player import Player, Transport
from .preview import Preview
from .renderer import Renderer
from .scene_edits import SceneEdits
from .stills import Stills

_NEAR_ENOUGH = 0.5  # seconds over the target; too few to show in the total
_NOTHING = ShownEpisode(Sources())


class Controller(QObject):
    """Holds the selection and applies the user's edits.

    `shown` is the episode in the player. `clip` is the selected clip's index in the whole recap.
    """

    changed = Signal()  # the recap, the episode shown or the selection has changed
    limit_moved = Signal()  # what was offered or fetched under the old limit must go
    reel_changed = Signal()  # the recap's video has been worked out further, with no edit
    playhead_moved = Signal()  # in the episode or in the recap
    transport_changed = Signal()  # playing has started or stopped, or gone from one to the other
    clip_revealed = Signal(int)
    scene_revealed = Signal(int)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.session = session
        self.player = Player(self)
        self.preview = Preview(self, self.player)
        self.renderer = Renderer(self, session)
        self.stills = Stills(self)
        self.shown = _NOTHING
        self.scene_edits = SceneEdits(session, lambda: self.shown)
        self.clips: tuple[Clip, ...] = ()
        self.clip: int | None = None
        self.scene = 0
        self.in_point: float | None = None  # the start of the range being marked
        self._limits: list[Limit] = []
        self._parked_at: float | None = 0.0  # where the editor, not the user, put the playhead
        session.opened.connect(self._start_over)
        session.changed.connect(self._follow_document)
        session.videos_found.connect(self._take_videos)
        self.player.episode_changed.connect(self._follow_episode)
        self.preview.moved.connect(self._follow_preview)
        self.renderer.changed.connect(self._take_reel)
        for transport in (self.player, self.preview):
            transport.moved.connect(self.playhead_moved)
            transport.state_changed.connect(self.transport_changed)

    @property
    def document(self) -> OpenRecap | None:
        return self.session.document

    @property
    def recap(self) -> Recap | None:
        return self.document.recap if self.document else None

    @property
    def selected(self) -> Clip | None:
        return None if self.clip is None else self.clips[self.clip]

    @property
    def transport(self) -> Transport:
        """What the playing keys act on."""
        return self.preview if self.preview.active else self.player

    @property
    def seconds_over(self) -> float:
        """By how much the clips and cards exceed the running time, if by enough to show."""
        recap = self.recap
        target = recap.request.duration if recap and recap.clips else None
        over = running_time(recap) - target if recap and target else 0.0
        return over * (over > _NEAR_ENOUGH)

    @property
    def is_on_card(self) -> bool:
        return self.preview.part is not None and self.preview.part.card is not None

    @property
    def is_analysing(self) -> bool:
        """Whether the first analysis is unfinished, so that panes should say what is coming."""
        return self.document is not None and not self.document.complete

    @property
    def has_limit(self) -> bool:
        return bool(self._limits)

    @property
    def other_episodes(self) -> list[ShownEpisode]:
        """The episodes that are not shown, starting with the next one and wrapping round."""
        episodes = self.document.all_shown if self.document else []
        here = next((n for n, one in enumerate(episodes) if one.name == self.player.episode), 0)
        return episodes[here + 1 :] + episodes[:here]

    def go_to(self, seconds: float) -> None:
        self._parked_at = None
        self.player.show_edge(seconds)
        self.select_clip_at(seconds + self.player.frame_seconds)

    def go_to_typed(self, seconds: float) -> None:
        """Show the frame nearest to a time of the episode, which is shown rounded."""
        self.go_to(seconds - self.player.frame_seconds / 2)

    def preview_here(self) -> None:
        """Show the recap at the player's frame, if it has that frame."""
        if not self.preview.active and (playhead := self.preview.playhead) is not None:
            self.preview.seek(playhead)

    def show_clip(self, clip: Clip) -> None:
        self._parked_at = None
        self.player.open(clip.episode)
        self.player.show_edge(clip.start)

    def show_edge(self, span: Span, side: Side) -> None:
        self.transport.play(0)
        self.player.show_edge(span[side == "out"], after=side == "in")

    def select_clip(self, index: int, seek: bool = True) -> None:
        clip = self.clips[index]
        if seek:
            self.show_clip(clip)
        self.clip = index
        if clip.episode == self.player.episode:
            self.scene = clip.scene
        self.changed.emit()
        self.clip_revealed.emit(index)

    def select_clip_at(self, seconds: float) -> None:
        if (index := self.shown.clip_at(seconds)) not in (None, self.clip):
            assert index is not None
            self.select_clip(index, seek=False)

    def step_clip(self, direction: int) -> None:
        """Select the next clip in playing order, or the one before."""
        if self.clips:
            index = 0 if self.clip is None else self.clip + direction
            self.select_clip(min(max(index, 0), len(self.clips) - 1))

    def select_scene(self, scene: int, seek: bool = True, reveal: bool = True) -> None:
        if seek and (spans := self.shown.placement(scene).spans):
            self.go_to(spans[0][0])
        self.scene = scene
        self.changed.emit()
        if reveal:
            self.scene_revealed.emit(scene)

    def add_lines(self, lines: Sequence[Span], wordless: Sequence[Span] = ()) -> None:
        if self._edit("Add Lines", _add_all, lines, wordless, self.player.episode):
            self.select_clip_at(sum(min([*lines, *wordless])) / 2)

    def remove_lines(self, lines: Sequence[Span], wordless: Sequence[Span] = ()) -> None:
        if lines or wordless:
            self._edit("Remove Lines", _remove_all, lines, wordless, self.player.episode)

    def mark_in(self) -> None:
        self.in_point = self.player.frame_span[0]
        self.session.said.emit(
            f"The range starts at {format_time(self.in_point, 2)}. "
            "Press O at its last frame to add it, or Shift+X if it is not the story."
        )
        self.changed.emit()

    def mark_out(self, is_story: bool = True) -> None:
        """End the marked range at the playhead, and add it or mark it as not the story."""
        start, end = self.in_point, self.player.frame_span[1]
        if start is None or end <= start:
            self.session.said.emit("Press I at the range's first frame, then O at its last.")
            return
        self.in_point = None
        if not is_story:
            self.scene_edits.skip(start, end)
        elif self._edit("Add Range", clips.add_range, start, end, self.player.episode):
            self.select_clip_at((start + end) / 2)
        self.changed.emit()

    def drop_mark(self) -> None:
        self.in_point = None
        self.changed.emit()

    def delete(self, indexes: Sequence[int]) -> None:
        self._edit("Delete Clips" if len(indexes) > 1 else "Delete Clip", clips.delete, indexes)

    def move(self, index: int, to: int) -> None:
        if (
            0 <= to < len(self.clips)
            and to != index
            and self._edit("Move Clip", clips.move, index, to)
        ):
            self.select_clip(to, seek=False)

    def move_selected(self, direction: int) -> None:
        if self.clip is not None:
            self.move(self.clip, self.clip + direction)

    def split(self) -> None:
        time = self.player.frame_span[0]
        if self.is_on_card or (index := self.shown.clip_at(time)) is None:
            self.session.said.emit("Put the playhead inside a clip to split it.")
        elif self._edit("Split Clip", clips.split, index, time):
            self.select_clip(index + 1, seek=False)

    def toggle_lock(self) -> None:
        if clip := self.selected:
            name = "Unlock Clip" if clip.locked else "Lock Clip"
            self._edit(name, clips.lock, self.clip, not clip.locked)

    def swap(self, other: Clip) -> None:
        if (index := self.clip) is not None and self._edit("Try Another", clips.swap, index, other):
            self.show_clip(other)
            self.select_clip_at(other.middle)

    def set_gain(self, index: int, decibels: float, gradual: bool = False) -> None:
        self._edit("Change the Clip’s Gain", clips.set_gain, index, decibels, gradual=gradual)

    def set_split_edit(
        self,
        index: int,
        lead: float | None = None,
        trail: float | None = None,
        gradual: bool = False,
    ) -> None:
        self._edit(
            "Move the Sound’s Cut", clips.set_split_edit, index, lead, trail, gradual=gradual
        )

    def set_narration(self, index: int, text: str) -> bool:
        return self._edit("Edit Narration", clips.set_narration, index, text, gradual=True)

    def set_narrate(self, wanted: bool) -> None:
        self.set_request("Narrate" if wanted else "Stop Narrating", narrate=wanted)

    def repoint(self, sentence: int, start: float, end: float) -> None:
        if self._edit("Repoint Sentence", clips.repoint, sentence, start, end):
            self.select_clip_at((start + end) / 2)

    def trim(self, side: Side, time: float, gradual: bool = False) -> None:
        """Move an edge of the selected clip, and show it."""
        edges = (time, None) if side == "in" else (None, time)
        if self.selected and self._edit(
            "Trim Clip", clips.trim, self.clip, *edges, gradual=gradual
        ):
            self.show_selected_edge(side)

    def trim_to_playhead(self, side: Side) -> None:
        if self.selected and self.selected.episode == self.player.episode and not self.is_on_card:
            self.trim(side, self.player.frame_span[side == "out"])

    def nudge(self, side: Side, frames: int) -> None:
        if clip := self.selected:
            self.player.open(clip.episode)
            edge = clip.start if side == "in" else clip.end
            self.trim(side, editing.frames_from(edge, frames, self.player.frame_seconds), True)

    def show_selected_edge(self, side: Side) -> None:
        if clip := self.selected:
            self.player.open(clip.episode)
            self.show_edge((clip.start, clip.end), side)

    def reset_all(self) -> None:
        if recap := self.recap:
            episodes = tuple(replace(episode, edits=Edits()) for episode in recap.episodes)
            self.session.refit("Reset All Edits", replace(recap, episodes=episodes, clips=()))

    def set_request(self, name: str, gradual: bool = False, **choices: Any) -> None:
        if recap := self.recap:
            self.session.revise(name, recap, gradual, request=replace(recap.request, **choices))
            if recap.by_hand and "narrate" not in choices:
                self.session.said.emit("Nothing is chosen anew in your cut until you refit (F).")

    def set_limit(self, time: float | None = None, turning_point: int | None = None) -> None:
        """Set the spoiler limit. With no argument, remove it."""
        if time is not None and not (self.shown.sources.video or self.shown.sources.subtitles):
            self._refuse_limit(NEEDS_TIMES)
        else:
            limit = {"until_time": time, "until_turning_point": turning_point}
            self.set_request("Change Spoiler Limit", False, **limit)

    def limit_to_playhead(self) -> None:
        if recap := self.recap:
            name, last = self.player.episode, recap.episodes[-1].name
            if recap.show and name != last:
                self._refuse_limit(f"the limit falls in {last}, so put the playhead there")
            else:
                start = 0.0 if recap.show else start_in_film(recap, name)
                self.set_limit(start + self.player.frame_span[0])

    def set_options(self, name: str, gradual: bool = False, **options: Any) -> None:
        """Change export options that affect no clip."""
        if recap := self.recap:
            changed = replace(recap, options=replace(recap.options, **options))
            self.session.change(name, changed, gradual=gradual)

    def _refuse_limit(self, cause: str) -> None:
        self.session.said.emit(sentence(StorycutError(cause)))
        self.session.changed.emit()  # puts the control back

    def _edit(
        self, name: str, edit: Callable[..., Recap], *arguments: object, gradual: bool = False
    ) -> bool:
        if self.recap is None:
            return False
        try:
            edited = edit(self.recap, *arguments)
        except StorycutError as error:
            self.session.said.emit(sentence(error))
            return False
        self.session.said.emit("")
        return self.session.change(name, edited, gradual=gradual)

    def _start_over(self) -> None:
        self.renderer.forget()
        self.shown, self.clips, self.clip, self.in_point = _NOTHING, (), None, None
        self.scene, self._parked_at = 0, 0.0
        self.stills.forget()
        self.player.set_videos({})
        self.player.seek(0.0)

    def _take_reel(self) -> None:
        with QSignalBlocker(self):  # the playhead's time may shift, but the selection must not
            self.preview.set_reel(self.renderer.reel)
        self.reel_changed.emit()
        self.transport_changed.emit()

    def _take_videos(self, videos: dict) -> None:
        self.player.set_videos(videos)
        self.renderer.follow(videos)
        self.changed.emit()

    def _follow_episode(self) -> None:
        self.scene, self.in_point = 0, None
        self._show_episode()
        self.changed.emit()

    def _show_episode(self) -> None:
        self.shown = self.document.shown(self.player.episode) if self.document else _NOTHING
        self.scene = min(self.scene, max(self.shown.visible, default=0))
        self.player.duration = self.shown.alignment.duration if self.shown.alignment else 0
        self.player.set_limit(self.shown.playable_until)

    def _follow_document(self) -> None:
        document, was = self.document, self.selected
        episodes = document.all_shown if document else []
        limits = [one.limit for one in episodes if one.limit != NO_LIMIT]
        has_limit_moved, self._limits = limits != self._limits, limits
        with QSignalBlocker(self):  # until the clips, the episode and the reel agree again
            if has_limit_moved:
                self.preview.play(0)
                self.renderer.forget()
            self.clips = self.recap.clips if self.recap else ()
            self.clip = _successor(self.clips, was, self.clip)
            names = [episode.name for episode in document.episodes] if document else []
            if self.player.episode not in (names or [""]):
                self.player.open(names[0] if names else "")
            self._show_episode()
            self.renderer.follow(self.player.videos)
        if has_limit_moved:
            self.stills.forget()
            self.limit_moved.emit()
        self.changed.emit()
        self.transport_changed.emit()
        edited = document and (document.undo_steps or document.redo_steps)
        untouched = self._parked_at == self.player.position and not (self.transport.speed or edited)
        if untouched and self.clips and not self.preview.active:
            self.select_clip(0)
            self._parked_at = self.player.position

    def _follow_preview(self) -> None:
        part = self.preview.part
        if part and part.clip is not None and part.clip != self.clip and not self.signalsBlocked():
            self.select_clip(part.clip, seek=False)


def _add_all(recap: Recap, lines: Sequence[Span], wordless: Sequence[Span], episode: str) -> Recap:
    """Add lines and wordless stretches. The latter end on shot changes, so get no padding."""
    for span in wordless:
        recap = clips.add_range(recap, *span, episode)
    return clips.add_lines(recap, lines, episode)


def _remove_all(
    recap: Recap, lines: Sequence[Span], wordless: Sequence[Span], episode: str
) -> Recap:
    for span in wordless:
        recap = clips.remove_range(recap, *span, episode)
    return clips.remove_lines(recap, lines, episode)


def _successor(now: Sequence[Clip], was: Clip | None, index: int | None) -> int | None:
    """Find the clip to select after an edit: the best overlap with `was`, or that in its place."""
    if was is None or index is None or not now:
        return None

    def shared(other: int) -> float:
        clip = now[other]
        return (min(clip.end, was.end) - max(clip.start, was.start)) * (clip.episode == was.episode)

    best = max(range(len(now)), key=shared)
    return best if shared(best) > 0 else min(index, len(now) - 1)
