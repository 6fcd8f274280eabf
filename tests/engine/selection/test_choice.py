from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storycut.base.errors import StorycutError
from storycut.engine.episode import Edits
from storycut.engine.pipeline import check
from storycut.engine.recap import ExportOptions, Request
from storycut.engine.sources import Sources
from tests.engine.selection.episodes import (
    analysis_of,
    apply_edits,
    even_episode,
    random_episode,
    ranges,
    select,
    talk,
    with_cue_scores,
)

SCORES = [0.1, 0.9, 0.2, 0.8, 0.3, 0.7, 0.4, 0.6, 0.45, 0.55, 0.5, 1.0]
EPISODE = even_episode(scores=SCORES)


@pytest.mark.parametrize(
    ("asked", "scenes"),
    [
        (Request(), (1, 3, 5, 7, 9, 11)),
        (Request(scenes=2), (1, 11)),
        (Request(scenes=99), tuple(range(12))),
        (Request(ratio=0.3), (1, 3, 5, 11)),
        (Request(ratio=0.01), (11,)),
        (Request(scenes=2, until_turning_point=2), (1, 2)),
        (Request(ratio=0.5, until_time=120), (1, 3)),
    ],
)
def test_takes_the_best_scenes_in_story_order(asked, scenes):
    recap = select(EPISODE, asked)
    assert recap.scenes == scenes
    assert ranges(recap) == [(scene, 30 * scene, 30 * scene + 30) for scene in scenes]
    assert recap.notes == ()


@pytest.mark.parametrize(
    ("model", "scenes"), [("default", (4, 11)), ("general", (4, 11)), ("longest", (1, 11))]
)
def test_a_line_that_tells_an_event_raises_its_scene_for_the_usual_models(model, scenes):
    episode = replace(EPISODE, story=replace(EPISODE.story, model=model))
    episode = with_cue_scores(episode, {4 * 6: 0.9, 11 * 6: 0.3})
    assert select(episode, Request(scenes=2)).scenes == scenes


def test_a_strong_scene_with_no_words_outranks_idle_talk():
    episode = analysis_of([talk(0), talk(30), ([(60, 90)], [])], [0.2, 0.5, 0.9])
    episode = replace(episode, story=replace(episode.story, model="default"))
    assert select(with_cue_scores(episode, {6: 0.9}), Request(scenes=2)).scenes == (1, 2)


def test_a_scene_not_in_the_video_gives_way_to_the_next_best_with_a_note():
    episode = analysis_of([talk(0), ([], []), talk(30), ([], [])], [0.5, 0.9, 0.4, 0.1])
    recap = select(episode, Request(scenes=2))
    assert recap.scenes == (0, 2)
    assert recap.notes == (
        "Not found in the video, so replaced by the next best: “INT. ROOM 1 - DAY”.",
    )
    placed = select(episode, Request(scenes=2), Edits(spans={1: ((60.0, 60.5),)}))
    assert (placed.scenes, placed.notes) == ((0, 1), ())


def test_a_doubtful_scene_is_named():
    recap = select(analysis_of([talk(0), ([(30, 40)], [])]), Request())
    assert "low confidence: “INT. ROOM 1 - DAY”" in recap.notes[0]


def test_moved_and_intercut_scenes_play_in_the_order_of_the_video():
    episode = analysis_of([([(50, 60)], []), ([(0, 10), (20, 30)], []), ([(9, 20)], [])])
    assert ranges(select(episode, Request())) == [(1, 0, 10), (2, 10, 20), (1, 20, 30), (0, 50, 60)]


def test_pins_count_towards_the_length_and_outlast_it():
    edits = Edits(pinned=frozenset({0, 2}), excluded=frozenset({11}))
    assert select(EPISODE, Request(scenes=3), edits).scenes == (0, 1, 2)
    assert select(EPISODE, Request(scenes=1), edits).scenes == (0, 2)


