"""Scenes for a video that has no script, from its pauses, words and pictures."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import log

from engine.alignment.hearing import Hearing
from engine.alignment.locating import SPARSE
from engine.alignment.matching import spans_of
from engine.alignment.model import Alignment, Placement, TimedLine
from engine.alignment.pauses import pauses_around
from engine.alignment.words import words_of
from engine.cache import remember
from engine.screenplay import Element, Scene, Screenplay
from engine.sources import Sources
from media.cue import Cue
from media.errors import FileError, StorycutError
from media.progress import SILENT, Progress

USUAL_SECONDS = 45.0  # from a scene's first line to its last
SPREAD = 0.9  # of the logarithm of that
LONGEST = 300.0
PAUSE = 1.6
BREAK = 0.0
NEW_PLACE = 3.0
CONFIDENCE = 1.0  # the lines are the video's own
_MOST_CUES = 200  # in a scene
_LONG_SILENCE = 60.0

PlaceChange = Callable[[float, float], float]


def scenes_from_video(
    sources: Sources, device: str = "auto", progress: Progress = SILENT
) -> tuple[Screenplay, Alignment]:
    if not (sources.video or sources.subtitles):
        raise StorycutError("give a video or subtitles to find the scenes in")
    hearing = Hearing(sources, device, progress)
    kind = tuple[Screenplay, Alignment]
    screenplay, alignment = remember(hearing.key("scenes"), kind, lambda: _build(hearing, progress))
    return replace(screenplay, title=hearing.path.stem), alignment


def _build(hearing: Hearing, progress: Progress) -> tuple[Screenplay, Alignment]:
    from media.language import language_of_text

    duration = hearing.duration()
    best = None
    for heard in hearing.subtitles():
        text = " ".join(cue.text for cue in heard.within(duration))
        full = len(words_of(text)) > SPARSE * duration / 60
        english = language_of_text(text) == "en"  # which the story model reads best
        if text and (best is None or (full, english) > best[0]):
            best = (full, english), heard
        if full and (english or hearing.given):
            break
    cues: tuple[Cue, ...] = ()
    if best is None or not (best[0][0] or hearing.given):
        heard = hearing.speech(duration, None, careful=True)
        cues = heard.within(duration)
    if best and len(cues) <= len(best[1].cues):
        heard = hearing.in_time(best[1], duration, None)
        cues = heard.within(duration)
    if not cues:
        raise FileError(hearing.path, "has no subtitles and no speech from which to build scenes")
    progress("Dividing the video into scenes")
    screenplay, alignment = scenes_from_cues(cues, duration)
    return screenplay, replace(alignment, notes=(*hearing.problems, *heard.notes))


def scenes_from_cues(cues: Sequence[Cue], duration: float) -> tuple[Screenplay, Alignment]:
    pauses = pauses_around(cues)
    odds = [BREAK + PAUSE * log((min(pause, _LONG_SILENCE) + 0.3) / 2.5) for pause in pauses]
    stretches = _stretches(cues, odds, pauses)
    scenes, placements = [], []
    for (first, last), (start, end) in zip(stretches, spans_of(stretches, cues), strict=True):
        own = cues[first : last + 1]
        elements = tuple(Element("dialogue", " ".join(cue.text.split())) for cue in own)
        lines = tuple(TimedLine(i, cue.start, cue.end) for i, cue in enumerate(own))
        scenes.append(Scene(len(scenes), "", elements))
        placements.append(Placement(((start, end),), CONFIDENCE, lines))
    note = "There is no script, so the scenes were built from what is said."
    return Screenplay("", tuple(scenes), (note,)), Alignment(tuple(placements), tuple(cues), duration)


def _stretches(cues: Sequence[Cue], odds: list[float], pauses: list[float]) -> list[tuple[int, int]]:
    """The (first, last) cues of scenes that have a likely length and break where it is likely."""
    best = [(0.0, 0)]
    for stop in range(1, len(cues) + 1):
        options = []
        for first in range(stop - 1, max(-1, stop - _MOST_CUES), -1):
            seconds = max(1.0, cues[stop - 1].end - cues[first].start)
            length = (log(seconds / USUAL_SECONDS) / SPREAD) ** 2 / 2 + log(seconds)
            options.append((best[first][0] + odds[first] - length, first))
            if seconds > LONGEST or pauses[first] > _LONG_SILENCE:
                break
        best.append(max(options))
    stretches, stop = [], len(cues)
    while stop:
        stretches.append((best[stop][1], stop - 1))
        stop = best[stop][1]
    return stretches[::-1]
