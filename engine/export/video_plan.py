"""The one way from a recap to its video. The export and the preview both play this plan."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...base.progress import SILENT, Progress
from ...base.times import format_time
from ...media.cue import SubtitleTrack
from ...media.cutting import CROSSFADE_SECONDS, Card, CutOptions, Piece, Range, Source, Still
from ...media.soundtrack import Soundtrack, VoiceOver
from ..narration import voice_of, voice_overs
from ..project.split_edits import hidden_spans, sound_bounds, sound_edges
from ..recap import Clip, Recap
from ..selection.cards import (
    cards_after,
    cards_before,
    clip_starts,
    running_time,
    turning_points_shown,
)
from .naming import episode_label, recap_name, scene_names
from .view import EpisodeView, views_of

if TYPE_CHECKING:
    from ...media.cutting.preview import Preview

_LEAST_LOUDNESS = -26.0  # LUFS; a quieter recap would be hard to hear on a laptop
_TITLE_CLIPS = 4  # the title's still is from one of the first clips, which give little away


@dataclass(frozen=True, slots=True)
class VideoPlan:
    source: Source  # the first clip's
    pieces: tuple[Piece, ...]
    options: CutOptions
    clips: tuple[int | None, ...]  # for each piece, the index of its clip; None for a card
    notes: tuple[str, ...] = ()


def video_plan(recap: Recap, voices: Sequence[VoiceOver] = ()) -> VideoPlan:
    """Plan the video of a recap that has clips, with the `voices` of `narration`. Reads no file."""
    views, options, target = views_of(recap), recap.options, recap.request.duration
    sources = {name: _source(view) for name, view in views.items()}
    first = recap.clips[0].episode
    title_still, notes = _title_still(recap, sources[first].video)

    def over(card: Card, clip: Clip) -> Card:
        own = Still(sources[clip.episode].video, (clip.middle,), clip.end)
        still = title_still if card.opening else own
        return card if options.plain_cards else replace(card, still=still)

    pieces: list[Piece] = []
    clips: list[int | None] = []
    seen, names = set(), scene_names(recap, views)
    edges, bounds = sound_edges(recap), sound_bounds(recap)
    for index, (clip, cards, points) in enumerate(
        zip(recap.clips, cards_before(recap), turning_points_shown(recap), strict=True)
    ):
        is_new = not index or recap.clips[index - 1].episode != clip.episode
        footage = Range(
            clip.start,
            clip.end,
            source=sources[clip.episode],
            bounds=bounds[index],
            gain=clip.gain,
            lead=edges[index][0],
            trail=edges[index][1],
            label=episode_label(recap, clip) if options.episode_labels and is_new else "",
        )
        group: list[Piece] = [*(over(card, clip) for card in cards), footage]
        if (clip.episode, clip.scene) not in seen:  # a chapter starts where its scene first shows
            seen.add((clip.episode, clip.scene))
            chapter = ": ".join(filter(None, [" and ".join(points.values()), names[index]]))
            group[0] = replace(group[0], chapter=chapter)
        pieces += group
        clips += [*[None] * len(cards), index]
    for card in cards_after(recap):
        pieces.append(over(card, recap.clips[-1]))
        clips.append(None)
    how = CutOptions(
        dissolve=options.dissolve,
        crossfade=CROSSFADE_SECONDS,
        even_loudness=recap.is_levelled,
        least_loudness=_LEAST_LOUDNESS,
        height=options.height,
        burn_subtitles=options.burn_subtitles,
        title=recap_name(recap),
        soundtrack=Soundtrack(
            tuple(voices), options.narration_volume, options.music, options.music_volume
        ),
        max_seconds=target if target and running_time(recap) <= target else math.inf,
    )
    if target and not recap.by_hand and (excess := running_time(recap) - target) > 0.5:
        cause = f"The cards make the video {excess:.0f} s longer than {format_time(target)}."
        notes += (f"{cause} A refit (--refit) makes room for them.",)
    return VideoPlan(sources[first], tuple(pieces), how, tuple(clips), notes)


def narration(recap: Recap, stem: Path, progress: Progress = SILENT) -> tuple[VoiceOver, ...]:
    """Speak the recap's narration into files named after `stem`, timed to its video."""
    return voice_overs(recap.clips, stem, progress, clip_starts(recap), voice_of(recap))


def preview(recap: Recap, folder: Path, progress: Progress = SILENT) -> "Preview":
    """Lay out the recap's video, and write its narration and its whole sound into `folder`."""
    from ...media.cutting.preview import preview_cut  # loads FFmpeg

    plan = video_plan(recap, narration(recap, folder / "recap", progress))
    return preview_cut(plan.source, plan.pieces, plan.options, folder / "recap.wav", progress)


def levelling_gains(recap: Recap, progress: Progress = SILENT) -> list[float]:
    """The decibels that levelling gives each clip in the video. This decodes the clips' sound."""
    gains = [0.0] * len(recap.clips)
    if recap.is_levelled or len({clip.episode for clip in recap.clips}) > 1:
        from ...media.cutting.preview import preview_cut

        bare = replace(recap.options, music=None, burn_subtitles=False, episode_labels=False)
        plan = video_plan(replace(recap, options=bare))
        # Only a card's length matters here, and its text might need a font that is missing.
        pieces = [Card("", seconds=p.seconds) if isinstance(p, Card) else p for p in plan.pieces]
        for slot in preview_cut(plan.source, pieces, plan.options, None, progress).slots:
            if (index := plan.clips[slot.number]) is not None:
                gains[index] = slot.levelling
    return gains


def subtitles_of(view: EpisodeView) -> SubtitleTrack:
    """Return the episode's subtitles if it has any, else the words that were heard."""
    alignment = view.analysis.alignment
    assert alignment
    return alignment.subtitles or SubtitleTrack(alignment.cues)


def _source(view: EpisodeView) -> Source:
    video, alignment = view.analysis.sources.video, view.analysis.alignment
    assert video and alignment
    return Source(video, (subtitles_of(view),), transcribed=alignment.subtitles is None)


def _title_still(recap: Recap, video: Path) -> tuple[Still, tuple[str, ...]]:
    """The frame that the user chose, unless it is a spoiler, or else some from the first clips."""
    first, chosen = recap.clips[0], recap.options.title_still
    early = recap.clips[: min(_TITLE_CLIPS, (len(recap.clips) + 1) // 2)]
    own = [clip for clip in early if clip.episode == first.episode]
    usual = Still(video, tuple(clip.middle for clip in own), max(clip.end for clip in own))
    if chosen is None:
        return usual, ()
    hidden = hidden_spans(recap, recap.episode(first.episode))
    if (until := min(start for start, end in hidden if end > chosen)) > chosen:
        return Still(video, (chosen,), until), ()
    return usual, ("The title's still was not used: it is past the spoiler limit or the end.",)
