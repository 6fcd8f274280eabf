from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storycut.engine.episode import Edits
from storycut.engine.recap import Request
from storycut.media.cue import Cue
from tests.engine.selection.episodes import (
    analysis_of,
    even_episode,
    heard,
    random_episode,
    ranges,
    select,
    talk,
    with_cue_scores,
    with_texts,
)

some_scenes = st.frozensets(st.integers(0, 29), max_size=2)


@given(st.integers(0, 10_000), st.floats(20, 300), some_scenes, some_scenes, st.booleans())
def test_fills_the_target_and_splits_no_line(seed, target, pinned, excluded, limited):
    episode = random_episode(seed)
    until = 0.7 * episode.alignment.duration if limited else None
    recap = select(episode, Request(duration=target, until_time=until), Edits(pinned, excluded))
    assert 0.95 * target <= recap.seconds <= target
    assert all(a.start < a.end <= b.start for a, b in pairwise(recap.clips))
    edges = [edge for clip in recap.clips for edge in (clip.start, clip.end)]
    assert not any(cue.start < edge < cue.end for cue in episode.alignment.cues for edge in edges)
    assert excluded.isdisjoint(recap.scenes)
    if limited:
        assert max(edges) <= until
    else:
        assert {s for s in pinned - excluded if episode.alignment.scenes[s].lines} <= {
            *recap.scenes
        }


@given(st.integers(0, 10_000), st.floats(0.1, 3000))
def test_never_runs_over_or_outside_the_video(seed, target):
    episode = random_episode(seed, count=8)
    recap = select(episode, Request(duration=target))
    assert recap.seconds <= target
    assert all(0 <= clip.start < clip.end <= episode.alignment.duration for clip in recap.clips)
    assert recap.seconds >= 0.95 * target or recap.notes


def test_covers_the_turning_points_even_where_they_score_least():
    points = [1, 3, 5, 7, 9]
    episode = even_episode(scores=[0.0 if n in points else 1.0 for n in range(12)], points=points)
    assert set(select(episode, Request(duration=120)).scenes) > set(points)


@pytest.mark.parametrize("lost", [([], []), ([(60, 90)], [])], ids=["missing", "silent"])
def test_a_neighbour_stands_in_for_a_turning_point_that_was_not_found(lost):
    scenes = [talk(0), talk(30), lost, *(talk(90 + 30 * n) for n in range(6))]
    episode = analysis_of(scenes, [0] * 8 + [1], [2] * 5)
    curves = ((0, 0.3, 0.6, 0.1, 0, 0, 0, 0, 0),) * 5
    episode = replace(episode, story=replace(episode.story, curves=curves))
    assert select(episode, Request(duration=30)).scenes[0] == 1


def test_takes_the_key_line_with_air_around_it():
    episode = analysis_of([talk(0, scores=[0.2, 0.2, 0.2, 0.9])])
    (clip,) = select(episode, Request(duration=4.7)).clips
    assert (clip.start, clip.end) == pytest.approx((15.2, 19.8), abs=0.03)


@pytest.mark.parametrize("best", [3, 4])
def test_keeps_a_sentence_whole(best):
    halves = {3: "Ben did it,", 4: "and he ran."}
    episode = with_cue_scores(with_texts(analysis_of([talk(0, count=8)]), halves), {best: 0.9})
    recaps = (select(episode, Request(duration=seconds)) for seconds in range(5, 30))
    assert {len({*halves.values()} & {*heard(episode, recap)}) for recap in recaps} == {0, 2}


@pytest.mark.parametrize("best", [2, 3])
def test_a_sentence_with_a_long_pause_plays_whole_and_skips_the_pause(best):
    spans, lines = talk(0, count=12)
    halves = {2: "The world has changed, Ada...", 3: "...I can too."}
    episode = with_texts(analysis_of([(spans, lines[:3] + lines[6:])]), halves)
    episode = with_cue_scores(episode, {best: 0.9})
    recaps = [select(episode, Request(duration=seconds)) for seconds in range(5, 20)]
    assert {len({*halves.values()} & {*heard(episode, recap)}) for recap in recaps} == {0, 2}
    assert not any(clip.start < 22 < clip.end for recap in recaps for clip in recap.clips)


@pytest.mark.parametrize("scores", [{3: 0.5, 4: 0.3}, {3: 0.3, 4: 0.4}])
def test_a_question_plays_with_its_answer(scores):
    pair = {3: "Who did it?", 4: "The butler."}
    episode = with_texts(analysis_of([talk(0, count=8)]), pair)
    episode = with_cue_scores(episode, scores | {0: 0.2, 7: 0.2})
    assert heard(episode, select(episode, Request(duration=9.6))) == [*pair.values()]


