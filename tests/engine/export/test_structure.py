import csv
import json
import random
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import storycut
from storycut.engine.episode import TURNING_POINT_MEANINGS, TURNING_POINT_NAMES, Edits, Episode
from storycut.engine.recap import Clip, Recap, Request
from storycut.engine.screenplay import Element
from storycut.engine.sources import Sources
from storycut.engine.timing import Placement
from tests.engine.project.samples import make_analysis, recap_of
from tests.engine.selection.episodes import random_episode, with_alignment

SVG = "{http://www.w3.org/2000/svg}"
BLUE, INK = "#0072b2", "#1a1a1a"
TIMED = make_analysis(Sources(), 10)  # scenes of 10 s; the turning points are 0, 2, 4, 6 and 8
SCRIPT = replace(TIMED, alignment=None)


def project(analysis, **request):
    return storycut.Project.of(recap_of(analysis, **request))


def texts(story):
    return [text.text for text in ElementTree.fromstring(story._repr_svg_()).iter(f"{SVG}text")]


def boxes(story, colour):
    """The left, top, right and bottom of each rectangle of this colour."""
    shapes = ElementTree.fromstring(story._repr_svg_()).iter(f"{SVG}polygon")
    corners = [
        np.array([point.split(",") for point in shape.get("points").split()], float)
        for shape in shapes
        if shape.get("fill") == colour
    ]
    return [(*each.min(0), *each.max(0)) for each in corners if len(each) == 4]


def table(stories, folder):
    storycut.export_scenes(stories, folder / "scenes.csv")
    return list(csv.DictReader((folder / "scenes.csv").read_text("utf-8-sig").splitlines()))


def test_the_axis_is_time_where_there_are_times_and_else_scenes():
    timed, untimed = set(texts(project(TIMED))), set(texts(project(SCRIPT)))
    assert {"Harbour", "Time (s)", "Clips", "0:20", "1:20", *TURNING_POINT_NAMES} <= timed
    assert {"Scene", "scene 2", "scene 8", "in the recap"} <= untimed and "Clips" not in untimed
    assert not {"Clips", "in the recap"} & set(texts(Episode(TIMED)))


def test_a_clip_lies_over_its_time_on_the_axis():
    recap = storycut.Project((Episode(TIMED),), clips=(Clip(3, 30, 60),))
    labels = ElementTree.fromstring(recap._repr_svg_()).iter(f"{SVG}text")
    ticks = {text.text: float(text.get("x")) for text in labels}
    left, _, right, _ = max(boxes(recap, INK), key=lambda box: box[3])
    assert (left, right) == pytest.approx((ticks["30"], ticks["60"]), abs=0.25)


def test_a_turning_point_is_shown_where_the_user_moved_it_or_as_missing():
    assert "0:30" in texts(Episode(TIMED, Edits(turning_points={2: 3})))
    cut = with_alignment(TIMED, scenes=(Placement(), *TIMED.alignment.scenes[1:]))
    assert {"not in the video", "10 scenes, 1 not in the video"} <= set(texts(Episode(cut)))


def test_the_png_has_the_shapes_of_the_svg_at_the_size_of_print(tmp_path):
    recap = project(TIMED)
    assert recap.export(tmp_path / "story.PNG") == ()
    with Image.open(tmp_path / "story.PNG") as image:
        assert image.width / image.info["dpi"][0] * 25.4 == pytest.approx(85, abs=0.5)
        ys, xs = np.nonzero((np.asarray(image) == (0x00, 0x72, 0xB2)).all(axis=2))
    painted = np.array([xs.min(), ys.min(), xs.max(), ys.max()]) * 72 / 600
    assert [tuple(painted)] == [pytest.approx(box, abs=0.3) for box in boxes(recap, BLUE)]


@pytest.mark.parametrize("title", ["$5 & <b>x</b> $", "七人の侍", "دموع من فولاذ", "]]><!--"])
def test_a_title_stays_text(title):
    assert title in texts(storycut.draw(Episode(TIMED), titles=[title]))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.text(st.characters(), max_size=200))
def test_any_title_gives_well_formed_svg(title):
    assert "Climax" in texts(storycut.draw(Episode(TIMED), titles=[f"{title}\0\ud800\uffff"]))


def test_a_png_leaves_out_a_word_that_no_font_has_and_says_so(tmp_path):
    odd, plain = (storycut.draw(Episode(TIMED), titles=[t]) for t in ("\U000e0fff Rain", "Rain"))
    (note,) = odd.save(tmp_path / "odd.png")
    plain.save(tmp_path / "plain.png")
    assert "\U000e0fff" in note and "Rain" not in note
    assert (tmp_path / "odd.png").read_bytes() == (tmp_path / "plain.png").read_bytes()


