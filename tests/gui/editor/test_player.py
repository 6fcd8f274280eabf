from fractions import Fraction

import pytest

from storycut.engine.recap import Clip
from storycut.gui.editor.player import Player
from storycut.gui.editor.preview import Preview
from storycut.gui.reel import draft_reel
from storycut.gui.tasks import Playable
from storycut.media.probe import probe
from tests.gui.user import frame_number
from tests.videos import ffmpeg, make_video, read_frames


def broadcast(folder):
    """It has no index, starts at 10 s, and its sound leads."""
    plain, path = make_video(folder / "plain.mp4", 5), folder / "a.ts"
    streams = ("-map", "1:v", "-map", "0:a", "-c", "copy", "-output_ts_offset", 10)
    ffmpeg("-i", plain, "-itsoffset", 0.31, "-i", plain, *streams, path)
    return path


KINDS = {
    "mp4": lambda folder: make_video(folder / "a #1 50%.mp4", 5),
    "film rate": lambda folder: make_video(folder / "a.mkv", 5, rate=Fraction(24000, 1001)),
    "broadcast": broadcast,
}


@pytest.fixture(scope="module", params=KINDS)
def video(request, tmp_path_factory):
    return KINDS[request.param](tmp_path_factory.mktemp("video"))


@pytest.fixture
def player(qapp, video):
    player, info = Player(qapp), probe(video)
    player.duration = info.duration
    player.set_videos({"": Playable(video, float(1 / info.frame_rate))})
    yield player
    player.set_videos({})
    player.deleteLater()


@pytest.fixture
def preview(player):
    preview = Preview(player, player)
    yield preview
    preview.leave()


def between(video, start, end):
    return [number for time, number in read_frames(video) if start <= time + 0.0005 < end]


def test_seeks_and_steps_land_on_the_very_frame(player, video, qtbot):
    def shown():
        qtbot.waitUntil(lambda: not player.playback.seeking, timeout=20_000)
        return frame_number(player)

    for start, end in ((2.0, 4.9), (0.5, 3.1)):
        kept = between(video, start, end)
        player.show_edge(end, after=False)
        assert shown() == kept[-1]
        player.show_edge(start)
        assert shown() == kept[0]
    steps = []
    for direction in (1, 1, 1, -1, -1):
        player.step(direction)
        steps.append(shown() - kept[0])
    assert steps == [1, 2, 3, 2, 1]


def test_a_preview_shows_each_clip_and_no_frame_outside_them(player, preview, video, qtbot):
    clips = [Clip(0, 1.0, 1.3), Clip(1, 1.3, 1.5), Clip(2, 3.21, 3.5), Clip(3, 4.7, 5.0)]
    seen = []
    player.frame_changed.connect(lambda: player.frame and seen.append(frame_number(player)))
    preview.set_reel(draft_reel(clips, player.frame_seconds))
    qtbot.waitUntil(lambda: not player.playback.seeking, timeout=20_000)
    seen.clear()
    preview.start()
    qtbot.waitUntil(lambda: preview.speed == 0, timeout=20_000)
    wanted = [between(video, clip.start, clip.end) for clip in clips]
    assert seen == sorted(seen)
    assert set(seen) <= set().union(*wanted)  # a busy machine may drop frames
    assert all(set(seen) & set(frames) for frames in wanted)


def test_a_preview_follows_the_list_across_videos_and_back_in_time(
    player, preview, video, tmp_path, qtbot
):
    videos = {"": video, "b": make_video(tmp_path / "b.mkv", 2, rate=Fraction(30))}
    player.set_videos({**player.videos, "b": Playable(videos["b"], 1 / 30)})
    clips = [
        Clip(0, 4.6, 5.0),
        Clip(0, 1.0, 1.4, episode="b"),
        Clip(0, 0.0, 9.0, episode="has no video"),
        Clip(0, 1.0, 1.4),
    ]
    seen = []

    def note():
        if player.frame:
            seen.append((preview.part.clip, frame_number(player)))

    preview.set_reel(draft_reel(clips, player.frame_seconds))
    preview.start()
    player.frame_changed.connect(note)
    qtbot.waitUntil(lambda: preview.speed == 0, timeout=20_000)
    assert seen == sorted(seen) and {index for index, _ in seen} == {0, 1, 3}
    for index in (0, 1, 3):
        clip, frames = clips[index], {number for at, number in seen if at == index}
        assert frames <= set(between(videos[clip.episode], clip.start, clip.end))


def test_another_video_takes_the_place_of_the_first(player, tmp_path, qtbot):
    qtbot.waitUntil(lambda: player.frame is not None, timeout=20_000)
    player.seek(0.4)
    player.set_videos({"": Playable(make_video(tmp_path / "other.mp4", 1), 0.04)})
    qtbot.waitUntil(lambda: player.frame is not None, timeout=20_000)
    assert frame_number(player) == 10
