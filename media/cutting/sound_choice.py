"""Which of the sources' sound tracks make each of the output's."""

from collections.abc import Sequence

from ..language import language_of_tag
from ..probe import AudioTrack
from .videos import Video

Feeds = dict[Video, AudioTrack]  # the tracks that make one output track, the main video's first


def choose_feeds(videos: Sequence[Video], laid_over: bool) -> tuple[list[Feeds], int]:
    """Choose the programme's own sound, then each other track that all the videos have.

    The first video sets the language. The number of tracks left out is returned too. Silent videos
    get a track only if sound is `laid_over` them.
    """
    left = {video: _ranked(video) for video in videos if video.info.audio}
    if not left:
        return [{}] if laid_over else [], 0
    first, *others = left
    chosen = []
    for place, track in enumerate(left.pop(first)):
        matches = {video: _match(track, left[video], must=not place) for video in others}
        feeds = {first: track} | {video: match for video, match in matches.items() if match}
        if len(feeds) > len(others):
            chosen.append(feeds)
            for video in others:
                left[video].remove(feeds[video])
    return chosen, max(len(video.info.audio) for video in videos) - len(chosen)


def _ranked(video: Video) -> list[AudioTrack]:
    tracks, main = video.info.audio, video.info.main_audio
    assert main
    if sum(not track.extra and track.language == main.language for track in tracks) > 1:
        from ..dialogue import main_track  # the labels do not tell speech from a line-up tone

        index = main_track(video.path)
        main = next((track for track in tracks if track.index == index), main)
    return sorted(tracks, key=lambda track: track is not main)


def _match(wanted: AudioTrack, tracks: Sequence[AudioTrack], must: bool) -> AudioTrack | None:
    def kind(track: AudioTrack) -> object:
        return language_of_tag(track.language), track.extra

    alike = (track for track in tracks if kind(track) == kind(wanted))
    if must and (wanted.language is None or tracks[0].language is None):
        return tracks[0]
    return next(alike, tracks[0] if must else None)
