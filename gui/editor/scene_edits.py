"""The user's decisions about an episode's scenes, turning points and extras."""

from collections.abc import Callable
from dataclasses import replace

from ...engine.episode import TURNING_POINT_NAMES, Edits, corrected
from ...engine.project import editing
from ...engine.recap import Clip, with_episode
from ...engine.timing import MARKED, Extra
from ..document import ShownEpisode
from ..session import Session
from .facts import extra_name


class SceneEdits:
    """Applies the user's decisions to the episode that is shown."""

    def __init__(self, session: Session, shown: Callable[[], ShownEpisode]) -> None:
        self._session, self._shown = session, shown

    def toggle_scene(self, scene: int) -> None:
        """Put the scene into the recap or take it out, as its tick box does."""
        shown = self._shown()
        undecided = editing.release(shown.edits, scene)  # its clips may have been edited since
        if scene in shown.scenes:
            self._decide("Exclude Scene", editing.exclude(undecided, scene), undecided)
        elif shown.alignment and not shown.placement(scene).spans:
            self._session.said.emit(
                "This scene was not found in the video. Add its footage with I and O, then use "
                "Scene > Place at the Selected Clip."
            )
        else:
            self._decide("Pin Scene", editing.pin(undecided, scene), undecided)

    def toggle_pin(self, scene: int) -> None:
        if scene in self._shown().edits.pinned:
            self._decide("Unpin Scene", editing.release(self._shown().edits, scene))
        else:
            self._decide("Pin Scene", editing.pin(self._shown().edits, scene))

    def toggle_exclusion(self, scene: int) -> None:
        if scene in self._shown().edits.excluded:
            self._decide("Allow Scene", editing.release(self._shown().edits, scene))
        else:
            self._decide("Exclude Scene", editing.exclude(self._shown().edits, scene))

    def place_scene(self, scene: int, clip: Clip | None) -> None:
        """Place a scene at `clip` and pin it, when it was not found or was found wrongly."""
        if clip and any(clip is here for _, here in self._shown().clips):
            edits = editing.set_spans(self._shown().edits, scene, [(clip.start, clip.end)])
            self._decide("Place Scene", editing.pin(edits, scene))

    def reset_scene(self, scene: int) -> None:
        edits = editing.reset_spans(editing.release(self._shown().edits, scene), scene)
        self._decide("Reset Scene", edits)

    def move_turning_point(self, number: int, scene: int) -> None:
        if recap := self._session.recap:
            points = corrected(recap.episode(self._shown().name)).story.turning_points
            edits = editing.move_turning_point(self._shown().edits, points, number, scene)
            self._decide(f"Move {TURNING_POINT_NAMES[number - 1]}", edits)

    def skip(self, start: float, end: float) -> None:
        shown = self._shown()
        self._decide(
            "Mark as Not the Story", editing.skip(shown.edits, shown.alignment, start, end)
        )

    def toggle_extra(self, extra: Extra) -> None:
        edits, kept = self._shown().edits, self._shown().keeps(extra)
        if extra.kind == MARKED:
            left = tuple(span for span in edits.not_story if span != (extra.start, extra.end))
            self._decide("Count as Story", replace(edits, not_story=left))
            return
        spans = tuple(sorted(set(edits.kept_extras) ^ {(extra.start, extra.end)}))
        self._decide("Leave Out" if kept else "Count as Story", replace(edits, kept_extras=spans))
        state = "left out" if kept else "counted as story, so a refit can choose from it"
        self._session.said.emit(f"{extra_name(extra)}: {state}.")

    def _decide(self, name: str, edits: Edits, before: Edits | None = None) -> None:
        """Apply new edits. Pinning or excluding is a hand edit: only that scene's clips move."""
        recap, shown = self._session.recap, self._shown()
        before = before or shown.edits
        if recap is None or shown.analysis is None or edits == before:
            return
        episode = recap.episode(shown.name)
        recap = with_episode(recap, replace(episode, edits=before))
        if shown.alignment and (edits.pinned - before.pinned or edits.excluded - before.excluded):
            recap = replace(recap, by_hand=True)
        self._session.revise(name, recap, episode=replace(episode, edits=edits))
