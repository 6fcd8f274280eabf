import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from storycut.base.errors import StorycutError
from storycut.engine.episode import Episode
from storycut.engine.project import clips, editing
from storycut.engine.project.revising import revise
from storycut.engine.recap import Recap, Request, overlap
from storycut.engine.selection.choosing import choose
from storycut.engine.sources import Sources
from storycut.gui.document import OpenRecap
from storycut.gui.snapping import with_edges_moved
from tests.engine.project.samples import make_analysis
from tests.processes import ROOT

ANALYSIS = make_analysis(Sources(Path("a.fountain"), Path("a.mp4")))
RECAP = choose(Recap((Episode(ANALYSIS),)))


def decided(recap, decide, scene):
    episode = recap.episode()
    return revise(recap, episode=replace(episode, edits=decide(episode.edits, scene)))


EDITS = {
    "pin": lambda recap, n: decided(recap, editing.pin, n),
    "exclude": lambda recap, n: decided(recap, editing.exclude, n),
    "length": lambda recap, n: revise(recap, Request(scenes=n + 1)),
    "range": lambda recap, n: clips.add_range(recap, n * 7.0, n * 7.0 + 9),
    "line": lambda recap, n: clips.remove_lines(recap, [(n * 10.0 + 1, n * 10.0 + 4)]),
    "move": lambda recap, n: clips.move(recap, n, 0),
    "refit": lambda recap, n: choose(recap),
}


def act(document, kind, number):
    with suppress(StorycutError):  # there is no such clip
        document.change(kind, EDITS[kind](document.recap, number))


@given(st.lists(st.tuples(st.sampled_from(sorted(EDITS)), st.integers(0, 5)), max_size=12))
def test_undo_and_redo_retrace_every_step(acts):
    document = OpenRecap.of(RECAP)
    recaps = [document.recap]
    for kind, number in acts:
        act(document, kind, number)
        recaps[len(document.undo_steps) :] = [document.recap]
    for earlier in reversed(recaps[:-1]):
        document.undo()
        assert document.recap == earlier
    assert not document.modified
    for later in recaps[1:]:
        document.redo()
        assert document.recap == later


def test_a_slider_drag_is_one_step_but_not_across_a_save():
    document = OpenRecap.of(RECAP)
    for scenes in (5, 4, 3):
        document.change("Length", revise(RECAP, Request(scenes=scenes)), gradual=True)
    document.mark_saved(Path("a.storycut"))
    document.change("Length", revise(RECAP, Request(scenes=2)), gradual=True)
    assert len(document.undo_steps) == 2
    document.undo()
    assert not document.modified


def test_edits_made_before_the_times_arrive_are_kept_and_can_be_undone():
    document = OpenRecap(ANALYSIS.sources, ANALYSIS.screenplay)
    document.set_story(ANALYSIS.story)
    assert not document.modified and not document.complete
    act(document, "exclude", 5)
    document.set_analysis(Episode(ANALYSIS))
    assert document.complete and 5 not in document.recap.scenes()
    document.undo()
    assert 5 in document.recap.scenes() and document.recap.clips and not document.modified


def test_final_edges_are_no_edit_and_are_never_sought_for_a_saved_cut():
    assert OpenRecap.of(RECAP).rough is None
    document = OpenRecap(ANALYSIS.sources)
    document.set_analysis(Episode(ANALYSIS))
    chosen = document.recap
    act(document, "move", 1)
    assert document.rough is chosen
    document.undo()
    assert document.rough is chosen
    document.settle(replace(RECAP, clips=(replace(RECAP.clips[0], start=0.5),)))
    assert document.recap.clips[0].start == 0.5
    assert not document.modified and document.rough is None
    act(document, "range", 1)
    assert document.rough is None


@given(
    st.lists(st.tuples(st.sampled_from(["range", "line", "move"]), st.integers(0, 5)), max_size=5),
    st.lists(st.sampled_from([-0.6, 0.0, 0.7]), min_size=2, max_size=2),
)
def test_settling_after_edits_moves_only_the_chosen_edges_and_makes_no_overlap(acts, shifts):
    rough = replace(
        RECAP, clips=tuple(replace(c, start=c.start + 1, end=c.end - 1) for c in RECAP.clips)
    )
    moved = (replace(c, start=c.start + shifts[0], end=c.end + shifts[1]) for c in rough.clips)
    document = OpenRecap.of(rough)
    for kind, number in acts:
        act(document, kind, number)
    edited = document.recap
    result = with_edges_moved(edited, rough, replace(rough, clips=tuple(moved)))
    assert not any(overlap(a, b) for a, b in combinations(result.clips, 2))
    for old, new in zip(edited.clips, result.clips, strict=True):
        was_chosen = any(old.start == clip.start for clip in rough.clips)
        assert new.start in (old.start, old.start + shifts[0] * was_chosen) and new.seconds > 0
        if all(kind == "move" for kind, _ in acts):
            assert (new.start, new.end) == (old.start + shifts[0], old.end + shifts[1])


def test_the_document_and_the_workers_tasks_import_no_qt():
    check = (
        "import sys, storycut.gui.document, storycut.gui.tasks; sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
