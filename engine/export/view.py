"""An episode as outputs and the window see it: with the user's edits, and without spoilers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from ...base.spans import Span
from ..episode import Analysis, Episode, Story, corrected
from ..recap import Clip, Recap
from ..screenplay import Scene
from ..selection.spoilers import limit_of
from ..synopsis import Synopsis, SynopsisSentence
from ..timing import NO_LIMIT, Alignment, Limit, Placement

_NO_SCENE = -1


@dataclass(frozen=True, slots=True)
class EpisodeView:
    """What outputs may show of an episode. Hidden scenes keep their indexes, but are empty."""

    analysis: Analysis
    scenes: tuple[int, ...]  # those that are not hidden
    limit: Limit

    @property
    def curves(self) -> list[list[float]]:
        """For each turning point, the chance that each of `scenes` is it; 0 if it is hidden."""
        curves = self.cut_short().story.curves
        return [[curve[scene] for scene in self.scenes] for curve in curves]

    def placement(self, scene: int) -> Placement:
        alignment = self.analysis.alignment
        return alignment.scenes[scene] if alignment else Placement()

    def bounds(self, clip: Clip) -> Span:
        """Return how far handles and cross-fades may reach, short of spoilers and extras."""
        extras = self.analysis.alignment.extras if self.analysis.alignment else ()
        start = max((extra.end for extra in extras if extra.end <= clip.start), default=0.0)
        end = min((extra.start for extra in extras if extra.start >= clip.end), default=math.inf)
        return start, min(end, self.limit.time)

    def cut_short(self) -> Analysis:
        """Return the analysis as if the episode ended at the limit.

        An output reads only what its clips play. The window lets the user look anywhere, so it
        needs everything later to be gone.
        """
        analysis, limit = self.analysis, self.limit
        if limit == NO_LIMIT:
            return analysis
        alignment, synopsis = analysis.alignment, analysis.synopsis
        heard = _heard(alignment, limit.time) if alignment else []
        return replace(
            analysis,
            story=_story_of(analysis.story, self.scenes),
            alignment=alignment and timing_before(alignment, limit.time),
            cue_scores=tuple(compress(analysis.cue_scores, heard)),
            cue_tags=tuple(compress(analysis.cue_tags, heard)),
            synopsis=synopsis and _synopsis_before(synopsis, limit),
        )


def episodes_shown(recap: Recap) -> list[Episode]:
    """Return the episodes that have clips, or the first episode if the recap has none."""
    names = {clip.episode for clip in recap.clips} or {recap.episodes[0].name}
    return [episode for episode in recap.episodes if episode.name in names]


def views_of(recap: Recap) -> dict[str, EpisodeView]:
    """Return a view of each episode that the recap shows, by the episode's name."""
    return {episode.name: view_of(recap, episode) for episode in episodes_shown(recap)}


def all_views(recap: Recap) -> dict[str, EpisodeView]:
    """Return a view of each episode that has a scene to show, whether or not it has clips."""
    views = {episode.name: view_of(recap, episode) for episode in recap.episodes}
    return {name: view for name, view in views.items() if view.scenes}


def listed_clips(recap: Recap) -> tuple[Clip, ...]:
    """Return the clips. A script with no times gets an empty one for each chosen scene."""
    return recap.clips or tuple(Clip(scene, 0, 0) for scene in recap.untimed)


def view_of(recap: Recap, episode: Episode) -> EpisodeView:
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


def timing_before(alignment: Alignment, until: float) -> Alignment:
    """Return the alignment of the video's first `until` seconds."""
    if until >= alignment.duration:
        return alignment
    return replace(
        alignment,
        scenes=tuple(_before(placement, until) for placement in alignment.scenes),
        cues=tuple(compress(alignment.cues, _heard(alignment, until))),
        duration=until,
        extras=tuple(extra for extra in alignment.extras if extra.start < until),
        action=tuple(action for action in alignment.action if action.end <= until),
        subtitles=None,
        looks=tuple(look for look in alignment.looks if look.time < until),
    )


def _heard(alignment: Alignment, until: float) -> list[bool]:
    """For each cue, whether it is over by `until`."""
    if until >= alignment.duration:
        return [True] * len(alignment.cues)
    return [cue.start < until and cue.end <= until for cue in alignment.cues]


def _story_of(story: Story, scenes: Sequence[int]) -> Story:
    """Keep the scores of these scenes, and the turning points that are among them."""
    shown = set(scenes)

    def only_shown(values: Sequence[float]) -> tuple[float, ...]:
        return tuple(value * (scene in shown) for scene, value in enumerate(values))

    curves = (
        only_shown(curve) if scene in shown else (0.0,) * len(curve)
        for scene, curve in zip(story.turning_points, story.curves, strict=True)
    )
    points = tuple(scene if scene in shown else _NO_SCENE for scene in story.turning_points)
    return replace(
        story, scores=only_shown(story.scores), turning_points=points, curves=tuple(curves)
    )


def _synopsis_before(synopsis: Synopsis, limit: Limit) -> Synopsis:
    """End the synopsis at the limit. An earlier sentence that is hidden stays, but is empty."""
    safe = synopsis.unspoiled(limit)
    sentences = [SynopsisSentence("")] * (max(safe, default=-1) + 1)
    for number in safe:
        sentence = synopsis.sentences[number]
        early = (p for p in sentence.passages if p.end <= limit.time and p.scene < limit.scene)
        sentences[number] = replace(sentence, passages=tuple(early))
    return replace(synopsis, sentences=tuple(sentences))


def _before(placement: Placement, until: float) -> Placement:
    spans = tuple((start, min(end, until)) for start, end in placement.spans if start < until)
    lines = tuple(line for line in placement.lines if line.end <= until)
    return replace(placement, spans=spans, lines=lines)
