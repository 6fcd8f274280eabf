"""Tiny invented corpora, laid out as the real ones are."""

import csv
import json
import random

from storycut.media.cue import Cue
from storycut.media.subtitles.writing import format_subtitles

CHATTER = [
    "is there any coffee left in the pot",
    "the traffic was slow on the bridge",
    "i think it will rain this weekend",
    "that is a nice coat you have",
    "we should order lunch for the office",
]
CLUES = ["i killed him with the knife", "she was poisoned and you did it"]
PLOT = [
    ("A letter brings news of an inheritance.", "This letter says that you inherit the farm."),
    ("They board a ship for Canada.", "The ship sails for Canada, so get on board."),
    ("A storm wrecks the mast.", "The storm has wrecked our mast!"),
    ("Pirates steal the gold.", "Those pirates are stealing the gold."),
    ("A wedding is held in the church.", "Welcome to the church for this wedding."),
]
PLOT_SCENES = [1, 4, 7, 10, 13]


def write_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def mystery(seed):
    """Ten scenes of two lines, and the three that hold a clue."""
    chance = random.Random(seed)
    key = chance.sample(range(10), 3)
    lines = [chance.choice(CLUES if at in key else CHATTER) for at in range(10)]
    return [[chance.choice(CHATTER), line] for line in lines], key


def make_csi(folder, episodes=4, shuffled=False):
    for number in range(episodes):
        scenes, key = mystery(number)
        key = mystery(number + 100)[1] if shuffled else key
        rows = [["scene_id", "scene_text", "in_summary", "aspects"]]
        for at, lines in enumerate(scenes):
            text = [" ( ANN walks into the room . )", *(f" [[Ann]] {line}" for line in lines)]
            rows.append([at, repr(text), int(at in key), "Motive" if at in key else "None"])
        write_table(folder / "scene_level_n_aspects" / f"s01e{number:02}.csv", rows)
    return folder


def film_lines(seed):
    chance = random.Random(seed)
    plot = dict(zip(PLOT_SCENES, (line for _, line in PLOT), strict=True))
    return [plot.get(at) or f"{chance.choice(CHATTER).capitalize()}." for at in range(15)]


def fountain(lines):
    scene = "INT. ROOM - DAY\n\nAnn walks into the room.\n\nANN\n{}\n\n"
    return "".join(scene.format(line) for line in lines)


def make_tripod(folder):
    points = ["tp1", "tp2", "tp3", "tp4", "tp5"]
    synopsis = " ".join(f"[STR_SENT] {sentence} [END_SENT]" for sentence, _ in PLOT)
    splits = {"train": ["One_0", "One_1", "Two_0", "Three_0"], "test": ["Four", "Mr. Five"]}
    tables = folder / "Synopses_and_annotations"
    for split, names in splits.items():
        rows = [["movie_name", "synopsis_segmented", *points]]
        rows += [[name, synopsis, *range(5)] for name in names]
        write_table(tables / f"TRIPOD_synopses_{split}.csv", rows)
    gold = [[name, *([at] for at in PLOT_SCENES)] for name in splits["test"]]
    write_table(tables / "TRIPOD_screenplays_test.csv", [["movie_name", *points], *gold])
    for name in ["One", "Two", "Three", "Four", "Mr Five"]:
        path = folder / "Screenplays_and_imdb_meta" / name / f"{name}_script.txt"
        path.parent.mkdir(parents=True)
        path.write_text(fountain(film_lines(name)))
    return folder


def make_summscreen(folder):
    folder.mkdir()
    for number in range(5):
        lines = [part for line in film_lines(number) for part in ("[SCENE_BREAK]", f"Ann: {line}")]
        summaries = {"recap": " ".join(sentence for sentence, _ in PLOT)}
        record = {"transcript": lines[1:], "summaries": summaries}
        (folder / f"{number}.json").write_text(json.dumps(record))
    return folder


def make_films(folder, names):
    for name in names:
        (film := folder / name).mkdir(parents=True)
        (film / "script.txt").write_text(fountain(film_lines(name)))
        (film / "synopsis.txt").write_text(" ".join(sentence for sentence, _ in PLOT))
    return folder


def make_events(folder, names):
    """Films with a script, subtitles and events: one line a scene, every ten seconds."""
    for film in make_films(folder, names).iterdir():
        cues = [Cue(10 * n, 10 * n + 4, line) for n, line in enumerate(film_lines(film.name))]
        (film / "subtitles.srt").write_text(format_subtitles(cues, ".srt"))
        events = [{"event": "", "passages": [[10 * at, 10 * at + 4]]} for at in PLOT_SCENES]
        (film / "events.json").write_text(json.dumps({"kind": "film", "events": events}))
    return folder
