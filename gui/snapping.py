"""Putting the edges of the window's quick choice on shot changes. No Qt here."""

from dataclasses import replace

from .. import api
from ..base.progress import Progress
from ..base.spans import SLIVER
from ..engine.recap import Clip, Recap, overlap, with_words
from ..engine.selection.edges import snap_pinned
from ..engine.selection.spoilers import within_limit


def settle(recap: Recap, rough: Recap, progress: Progress) -> Recap:
    """Settle the clips that were chosen as `rough`, keeping what the user has done since."""
    if not rough.by_hand:
        settled = Recap.of(api.Project.of(rough).refit(progress=progress))
        if not recap.by_hand:
            return replace(settled, options=recap.options)
        recap = with_edges_moved(recap, rough, settled)
    return snap_pinned(recap, progress)


def with_edges_moved(recap: Recap, rough: Recap, settled: Recap) -> Recap:
    """Move each edge that is still where `rough` had it to where `settled` has it."""
    starts, ends = {}, {}
    for old in rough.clips:
        for new in settled.clips:
            if overlap(old, new) and old.start < new.middle < old.end:
                starts[old.episode, old.start], ends[old.episode, old.end] = new.start, new.end

    def moved(clip: Clip) -> Clip:
        start = starts.get((clip.episode, clip.start), clip.start)
        return replace(clip, start=start, end=ends.get((clip.episode, clip.end), clip.end))

    def clashes(index: int) -> bool:
        clip, others = clips[index], clips[:index] + clips[index + 1 :]
        has_moved = clip != recap.clips[index]
        return has_moved and (clip.seconds < SLIVER or any(overlap(clip, c) for c in others))

    clips = [moved(clip) for clip in recap.clips]
    while (index := next(filter(clashes, range(len(clips))), None)) is not None:
        clips[index] = recap.clips[index]
    return within_limit(replace(recap, clips=with_words(recap, clips)))
