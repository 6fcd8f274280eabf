"""The output's subtitle tracks: the sources' own, retimed, and the words of voice-overs."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile
from operator import itemgetter
from pathlib import Path

import av
from av.container import OutputContainer
from av.stream import Disposition, Stream

from ...base.progress import Progress
from ...base.spans import shared_seconds
from ..cue import Cue, SubtitleTrack, in_order
from ..language import language_of_tag, tag_of_language
from ..overlays import Overlay
from ..probe import probe_sound
from ..reader import Reader, Readers
from ..soundtrack import VoiceOver
from .container import MILLISECOND, plain
from .jobs import TimedPackets
from .model import CutOptions
from .mp4_tracks import set_track_size
from .passages import Passage, looking_back, passages_of, stored_packets
from .picture_subtitles import (
    PictureSubtitles,
    bitmap_subtitles,
    joined_pictures,
    picture_subtitles,
)
from .plan import Segment
from .timed_text import MAX_CUE_BYTES, add_timed_text, one_at_a_time, timed_text_sample
from .videos import Video

LINE_LENGTH = 42  # characters


class TextTracks:
    def __init__(
        self,
        segments: Sequence[Segment],
        options: CutOptions,
        container: str,
        readers: Readers,
        progress: Progress,
    ) -> None:
        self.notes: list[str] = []
        self.burnt: list[Overlay] = []  # what is drawn into the picture, in place of any track
        self._container, self._matroska = container, container == "matroska"
        self._burning = options.burn_subtitles
        self._default: int | None = None  # the default subtitle stream, if there is one video
        self._screens: dict[int, tuple[int, int]] = {}  # each picture track's screen size
        passages = passages_of(segments)
        texts, pictures = {}, {}
        for video, own in passages.items():
            progress.check()
            reader, alone = readers(video.path), len(passages) == 1
            texts[video], pictures[video] = self._read(video, own, reader, alone)
        self._tracks = _joined(texts, passages)
        self._pictures = joined_pictures(list(pictures.values()))
        whole = next((track.cues for track in self._tracks if not track.forced), ())
        self.lines = [(cue.start, cue.end) for cue in whole if _is_speech(cue.text)]
        end = float(segments[-1].end_position)
        voices = options.soundtrack.voice_overs
        narration = [cue for voice in voices for cue in _voice_cues(voice, end)]
        if self._burning:
            for video, own in passages.items():
                found = _to_burn(video, texts[video], pictures[video], own)
                self.burnt += (each for each in found if not _is_drowned(each, narration))
            self.burnt += (Overlay(cue.start, cue.end, cue.text) for cue in narration)
            self._tracks, self._pictures = [], []
            if not self.burnt:
                self._note("No subtitles were drawn in: the clips have none.")
        elif narration:
            if all(track.forced for track in self._tracks):
                self._tracks.insert(0, SubtitleTrack())
            self._tracks = [t if t.forced else _narrated(t, narration) for t in self._tracks]

    def add_to(self, container: OutputContainer, readers: Readers) -> list[TimedPackets]:
        """Add the streams now; the packets follow in order."""
        added = []
        for track in self._tracks:
            if self._matroska:
                stream = container.add_mux_stream("subrip")
                packets = [(cue, plain(cue.text, MAX_CUE_BYTES).encode()) for cue in track.cues]
            else:
                stream = add_timed_text(container)
                packets = [(cue, timed_text_sample(cue.text)) for cue in one_at_a_time(track.cues)]
            language = self._tag(track.language)
            flags = Disposition.forced * track.forced
            flags |= Disposition.hearing_impaired * track.hearing_impaired
            flags |= Disposition.default * (
                self._default is not None and track.stream == self._default
            )
            added.append(_packets(stream, language, track.title, Disposition(flags), packets))
        for own in self._pictures:
            stream, language = own.add_stream(container, readers), self._tag(own.language)
            language = language or own.language  # one with no two-letter code keeps its tag
            added.append(_packets(stream, language, own.title, own.disposition, own.pictures))
            self._screens[stream.index] = own.screen
        return added

    def finish(self, path: Path) -> None:
        """Correct the written file: FFmpeg says that every VobSub track in MP4 is 720x480."""
        if not self._matroska:
            for index, screen in self._screens.items():
                set_track_size(path, index, screen)

    def _tag(self, language: str | None) -> str | None:
        return language and tag_of_language(language, not self._matroska)

    def _read(
        self, video: Video, passages: list[Passage], reader: Reader, alone: bool
    ) -> tuple[list[SubtitleTrack], list[PictureSubtitles]]:
        """Read a video's text and picture subtitles in the passages. Given tracks come first."""
        tracks = list(video.source.subtitles)
        if alone:
            shown = (
                s for s in reader.container.streams.subtitles if s.disposition & Disposition.default
            )
            self._default = next((stream.index for stream in shown), None)
        given = {track.stream for track in tracks}
        indices = [s.index for s in reader.container.streams.subtitles if s.index not in given]
        if not indices:
            return tracks, []
        from ..subtitles.tracks import decode_track, is_text

        passages = [looking_back(passage, reader, indices) for passage in passages]
        stored, pictures = stored_packets(reader, indices, passages), []
        for stream in (s for s in reader.container.streams.subtitles if s.index in stored):
            packets = stored[stream.index]
            if is_text(stream):
                tracks.append(decode_track(stream, packets, reader.zero))
            elif "teletext" in stream.codec_context.name:
                self._note("Teletext subtitles were left out.")
            elif self._burning:
                pictures.append(bitmap_subtitles(video, reader, stream, packets, passages))
            elif self._container == "mov":
                self._note("Subtitles that are pictures were left out; .mp4 and .mkv keep them.")
            else:
                copy = self._matroska and alone
                pictures.append(picture_subtitles(video, reader, stream, packets, passages, copy))
        return tracks, pictures

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def _joined(
    found: dict[Video, list[SubtitleTrack]], passages: dict[Video, list[Passage]]
) -> list[SubtitleTrack]:
    """Join different videos' tracks that agree in language and in being forced.

    A first track with no language is taken to have that of most other first tracks.
    """
    languages = Counter(own[0].language for own in found.values() if own and own[0].language)
    usual = max(languages, key=languages.__getitem__, default=None)
    joined: dict[object, SubtitleTrack] = {}
    for video, tracks in found.items():
        seen: Counter[object] = Counter()
        for place, track in enumerate(tracks):
            language = track.language or (None if place else usual)
            seen[kind := (language, track.forced)] += 1
            key, shown = (kind, seen[kind]), [cue for cue in track.shown if cue.text.strip()]
            cues = [cue for passage in passages[video] for cue in passage.retimed(shown)]
            earlier = joined.get(key, replace(track, cues=(), signs=(), language=language))
            joined[key] = replace(earlier, cues=in_order([*earlier.cues, *cues]))
    return list(joined.values())


