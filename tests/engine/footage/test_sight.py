"""The picture model, on a short silent film that is made from the sample's pictures."""

import io
import itertools
import json
import subprocess
import sys
from dataclasses import replace

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw

import storycut as api
from storycut.base import hub
from storycut.base.loaded import unload_models
from storycut.base.progress import SILENT
from storycut.engine.footage import sight
from storycut.engine.footage.action import NOT_LOOKED_AT
from storycut.engine.footage.detectors import read_footage
from storycut.engine.footage.lettering import Lettering
from storycut.engine.models.arrays import unit
from storycut.engine.models.sight import MODEL
from storycut.engine.models.sight.vectors import encode_texts, look_at, vectors_of
from storycut.engine.models.synopsis import match_synopsis
from storycut.engine.models.synopsis.pictures import clauses
from storycut.engine.screenplay import Element, Scene, Screenplay
from storycut.engine.timing import Action, Alignment, Extra, Placement
from storycut.media.stills import squares, stills
from storycut.resources import SAMPLE_SCRIPT, SAMPLE_SUBTITLES, SAMPLE_VIDEO

pytestmark = pytest.mark.usefixtures("looking")
SHOT = 10  # seconds
# Each shot's time in the sample, and what is written over it.
NAMES = "Directed by\nADA MARSH\n\nMusic by\nBEN OKORO\n\nEditor\nCY LUND"
SHOTS = [(26, "THE LAST LIGHT"), *((at, "") for at in (11, 46, 61, 86, 101, 136, 176, 211))]
SHOTS += [(151, NAMES), (121, NAMES), (16, "")]
TITLES, CREDITS, SECONDS = (0, 10), (90, 110), 120
PLOT = {
    "A bearded man in a top hat stands by a burning fireplace.": 20,
    "A woman walks along a green path above the sea.": 40,
    "A blonde woman waits on the beach at sunset.": 60,
    "At night the red and white lighthouse shines again.": 80,
}


def make_silent_film(path, blank=()):
    jpegs = stills(SAMPLE_VIDEO, [time for time, _ in SHOTS], 180)
    frames = itertools.count()
    with av.open(f"file:{path}", "w") as container:
        video = container.add_stream("libx264", 2, width=320, height=180, pix_fmt="yuv420p")
        for jpeg, (_, words) in zip(jpegs, SHOTS, strict=True):
            image = Image.open(io.BytesIO(jpeg))
            size = 16 if words == NAMES else 36
            ImageDraw.Draw(image).text(
                (160, 90), words, anchor="mm", align="center", font_size=size, stroke_width=1
            )
            for _ in range(2 * SHOT):
                shown = Image.new("RGB", image.size) if next(frames) // 2 in blank else image
                container.mux(video.encode(av.VideoFrame.from_image(shown)))
        container.mux(video.encode(None))
    return path


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return make_silent_film(tmp_path_factory.mktemp("silent") / "film.mp4")


@pytest.fixture
def plot(tmp_path):
    (tmp_path / "plot.txt").write_text(" ".join(PLOT), encoding="utf-8")
    return tmp_path / "plot.txt"


def assert_finds_the_lettering(extras):
    assert [extra.kind for extra in extras] == ["titles", "credits"]
    edges = [time for extra in extras for time in (extra.start, extra.end)]
    assert edges == pytest.approx([*TITLES, *CREDITS], abs=0.7)


