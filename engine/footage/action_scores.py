"""Dividing long silences into clips, and scoring each by its sound, cutting and picture."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from math import log1p

import numpy as np

from ...base.spans import Span, length
from ...media.audio import RATE
from ...media.subtitles import sound_captions
from ..models.arrays import sigmoid
from ..screenplay import Screenplay
from ..timing import Action, Alignment, story_end
from .action import ENDING, UNNAMED
from .cached_video import CachedVideo
from .lettering import Lettering
from .naming import names_of
from .showing import blankness, seen_measures, shares_of_looks
from .sight import Sight

CLIP = 5.0  # seconds
SHORTEST, LONGEST = 3.5, 7.0
SECOND_LOOKS = 120  # the best clips that the first pass missed are looked at too
# The measures count alike, each by its standard score. A smaller spread than this is only noise.
MEASURES = {
    "sudden": 0.2,  # how much the sound's level varies
    "fast": 0.5,  # how many cuts there are
    "long": 0.5,  # the length of the silence
    "written": 0.7,  # how much action the script has here
    "captioned": 0.6,  # whether the subtitles name a sound
    "somebody": 0.005,  # a character is seen, and not only scenery
    "change": 0.05,  # the picture differs from a moment ago
    "new": 0.05,  # the picture is like nothing before it, as when somebody enters or two meet
}
# Logos and credits may pass for story, so the ends of a video that was not looked at count less.
LOGOS, CREDITS = (0.04, 120.0), (0.06, 420.0)  # a share of the video, and at most these seconds
DOUBTFUL = -4.0
_STAGE = "Measuring the action"
_LISTEN = 60.0  # seconds read at once
_LEVELS = 10  # of the sound, for each second


def scored_action(
    screenplay: Screenplay,
    alignment: Alignment,
    silences: Sequence[Span],
    measured: Sequence[Span],
    reader: CachedVideo,
    sight: Sight | None,
) -> tuple[Action, ...]:
    """Divide the silences into scored clips. Those not in `measured` get average readings."""
    spans, measures = _measured(screenplay, alignment, silences, measured, reader)
    if not spans:
        return ()
    if sight:
        logits, names, doubtful = _seen(alignment, spans, measures, sight)
    else:
        first, last = _sure_story(alignment)
        logits, names = _logits(spans, measures), [""] * len(spans)
        doubtful = np.array([start < first or end > last for start, end in spans])
    action = [
        Action(*span, round(float(score), 3), name or UNNAMED)
        for span, score, name in zip(
            spans, sigmoid(logits + DOUBTFUL * doubtful), names, strict=True
        )
    ]
    end = story_end(alignment)
    # The very last clip may be a fade to black.
    ending = [at for at, span in enumerate(spans) if 0 <= end - span[1] <= LONGEST]
    for at in [at for at in ending if doubtful[at] < 0.5][-1:]:
        action[at] = Action(*spans[at], 1.0, ": ".join(filter(None, (ENDING, names[at].lower()))))
    return tuple(action)


def _measured(
    screenplay: Screenplay,
    alignment: Alignment,
    silences: Sequence[Span],
    measured: Sequence[Span],
    reader: CachedVideo,
) -> tuple[list[Span], dict[str, np.ndarray]]:
    """Return the clips, and those of their measures that need no picture decoded."""

    def measure(silence: Span) -> tuple[list[float], np.ndarray]:
        shots = reader.shots
        cuts = [anchor.time for anchor in shots.anchors(*silence) if shots.is_likely_change(anchor)]
        return cuts, np.log(_power(silence, reader) + 1e-7)

    read = dict(zip(measured, reader.map(_STAGE, measure, measured), strict=True))
    written, captions = _ScriptAction(screenplay, alignment), _caption_times(alignment)
    spans, rows = [], []
    for silence in silences:
        cuts, levels = read.get(silence, ([], np.empty(0)))
        for start, end in _divided(silence, cuts):
            level = levels[slice(*(round((t - silence[0]) * _LEVELS) for t in (start, end)))]
            around = max(silence[0], start - CLIP), min(silence[1], end + CLIP)
            fast = log1p(10 * _count(cuts, *around) / length([around]))
            heard = (level.std(), fast) if len(level) else (np.nan, np.nan)
            long = np.log(min(silence[1] - silence[0], 60))
            spans.append((start, end))
            rows.append((*heard, long, written.words_in(silence), _count(captions, start, end) > 0))
    names = ("sudden", "fast", "long", "written", "captioned")
    return spans, dict(zip(names, np.reshape(rows, (-1, len(names))).T, strict=True))


def _seen(
    alignment: Alignment, spans: Sequence[Span], heard: Mapping[str, np.ndarray], sight: Sight
) -> tuple[np.ndarray, list[str], np.ndarray]:
    """Return each clip's logit, its name, and the share of it that is lettering or blank."""
    lettering = Lettering(sight)

    def empty() -> np.ndarray:
        return np.maximum(lettering.chances(), blankness(sight))

    def logits() -> np.ndarray:
        return _logits(spans, {**heard, **seen_measures(sight, empty() <= 0.5, spans)})

    missed = np.isnan(shares_of_looks(sight.times, spans)[:, 0])
    best = sorted([at for at in np.argsort(-logits()) if missed[at]][:SECOND_LOOKS])
    closing = [at for at, span in enumerate(spans) if span[1] <= story_end(alignment)][-2:]
    wanted = {*best, *(at for at in closing if missed[at])}
    sight.look([sum(spans[at]) / 2 for at in sorted(wanted)], SHORTEST / 3)
    shares = shares_of_looks(sight.times, spans)
    names = names_of(shares @ sight.vectors, sight)
    names = ["" if np.isnan(row[0]) else name for row, name in zip(shares, names, strict=True)]
    return logits(), names, np.nan_to_num(shares @ empty())


