"""Levelling, the limiter, a range's own gain, and sound that leads or trails its picture."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storycut.media.cue import Cue, SubtitleTrack
from storycut.media.cutting import Card, CutOptions, Range, Source, cut_video, limiter
from storycut.media.cutting.samples import PACKET
from tests.media.cutting.checks import decibels, hum, subtitle_cues
from tests.videos import frame_numbers, make_video, read_sound

RATE = 48000


def film(folder, sound, seconds=12, **how):
    return make_video(folder / "a.mkv", seconds, size=(64, 32), rate=10, gop=10, sound=sound, **how)


def cut(video, pieces, cues=(), **options):
    output = video.with_name("cut.mp4")
    source = Source(video, (SubtitleTrack(tuple(Cue(*cue) for cue in cues)),))
    return cut_video(source, pieces, output, CutOptions(**options)), output


def levels(output, *spans):
    samples, _ = read_sound(output)
    return [decibels(samples[0, round(a * RATE) : round(b * RATE)]) for a, b in spans]


def steps(*decibels_of_each_second):
    gains = 10 ** (np.array([*decibels_of_each_second, 0]) / 20)
    return lambda times, track: hum(times) * gains[times.astype(int)]


def test_clips_are_matched_by_their_dialogue_not_by_what_follows_it(tmp_path):
    video = film(tmp_path, steps(-20, -20, -20, -20, 0, -30, -30, -26, -26, 0, 0, 0))
    cues = [(0, 4, "One."), (5, 6.8, "Two.")]
    _, output = cut(video, [Range(0, 4), Range(5, 9)], cues, even_loudness=True)
    first, second, after = levels(output, (0.5, 3.5), (4.3, 5.7), (6.3, 7.7))
    assert second == pytest.approx(first, abs=0.5)
    assert after == pytest.approx(second + 4, abs=0.5)


def test_near_silence_is_not_pumped_up(tmp_path):
    video = film(tmp_path, steps(-14, -14, 0, -48, -48, 0, -14, -14, 0, -60, -60, 0))
    pieces = [Range(start, start + 2) for start in (0, 3, 6, 9)]
    spans = [(start + 0.3, start + 1.7) for start in (0, 2, 4, 6)]
    before = levels(cut(video, pieces)[1], *spans)
    after = levels(cut(video, pieces, even_loudness=True)[1], *spans)
    _, faint, _, silent = np.subtract(after, before)
    assert 0 < faint < 7 and silent == pytest.approx(0, abs=0.5)


def test_a_quiet_film_is_raised_as_a_whole_if_asked(tmp_path):
    video = film(tmp_path, steps(*[-28] * 12))
    _, output = cut(video, [Range(0, 3)], even_loudness=True, least_loudness=-26)
    assert levels(output, (0.5, 2.5)) == pytest.approx([-28], abs=1.5)  # two channels add 3 dB


@pytest.mark.parametrize("layout", ["stereo", "5.1"])
def test_the_true_peak_stays_under_minus_one_after_encoding(layout, tmp_path):
    def clipped(times, track):
        noise = np.random.default_rng(0).normal(size=len(times)) / 2
        return (3 * np.sin(2 * np.pi * 60 * times) + noise).clip(-1, 1)

    video = film(tmp_path, clipped, 3, audio=(layout,), audio_codec="pcm_s16le")
    _, output = cut(video, [Range(0, 1), Range(1.5, 2.5, gain=6)], even_loudness=True)
    samples, _ = read_sound(output)
    oversampled = 8 * np.fft.irfft(np.fft.rfft(samples), 8 * samples.shape[1])
    assert -8 < 20 * np.log10(np.abs(oversampled).max()) < -1


@settings(max_examples=10)
@given(st.integers(0, 99), st.integers(1, 119), st.integers(1, 40))
def test_the_limiter_gives_the_same_samples_however_the_track_is_divided(seed, packets, blocks):
    random, margin = np.random.default_rng(seed), limiter.MARGIN
    size = 120 * PACKET + 2 * margin
    sound = (random.standard_t(3, (size, 2)) / 20).astype(np.float32)

    def limited(part):
        return np.concatenate(list(limiter.limited(np.array_split(part, blocks))))

    whole, at = limited(sound), packets * PACKET
    halves = np.concatenate([limited(sound[: at + 2 * margin]), limited(sound[at:])])
    assert np.abs(halves - whole).max() < 1e-5
    assert np.abs(whole).max() <= 10 ** (limiter.CEILING / 20) + 1e-4 < np.abs(sound).max()


def test_the_limiter_leaves_quiet_sound_alone():
    sound = np.random.default_rng(0).uniform(-0.2, 0.2, (20 * PACKET, 2)).astype(np.float32)
    (result,) = limiter.limited([sound])
    assert np.array_equal(result, sound[limiter.MARGIN : -limiter.MARGIN])


@pytest.mark.parametrize("second", [4, 6], ids=["playing straight on", "after a jump"])
@pytest.mark.parametrize("levelled", [False, True])
def test_a_range_s_gain_comes_on_top_and_does_not_click(second, levelled, tmp_path):
    video = film(tmp_path, steps(*[-6] * 12))
    pieces = [Range(0, 4), Range(second, second + 4, gain=-9)]
    report, output = cut(video, pieces, even_loudness=levelled)
    first, lowered = levels(output, (0.5, 3.5), (4.5, 7.5))
    assert lowered == pytest.approx(first - 9, abs=0.3)
    assert np.abs(np.diff(read_sound(output)[0][0])).max() < 0.015
    assert report.encoded_frames == 0


def pitches(output, *times):
    samples, _ = read_sound(output)
    parts = (samples[0, round(time * RATE) :][: RATE // 10] for time in times)
    return [round(np.abs(np.fft.rfft(part)).argmax() / 10) - 2 for part in parts]


@pytest.fixture(scope="module")
def scale(tmp_path_factory):
    """In second n its pitch is (n + 2) hundred hertz."""

    def sound(times, track):
        return 0.3 * np.sin(2 * np.pi * 100 * (times.astype(int) + 2) * times)

    return film(tmp_path_factory.mktemp("scale"), sound)


def test_sound_leads_with_its_subtitles_while_the_picture_is_copied(scale):
    cues = [(3.1, 3.9, "Covered."), (7.1, 7.9, "Early.")]
    pieces = [Range(0, 4, trail=-1), Range(8, 12, lead=1)]
    report, output = cut(scale, pieces, cues, crossfade=0.2)
    assert pitches(output, 2.5, 3.5, 4.5, 7.5) == [2, 7, 8, 11]
    assert frame_numbers(output) == [*range(40), *range(80, 120)] and not report.encoded_frames
    assert subtitle_cues(output) == [[Cue(3.1, 3.9, "Early.")]]


def test_sound_trails_under_a_card_but_not_past_its_bounds(scale):
    _, output = cut(scale, [Range(1, 3, bounds=(0, 4), trail=2), Card("End")], crossfade=0.2)
    assert pitches(output, 2.5) == [3]
    assert levels(output, (3.03, 4.4))[0] < -80
