from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from storycut.base.errors import StorycutError
from storycut.engine.episode import Episode
from storycut.engine.narration import seconds_to_say
from storycut.engine.project import clips, editing
from storycut.engine.project.carry import carry_over
from storycut.engine.project.revising import changes, revise
from storycut.engine.recap import Clip, Recap, Request, overlap
from storycut.engine.selection.choosing import choose
from storycut.engine.sources import Sources
from tests.engine.project.samples import make_analysis, recap_of, times

# Scene n runs from 10n s, and has lines from 1 to 4 s and from 5 to 8 s into it.
ANALYSIS = make_analysis(Sources(Path("a.fountain"), Path("a.mp4")), 12)
CUT = Recap((Episode(ANALYSIS),), clips=(Clip(1, 10.75, 18.35), Clip(4, 40.75, 44.35)))
TIMED = recap_of(ANALYSIS, duration=40)


def test_a_line_joins_the_clip_beside_it_or_makes_its_own():
    added = clips.add_lines(CUT, [(45, 48)])
    assert times(added) == [(10.75, 18.35), (40.75, 48.35)]
    added = clips.add_lines(added, [(31, 34)])
    assert added.clips[1] == Clip(3, 30.75, 34.35, "Who has key 3?", "Added by hand", locked=True)


def test_removing_a_line_leaves_no_stub():
    assert times(clips.remove_lines(CUT, [(11, 14)])) == [(14.35, 18.35), (40.75, 44.35)]
    assert times(clips.remove_lines(CUT, [(41, 44)])) == [(10.75, 18.35)]


def test_a_trim_stops_at_other_footage_and_moves_nothing_else():
    trimmed = clips.trim(CUT, 0, end=99)
    assert times(trimmed) == [(10.75, 40.75), (40.75, 44.35)]
    assert trimmed.clips[0].text.endswith("Ask boat <b>3</b>.")


def test_a_split_divides_the_words():
    halves = clips.split(CUT, 0, 14.5).clips[:2]
    assert [half.text for half in halves] == ["Who has key 1?", "Ask boat <b>1</b>."]


def test_after_a_hand_edit_a_new_length_waits_for_a_refit():
    edited = clips.delete(TIMED, [0])
    longer = revise(edited, Request(duration=80))
    assert longer.clips == edited.clips
    assert revise(TIMED, Request(duration=80)).seconds > 70
    assert choose(longer).seconds > 70


def test_a_refit_keeps_locked_clips_and_their_order_and_leaves_out_what_was_removed():
    edited = clips.move(clips.add_range(clips.delete(TIMED, [1]), 118.4, 120), -1, 0)
    fitted = choose(edited)
    assert fitted.clips[0] == edited.clips[0] and not fitted.by_hand
    assert not any(overlap(clip, TIMED.clips[1]) for clip in fitted.clips)
    assert 34 < fitted.seconds <= 40
    assert changes(edited, fitted).startswith("Added “") and changes(fitted, fitted) == "No change."


def test_a_pin_or_an_exclusion_moves_only_its_scene_in_a_cut_made_by_hand():
    edited = clips.lock(CUT, 0)
    edits = editing.exclude(editing.pin(edited.episode().edits, 2), 4)
    revised = revise(edited, episode=replace(edited.episode(), edits=edits))
    assert times(revised) == [(10.75, 18.35), (20, 30)]


def test_a_spoiler_limit_outranks_hand_edits():
    limited = revise(clips.lock(CUT, 1), Request(until_time=14.5))
    assert times(limited) == [(10.75, 14.5)]
    with pytest.raises(StorycutError, match="spoiler limit"):
        clips.add_range(limited, 14, 16)


def test_a_cut_made_by_hand_survives_a_new_analysis_of_the_same_video():
    edited = clips.move(CUT, 0, 1)
    carried, lost = carry_over(edited, Episode(ANALYSIS))
    assert (carried.clips, lost) == (edited.clips, 0)


SECONDS, INDEX = st.floats(-5, 125), st.integers(-1, 8)
EDITS = st.one_of(
    st.tuples(st.sampled_from([clips.add_range, clips.remove_range]), SECONDS, SECONDS),
    st.tuples(st.just(clips.trim), INDEX, SECONDS, SECONDS),
    st.tuples(st.just(clips.split), INDEX, SECONDS),
    st.tuples(st.just(clips.move), INDEX, INDEX),
    st.tuples(st.just(clips.delete), st.lists(INDEX, max_size=2)),
    st.tuples(st.just(choose)),
)


