"""Changing a recap's request, options or scene edits, while moving as little else as possible."""

from collections.abc import Sequence
from dataclasses import replace

from ...base.times import format_time
from ..episode import Episode
from ..recap import (
    Clip,
    ExportOptions,
    Recap,
    Request,
    outside,
    overlap,
    place_for,
    with_each_clip,
    with_episode,
    with_words,
)
from ..selection.choosing import choose, choose_narration
from ..selection.spoilers import with_held_clips, within_limit

_CLIPS_NAMED = 3
_WORDS_QUOTED = 7


def revise(
    recap: Recap,
    request: Request | None = None,
    options: ExportOptions | None = None,
    episode: Episode | None = None,
) -> Recap:
    """Apply a new request, new options or an episode's new edits.

    Options never move a clip, even if new cards make the recap longer than its duration. In a cut
    made by hand, nothing else moves either. This reads no file.
    """
    new = replace(recap, request=request or recap.request, options=options or recap.options)
    if episode:
        marked = set(episode.edits.not_story).difference(
            recap.episode(episode.name).edits.not_story
        )
        holes = [Clip(0, *span, episode=episode.name) for span in marked]
        # What a spoiler limit holds back is cut too. The limit is applied again below.
        left = tuple(outside(with_held_clips(new), holes))
        new = replace(with_episode(new, episode), clips=left, held_back=())
    new = with_synopsis_of(recap, new)
    if recap.request.narrate and not new.request.narrate:
        new = with_each_clip(new, lambda clip: replace(clip, narration=""))
    if not recap.by_hand:
        return choose(new) if episode or new.request != recap.request else new
    new = within_limit(new)
    clips, wanted = list(new.clips), list[Clip]()
    if episode:
        name, before = episode.name, recap.episode(episode.name).edits
        out = episode.edits.excluded - before.excluded
        clips = [clip for clip in clips if clip.episode != name or clip.scene not in out]
        if pinned := episode.edits.pinned - before.pinned - set(new.scenes(name)):
            afresh = replace(episode, edits=replace(episode.edits, removed=()))
            chosen = choose(replace(with_episode(new, afresh), clips=(), held_back=())).clips
            wanted += (clip for clip in chosen if clip.episode == name and clip.scene in pinned)
    if new.request.narrate and not recap.request.narrate:
        wanted += choose_narration(new, [*clips, *wanted])
    for clip in outside(wanted, clips):
        clips.insert(place_for(new, clips, clip), clip)
    return replace(new, clips=with_words(new, clips))


def with_synopsis_of(old: Recap, new: Recap) -> Recap:
    """Renumber the clips' sentences for `new`'s synopsis. A lost sentence loses its narration."""
    before, after = ({e.name: e.analysis.synopsis for e in each.episodes} for each in (old, new))

    def renumbered(clip: Clip) -> Clip:
        was, now = before.get(clip.episode), after.get(clip.episode)
        if clip.sentence is None or was is None or was == now:
            return clip
        numbers = {sentence.text: n for n, sentence in enumerate(now.sentences if now else ())}
        sentence = numbers.get(was.sentences[clip.sentence].text)
        return replace(
            clip, sentence=sentence, narration="" if sentence is None else clip.narration
        )

    return with_each_clip(new, renumbered)


def changes(old: Recap, new: Recap) -> str:
    """Describe for the user which clips were added, taken out or trimmed."""
    added = [clip for clip in new.clips if not any(overlap(clip, c) for c in old.clips)]
    gone = [clip for clip in old.clips if not any(overlap(clip, c) for c in new.clips)]
    same = {(clip.episode, clip.start, clip.end) for clip in old.clips}
    moved = [c for c in new.clips if c not in added and (c.episode, c.start, c.end) not in same]
    kinds = (("Added", added), ("Took out", gone), ("Changed the edges of", moved))
    return " ".join(f"{did} {_quoted(clips)}." for did, clips in kinds if clips) or "No change."


def _quoted(clips: Sequence[Clip]) -> str:
    def name(clip: Clip) -> str:
        words = clip.text.split()
        quote = " ".join(words[:_WORDS_QUOTED]) + "…" * (len(words) > _WORDS_QUOTED)
        return f"“{quote}”" if words else f"{clip.episode} {format_time(clip.start)}".strip()

    more = len(clips) - _CLIPS_NAMED
    return ", ".join(map(name, clips[:_CLIPS_NAMED])) + (f" and {more} more" if more > 0 else "")
