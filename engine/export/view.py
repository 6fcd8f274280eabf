"""An episode as outputs see it: with the user's edits, and without what a spoiler limit hides."""

import math
from dataclasses import dataclass, replace

from ...base.spans import Span
from ..episode import Analysis, Episode, corrected
from ..recap import Clip, Recap
from ..screenplay import Scene
from ..selection.spoilers import limit_of
from ..timing import NO_LIMIT, Limit, Placement


@dataclass(frozen=True, slots=True)
class EpisodeView:
    """What outputs may show of an episode. Hidden scenes keep their indexes, but are empty."""

    analysis: Analysis
    scenes: tuple[int, ...]  # those that are not hidden
    limit: Limit

    def placement(self, scene: int) -> Placement:
        alignment = self.analysis.alignment
        return alignment.scenes[scene] if alignment else Placement()

    def scene_name(self, clip: Clip) -> str:
        name = self.analysis.screenplay.scenes[clip.scene].name
        return f"{clip.episode}: {name}" if clip.episode else name

    def bounds(self, clip: Clip) -> Span:
        """Return how far handles and cross-fades may reach, short of spoilers and extras."""
        extras = self.analysis.alignment.extras if self.analysis.alignment else ()
        start = max((extra.end for extra in extras if extra.end <= clip.start), default=0.0)
        end = min((extra.start for extra in extras if extra.start >= clip.end), default=math.inf)
        return start, min(end, self.limit.time)


def episodes_shown(recap: Recap) -> list[Episode]:
    """Return the episodes that have clips, or the first episode if the recap has none."""
    names = {clip.episode for clip in recap.clips} or {recap.episodes[0].name}
    return [episode for episode in recap.episodes if episode.name in names]


def views_of(recap: Recap) -> dict[str, EpisodeView]:
    """Return a view of each episode that the recap shows, by the episode's name."""
    return {episode.name: _view(recap, episode) for episode in episodes_shown(recap)}


def listed_clips(recap: Recap) -> tuple[Clip, ...]:
    """Return the clips. A script with no times gets an empty one for each chosen scene."""
    return recap.clips or tuple(Clip(scene, 0, 0) for scene in recap.untimed)


def _view(recap: Recap, episode: Episode) -> EpisodeView:
    analysis, limit = corrected(episode), limit_of(recap, episode)
    end, until = limit
    alignment, story, scenes = analysis.alignment, analysis.story, analysis.screenplay.scenes
    if limit == NO_LIMIT:
        return EpisodeView(analysis, tuple(range(len(scenes))), limit)
    whole = alignment.scenes if alignment else (Placement(),) * len(scenes)
    placements = [
        _before(found, until) if n < end else Placement() for n, found in enumerate(whole)
    ]
    if alignment:  # a scene that is not in the video goes by its place in the script
        end = max((n + 1 for n, found in enumerate(placements) if found.spans), default=0)
    shown = [n for n in range(end) if placements[n].spans or not whole[n].spans]
    intact = {n for n in shown if placements[n] == whole[n]}

    def visible(scene: Scene) -> Scene:
        if scene.index in intact:
            return scene
        lines = placements[scene.index].lines
        later = {line.element for line in whole[scene.index].lines if line not in lines}
        count = min([max((line.element + 1 for line in lines), default=0), *later])
        heading = scene.heading if scene.index in shown else ""
        return Scene(scene.index, heading, scene.elements[:count])  # no label: it may be a spoiler

    screenplay = replace(analysis.screenplay, scenes=tuple(map(visible, scenes)))
    key_lines = tuple(line if n in intact else "" for n, line in enumerate(story.key_lines))
    analysis = replace(analysis, screenplay=screenplay, story=replace(story, key_lines=key_lines))
    if alignment:
        placed = tuple(
            replace(
                found, lines=tuple(ln for ln in found.lines if ln.element < len(scene.elements))
            )
            for found, scene in zip(placements, screenplay.scenes, strict=True)
        )
        analysis = replace(analysis, alignment=replace(alignment, scenes=placed))
    return EpisodeView(analysis, tuple(shown), limit)


def _before(placement: Placement, until: float) -> Placement:
    spans = tuple((start, min(end, until)) for start, end in placement.spans if start < until)
    lines = tuple(line for line in placement.lines if line.end <= until)
    return replace(placement, spans=spans, lines=lines)
