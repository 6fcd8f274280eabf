import json

import av
import pytest

from tests.videos import frame_numbers, make_video


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("cut") / "video.mp4", 4)


def test_ranges_in_seconds_or_on_the_clock(storycut, video, tmp_path):
    keep = ("--keep", "0.4-0.6, 0:02-0:00:02.2", "--keep", "3.8-")
    result = storycut("cut", video, *keep, "-o", tmp_path / "cut.mp4", "--json")
    assert json.loads(result.stdout)["seconds"] == 0.6
    assert frame_numbers(tmp_path / "cut.mp4") == [*range(10, 15), *range(50, 55), *range(95, 100)]


def test_options(storycut, video, tmp_path):
    (tmp_path / "a.srt").write_text("1\n00:00:01,200 --> 00:00:01,900\nHello\n")
    options = ("--title-card", "Hi", "--dissolve", 0.2, "--even-loudness", "--height", 48)
    output = ("--subtitles", tmp_path / "a.srt", "-o", tmp_path / "cut.mkv")
    result = storycut("cut", video, "--keep", "1-2", *options, *output)
    assert "cut.mkv: 3.48 s" in result.stdout
    with av.open(tmp_path / "cut.mkv") as container:
        assert [stream.type for stream in container.streams] == ["video", "audio", "subtitle"]
        assert container.streams.video[0].height == 48


@pytest.mark.parametrize(
    ("keep", "output", "message"),
    [
        ("1,2", "cut.mp4", "'1' is not a range"),
        ("", "cut.mp4", "'' is not a range"),
        ("2-1", "cut.mp4", "end after it starts"),
        ("1-60", "cut.mp4", "video.mp4: the range 1-60 runs past"),
        ("1-2", "cut.gif", "must end in .mp4"),
        ("1-2", "missing/cut.mp4", "its folder does not exist"),
    ],
)
def test_mistakes_are_explained(keep, output, message, storycut, video, tmp_path):
    result = storycut("cut", video, "--keep", keep, "-o", tmp_path / output)
    assert result.exit_code != 0
    assert message in result.stderr
    assert not list(tmp_path.iterdir())
