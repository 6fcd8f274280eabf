"""The plan that the export and the preview share, and what timelines take from it."""

import json
import pickle
import wave
from dataclasses import replace
from xml.etree import ElementTree

import av
import numpy as np
import pytest

from storycut.api import Project
from storycut.engine.episode import Episode
from storycut.engine.export.naming import episode_label
from storycut.engine.export.video_plan import levelling_gains, preview, video_plan
from storycut.engine.recap import Clip, ExportOptions, Recap, Request, with_words
from storycut.engine.sources import Sources
from storycut.media.cutting import Card
from storycut.media.subtitles import read_subtitles
from tests.engine.project.samples import recap_of
from tests.engine.selection.episodes import analysis_of, talk
from tests.media.cutting.checks import decibels, hum, subtitle_cues
from tests.videos import ffmpeg, make_video, read_sound

# Each scene lasts 10 s and has two lines. The second scene is 12 dB quieter.
CLIPS = (Clip(0, 0, 5), Clip(1, 15, 20), Clip(2, 20.2, 25))


@pytest.fixture(scope="module")
def analysis(tmp_path_factory):
    def sound(times, track):
        return hum(times) * np.where(times // 10 == 1, 0.05, 0.2)

    video = tmp_path_factory.mktemp("plan") / "episode.mp4"
    make_video(video, 31, size=(64, 32), rate=10, gop=10, sound=sound)
    analysis = analysis_of([talk(start, 2) for start in (0, 10, 20)], points=[0, 1, 1, 2, 2])
    return replace(analysis, sources=Sources(video=video))


def project(analysis, duration=30.0, until=None, clips=CLIPS, **options):
    request = Request(duration=duration, until_time=until)
    recap = Recap((Episode(analysis),), request, ExportOptions(**options), by_hand=True)
    return Project.of(replace(recap, clips=with_words(recap, clips)))


@pytest.mark.parametrize(
    ("duration", "wish", "step"),
    [(30, None, 0), (30, False, 12), (None, None, 12), (None, True, 0)],
)
def test_a_timed_recap_is_levelled_unless_that_is_turned_off(
    duration, wish, step, analysis, tmp_path
):
    project(analysis, duration, even_loudness=wish).export(tmp_path / "a.mp4")
    (samples, _), rate = read_sound(tmp_path / "a.mp4")
    first, second = (decibels(samples[at * rate : (at + 3) * rate]) for at in (1, 6))
    assert first - second == pytest.approx(step, abs=0.5)


def test_the_command_line_turns_levelling_off_and_on(storycut, analysis, tmp_path):
    project(analysis).save(path := tmp_path / "a.storycut")
    for flags, levelled in (((), True), (("--no-even-loudness",), False)):
        assert storycut("summarize", path, *flags, "-o", tmp_path / "a.edl").exit_code == 0
        assert ("AUDIO LEVEL" in (tmp_path / "a.edl").read_text()) == levelled
    assert "there is no voice “../x”" in storycut("summarize", path, "--voice", "../x").stderr


def test_the_preview_s_sound_is_the_export_s(analysis, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "sine=f=700:d=4", music := tmp_path / "bed.wav")
    recap = project(analysis, title_card="Rain", end_card="End", music=music, dissolve=0.4)
    recap = recap.gain(2, 14).split_edit(1, lead=1).split_edit(0, trail=0).split_edit(2, trail=1)
    recap.export(tmp_path / "a.mp4")
    shown = pickle.loads(pickle.dumps(preview(recap, tmp_path)))
    with wave.open(str(shown.sound)) as file:
        heard = np.frombuffer(file.readframes(file.getnframes()), np.int16)[::2] / 2**15
    (written, _), rate = read_sound(tmp_path / "a.mp4")
    assert len(heard) / rate == pytest.approx(shown.seconds) == 19.8
    assert decibels(written[: len(heard)] - heard) < decibels(heard) - 30
    assert [slot.levelling for slot in shown.slots[1:4]] == levelling_gains(recap)


def test_subtitles_and_words_follow_the_sound(analysis, tmp_path):
    clips = (Clip(0, 0, 10), Clip(1, 15, 20))
    recap = project(analysis, clips=clips, title_card="Rain").split_edit(1, lead=4.5)
    for name in ("a.mkv", "a.srt", "a.txt"):
        recap.export(tmp_path / name)
    (inside,), beside = subtitle_cues(tmp_path / "a.mkv"), read_subtitles(tmp_path / "a.srt")
    expected = [(3, "Thing0x0"), (8, "Thing10x0"), (13, "Thing10x1")]
    for cues in (inside, beside):
        assert [(cue.start, cue.text.split()[0]) for cue in cues] == expected
    text = (tmp_path / "a.txt").read_text()
    assert "Thing10x0" in text and "Thing0x1" not in text


def test_timelines_get_the_levelling_and_the_clip_s_own_gain(analysis, tmp_path):
    recap = project(analysis, title_card="Rain").gain(1, -2).split_edit(1, lead=1)
    recap.export(tmp_path / "a.fcpxml")
    first, second, _ = ElementTree.parse(tmp_path / "a.fcpxml").find(".//spine")
    assert second.find("adjust-volume").get("amount") == "10.0dB"
    assert (first.get("audioDuration"), second.get("audioStart")) == ("40/10s", "140/10s")
    recap.with_options(turning_point_cards=True).export(tmp_path / "a.otio")  # it leads under one
    picture, sound = json.loads((tmp_path / "a.otio").read_text())["tracks"]["children"]
    assert picture["children"][1]["source_range"] == sound["children"][1]["source_range"]


def test_a_timeline_needs_no_font_and_no_picture_that_can_be_cut(analysis, tmp_path):
    notes = project(analysis, title_card="\U00017000").export(tmp_path / "a.edl")
    assert "AUDIO LEVEL" in (tmp_path / "a.edl").read_text() and len(notes) == 1
    video = tmp_path / "ipt.mkv"
    deep = ("-c:v", "libx265", "-preset", "ultrafast", "-pix_fmt", "yuv420p10le")
    ffmpeg("-i", analysis.sources.video, "-t", 6, *deep, "-x265-params", "colormatrix=15", video)
    recap = project(replace(analysis, sources=Sources(video=video)), clips=CLIPS[:1])
    assert "not levelled" in recap.export(tmp_path / "b.edl")[0]


@pytest.mark.parametrize(("chosen", "used"), [(None, False), (12.0, True), (22.0, False)])
def test_no_card_has_a_still_from_past_the_limit(chosen, used, analysis):
    how = {"title_card": "Rain\nA recap", "end_card": "End", "turning_point_cards": True}
    plan = video_plan(project(analysis, until=20, clips=CLIPS[:2], title_still=chosen, **how))
    cards = [piece for piece in plan.pieces if isinstance(piece, Card)]
    assert (cards[0].title, cards[0].subtitle, cards[-1].title) == ("Rain", "A recap", "End")
    assert all(max(card.still.times) < card.still.until <= 20 for card in cards)
    assert (cards[0].still.times == (chosen,)) == used
    assert bool(plan.notes) == (chosen == 22)
    assert plan.clips == (None, None, 0, None, 1, None)
    plain = video_plan(project(analysis, plain_cards=True, **how))
    assert not any(piece.still for piece in plain.pieces if isinstance(piece, Card))


def test_new_cards_move_no_clip_and_a_refit_makes_room_for_them(analysis):
    approved = Project.of(recap_of(analysis, duration=20))
    titled = approved.with_options(title_card="Rain", end_card="End")
    assert titled.clips == approved.clips
    assert "longer than 0:20" in video_plan(titled).notes[0]
    assert titled.refit().seconds <= 15 and not video_plan(titled.refit()).notes


def test_a_chapter_quotes_only_a_line_that_is_played(analysis, tmp_path):
    scenes = tuple(
        replace(scene, heading="", label=f"“{scene.elements[0].text}”")
        for scene in analysis.screenplay.scenes
    )
    unscripted = replace(analysis, screenplay=replace(analysis.screenplay, scenes=scenes))
    project(unscripted, clips=(*CLIPS[:2], Clip(2, 24.6, 25.4))).export(tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as container:
        names = [each["metadata"]["title"].split(": ")[-1] for each in container.chapters()]
    said = "“Thing{} is what I came to say.”"
    assert names == [said.format("0x0"), said.format("10x1"), "Scene 3"]


def test_each_episode_is_labelled_as_its_clips_start(analysis):
    episodes = tuple(Episode(analysis, name=name) for name in ("S02E04", "S02E10"))
    names = ("S02E04", "S02E04", "S02E10")
    clips = tuple(replace(clip, episode=name) for clip, name in zip(CLIPS, names, strict=True))
    recap = Recap(episodes, options=ExportOptions(episode_labels=True), clips=clips, show="Rain")
    labels = [piece.label for piece in video_plan(recap).pieces]
    assert labels == ["Season 2 · Episode 4", "", "Season 2 · Episode 10"]
    assert episode_label(recap, Clip(0, 0, 1, episode="2019-03-04")) == "2019-03-04"