def test_each_film_and_each_episode_has_a_panel_and_its_rows(tmp_path):
    episodes = tuple(Episode(TIMED, name=name) for name in ("S01E01", "S01E02"))
    series = storycut.Project(
        episodes, show="Long " * 30, clips=(Clip(1, 10, 20, episode="S01E02"),)
    )
    stories = [Episode(SCRIPT), series]
    root = ElementTree.fromstring(storycut.draw(stories)._repr_svg_())
    titles = [panel.find(f"{SVG}text").text for panel in root.iter(f"{SVG}g")]
    assert [title[-8:] for title in titles] == ["Harbour", "… S01E01", "… S01E02"]
    assert len({panel.get("transform") for panel in root.iter(f"{SVG}g")}) == 3
    rows = table(stories, tmp_path)
    assert len(rows) == 30
    assert [(r["episode"], r["scene"]) for r in rows if r["selected"] == "1"] == [("S01E02", "1")]


@pytest.mark.parametrize("seed", range(8))
def test_nothing_past_a_spoiler_limit_changes_the_figure_or_the_numbers(tmp_path, seed):
    chance, analysis = random.Random(seed), random_episode(seed)
    analysis = replace(analysis, alignment=None) if seed % 4 == 0 else analysis
    request = Request(until_time=300) if seed % 2 else Request(until_turning_point=3)

    def outputs(analysis):
        recap = storycut.Project((Episode(analysis),), request)
        return recap._repr_svg_(), table(recap, tmp_path), recap.to_dict()

    before = outputs(analysis)
    shown = {scene["index"] for scene in before[2]["scenes"]}
    assert 0 < len(shown) < 30 and {len(curve) for curve in before[2]["curves"]} == {len(shown)}

    for point, curve in zip(analysis.story.turning_points, before[2]["curves"], strict=True):
        assert any(curve) == (point in shown)

    def changed(values, new=lambda value: chance.random()):
        return tuple(value if n in shown else new(value) for n, value in enumerate(values))

    story, script = analysis.story, analysis.screenplay
    story = replace(story, scores=changed(story.scores), curves=tuple(map(changed, story.curves)))
    secret = {"heading": "SECRET", "elements": (Element("dialogue", "It was me.", "KILLER"),)}
    script = replace(script, scenes=changed(script.scenes, lambda scene: replace(scene, **secret)))
    assert outputs(replace(analysis, story=story, screenplay=script)) == before


def test_the_table_has_every_scene_with_its_characters_and_no_formulas(tmp_path):
    first, *rest = TIMED.screenplay.scenes
    first = replace(first, elements=(Element("dialogue", "Hello there.", "=CMD()"),))
    analysis = replace(TIMED, screenplay=replace(TIMED.screenplay, scenes=(first, *rest)))
    rows = table(Episode(analysis), tmp_path)
    assert len(rows) == 10 and rows[0]["characters"] == "'=CMD()"
    assert [*rows[2].values()] == [
        *("Harbour", "", "2", "EXT. QUAY 2 - DAY", "ZOË; O'NEIL", "10", "20.0", "30.0", "10.0"),
        *("0.2727", "0", "Change of Plans", "0.0", "1.0", "0.0", "0.0", "0.0"),
    ]


def test_json_has_the_curves(tmp_path):
    project(TIMED).export(tmp_path / "story.json")
    curves = json.loads((tmp_path / "story.json").read_text())["curves"]
    assert curves == [*map(list, TIMED.story.curves)]


def test_what_cannot_be_drawn_or_saved_is_refused(tmp_path):
    episode, hidden = (
        Episode(TIMED),
        storycut.Project.of(Recap((Episode(TIMED),), Request(until_time=0))),
    )
    (tmp_path / "mine.svg").write_text("mine")
    for call, cause in [
        (lambda: storycut.draw([]), "no scene"),
        (lambda: storycut.draw(hidden), "no scene"),
        (lambda: storycut.draw("film.pdf"), "give episodes or projects"),
        (lambda: storycut.draw(episode, titles=["A", "B"]), "one for each"),
        (lambda: storycut.draw(episode, columns=0), "at least one column"),
        (lambda: storycut.draw(episode).save(tmp_path / "a.pdf"), "saved as .svg or .png"),
        (lambda: storycut.draw(episode).save(tmp_path / "mine.svg"), "mine.svg"),
        (lambda: storycut.export_scenes(episode, tmp_path / "a.xlsx"), "saved as .csv"),
    ]:
        with pytest.raises(storycut.StorycutError, match=cause):
            call()
    assert hidden._repr_svg_() is None
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_manual_defines_the_turning_points_as_the_engine_does():
    manual = (Path(__file__).parents[3] / "docs/terms.md").read_text(encoding="utf-8")
    for name, meaning in zip(TURNING_POINT_NAMES, TURNING_POINT_MEANINGS, strict=True):
        assert f"| {name} | {meaning} |" in manual