def test_a_cue_that_is_not_in_the_script_is_not_split_either():
    episode = analysis_of([talk(0, scores=[0.9, 0.9])])
    cues = (*episode.alignment.cues, Cue(4, 7, "[over the radio] Come in."))
    episode = replace(episode, alignment=replace(episode.alignment, cues=cues))
    (clip,) = select(episode, Request(duration=10)).clips
    assert clip.start <= 0.5 and clip.end >= 9.5


def test_cues_that_all_lap_the_next_by_a_frame_can_still_be_cut_between():
    lines = [(3.0 * n, 3.0 * n + 3.04, f"Line{n}.", n % 7 / 7) for n in range(100)]
    recap = select(analysis_of([([(0, 301)], lines)]), Request(duration=60))
    assert 0.9 * 60 <= recap.seconds <= 60
    assert all(clip.start % 3 == 0 for clip in recap.clips)


def test_one_long_speech_does_not_take_over():
    speech = [(0, 71)], [(0.5, 70, "On and on. " * 120, 1.0)]
    episode = analysis_of([speech, *(talk(80 + 30 * n) for n in range(8))], points=[0] * 5)
    assert 0 not in select(episode, Request(duration=120)).scenes


def test_a_line_is_not_repeated():
    scenes = [talk(30 * n, scores=[0.9, 0.1, 0.1, 0.1, 0.6]) for n in range(2)]
    for _, lines in scenes:
        lines[0] = (*lines[0][:2], "Somebody switched those bottles.", 0.9)
    episode = analysis_of(scenes, points=[0, 0, 1, 1, 1])
    said = heard(episode, select(episode, Request(duration=14.3)))
    assert len(said) == len(set(said)) == 3


def test_a_trimmed_pin_plays_exactly_as_trimmed():
    edits = Edits(pinned=frozenset({2}), spans={2: ((57.0, 72.0), (80.0, 85.0))})
    exact = [(2, 57, 72), (2, 80, 85)]
    recap = select(even_episode(), Request(duration=90), edits)
    assert [clip for clip in ranges(recap) if clip[0] == 2] == exact
    assert 85.5 <= recap.seconds <= 90
    short = select(even_episode(), Request(duration=10), edits)
    assert ranges(short) == exact
    assert short.notes == ("The pinned scenes need 0:20, more than was asked for.",)


def test_a_target_longer_than_the_video_gives_all_of_it_with_a_note():
    recap = select(even_episode(count=4), Request(duration=600))
    assert recap.scenes == (0, 1, 2, 3)
    assert recap.notes == ("Only 2:01 of 10:00 could be filled.",)


def test_works_without_line_scores():
    recap = select(replace(even_episode(), line_scores=()), Request(duration=120))
    assert 114 <= recap.seconds <= 120
    assert len(recap.scenes) >= 5


def test_two_events_are_told_before_one_is_told_twice():
    episode = with_cue_scores(even_episode(points=[2] * 5), {13: 0.6, 16: 0.55, 50: 0.5})
    assert [int(c.start // 5) for c in select(episode, Request(duration=9)).clips] == [13, 50]


def test_a_clip_takes_the_line_that_says_who_he_is():
    texts = {13: "I met the Admiral today.", 14: "He sank the ship."}
    episode = with_texts(even_episode(points=[2] * 5), texts)
    episode = with_cue_scores(episode, {13: 0.3, 14: 0.6, 16: 0.5})
    assert "He sank the ship." not in heard(episode, select(episode, Request(duration=4.5)))
    assert set(texts.values()) <= set(heard(episode, select(episode, Request(duration=14.5))))


def test_has_a_beginning_and_an_ending_even_where_they_score_least():
    episode = with_cue_scores(even_episode(points=[5] * 5), dict.fromkeys(range(12, 60), 0.5))
    recap = select(episode, Request(duration=60))
    assert recap.scenes[0] <= 1 and recap.scenes[-1] == 11


def test_time_is_not_filled_with_a_flash():
    spans, lines = talk(0)
    lines[4] = (21, 21.5, "Keep up.", 0.9)
    for seconds in (5.5, 10, 14.5):
        recap = select(analysis_of([(spans, lines)]), Request(duration=seconds))
        assert min(clip.seconds for clip in recap.clips) >= 1.5
