"""Where a video's words and their times come from: subtitles beside it, inside it, or speech."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ...base.cache import get_many, put_many, remember
from ...base.errors import Declined, FileError, StorycutError
from ...base.files import digest, fingerprint, watch
from ...base.progress import Progress
from ...base.times import format_time
from ...base.words import words_of
from ...media.cue import Cue, SubtitleTrack, in_order
from ...media.language import language_of_tag, language_of_text, name_of_language
from ...media.probe import VideoInfo, probe
from ...media.subtitles import read_tracks, spoken_cues, subtitles_beside
from ..models.catalogue import weights_file
from ..sources import Sources
from ..timing import Alignment
from .spot_check import is_enough_to_check, offset_by_words

if TYPE_CHECKING:
    from ...media.audio import Sound
    from ...media.sync import Timing

_MODELS = ("openings", "advertisements", "confidence")  # the weights that an alignment depends on
SPARSE = 10  # words a minute: fewer may only translate signs and foreign lines
_PARTIAL = 0.4  # subtitles are partial below this share of the fullest ones' spoken time
_UNCOVERED = 0.25  # full subtitles leave less than this share of the video bare at either end
_AFTER_LAST_CUE = 2.0  # seconds assumed where there is no video
_LEAST_OFFSET = 2.0  # seconds; matching words cannot measure a smaller offset
_FALLBACK_LANGUAGE = "en"  # which the story models read best


@dataclass(frozen=True, slots=True)
class Transcript:
    """Timed words from one source. `origin` names it in messages, as in "its speech"."""

    origin: str
    cues: tuple[Cue, ...]
    notes: tuple[str, ...] = ()
    track: SubtitleTrack | None = None
    path: Path | None = None
    confirmed: bool = False  # known to be this video's words

    @property
    def seconds(self) -> float:
        return sum(cue.end - cue.start for cue in self.cues)

    @property
    def language(self) -> str | None:
        return self.track.language if self.track else None

    def added_to(self, alignment: Alignment) -> Alignment:
        """The alignment, with a record of the subtitles that these words came from."""
        content = digest(self.path) if self.path else None
        return replace(alignment, subtitles=self.track, subtitles_digest=content)

    def is_full(self, duration: float) -> bool:
        """Whether it seems to have all the dialogue, judging by the cues alone."""
        cues = self.within(duration)
        if not cues or (self.track and self.track.forced):
            return False
        uncovered = max(cues[0].start, duration - cues[-1].end)
        return not is_sparse(cues, duration) and uncovered < _UNCOVERED * duration

    def within(self, duration: float) -> tuple[Cue, ...]:
        return tuple(
            Cue(max(0.0, cue.start), min(duration, cue.end), cue.text)
            for cue in self.cues
            if cue.end > 0 and cue.start < duration
        )


class TranscriptSources:
    """One episode's sources of timed words. Opens nothing until it is asked."""

    def __init__(
        self, sources: Sources, device: str, progress: Progress, others: Sequence[Path] = ()
    ) -> None:
        """`others` are subtitle files to consider after those beside the video."""
        if not (path := sources.video or sources.subtitles):
            raise StorycutError("give a video or subtitles to find the scenes in")
        self.path = path
        self.video = sources.video
        self.problems: list[str] = []
        self.given = sources.subtitles
        self.beside = [] if self.given else subtitles_beside(self.path)
        self._files = [self.given] if self.given else [*dict.fromkeys((*self.beside, *others))]
        self.check_sources = watch([self.path, *self._files])
        self._device = device
        self._progress = progress

    def inputs(self) -> object:
        """Return what a cache key needs: the video, all usable subtitles, and the weights."""
        video = self.video and fingerprint(self.video)
        files = [(path.name, self._content(path)) for path in self._files]
        weights = [fingerprint(weights_file(name)) for name in _MODELS]
        return weights, video, files, bool(self.given)

    @cached_property
    def _info(self) -> VideoInfo | None:
        return probe(self.video) if self.video else None

    def duration(self) -> float:
        if self._info:
            return self._info.duration
        ends = (cue.end for transcript in self.subtitles() for cue in transcript.cues)
        return max(ends, default=0.0) + _AFTER_LAST_CUE

    def subtitles(self) -> Iterator[Transcript]:
        """Yield subtitle files, then the video's tracks. Only a file the user named may raise."""
        for path in self._files:
            try:
                for track in read_tracks(path, self._info):
                    yield Transcript(path.name, spoken_cues(track.cues), track=track, path=path)
            except FileError as error:
                if self.given:
                    raise
                self._report(f"{path.name} was not used: {error.cause}.")
        if self.video:
            from ...media.subtitles.tracks import tracks_inside

            for track in tracks_inside(self.video, self._progress, extras=False):
                yield Transcript("its subtitle track", spoken_cues(track.cues), track=track)

    def ranked(self, duration: float) -> Iterator[Transcript]:
        """Yield the user's file, then full subtitles: in the film's language, then English."""
        language = self._tagged_language()
        rest = []
        for found in self.subtitles():
            named = self.given is not None and found.path == self.given
            wanted = named or found.language == (language or _FALLBACK_LANGUAGE)
            if self.video is None or (wanted and found.is_full(duration)):
                yield found  # before the rest are read, which takes a pass over the video
            elif found.cues:
                rest.append(found)
        fullest = max((found.seconds for found in rest), default=0)
        languages = {found.language for found in rest} - {None}
        if not language and len(languages) > 1 and _FALLBACK_LANGUAGE not in languages:
            language = language_of_text(" ".join(cue.text for cue in self._excerpts(None) or ()))

        def rank(found: Transcript) -> tuple[bool, ...]:
            return (
                found.seconds < _PARTIAL * fullest,
                self.given is not None and found.path != self.given,
                bool(found.track and found.track.forced),
                found.language != (language or _FALLBACK_LANGUAGE),
                found.language != _FALLBACK_LANGUAGE,
            )

        yield from sorted(rest, key=rank)

    def best(self, duration: float) -> Transcript:
        """Choose the words to use when there is no script. A silent film has none."""
        checked = (self.checked(found, duration, None) for found in self.ranked(duration))
        best = next((found for found in checked if found and found.within(duration)), None)
        best = best or self.speech(duration, None, careful=True)
        spoken = self._tagged_language()
        if self.given and best.path != self.given and not self.problems:
            self._report(f"{self.given.name} was not used: it has little of the dialogue.")
        elif not self.given and spoken and best.language not in (spoken, None):
            names = (name_of_language(language or "") for language in (best.language, spoken))
            self._report("The subtitles are in {}, and the sound in {}.".format(*names))
        return replace(best, notes=(*self.problems, *best.notes))

    def checked(
        self, found: Transcript, duration: float, language: str | None
    ) -> Transcript | None:
        """Sync subtitles to the sound and fill their gaps. None if they are another video's."""
        if self.video is None or not found.cues:
            return found
        from ...media.dialogue import open_dialogue
        from ...media.sync import check_timing, misses_speech

        with open_dialogue(self.video, language) as sound:
            if sound is None:
                return found
            timing = check_timing(found.cues, sound, duration, self._progress)
            if timing.fit == "unknown":
                return found
            # The times of a few cues prove nothing, and the rest will be listened for.
            few = not found.is_full(duration) and found.cues[-1].start < duration
            if timing.fit == "mismatch" and not (
                few and misses_speech(found.cues, sound, duration)
            ):
                timing = self._timing_by_words(found)
                if timing.fit == "mismatch":
                    self._report_mismatch(found, duration)
                    return None
            found = _corrected(found, timing)
            if found.is_full(duration) or not misses_speech(found.cues, sound, duration):
                return found
        try:
            speech = self.speech(duration, language, careful=language is None)
        except Declined:
            note = f"{_subject(found)} has only part of the dialogue, and the rest was not heard."
            return replace(found, notes=(*found.notes, note))
        return self._completed(found, speech)

    def speech(self, duration: float, language: str | None, careful: bool) -> Transcript:
        """Transcribe the speech. Set `careful` when no script gives the words already."""
        video = self.video

        def listen() -> tuple[Cue, ...]:
            from ...media.dialogue import open_dialogue

            assert video
            with open_dialogue(video, language) as sound:
                return self._transcribe(sound, duration, language, careful) if sound else ()

        if video is None:
            return Transcript("its speech", ())
        inputs = fingerprint(video), language, careful
        note = "There were no usable subtitles, so the words were taken from the speech."
        cues = remember(inputs, tuple[Cue, ...], listen, self.check_sources)
        return Transcript("its speech", cues, (note,) if cues else (), confirmed=True)

    def _transcribe(
        self, sound: Sound, duration: float, language: str | None, careful: bool
    ) -> tuple[Cue, ...]:
        from ...media.speech.transcribing import Store, transcribe

        store = Store(get_many, put_many)
        return transcribe(sound, duration, language, careful, self._device, store, self._progress)

    def _excerpts(self, language: str | None) -> list[Cue] | None:
        """Transcribe a minute of the speech, or return None if the speech model is unavailable."""
        from ...media.dialogue import Excerpts, open_dialogue

        assert self.video and self._info
        with open_dialogue(self.video, language) as sound:
            if sound is None:
                return []
            excerpts = Excerpts(sound, self._info.duration)
        try:
            cues = self._transcribe(excerpts, excerpts.duration, language, careful=False)
        except StorycutError:
            return None
        return [cue.moved(excerpts.time_in_video(cue.start) - cue.start) for cue in cues]

    def _timing_by_words(self, found: Transcript) -> Timing:
        """Check subtitles by their words, since live and automatic captions have loose times."""
        from ...media.sync import Timing

        speech = self._excerpts(found.language)
        if speech is not None and not is_enough_to_check(speech):
            return Timing("unknown")
        if (offset := offset_by_words(found.cues, speech or ())) is None:
            return Timing("mismatch")
        return Timing("match", shifts=(offset if abs(offset) > _LEAST_OFFSET else 0.0,))

    def _completed(self, found: Transcript, speech: Transcript) -> Transcript:
        """Fill the gaps in confirmed subtitles from the speech. Others with big gaps give way."""
        missing = [
            cue
            for cue in speech.cues
            if not any(own.start < cue.end and cue.start < own.end for own in found.cues)
        ]
        if sum(cue.end - cue.start for cue in missing) < found.seconds / 4:
            return found
        if not found.confirmed:
            self._report(f"{_subject(found)} was not used: it has little of the dialogue.")
            return speech
        cues = in_order((*found.cues, *missing))
        note = f"{_subject(found)} has only part of the dialogue; the rest is from the speech."
        return replace(found, cues=cues, notes=(*found.notes, note))

    def _tagged_language(self) -> str | None:
        if not (self.video and self._info and self._info.audio):
            return None
        from ...media.audio import ranked_tracks

        return language_of_tag(ranked_tracks(self._info.audio, None)[0].language)

    def _report_mismatch(self, found: Transcript, duration: float) -> None:
        cause = f"it does not match the speech of {self.path.name}"
        if (end := found.cues[-1].end) > 1.1 * duration:
            cause += f", and runs to {format_time(end)} in a video of {format_time(duration)}"
        self._report(f"{_subject(found)} was not used: {cause}. It may be another episode's.")

    def _report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)

    def _content(self, path: Path) -> str | None:
        try:
            return fingerprint(path)
        except FileError:
            if self.given:
                raise
            return None


def is_sparse(cues: Sequence[Cue], duration: float) -> bool:
    return sum(len(words_of(cue.text)) for cue in cues) <= SPARSE * duration / 60


def settle_subtitles(sources: Sources, progress: Progress) -> Sources:
    """Keep subtitles that were paired by name only if the pipeline would choose them itself."""
    if not (sources.video and sources.subtitles):
        return sources
    without = replace(sources, subtitles=None)
    own = TranscriptSources(without, "cpu", progress, [sources.subtitles])
    first = next(own.ranked(own.duration()), None)
    if first is None:
        return without if sources.subtitles in own.beside else sources
    # A script may match another language's subtitles, so leave the choice open if there is one.
    has_rivals = sources.subtitles in own.beside and len(own.beside) > 1
    return without if has_rivals or first.path != sources.subtitles else sources


def _subject(found: Transcript) -> str:
    return found.path.name if found.path else "The video's subtitle track"


def _corrected(found: Transcript, timing: Timing) -> Transcript:
    found = replace(found, confirmed=timing.fit == "match")
    if not timing.note:
        return found
    cues = in_order(map(timing.correct, found.cues))
    track = found.track and found.track.moved(timing.correct)
    return replace(found, cues=cues, track=track, notes=(timing.note,))
