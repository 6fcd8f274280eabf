"""The quality of joins, and machines that lack an encoder."""

import av
import numpy as np
import pytest

from storycut.media import reader
from storycut.media.cutting import CutOptions, Range, cut_video, encoder, encoding, hardware
from storycut.media.opening import open_video
from storycut.media.reader import Reader
from tests.videos import decoder_errors, ffmpeg, frame_numbers, make_video


def lumas(path):
    with av.open(path) as container:
        frames = container.decode(video=0)
        return np.array([f.to_ndarray(format="yuv420p10le")[: f.height] for f in frames], float)


@pytest.mark.parametrize("depth", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_every_frame_of_a_join_keeps_46_db_however_grainy(codec, depth, tmp_path):
    grain = "testsrc2=s=160x96:d=3,noise=alls=40:allf=t:enable='gt(t,1)'"
    source, output = tmp_path / "a.mp4", tmp_path / "cut.mp4"
    closed = ("-sc_threshold", 0, "-x265-params", "scenecut=0:open-gop=0:log-level=none")
    coding = ("-c:v", codec, "-pix_fmt", depth, "-crf", 14, "-g", 50, *closed)
    ffmpeg("-f", "lavfi", "-i", grain, *coding, source)
    report = cut_video(source, [Range(0.4, 3)], output)
    assert (report.encoded_frames, report.copied_frames) == (40, 25)
    errors = ((lumas(source)[10:] - lumas(output)) ** 2).mean(axis=(1, 2))
    assert 46 <= 10 * np.log10(1023**2 / errors.max()) < 52
    assert decoder_errors(output) == ""


@pytest.mark.parametrize(("block", "coded"), [(8, (168, 104)), (16, (176, 112)), (32, (192, 128))])
def test_an_hevc_join_is_padded_as_its_source_is(block, coded, tmp_path):
    source, output = tmp_path / "a.mp4", tmp_path / "cut.mp4"
    coding = ("-c:v", "libx265", "-x265-params", f"min-cu-size={block}:keyint=25:log-level=none")
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=168x100:d=3", *coding, source)
    report = cut_video(source, [Range(0.4, 3)], output)
    assert report.encoded_frames and report.copied_frames
    with av.open(output) as container:
        decoder = container.streams.video[0].codec_context
        sizes = {(decoder.coded_width, decoder.coded_height) for _ in container.decode(video=0)}
    assert sizes == {coded}


@pytest.mark.parametrize("listed", [False, True])
def test_a_hardware_encoder_that_is_missing_or_fails_is_never_fatal(listed, tmp_path, monkeypatch):
    monkeypatch.setitem(hardware.HARDWARE, "absent", lambda crf: {})
    if listed:
        monkeypatch.setattr(encoding, "built_in", lambda codec: list(hardware.HARDWARE))
    source = make_video(tmp_path / "a.mp4", 1)
    cut_video(source, [Range(0.2, 1)], tmp_path / "cut.mp4", CutOptions(height=48))
    assert frame_numbers(tmp_path / "cut.mp4") == list(range(5, 25))


@pytest.mark.parametrize("depth", ["yuv420p", "yuv420p10le"])
@pytest.mark.parametrize("codec", ["libx264", "libx265"])
@pytest.mark.parametrize("card", ["this machine's", "a stand-in"])
def test_joins_are_the_same_from_a_cards_decoder_or_after_it_fails(
    card, codec, depth, tmp_path, monkeypatch
):
    """With an NVIDIA card this compares its frames. With none, it fails to start."""
    decode = Reader.frames

    def as_a_card_does(self, *span):
        layout = {"yuv420p": "nv12", "yuv420p10le": "p010le"}[depth] if self._hwaccel else depth
        return ((time, frame.reformat(format=layout)) for time, frame in decode(self, *span))

    if card == "a stand-in":
        monkeypatch.setattr(reader, "open_video", lambda path, hwaccel: open_video(path))
        monkeypatch.setattr(Reader, "frames", as_a_card_does)
    source = make_video(tmp_path / "a.mp4", 4, size=(320, 192), codec=codec, pix_fmt=depth)
    ranges, options = [Range(0.2, 1.5), Range(2.4, 3.9)], CutOptions(dissolve=0.2)
    plain = cut_video(source, ranges, tmp_path / "plain.mp4", options)
    asked = []
    monkeypatch.setattr(hardware, "_LEAST_PIXELS", 0)
    monkeypatch.setattr(hardware, "_MOST_PROCESSORS", 10_000)
    monkeypatch.setattr(hardware, "hwdevices_available", lambda: ["cuda"])
    monkeypatch.setattr(hardware, "has_gpu_driver", lambda: not asked.append("driver"))
    assert cut_video(source, ranges, tmp_path / "card.mp4", options) == plain
    assert asked and plain.copied_frames
    assert np.array_equal(lumas(tmp_path / "card.mp4"), lumas(tmp_path / "plain.mp4"))


@pytest.mark.parametrize("first", [0, 0.2])
def test_a_join_that_fails_after_writing_began_gets_a_full_encode(first, tmp_path, monkeypatch):
    def finer(way, packet):
        if way.quantizer is not None:
            raise encoding.EncoderError("out of order")

    monkeypatch.setattr(encoder, "_finer", finer)
    source = make_video(tmp_path / "a.mp4", 4)
    report = cut_video(source, [Range(first, 2), Range(2.4, 4)], tmp_path / "cut.mp4")
    assert report.copied_frames == 0
    assert frame_numbers(tmp_path / "cut.mp4") == [*range(round(first * 25), 50), *range(60, 100)]


def test_the_software_encoders_work():
    assert list(hardware.working_encoders())[:2] == ["libx264", "libx265"]
