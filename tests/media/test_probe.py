from fractions import Fraction

import pytest

from storycut.base.errors import FileError
from storycut.media.probe import AudioTrack, probe
from tests.videos import ffmpeg, make_video


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return make_video(tmp_path_factory.mktemp("probe") / "video.mp4", 3)


def test_what_a_file_holds(tmp_path):
    settings = {"audio": ("stereo", "5.1"), "languages": ("eng", "fra"), "timecode": "01:00:00;00"}
    info = probe(make_video(tmp_path / "a.mov", 2, rate=Fraction(30000, 1001), **settings))
    assert (info.width, info.height, info.codec) == (160, 96, "h264")
    assert (info.duration, info.frame_rate) == (2.002, Fraction(30000, 1001))
    assert (info.timecode, info.drop_frame) == ("01:00:00;00", True)
    assert info.audio == (
        AudioTrack(1, "eng", 2, 48000, True, layout="stereo"),
        AudioTrack(2, "fra", 6, 48000, False, layout="5.1"),
    )


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts", ".flv"])
def test_length_counts_from_the_start_of_playback(suffix, video, tmp_path):
    ffmpeg("-i", video, "-c", "copy", "-output_ts_offset", 100, tmp_path / f"a{suffix}")
    info = probe(tmp_path / f"a{suffix}")
    assert info.duration == pytest.approx(3, abs=0.05)
    assert info.frame_rate == 25


def test_the_length_of_a_slide_show(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=64x36:r=1:d=40", "-g", 1, tmp_path / "slides.mkv")
    assert probe(tmp_path / "slides.mkv").duration == 40


def test_a_recording_with_no_stated_length(video, tmp_path):
    ffmpeg("-i", video, "-c", "copy", "-an", "-live", 1, tmp_path / "a.mkv")
    assert probe(tmp_path / "a.mkv").duration == 3


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_orientation(degrees, mirrored, tmp_path):
    def turn(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)

    info = probe(make_video(tmp_path / "a.mp4", 0.2, audio=(), prepare=turn))
    assert (info.rotation, info.mirrored) == (degrees, mirrored)
    assert info.display_size == ((96, 160) if degrees % 180 else (160, 96))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "is empty"), (b"INT. ROOM - DAY\n" * 99, "is not a video")],
)
def test_files_that_are_no_video(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "a.mp4").write_bytes(content)
    with pytest.raises(FileError, match=f"a.mp4: .*{cause}"):
        probe(tmp_path / "a.mp4")


def test_a_download_that_stopped_before_its_index(video, tmp_path):
    (tmp_path / "a.mp4").write_bytes(video.read_bytes()[:5000])
    with pytest.raises(FileError, match="damaged or incomplete"):
        probe(tmp_path / "a.mp4")


def test_cover_art_is_no_picture(video, tmp_path):
    ffmpeg("-i", video, "-frames:v", 1, tmp_path / "cover.png")
    streams = ("-map", "0:a", "-map", 1, "-c", "copy", "-disposition:v", "attached_pic")
    ffmpeg("-i", video, "-i", tmp_path / "cover.png", *streams, tmp_path / "a.mp4")
    with pytest.raises(FileError, match="holds no picture"):
        probe(tmp_path / "a.mp4")


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_does_not_open_the_files_it_names(name, text, video, tmp_path):
    ffmpeg("-i", video, "-c", "copy", tmp_path / "other.ts")
    (tmp_path / name).write_text(text)
    with pytest.raises(FileError, match="is not a video"):
        probe(tmp_path / name)