def _logits(spans: Sequence[Span], measures: Mapping[str, np.ndarray]) -> np.ndarray:
    """Add up the measures. An event outlasts a clip, so each clip's neighbours count too."""
    total = sum(_standardized(own, MEASURES[name]) for name, own in measures.items())
    middles = np.mean(spans, axis=1)
    near = np.exp(-(((middles - middles[:, None]) / CLIP) ** 2) / 2)
    return _standardized(near @ total / near.sum(axis=1), 1.0)


def _sure_story(alignment: Alignment) -> Span:
    """Return the video without the usual time for logos and, if none were found, for credits."""
    logos, credits = (min(share * alignment.duration, most) for share, most in (LOGOS, CREDITS))
    if any(extra.kind == "credits" for extra in alignment.extras):
        return logos, alignment.duration
    said = (line.end for placement in alignment.scenes for line in placement.lines)
    return logos, max([alignment.duration - credits, *said])


def _divided(silence: Span, cuts: Sequence[float]) -> list[Span]:
    """Divide a silence into clips of about CLIP seconds, at shot changes where possible."""
    edges, end = [silence[0]], silence[1]
    while (left := end - edges[-1]) > LONGEST:
        first, last = edges[-1] + SHORTEST, min(edges[-1] + LONGEST, end - SHORTEST)
        aim = edges[-1] + left / max(2, round(left / CLIP))
        near = cuts[bisect_left(cuts, first) : bisect_left(cuts, last)]
        edges.append(min(near, key=lambda cut: abs(cut - aim), default=aim))
    return list(pairwise([*edges, end]))


def _power(silence: Span, reader: CachedVideo) -> np.ndarray:
    """Measure the sound's mean power through a silence, _LEVELS times a second."""
    start, seconds = silence[0], int(silence[1] - silence[0])
    if reader.sound is None:
        return np.zeros(seconds * _LEVELS)
    starts = np.arange(0, seconds, _LISTEN)
    blocks = (reader.sound.read(start + at, min(_LISTEN, seconds - at)) for at in starts)
    return np.concatenate([np.square(b.reshape(-1, RATE // _LEVELS)).mean(axis=1) for b in blocks])


def _caption_times(alignment: Alignment) -> list[float]:
    cues = alignment.subtitles.cues if alignment.subtitles else ()
    return sorted(
        cue.start
        for cue in cues
        if any("music" not in caption.lower() for caption in sound_captions(cue.text))
    )


def _count(times: Sequence[float], start: float, end: float) -> int:
    return bisect_left(times, end) - bisect_left(times, start)


def _standardized(values: np.ndarray, least_spread: float) -> np.ndarray:
    """Convert values to standard scores. An unknown (NaN) value becomes 0."""
    known = values[~np.isnan(values)]
    if not len(known):
        return np.zeros(len(values))
    return np.nan_to_num((values - known.mean()) / max(known.std(), least_spread)).clip(-3, 3)


class _ScriptAction:
    """How much action the script has between the lines on each side of a silence."""

    def __init__(self, screenplay: Screenplay, alignment: Alignment) -> None:
        elements = [element for scene in screenplay.scenes for element in scene.elements]
        firsts = [0, *accumulate(len(scene.elements) for scene in screenplay.scenes)]
        words = (len(e.text.split()) * (e.kind == "action") for e in elements)
        self._words = [0, *accumulate(words)]
        self._lines = [0, *accumulate(e.kind == "dialogue" for e in elements)]
        timed = [
            (line.start, firsts[scene] + line.element)
            for scene, placement in enumerate(alignment.scenes)
            for line in placement.lines
        ]
        self._timed = [(-np.inf, 0), *sorted(timed), (np.inf, len(elements))]

    def words_in(self, silence: Span) -> float:
        """Count the words of action, on a log scale. NaN where the film left the script."""
        after = bisect_left(self._timed, (silence[0], 0))
        first, last = self._timed[after - 1][1], self._timed[after][1]
        if not 0 <= self._lines[last] - self._lines[first] <= 3:
            return np.nan
        return log1p(max(0, self._words[last] - self._words[first]))
