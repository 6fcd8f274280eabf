from dataclasses import replace
from pathlib import Path

import pytest

from storycut.engine.episode import Edits, Episode
from storycut.engine.project.carry import carry_over
from storycut.engine.project.editing import frames_from
from storycut.engine.recap import Recap
from storycut.engine.sources import Sources
from tests.engine.project.samples import make_analysis

ANALYSIS = make_analysis(Sources(Path("a.fountain"), Path("a.mp4")))
EDITS = Edits(frozenset({1}), frozenset({4}), {2: ((21.0, 25.0),)}, {5: 5})
OLD = Recap((Episode(ANALYSIS, EDITS, digests={"video": "a"}),))


def test_a_rounded_time_steps_onto_the_exact_frame():
    assert frames_from(0.042, 1, 1001 / 24000) == pytest.approx(2 * 1001 / 24000, abs=1e-9)
    assert frames_from(0.331, 1, 0.04) == pytest.approx(0.371)


def test_edits_follow_their_scenes_into_a_new_draft():
    old = ANALYSIS.screenplay.scenes
    draft = [old[2], replace(old[1], elements=()), old[0], replace(old[5], heading="INT. NEW")]
    scenes = tuple(replace(scene, index=index) for index, scene in enumerate(draft))
    analysis = make_analysis(ANALYSIS.sources, len(scenes))
    analysis = replace(
        analysis, screenplay=replace(ANALYSIS.screenplay, scenes=scenes), line_scores=()
    )
    analysis = replace(analysis, alignment=replace(analysis.alignment, duration=60.0))
    carried, lost = carry_over(OLD, Episode(analysis, digests={"video": "a"}))
    assert carried.episode().edits == Edits(
        frozenset({1}), frozenset(), {0: ((21.0, 25.0),)}, {5: 3}
    )
    assert lost == 1


@pytest.mark.parametrize(("duration", "kept"), [(60.02, True), (67.0, False)])
def test_times_hold_for_another_encode_but_not_another_cut(duration, kept):
    analysis = replace(ANALYSIS, alignment=replace(ANALYSIS.alignment, duration=duration))
    carried, lost = carry_over(OLD, Episode(analysis, digests={"video": "b"}))
    assert (bool(carried.episode().edits.spans), lost) == (kept, int(not kept))
    assert carried.episode().edits.pinned == {1}