def test_titles_over_a_picture_are_found_and_the_ending_comes_before_the_credits(film):
    episode = api.analyze(video=film)
    assert_finds_the_lettering(episode.skips)
    assert episode.scenes[-1].spans[-1][1] == SECONDS  # the scene after the credits is story
    clips = api.select([episode], duration=30).clips
    (ending,) = (clip for clip in clips if "last image" in clip.reason.lower())
    assert ending.end == pytest.approx(CREDITS[0], abs=0.7)
    assert len({clip.middle // SHOT for clip in clips}) >= 5


def test_a_look_turns_from_story_to_lettering_by_degrees(film):
    seen = sight.Sight(film, SECONDS, "cpu", SILENT)
    lettering = Lettering(seen)
    story, title = vectors_of(look_at(film, [45, 5], device="cpu"))
    seen.vectors = unit(np.linspace(story, title, 100))
    chances = lettering.chances()
    assert (chances[0], chances[-1]) == (0, 1) and abs(np.diff(chances)).max() < 0.25


def test_a_black_screen_within_the_story_is_not_played(tmp_path):
    film = make_silent_film(tmp_path / "fades.mp4", blank=range(50, 60))
    recap = api.summarize(video=film, duration=45)
    assert recap.seconds > 35 and not any(c.start < 59 and c.end > 51 for c in recap.clips)
    action = recap.episode().analysis.alignment.action
    assert max(each.score for each in action if 51 < (each.start + each.end) / 2 < 59) < 0.05


def test_a_long_films_sentences_are_found_though_many_clips_show_each(film):
    seen, times = api.analyze(video=film).analysis.alignment, 24
    looks = [replace(look, time=look.time * times) for look in seen.looks if 10 < look.time < 90]
    action = [Action(at, at + 5, 0.5) for at in range(10 * times, 90 * times, 5)]
    story = Placement(((10 * times, 90 * times),), 1.0)
    extras = (Extra("titles", 0, 10 * times),)
    long = Alignment((story,), (), 90 * times, extras=extras, action=(*action,), looks=(*looks,))
    found = match_synopsis([*PLOT], Screenplay("", (Scene(0, "", ()),)), long, trusted=True)
    assert found.unmatched == []
    for sentence, start in zip(found.sentences, PLOT.values(), strict=True):
        assert start <= sentence.passages[0].start / times < start + SHOT


def test_scenes_start_where_the_picture_changes_and_are_named_by_it(film):
    scenes = api.analyze(video=film).scenes
    assert len(scenes) >= 4 and any("woman" in scene.heading for scene in scenes)
    starts = [scene.spans[0][0] for scene in scenes]
    assert all(abs(start - SHOT * round(start / SHOT)) < 0.7 for start in starts)


def test_each_sentence_is_narrated_over_what_it_tells(film, plot):
    recap = api.summarize(video=film, synopsis=plot, duration=45, narrate=True)
    assert {c.narration: c.middle // SHOT * SHOT for c in recap.clips if c.narration} == PLOT
    early = recap.with_options(until=55)
    told = json.dumps(early.to_dict()).lower()
    assert "fireplace" in told and "lighthouse" not in told and "last image" not in told


def test_each_clause_of_a_sentence_gets_its_own_footage(film, plot):
    first, second, third, fourth = (text.rstrip(".") for text in PLOT)
    plot.write_text(f"{first}, while {second.lower()}. {third}, and {fourth.lower()}.", "utf-8")
    sentences = api.analyze(video=film, synopsis=plot).analysis.synopsis.sentences
    shots = [{(p.start + p.end) / 2 // SHOT * SHOT for p in s.passages[:4]} for s in sentences]
    assert shots == [{20, 40}, {60, 80}]


def test_a_list_or_a_short_phrase_is_no_clause():
    parts = ["At dawn she packs bread and cheese", "but the boat has gone"]
    assert clauses("At dawn, she packs bread and cheese, but the boat has gone") == parts
    assert clauses("He apologises.") == ["He apologises."] and clauses("") == [""]


def test_a_scripts_wordless_scenes_are_placed_by_their_action(film):
    actions = ("Two officers talk in a green office.", *PLOT)
    scenes = [Scene(at, "", (Element("action", text),)) for at, text in enumerate(actions)]
    unplaced = Alignment((Placement(),) * len(scenes), (), SECONDS)
    placed = read_footage(Screenplay("", tuple(scenes)), unplaced, film).scenes
    for placement, start in zip(placed, (10, *PLOT.values()), strict=True):
        assert any(a <= start + SHOT / 2 < b for a, b in placement.spans)


def test_a_synopsis_that_the_picture_does_not_show_gets_a_note(film, plot):
    assert not any("Check" in note for note in api.summarize(video=film, synopsis=plot).all_notes)
    plot.write_text("Racing cars crash. Soldiers march through snow. A tiger eats.", "utf-8")
    assert any("Check" in note for note in api.summarize(video=film, synopsis=plot).all_notes)


def test_a_project_keeps_its_looks(film, tmp_path):
    recap = api.summarize(video=film, duration=30)
    recap.save(tmp_path / "film.storycut")
    looks = api.open_project(tmp_path / "film.storycut").episode().analysis.alignment.looks
    assert len(looks) >= SECONDS / 2 and looks == recap.episode().analysis.alignment.looks


def test_search_lists_the_best_match_first(film, storycut):
    found = json.loads(storycut("search", film, "a lighthouse at night", "--json").stdout)[
        "matches"
    ]
    assert 79 < found[0]["start"] < found[0]["end"] < 91
    assert [m["score"] for m in found] == sorted((m["score"] for m in found), reverse=True)
    assert storycut("search", film, "a", "fireplace", "--count", 1).stdout.split()[1][:3] == "0:2"
    assert "what to look for" in storycut("search", film, " ").stderr
    assert "gone.mp4" in storycut("search", film.with_name("gone.mp4"), "a ship").stderr


def test_a_long_video_gets_a_bounded_first_pass_and_then_closer_looks(film, monkeypatch):
    monkeypatch.setattr(sight, "MOST_LOOKS", 16)
    unseen = Alignment((), (), SECONDS, notes=("Not the cached one.",))
    alignment = read_footage(Screenplay("", ()), unseen, film)
    assert_finds_the_lettering(alignment.extras)
    assert 16 < len(alignment.looks) < 45


def test_without_the_model_there_is_a_recap_and_a_note_until_it_comes(
    film, monkeypatch, empty_home
):
    unload_models()
    with monkeypatch.context() as offline:
        offline.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(empty_home / "none"))
        offline.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        episode = api.analyze(video=film)
    recap = api.select([episode], duration=30)
    assert NOT_LOOKED_AT in recap.all_notes and recap.seconds > 25
    assert NOT_LOOKED_AT not in api.analyze(video=film).analysis.notes


def test_a_damaged_picture_still_gives_a_recap(film, tmp_path):
    content = bytearray(film.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 3000] = bytes(3000)
    (tmp_path / "damaged.mp4").write_bytes(content)
    assert api.summarize(video=tmp_path / "damaged.mp4", duration=30).seconds > 20


def test_a_talky_episode_is_not_looked_at():
    episode = api.analyze(SAMPLE_SCRIPT, SAMPLE_VIDEO, SAMPLE_SUBTITLES)
    assert episode.analysis.alignment.seen and not episode.analysis.alignment.looks


def test_the_cpu_needs_no_torch(film):
    code = f"import storycut, sys; storycut.search({str(film)!r}, 'a hat', device='cpu'); "
    subprocess.run([sys.executable, "-c", code + "sys.exit('torch' in sys.modules)"], check=True)


def test_eight_bits_agree_with_the_published_model(film):
    from tokenizers import Tokenizer

    from storycut.engine.models.sight.gpu import TorchSight

    ours = [vectors_of(look_at(film, [25, 85], device="cpu")), encode_texts(["a ship"], "cpu")]
    folder = hub.cached_folder(MODEL, ["model.safetensors"])
    model, tokens = TorchSight(folder, "cpu"), np.ones(64, int)
    ids = Tokenizer.from_file(str(folder / "tokenizer.json")).encode("a ship").ids
    tokens[: len(ids)] = ids
    pixels = [pixels for _, pixels in squares(film, [25, 85], 224, 0.0)]
    exact = unit(np.array([*model.pictures(pixels), *model.texts([tokens])]))
    assert (np.vstack(ours) * exact).sum(axis=1).min() > 0.98


def test_evaluate_footage_scores_each_way_of_making_a_recap(film, plot, storycut, tmp_path):
    spans = [[[start, start + SHOT]] for start in PLOT.values()]
    labels = {"titles": [TITLES, CREDITS], "moments": [{"spans": each} for each in spans]}
    (tmp_path / "moments.json").write_text(json.dumps(labels))
    (tmp_path / "sentences.json").write_text(json.dumps(labels["moments"]))
    (tmp_path / "film.mp4").write_bytes(film.read_bytes())
    plot.rename(tmp_path / "outline.txt")
    result = storycut("evaluate", "footage", tmp_path, "--duration", "0:40", "--json")
    alone, outline, narrated = json.loads(result.stdout)["rows"].values()
    assert outline["moments"] == 4 and outline["inside_percent"] > alone["inside_percent"]
    assert (narrated["sentences"], narrated["right_picture_percent"]) == (4, 100)
    assert alone["titles_seconds"] < 1
