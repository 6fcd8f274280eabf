from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storycut.base.errors import StorycutError
from storycut.base.spans import shared_seconds
from storycut.engine.episode import Edits, Episode
from storycut.engine.project import clips, load_project, save_project
from storycut.engine.project.revising import revise
from storycut.engine.project.split_edits import meeting, sound_edges
from storycut.engine.recap import Clip, ExportOptions, Recap, Request
from storycut.engine.sources import Sources
from tests.engine.project.samples import make_analysis, write_sources

ANALYSIS = make_analysis(Sources(Path("a.fountain"), Path("a.mp4")), 12)
CLIPS = (Clip(1, 10, 18), Clip(4, 40, 44), Clip(6, 60, 68.5))
CUT = Recap((Episode(ANALYSIS),), clips=CLIPS, by_hand=True)


def test_the_neighbour_gives_way_and_a_join_has_one_sound_cut():
    led = clips.set_split_edit(CUT, 1, lead=1.5)
    assert sound_edges(led) == [(0, -1.5), (1.5, 0), (0, 0)] and led.clips[1].locked
    trailed = clips.set_split_edit(led, 0, trail=1)
    assert sound_edges(trailed) == [(0, 1), (-1, 0), (0, 0)]
    assert sound_edges(clips.set_split_edit(CUT, 0, lead=9, trail=9))[0] == (0, 1.8)


def test_sound_can_run_under_a_card_from_both_sides():
    recap = replace(CUT, options=ExportOptions(title_card="A", end_card="Z"))
    recap = clips.set_split_edit(clips.set_split_edit(recap, 0, lead=1), -1, trail=1)
    assert sound_edges(recap) == [(1, 0), (0, 0), (0, 1)]


def test_a_new_edge_has_no_split_edit_and_the_gain_stays():
    recap = clips.set_gain(clips.set_split_edit(CUT, 1, lead=1, trail=1), 1, -3)
    for edited in (clips.split(recap, 1, 42), clips.remove_range(recap, 41.5, 42.5)):
        halves = [(clip.sound_lead, clip.sound_trail, clip.gain) for clip in edited.clips[1:3]]
        assert halves == [(1, 0, -3), (0, 1, -3)]


@pytest.mark.parametrize("value", [float("nan"), float("inf"), -61])
def test_impossible_values_are_refused(value):
    for edit in (clips.set_gain, clips.set_split_edit):
        with pytest.raises(StorycutError, match="a clip's"):
            edit(CUT, 1, value)


SECONDS = st.floats(0, 6)


@given(
    st.lists(st.tuples(st.integers(0, 2), SECONDS, SECONDS), max_size=4),
    st.floats(11, 75),
    st.floats(5, 70),
    st.booleans(),
    st.permutations(range(3)),
)
def test_sound_never_passes_a_later_limit_or_enters_what_is_not_story(
    edits, until, skip, cards, order
):
    recap = replace(CUT, options=ExportOptions(turning_point_cards=cards, end_card="Z"))
    for edit in edits:
        recap = clips.set_split_edit(recap, *edit)
    recap = replace(recap, clips=tuple(recap.clips[n] for n in order))
    marked = Episode(ANALYSIS, Edits(not_story=((skip, skip + 2),)))
    recap = revise(recap, Request(until_time=until), episode=marked)
    edges = sound_edges(recap)
    for clip, (lead, trail) in zip(recap.clips, edges, strict=True):
        start, end = clip.start - lead, clip.end + trail
        assert start < end <= until + 1e-9 and shared_seconds(start, end, skip, skip + 2) < 1e-9
    for meets, (before, after) in zip(meeting(recap)[1:], pairwise(edges), strict=False):
        assert not meets or before[1] == -after[0]


def test_a_project_keeps_gains_split_edits_and_the_new_options(tmp_path):
    options = ExportOptions(
        end_card="Z", title_still=12.0, burn_subtitles=True, voice="en_US-john-medium"
    )
    recap = Recap((Episode(make_analysis(write_sources(tmp_path), 12)),), Request(), options, CLIPS)
    recap = clips.set_gain(clips.set_split_edit(recap, 1, 1, 0.5), 0, 4)
    save_project(tmp_path / "a.storycut", recap)
    opened = load_project(tmp_path / "a.storycut")
    assert (opened.clips, opened.options) == (recap.clips, options)
