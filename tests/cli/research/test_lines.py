import csv
import json
import random
import shutil
from dataclasses import replace

import pytest

from storycut.engine.models.catalogue import own_weights
from storycut.engine.models.lines import score_cues
from storycut.engine.models.lines.backbones import ENGLISH, KIND
from storycut.engine.models.weights import load_weights
from storycut.media.cue import Cue
from storycut.media.subtitles.writing import format_subtitles

KEY_LINES = [
    "I poisoned your father's wine.",
    "Ben is your brother, Ada.",
    "We have to stop the bomb tonight.",
    "You are under arrest for murder.",
]
SMALL_TALK = [
    "Thanks very much, and I will see you at lunch tomorrow.",
    "It is nice weather for the time of year, is it not.",
    "Good morning to you, and would you care for some coffee.",
]


def write_rows(path, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def write_story(folder, seed, count=200):
    """An episode of small talk, with four events that are never the longest lines."""
    chance = random.Random(seed)
    cues = [Cue(10 + 6 * n, 14 + 6 * n, chance.choice(SMALL_TALK)) for n in range(count)]
    events = []
    for at, line in zip(sorted(chance.sample(range(count), 4)), KEY_LINES, strict=True):
        cues[at] = replace(cues[at], text=line)
        events.append({"event": line, "passages": [[cues[at].start, cues[at].end]]})
    folder.mkdir(parents=True)
    (folder / "subtitles.srt").write_text(format_subtitles(cues, ".srt"))
    (folder / "events.json").write_text(json.dumps({"kind": "episode", "events": events}))
    return [event["passages"][0] for event in events]


@pytest.fixture(scope="module")
def csi(tmp_path_factory):
    """In CSI's layout. The key lines are never first, and never the longest."""
    folder, chance = tmp_path_factory.mktemp("csi"), random.Random(0)
    scenes, sentences = [("scene_id", "scene_text", "in_summary", "aspects")], [("in_summary",)]
    for scene, key in enumerate(KEY_LINES):
        lines = [chance.choice(SMALL_TALK) for _ in range(7)]
        lines[3:3] = [key]
        text = [f"[[{('Ada', 'Ben')[n % 2]}]] {line}" for n, line in enumerate(lines)]
        scenes.append((scene, repr(text), 1, "Motive"))
        sentences += [(int(line == key),) for line in lines]
    write_rows(folder / "scene_level_n_aspects" / "e.csv", scenes)
    write_rows(folder / "sentence_level" / "e.csv", sentences)
    return folder


def test_training_is_reproducible_and_its_weights_score_cues(storycut, tmp_path):
    for seed in range(2):
        quotes = write_story(tmp_path / "events" / f"story{seed}", seed, count=24)
    show = tmp_path / "series" / "mill"
    show.mkdir(parents=True)
    shutil.copy(tmp_path / "events" / "story1" / "subtitles.srt", show / "Mill S01E01.srt")
    recap = {"span": [0, 30], "quotes": [["S01E01", *quote] for quote in quotes]}
    (show / "recaps.json").write_text(json.dumps({"S01E02": recap}))
    for name in "ab":
        options = "--series", show.parent, "--epochs", 1, "--device", "cpu", "-o", tmp_path / name
        assert storycut("train", "lines", tmp_path / "events", *options).exit_code == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert load_weights(tmp_path / "a", KIND).data.endswith("editors' quotes from 1 episodes")
    with own_weights({"lines": tmp_path / "a"}):
        scores, _ = score_cues([Cue(0, 2, "Run.")], ENGLISH, "cpu")
    assert len(scores) == 1


def test_recaps_tell_more_events_than_the_baselines(storycut, tmp_path):
    for seed in range(2):
        write_story(tmp_path / f"story{seed}", seed)
    rows = json.loads(storycut("evaluate", "events", tmp_path, "--json").stdout)["rows"]
    assert rows.pop("episodes: subtitles") == {"stories": 2, "told": 100, "standard_error": 0}
    for name in ("scenes", "longest-scenes"):  # six of about 28 scenes cannot hold every event
        assert rows.pop(f"episodes: {name}")["told"] < 100
    assert [*rows] == ["episodes: random", "episodes: even", "episodes: longest"]
    assert all(row["told"] < 30 for row in rows.values())


def test_recaps_have_more_of_csis_key_sentences_than_the_baselines(storycut, csi):
    result = storycut("evaluate", "lines", csi, "--duration", "0:15", "--json")
    rows = json.loads(result.stdout)["rows"]
    assert rows["default"]["f1"] > 80 > max(rows["first"]["f1"], rows["longest"]["f1"])


def test_wrong_arguments_are_explained(storycut, csi, tmp_path):
    assert "is not the CSI corpus" in storycut("evaluate", "lines", tmp_path).stderr
    assert "there is no row best" in storycut("evaluate", "lines", csi, "--only", "best").stderr
    assert "no folders with events.json" in storycut("evaluate", "events", tmp_path).stderr
    write_story(tmp_path / "story", 0)
    assert "too few stories" in storycut("train", "lines", tmp_path, "-o", tmp_path / "a").stderr
    (tmp_path / "story" / "events.json").write_text('{"kind": "play"}')
    assert "events.json: cannot be read" in storycut("evaluate", "events", tmp_path).stderr