def _to_burn(
    video: Video,
    texts: Sequence[SubtitleTrack],
    pictures: Sequence[PictureSubtitles],
    passages: Sequence[Passage],
) -> list[Overlay]:
    """Choose a video's track to draw: the given one, or else the best of its own.

    Words that a model heard come after any whole track, and forced tracks come last.
    """
    given, audio = len(video.source.subtitles), video.info.main_audio
    spoken = language_of_tag(audio.language) if audio else None
    ranked = []
    for place, track in enumerate(texts):
        cues = (cue for passage in passages for cue in passage.retimed(track.shown))
        overlays = [Overlay(cue.start, cue.end, cue.text) for cue in cues]
        origin = 1 if place >= given else 2 if video.source.transcribed else 0
        ranked.append(((track.forced, origin, track.language != spoken), overlays))
    for own in pictures:
        forced = bool(own.disposition & Disposition.forced)
        ranked.append(((forced, 1, own.language != spoken), list(own.bitmaps)))
    return min((pair for pair in ranked if pair[1]), key=itemgetter(0), default=((), []))[1]


def _is_speech(text: str) -> bool:
    return any(map(str.isalnum, re.sub(r"\[.*?\]|\(.*?\)|<.*?>|\{.*?\}", "", text, flags=re.S)))


def _voice_cues(voice: VoiceOver, limit: float) -> Iterator[Cue]:
    """Split a voice-over into italic cues of two lines, each timed by its share of the letters."""
    texts = []
    for sentence in re.split(r"(?<=\w{3}[.!?])\s+", voice.text.replace("<", "<\u2060")):
        lines = _even_lines(sentence.replace("{\\", "{\u2060\\"))
        texts += ["\n".join(lines[at : at + 2]) for at in range(0, len(lines), 2)]
    if not texts:
        return
    pace = probe_sound(voice.path).duration / sum(map(len, texts))
    times = (voice.start + pace * count for count in accumulate(map(len, texts), initial=0))
    for text, (start, end) in zip(
        texts, takewhile(lambda t: t[0] < limit, pairwise(times)), strict=False
    ):
        yield Cue(round(start, 3), round(min(end, limit), 3), f"<i>{text}</i>")


def _even_lines(text: str) -> list[str]:
    """Wrap into pairs of lines of about equal length, so that no cue is left with one word."""
    lines = textwrap.wrap(text, LINE_LENGTH)
    if len(lines) < 2:
        return lines
    most = len(lines) + len(lines) % 2
    narrower = (textwrap.wrap(text, width) for width in range(len(text) // most, LINE_LENGTH))
    return next((each for each in narrower if len(each) <= most), lines)


def _narrated(track: SubtitleTrack, narration: list[Cue]) -> SubtitleTrack:
    """Add the narration to a track, and drop the lines that it mostly drowns out."""
    kept = [cue for cue in track.cues if not _is_drowned(cue, narration)]
    return replace(track, cues=in_order(kept + narration))


def _is_drowned(line: Cue | Overlay, narration: Sequence[Cue]) -> bool:
    covered = sum(shared_seconds(line.start, line.end, own.start, own.end) for own in narration)
    return covered > (line.end - line.start) / 2


def _packets(
    stream: Stream,
    language: str | None,
    title: str | None,
    disposition: Disposition,
    contents: list[tuple[Cue, bytes]],
) -> TimedPackets:
    stream.time_base, stream.disposition = MILLISECOND, disposition
    names = {"language": language, "title": title}
    stream.metadata.update({name: plain(text) for name, text in names.items() if text})

    def packet(cue: Cue, data: bytes) -> av.Packet:
        packet = av.Packet(data)
        packet.stream, packet.time_base, packet.is_keyframe = stream, MILLISECOND, True
        packet.pts = packet.dts = round(cue.start * 1000)
        packet.duration = round(cue.end * 1000) - packet.pts
        return packet

    return ((cue.start, packet(cue, data)) for cue, data in contents)
