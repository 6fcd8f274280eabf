"""A screenplay and its alignment from a video alone."""

from dataclasses import replace

from engine.alignment.hearing import Heard, Hearing
from engine.alignment.model import Alignment
from engine.alignment.segmenting import scenes_from_cues
from engine.cache import remember
from engine.screenplay import Screenplay
from engine.sources import Sources
from media.errors import FileError
from media.language import language_of_text
from media.progress import SILENT, Progress

_STAGE = "Dividing the video into scenes"
_STORY_LANGUAGE = "en"  # which the story model reads best


def scenes_from_video(
    sources: Sources, device: str = "auto", progress: Progress = SILENT
) -> tuple[Screenplay, Alignment]:
    hearing = Hearing(sources, device, progress)
    screenplay, alignment = remember(
        hearing.key("scenes"),
        tuple[Screenplay, Alignment],
        lambda: _build(hearing, progress),
        hearing.check_sources,
    )
    return replace(screenplay, title=hearing.path.stem), alignment


def _build(hearing: Hearing, progress: Progress) -> tuple[Screenplay, Alignment]:
    progress(_STAGE)
    duration = hearing.duration()
    heard = _best_heard(hearing, duration)
    if not (cues := heard.within(duration)):
        raise FileError(hearing.path, "has no subtitles and no speech from which to build scenes")
    progress(_STAGE)
    if hearing.video:
        from media.shots import open_shots

        with open_shots(hearing.video, progress) as shots:
            screenplay, alignment = scenes_from_cues(cues, duration, shots.change_of_place)
    else:
        screenplay, alignment = scenes_from_cues(cues, duration)
    return screenplay, replace(alignment, notes=(*hearing.problems, *heard.notes))


def _best_heard(hearing: Hearing, duration: float) -> Heard:
    """The subtitles that the user named; else full ones, in English if there are; else speech."""

    def is_english(heard: Heard) -> bool:
        return language_of_text(" ".join(cue.text for cue in heard.cues)) == _STORY_LANGUAGE

    found = []
    for heard in hearing.subtitles():
        if heard.within(duration):
            if hearing.given or (heard.is_full(duration) and is_english(heard)):
                return hearing.in_time(heard, duration, None)
            found.append(heard)
    fullest = max(found, key=lambda heard: len(heard.cues), default=None)
    if fullest is None or not fullest.is_full(duration):
        speech = hearing.speech(duration, None, careful=True)
        if fullest is None or len(speech.cues) > len(fullest.cues):
            return speech
    return hearing.in_time(fullest, duration, None)
