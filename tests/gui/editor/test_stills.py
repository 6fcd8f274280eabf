from storycut.gui.editor.stills import Stills
from tests.videos import ffmpeg


def test_a_short_stretch_does_not_get_the_keyframe_of_a_long_one_around_it(qtbot, tmp_path):
    video, white = tmp_path / "v.mp4", "drawbox=c=white:t=fill:enable='gte(t,11.5)'"
    picture = ("-f", "lavfi", "-i", "color=black:s=64x36:r=10:d=20", "-vf", white)
    ffmpeg(*picture, "-g", 115, "-sc_threshold", 0, "-pix_fmt", "yuv420p", video)
    stills = Stills(None)

    def is_white(start, end):
        qtbot.waitUntil(lambda: stills.within(video, start, end) is not None, timeout=60_000)
        return stills.within(video, start, end).toImage().pixelColor(5, 5).lightness() > 128

    try:
        assert is_white(0, 20)
        assert not is_white(8.6, 11.4)
    finally:
        stills.lane.close()
