"""Subtitles and labels that are drawn into the picture, and cards over stills."""

import av
import numpy as np
import pytest

from storycut.base.errors import StorycutError
from storycut.media import lettering
from storycut.media.captions import draw_overlays
from storycut.media.cue import Cue, SubtitleTrack
from storycut.media.cutting import Card, CutOptions, Range, Source, Still, cut_video
from storycut.media.cutting.card_images import card_image
from storycut.media.cutting.preview import preview_cut
from storycut.media.overlays import Overlay
from storycut.media.stills import pictures
from tests.media.cutting.discs import with_picture_subtitles
from tests.videos import decoder_errors, ffmpeg, frame_numbers, make_video

SIZE = (320, 180)
BURN = CutOptions(burn_subtitles=True)
HDR = ("-pix_fmt", "yuv420p10le", "-c:v", "libx265", "-preset", "ultrafast")
HDR += ("-vf", "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    path = tmp_path_factory.mktemp("plain") / "plain.mp4"
    return make_video(path, 5, size=SIZE, rate=5, gop=5, audio=())


def saying(video, *cues, **how):
    return Source(video, (SubtitleTrack(tuple(Cue(*cue) for cue in cues)),), **how)


def drawn_boxes(video, output, times):
    """For each time, the box in which the output differs from the video, or None."""
    boxes = []
    both = (pictures(path, times, (320, 320)) for path in (video, output))
    for (_, old), (_, new) in zip(*both, strict=True):
        change = np.abs(np.asarray(old.convert("L"), int) - np.asarray(new.convert("L")))
        rows, columns = np.nonzero(change > 60)
        boxes.append((min(columns), min(rows), max(columns), max(rows)) if len(rows) > 9 else None)
    return boxes


def test_a_cue_is_on_exactly_its_frames_and_the_rest_is_copied(plain, tmp_path):
    output = tmp_path / "cut.mkv"
    report = cut_video(saying(plain, (2.2, 2.6, "Hello")), [Range(0, 5)], output, BURN)
    boxes = drawn_boxes(plain, output, [2.0, 2.2, 2.4, 2.6, 2.8])
    assert [box is not None for box in boxes] == [False, True, True, False, False]
    left, top, right, _ = boxes[1]
    assert (left + right) / 2 == pytest.approx(160, abs=3) and top > 140
    assert report.copied_frames >= 20 and frame_numbers(output) == list(range(25))
    assert decoder_errors(output) == ""
    with av.open(output) as container:
        assert not container.streams.subtitles


@pytest.mark.parametrize("kind", ["turned", "anamorphic", "hdr", "full range", "scaled"])
def test_a_caption_is_upright_at_the_bottom_of_any_picture(kind, plain, tmp_path):
    video, output = tmp_path / "a.mp4", tmp_path / "cut.mp4"
    turn = ("-display_rotation", 90) if kind == "turned" else ()
    how = {"anamorphic": ("-vf", "setsar=4/3"), "hdr": HDR, "full range": ("-pix_fmt", "yuvj420p")}
    ffmpeg(*turn, "-i", plain, "-t", 1, *how.get(kind, ("-c", "copy")), video)
    options = CutOptions(burn_subtitles=True, height=144 if kind == "scaled" else None)
    bare = tmp_path / "bare.mp4"
    cut_video(video, [Range(0, 1)], bare, CutOptions(height=options.height))
    cut_video(saying(video, (0, 1, "HELLO THERE")), [Range(0, 1)], output, options)
    ((left, top, right, bottom),) = drawn_boxes(bare, output, [0.4])
    ((_, image),) = pictures(output, [0.4], (320, 320))
    assert (left + right) / 2 == pytest.approx(image.width / 2, abs=12)
    assert top > 0.8 * image.height and right - left > 4 * (bottom - top)


@pytest.mark.parametrize("codec", ["copy", "dvdsub", "dvbsub"])
def test_picture_subtitles_are_drawn_in_rather_than_words_that_were_heard(codec, plain, tmp_path):
    video = with_picture_subtitles(plain, tmp_path / "a.mkv", [(1, 2, 120)], codec)
    source, output = saying(video, (3, 4, "Misheard"), transcribed=True), tmp_path / "cut.mov"
    assert not cut_video(source, [Range(0, 5)], output, BURN).notes
    box, *others = drawn_boxes(video, output, [1.4, 0.8, 2.2, 3.4])
    assert box == pytest.approx((100, 150, 159, 155), abs=1) and others == [None] * 3
    ((_, image),) = pictures(output, [1.4], SIZE)
    assert min(image.getpixel((130, 152))) > 235


def test_a_label_shows_for_three_seconds_and_no_subtitles_is_a_note(plain, tmp_path):
    output = tmp_path / "cut.mp4"
    report = cut_video(plain, [Range(0, 5, label="<i>{\\an8}")], output, BURN)
    (left, _, _, bottom), after = drawn_boxes(plain, output, [2.8, 3.0])
    assert left < 60 and bottom < 40 and after is None
    assert report.notes == ("No subtitles were drawn in: the clips have none.",)


@pytest.mark.parametrize(
    "text", ["Ты разбил мне сердце", "שברת לי את הלב", "W" * 200, "♪ \U000f0000"]
)
def test_captions_stay_inside_the_picture_and_do_not_cover_each_other(text):
    try:
        lettering.check_letters("".join(filter(str.isalpha, text)))
    except StorycutError:
        pytest.skip("no installed font has these letters")
    one, two = Overlay(0, 1, text), Overlay(0.5, 1, "<i>And this.</i>")
    alone, both = (draw_overlays(shown, SIZE).getbbox() for shown in ([one], [one, two]))
    assert 0 < alone[0] < alone[2] < SIZE[0] and alone[3] == both[3] < SIZE[1]
    assert both[1] < alone[1] - 8
    assert draw_overlays([Overlay(0, 1, "{\\an8}Up")], SIZE).getbbox()[3] < 40


def test_letters_that_no_font_has_are_refused_before_anything_is_written(plain, tmp_path):
    with pytest.raises(StorycutError, match="no installed font has"):
        cut_video(saying(plain, (0, 1, "\U00017000")), [Range(0, 1)], tmp_path / "a.mp4", BURN)
    assert not list(tmp_path.iterdir())


def test_a_card_takes_the_clearest_still_and_none_from_past_its_limit(plain, tmp_path):
    video = tmp_path / "fading.mp4"
    ffmpeg("-i", plain, "-vf", "fade=in:st=2:d=1", video)

    def light(*still):
        return np.mean(card_image(Card("", still=Still(video, *still), opening=True), SIZE))

    assert light((1.0, 4.0)) == light((4.0,)) > 20
    assert light((3.9,), 4.0) == 0


def test_the_preview_shows_the_frames_of_the_export(plain, tmp_path):
    source = saying(plain, (0.6, 1.6, "First"), (3, 4, "<i>Second</i>"))
    title = Card("Rain", "A recap", 2, still=Still(plain, (1.0,)), opening=True)
    pieces = [title, Range(0.4, 2, label="Episode 1"), Range(3, 5)]
    options = CutOptions(dissolve=0.8, burn_subtitles=True)
    report = cut_video(source, pieces, tmp_path / "cut.mp4", options)
    preview = preview_cut(source, pieces, options, tmp_path / "cut.wav")
    assert preview.seconds == pytest.approx(report.seconds) and preview.sound is None
    for time, image in pictures(tmp_path / "cut.mp4", np.arange(28) / 5, SIZE):
        change = np.abs(np.asarray(image, int) - np.asarray(preview.frame(time + 0.1, SIZE)))
        assert change.mean() < 3 and np.mean(change > 60) < 0.001, time
