"""Other passages that could take a clip's place."""

import numpy as np

from ..recap import Clip, Recap, with_words
from .beats import find_beats
from .coverage import Coverage, Step
from .pool import closed_to, pool_of
from .reasons import with_reasons
from .repeats import Heard
from .scene_map import SceneMap

NEARBY = 0.04  # an alternative that is this share of the video away from the clip counts half
_COUNT = 5
_SAME_SENTENCE = 10.0  # the bonus for an alternative that tells the same synopsis sentence


def other_passages(recap: Recap, clip: Clip) -> list[Clip]:
    """The next best passages for the clip's part of the story. None overlaps what is playing."""
    episode = recap.episode(clip.episode)
    pool = pool_of(recap, closed_to(episode, [clip, *recap.clips]))
    analysis, alignment = pool.analysis, pool.analysis.alignment
    if alignment is None or not pool.footage:
        return []
    scenes = SceneMap(pool.footage)
    found = find_beats(alignment, scenes, pool.open_spans(), {})
    if not (beats := found.beats):
        return []
    cover = Coverage(pool, found, scenes, Heard())
    fit = 1 / (1 + ((cover.starts - clip.start) / (NEARBY * alignment.duration)) ** 4)
    if analysis.synopsis and clip.sentence is not None:
        for passage in analysis.synopsis.sentences[clip.sentence].passages:
            there = (passage.start - 1 <= cover.starts) & (cover.starts < passage.end)
            fit[there] += _SAME_SENTENCE * passage.score
    others = [
        Clip(beats[a].scene, beats[a].start, beats[b].end, episode=clip.episode)
        for a, b in _disjoint(cover.merits()[0] * fit)
    ]
    return list(with_words(recap, with_reasons(analysis, others, episode.edits, pool.limit)))


def _disjoint(merits: np.ndarray) -> list[Step]:
    steps: list[Step] = []
    while len(steps) < _COUNT and merits.max() > 0:
        more, first = divmod(int(merits.argmax()), merits.shape[1])
        steps.append((first, first + more))
        for longer, row in enumerate(merits):
            row[max(0, first - longer) : first + more + 1] = 0
    return steps
