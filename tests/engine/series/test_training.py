import json

from tests.engine.series.shows import lines_of, write_episode


def write_corpus(folder):
    """Its editors always quote the same place in the last episode."""
    folder.mkdir()
    for seed, show in enumerate(("north", "south")):
        recaps = {}
        for number in range(1, 9):
            write_episode(folder / show, f"S01E0{number}", lines_of(number, 60, seed))
            quotes = [[f"S01E0{number - 1}", cue.start, cue.end] for cue in lines_of(1, 60)[:6]]
            recaps[f"S01E0{number}"] = {"span": [0, 1], "quotes": quotes}
        (folder / show / "recaps.json").write_text(json.dumps(recaps))
    return folder


def test_trained_weights_find_the_editors_lines(storycut, tmp_path):
    corpus, weights = write_corpus(tmp_path / "corpus"), tmp_path / "series.safetensors"
    assert storycut("train", "series", corpus, "-o", weights).exit_code == 0
    result = storycut("evaluate", "series", corpus / "north", "--weights", weights, "--json")
    rows = json.loads(result.stdout)["rows"]
    assert rows["series"]["recaps"] == 6
    assert rows["ending"]["lines %"] == 0
    assert rows["series"]["lines %"] > 90 > rows["random"]["lines %"]


def test_trained_weights_find_what_a_returning_viewer_must_know(storycut, tmp_path):
    show, weights = tmp_path / "north", tmp_path / "so-far.safetensors"
    names = ["S01E01", "S01E02", "S01E03"]
    for number, name in enumerate(names, 1):
        write_episode(show, name, lines_of(number, 150))
    cue = lines_of(1, 150)[-1]
    events = [{"passages": [[name, cue.start, cue.end]], "premise": True} for name in names]
    (show / "so-far.json").write_text(json.dumps({"episodes": names, "events": events}))
    assert storycut("train", "so-far", show, "-o", weights).exit_code == 0
    result = storycut("evaluate", "so-far", show, "--weights", weights, "--json")
    row = json.loads(result.stdout)["rows"]["series"]
    assert (row["told"], row["premise"], row["shows"]) == (100, 100, 1)

    (show / "so-far.json").write_text(json.dumps({"episodes": ["S01E09"], "events": events}))
    assert "names S01E09, which the folder lacks" in storycut("evaluate", "so-far", show).stderr