def test_a_moved_turning_point_is_chosen_and_moves_the_spoiler_limit():
    edits = Edits(turning_points={2: 4})
    assert apply_edits(EPISODE, edits).story.turning_points == (1, 4, 6, 8, 10)
    assert select(EPISODE, Request(scenes=2), edits).scenes == (4, 11)
    assert select(EPISODE, Request(until_turning_point=2), edits).scenes == (0, 1, 2, 3)


def test_footage_given_to_one_scene_is_taken_from_its_neighbour():
    edits = Edits(pinned=frozenset({0, 1}), spans={1: ((25.0, 50.0),)})
    assert ranges(select(EPISODE, Request(scenes=2), edits)) == [(0, 0, 25), (1, 25, 50)]
    edited = apply_edits(EPISODE, edits)
    assert apply_edits(edited, edits) == edited


def test_a_sliver_left_of_a_scene_is_not_shown():
    edits = Edits(spans={1: ((0.01, 60.0),)})
    assert ranges(select(EPISODE, Request(scenes=99), edits))[0] == (1, 0.01, 60)
    assert select(analysis_of([([(0, 9)], []), ([(5, 9.01)], [])]), Request()).scenes == (0,)


def test_edits_for_scenes_that_no_longer_exist_are_ignored():
    edits = Edits(frozenset({40}), frozenset({41}), {42: ((30.0, 40.0),)}, {1: 43})
    for asked in (Request(), Request(duration=60)):
        assert select(EPISODE, asked, edits) == select(EPISODE, asked)


def test_a_time_limit_stops_before_the_line_that_it_falls_in_and_outranks_pins():
    recap = select(EPISODE, Request(until_time=47), Edits(pinned=frozenset({5})))
    assert ranges(recap) == [(0, 0, 30), (1, 30, 45.5)]
    assert recap.notes == ("Pinned, but past the spoiler limit: 1 scene.",)


def test_a_scene_shown_after_the_turning_point_is_a_spoiler_wherever_the_script_has_it():
    episode = analysis_of([talk(0), talk(90), talk(30), talk(60)], points=[3] * 5)
    assert select(episode, Request(until_turning_point=1)).scenes == (0, 2)


def test_without_times_there_are_scenes_and_no_clips():
    script_only = replace(EPISODE, alignment=None, line_scores=())
    recap = select(script_only, Request(scenes=2))
    assert (recap.scenes, recap.clips) == ((1, 11), ())
    assert "needs the video" in select(script_only, Request(duration=60)).notes[0]
    assert select(script_only, Request(until_time=60)).scenes == ()
    with pytest.raises(StorycutError, match="needs the video"):
        check([Sources(Path("a.fountain"))], Request(duration=60), ExportOptions())


@pytest.mark.parametrize(
    "wrong",
    [
        {"scenes": 0},
        {"ratio": float("nan")},
        {"duration": 0},
        {"until_time": -1},
        {"until_turning_point": 6},
        {"scenes": 2, "duration": 60},
    ],
)
def test_impossible_requests_are_refused(wrong):
    with pytest.raises(StorycutError):
        Request(**wrong)


@given(st.integers(0, 10_000), st.integers(1, 30), st.none() | st.floats(0, 900))
def test_no_footage_is_repeated_or_past_the_limit(seed, count, until):
    recap = select(random_episode(seed), Request(scenes=count, until_time=until))
    assert len(recap.scenes) <= count
    assert set(recap.scenes) == {clip.scene for clip in recap.clips}
    assert all(a.start < a.end <= b.start for a, b in pairwise(recap.clips))
    assert until is None or all(clip.end <= until for clip in recap.clips)


@pytest.mark.parametrize("timed", [True, False])
def test_six_scenes_have_a_beginning_and_an_ending(timed):
    scores = [0.1, 0.2, 0.15, *[0.9] * 14, 0.3, 0.1, 0.2]
    episode = even_episode(count=20, scores=scores)
    recap = select(episode if timed else replace(episode, alignment=None), Request())
    assert recap.scenes == (1, 3, 4, 5, 6, 19)