@given(st.lists(EDITS, max_size=12))
def test_no_edits_make_footage_play_twice_or_pass_the_limit(edits):
    recap = recap_of(ANALYSIS, duration=40, until_time=100)
    for edit, *arguments in edits:
        with suppress(StorycutError):
            recap = edit(recap, *arguments)
        assert all(0 <= clip.start < clip.end <= 100 for clip in recap.clips)
        assert not any(overlap(a, b) for a, b in combinations(recap.clips, 2))


def test_a_looser_limit_brings_back_the_clips_that_a_tighter_one_hid():
    edited = clips.set_narration(clips.move(clips.add_range(CUT, 60, 70), 2, 0), 2, "Words.")
    limited = revise(edited, Request(until_time=14.5))
    assert times(limited) == [(10.75, 14.5)]
    back = revise(limited, Request())
    assert times(back) == times(edited) and back.clips[2].narration == "Words."
    assert times(choose(revise(choose(limited), Request(duration=10))))[0] == (60, 70)


@given(st.floats(0, 125), st.sets(st.integers(0, 20), max_size=3), st.booleans())
@example(60, {2}, False)
def test_clips_in_story_order_come_back_in_story_order(limit, locks, add_by_hand):
    recap = TIMED
    for index in locks:
        recap = clips.lock(recap, index % len(recap.clips))
    recap = choose(revise(choose(recap), Request(duration=60, until_time=limit)))
    if add_by_hand and limit > 10:
        recap = clips.add_range(recap, 0, 0.5)
    back = times(revise(recap, Request(duration=60)))
    assert back == sorted(back)


def test_an_edit_made_under_a_limit_outlasts_it():
    limited = revise(clips.lock(CUT, 1), Request(until_time=14.5))
    back = revise(clips.trim(limited, 0, start=12), Request())
    assert times(back) == [(12, 14.5), (14.5, 18.35), (40.75, 44.35)]


@given(st.lists(st.floats(0, 125), max_size=4))
def test_no_run_of_limits_changes_a_cut_made_by_hand(limits):
    recap = edited = clips.move(TIMED, 0, -1)
    for limit in limits:
        recap = revise(recap, Request(duration=40, until_time=limit))
        assert all(clip.end <= limit for clip in recap.clips)
    assert times(revise(recap, edited.request)) == times(edited)


@given(st.floats(0, 125), st.integers(0, 110), st.integers(1, 40), st.booleans())
@example(14.5, 16, 26, True)
@example(14.5, 42, 1, False)
def test_a_stretch_that_is_skipped_under_a_limit_stays_out_when_it_lifts(limit, start, more, hand):
    def skipped(recap):
        episode = recap.episode()
        edits = editing.skip(episode.edits, ANALYSIS.alignment, start, start + more)
        return revise(recap, episode=replace(episode, edits=edits))

    edited = replace(clips.lock(clips.lock(CUT, 0), 1), by_hand=hand)
    limited = revise(edited, Request(until_time=limit))
    back = revise(skipped(limited), edited.request)
    assert [c for c in times(back) if c[0] < start + more and start < c[1]] == []
    locked = [{(c.start, c.end) for c in r.clips if c.locked} for r in (back, skipped(edited))]
    assert locked[0] == locked[1]


def test_typed_narration_grows_into_silence_before_it_takes_a_line():
    recap = replace(CUT, clips=(Clip(4, 40.75, 44.35),))
    (clip,) = clips.set_narration(recap, 0, "word " * 17).clips
    assert clip.end == pytest.approx(45, abs=0.01) and 38 < clip.start < 40
    assert clip.text == "Who has key 4?"


@given(st.integers(1, 60), st.sampled_from([(40.75, 44.35), (48.5, 50), (0.2, 0.8)]))
def test_typed_narration_never_grows_a_clip_into_the_middle_of_a_line(words, span):
    (clip,) = clips.set_narration(replace(CUT, clips=(Clip(4, *span),)), 0, "word " * words).clips
    assert clip.start <= span[0] and span[1] <= clip.end
    assert clip.seconds >= seconds_to_say(clip.narration) - 0.02
    for edge in (clip.start, clip.end):
        assert not any(cue.start + 0.01 < edge < cue.end - 0.01 for cue in ANALYSIS.alignment.cues)
