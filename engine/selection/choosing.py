"""The one selector: from episodes and a request to clips, around what the user has locked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from ...base.errors import StorycutError
from ...base.spans import merge
from ...base.times import format_time
from ...media.cutting.model import CARD_SECONDS
from ..episode import Episode, with_alignment
from ..narration.voices import check_language
from ..recap import Clip, Recap, Request, outside, overlap, place_for, spans_of, with_words
from ..timing import cues_in
from .cards import card_seconds
from .characters import characters
from .narration import Narratable, echoed_lines, narrated_clips
from .notes import NEEDS_TIMES, length_notes, scene_notes
from .pool import Pool, closed_to, pool_of, scored_to_limit
from .reasons import with_reasons
from .scene_map import playing_order
from .scenes import best_scenes, scene_count
from .spoilers import within_limit
from .threads import is_on_thread, with_weighed_synopses

_SHORTEST_FILL = 1.0  # seconds; less time than this is not worth filling
_NARRATED_SHARE = 0.6  # the most of a running time that is narrated
_NARRATION_AMONG_SCENES = 120.0  # seconds of narration in a recap of whole scenes
_AIR = 0.35  # seconds between a key line and the narrator


class _Choice(NamedTuple):
    clips: list[Clip]
    notes: tuple[str, ...] = ()
    untimed: tuple[int, ...] = ()  # the chosen scenes of a script that has no times


def choose(recap: Recap) -> Recap:
    """Choose the clips afresh. Locked ones stay, and so does the order of those that come back.

    This reads no file. Where the request cannot be met in full, the recap's notes say why.
    """
    recap = within_limit(scored_to_limit(replace(recap, by_hand=False)))
    locked = [clip for clip in recap.clips if clip.locked]
    target, for_cards = recap.request.duration, 0.0
    while True:
        narrated = choose_narration(recap, locked, for_cards)
        found = _choose_around(recap, [*locked, *narrated], for_cards)
        clips = _in_order(recap, locked, narrated, outside(found.clips, [*locked, *narrated]))
        chosen = replace(
            recap, clips=with_words(recap, clips), untimed=found.untimed, notes=found.notes
        )
        # Which cards there are depends on the clips, so their time is found by trial.
        if target is None or card_seconds(chosen) <= for_cards:
            return chosen
        for_cards += CARD_SECONDS
        if for_cards + _SHORTEST_FILL > target:
            raise StorycutError(f"the cards leave no time for clips in {format_time(target)}")


def choose_narration(recap: Recap, fixed: Sequence[Clip], for_cards: float = 0.0) -> list[Clip]:
    """Choose new clips for the narrator, avoiding the lines that the other clips will play."""
    request = recap.request
    synopses = [e.analysis.synopsis for e in recap.episodes if e.analysis.alignment]
    if not (request.narrate and any(synopses)):
        return []
    if not recap.options.voice:
        check_language(" ".join(s.text for each in synopses if each for s in each.sentences))
    seconds = _NARRATED_SHARE * request.duration if request.duration else _NARRATION_AMONG_SCENES
    seconds -= sum(clip.seconds for clip in fixed if clip.narration)
    if request.duration and not recap.by_hand:
        seconds = min(seconds, request.duration - for_cards - sum(c.seconds for c in fixed))
    played = _choose_around(recap, fixed, for_cards + max(seconds, 0.0)).clips
    pools = _pools(recap, (closed_to(episode, fixed) for episode in recap.episodes))
    offers = [offer for pool in pools if (offer := _narratable(pool, request, fixed, played))]
    has_premise = bool(offers) and offers[0].name == recap.episodes[0].name
    return narrated_clips(offers, max(seconds, 0.0), has_premise and request.before is None)


def _narratable(
    pool: Pool, request: Request, fixed: Sequence[Clip], played: Sequence[Clip]
) -> Narratable | None:
    """What the narrator may say of this episode, and where. None if it has no synopsis."""
    name, analysis = pool.episode.name, pool.episode.analysis
    synopsis, alignment = analysis.synopsis, analysis.alignment
    if not (synopsis and alignment):
        return None
    key_lines = spans_of(played, name)  # whole scenes stay whole
    if request.duration and alignment.looks:
        key_lines = []  # the right picture comes first, and the lines are chosen around it
    elif request.duration:
        cues = (cue for span in key_lines for cue in cues_in(alignment, span))
        key_lines = merge((cue.start - _AIR, cue.end + _AIR) for cue in cues)
    spoken = {clip.sentence for clip in fixed if clip.narration and clip.episode == name}
    allowed = {
        number
        for number in synopsis.unspoiled(pool.limit)
        if number not in spoken and is_on_thread(synopsis.sentences[number], request.follow)
    }
    footage, scores = pool.open_spans(), pool.episode.series_scores
    return Narratable(name, synopsis, alignment, allowed, footage, key_lines, scores)


def _choose_around(recap: Recap, fixed: Sequence[Clip], reserved: float) -> _Choice:
    """Choose clips besides the `fixed` ones, which count towards a duration but not a count."""
    request, target = recap.request, recap.request.duration
    if recap.episodes[0].analysis.alignment is None:
        return _untimed(recap)
    if target is None:
        pools = _pools(recap, recap.episodes)
        count = scene_count(pools, request)
        chosen = [
            playing_order({scene: pool.footage[scene] for scene in scenes})
            for pool, scenes in zip(pools, best_scenes(pools, count), strict=True)
        ]
        wanted: Sequence[int] = pools[0].ranking[:count]
    else:
        from .timed import fill  # loads NumPy

        left = target - reserved - sum(clip.seconds for clip in fixed)
        if left < min(target, _SHORTEST_FILL):
            note = f"The locked clips need {format_time(target - left)}."
            return _Choice([], (note,) if left < 0 else ())
        echoes = echoed_lines(recap, fixed)
        episodes = (closed_to(episode, [*fixed, *echoes]) for episode in recap.episodes)
        pools = _pools(recap, map(_without_action, episodes) if request.narrate else episodes)
        target, wanted = left, pools[0].analysis.story.turning_points
        chosen = fill(pools, target, [clip.text for clip in fixed if not clip.narration])
    clips: list[Clip] = []
    notes: list[str] = []
    for pool, own in zip(pools, chosen, strict=True):
        named = [replace(clip, episode=pool.episode.name) for clip in own]
        clips += with_reasons(pool.analysis, named, pool.episode.edits, pool.limit)
        # With several files, a scene that one of them lacks is most likely in another.
        notes += scene_notes(pool, own, wanted if len(pools) == 1 else ())
    return _Choice(clips, (*notes, *length_notes(clips, target)))


def _untimed(recap: Recap) -> _Choice:
    """The best scenes of a script that has no video or subtitles."""
    request, pool = recap.request, pool_of(recap, recap.episodes[0])
    (scenes,) = best_scenes([pool], scene_count([pool], request))
    notes = list(scene_notes(pool, (), ()))
    if request.needs_times:
        notes.append(f"{NEEDS_TIMES.capitalize()}.")
    elif not scenes:
        notes += length_notes((), None)
    return _Choice([], tuple(notes), tuple(sorted(scenes)))


def _pools(recap: Recap, episodes: Iterable[Episode]) -> list[Pool]:
    """Make a pool for each episode. If any has a video, those without one are left out."""
    with_video = any(episode.analysis.sources.video for episode in recap.episodes)
    shown = [each for each in episodes if each.analysis.sources.video or not with_video]
    if recap.show:
        shown = with_weighed_synopses(shown, recap.request.follow)
    pools = [pool_of(recap, episode) for episode in shown]
    if (name := recap.request.follow) and not any(pool.followed for pool in pools):
        names = characters(recap)
        near = get_close_matches(name.title(), names) or names[:5]
        advice = f"; try {', '.join(near)}" if near else ""
        raise StorycutError(f"“{name}” neither speaks nor is named so far{advice}")
    return pools


def _without_action(episode: Episode) -> Episode:
    """Remove the wordless action: it plays under the narrator, so other clips go to dialogue."""
    alignment = episode.analysis.alignment
    if not (alignment and alignment.cues and episode.analysis.synopsis) or alignment.looks:
        return episode
    return with_alignment(episode, replace(alignment, action=()))


def _in_order(
    recap: Recap, locked: list[Clip], narrated: list[Clip], chosen: list[Clip]
) -> list[Clip]:
    """Put the clips in selection's order or, if any are locked, in the order the list had."""
    ordered, new = chosen, narrated
    if locked:
        clips = [*locked, *narrated, *chosen]
        was = [next((n for n, o in enumerate(recap.clips) if overlap(c, o)), None) for c in clips]
        known = sorted((n, clips[k].start, k) for k, n in enumerate(was) if n is not None)
        ordered = [clips[k] for _, _, k in known]
        new = [clip for clip, n in zip(clips, was, strict=True) if n is None]
    for clip in new:
        ordered.insert(place_for(recap, ordered, clip), clip)
    return ordered
