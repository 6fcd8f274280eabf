import json
from dataclasses import replace

import numpy as np
import pytest

from storycut.engine.models.catalogue import FILES
from storycut.engine.models.summer import predict_story
from storycut.engine.models.weights import load_weights
from storycut.engine.pipeline import summarize
from storycut.engine.project import save_project
from storycut.engine.recap import ExportOptions, Request
from storycut.engine.screenplay import read_screenplay
from storycut.engine.sources import Sources
from storycut.engine.training import paper
from tests.engine.training import corpora


@pytest.fixture(autouse=True)
def few_epochs(monkeypatch):
    monkeypatch.setattr(paper, "MOST_EPOCHS", 2)


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["rows"]


def test_evaluate_csi_gives_every_row_and_the_plot(storycut, tmp_path):
    corpus, plot = corpora.make_csi(tmp_path / "csi", episodes=3), tmp_path / "sweep.png"
    rows = rows_of(storycut("evaluate", "csi", corpus, "--json", "--plot", plot))
    assert sum("paper_f1" in row for row in rows.values()) == 16
    assert rows["default"]["f1"] > 80
    assert rows["shuffled"]["f1"] < 2 * rows["shuffled"]["chance_f1"]
    assert 0 <= rows["summer+P+R"]["coverage"] <= 100
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_shuffled_labels_teach_nothing(storycut, tmp_path):
    corpus = corpora.make_csi(tmp_path, episodes=5, shuffled=True)
    rows = rows_of(storycut("evaluate", "csi", corpus, "--only", "default", "--json"))
    assert list(rows) == ["default"]
    assert rows["default"]["f1"] < 55


def test_evaluate_on_films_and_soaps(storycut, tmp_path):
    rows = rows_of(storycut("evaluate", "tripod", corpora.make_tripod(tmp_path), "--json"))
    assert (rows["teacher"]["pa"], rows["teacher"]["d"]) == (100, 0)
    assert {"ta", "pa", "d", "f1"} <= set(rows["default"])
    films = corpora.make_films(tmp_path / "films", ["alpha", "beta"])
    rows = rows_of(storycut("evaluate", "films", films, tmp_path, "--only", "general", "--json"))
    assert rows["general"]["f1"] > 0
    soaps = corpora.make_summscreen(tmp_path / "soaps")
    rows = rows_of(storycut("evaluate", "summscreen", soaps, "--json"))
    ours, longest = rows["default"], rows["longest"]["f1"]
    assert longest > 0 and ours["f1_gain"] == pytest.approx(ours["f1"] - longest, abs=0.02)


def test_train_summer_repeats_from_a_seed(storycut, tmp_path):
    folders = [
        corpora.make_csi(tmp_path / "csi", episodes=2),
        corpora.make_summscreen(tmp_path / "soaps"),
        corpora.make_tripod(tmp_path / "tripod"),
        corpora.make_films(tmp_path / "films", ["alpha", "beta", "gamma", "four_the"]),
        corpora.make_events(tmp_path / "events", ["alpha", "beta", "four_the"]),
    ]
    for run in "ab":
        result = storycut("train", "summer", *folders, "-o", tmp_path / run)
        assert result.exit_code == 0, result.stderr
    (script := tmp_path / "new.fountain").write_text(corpora.fountain(corpora.film_lines("new")))
    stories = {}
    for name, shipped in FILES.items():
        path = tmp_path / "a" / shipped.name
        assert path.read_bytes() == (tmp_path / "b" / shipped.name).read_bytes()
        stories[name] = predict_story(read_screenplay(script), str(path))
    # "beta" is kept for the test, and "four_the" is one of TRIPOD's test films.
    record = load_weights(tmp_path / "a" / FILES["general"].name, "Summer").data
    assert record.startswith("3 TRIPOD films, 2 other films, 4 SummScreen episodes")
    assert "the events of 1 films" in record
    assert list(stories["general"].turning_points) == corpora.PLOT_SCENES
    assert stories["default"].curves == stories["general"].curves


def write_episode(folder, number):
    """Labels the scenes about the weather, which no shipped model would choose."""
    weather = sorted(np.random.default_rng(number).permutation(10)[:3].tolist())
    lines = ["I think it will rain." if at in weather else "You killed him!" for at in range(10)]
    (folder / f"{number}.fountain").write_text(corpora.fountain(lines))
    labels = "# key scenes\r\n{}, {}\r\n{}: weather  # rain\r\n".format(*weather)
    (folder / f"{number}.labels").write_text(labels, encoding="utf-8-sig", newline="")
    return weather


def test_train_custom_learns_the_users_taste(storycut, tmp_path):
    (folder := tmp_path / "episodes").mkdir()
    for number in range(4):
        write_episode(folder, number)
    model = tmp_path / "mine.safetensors"
    assert "F1 on your episodes" in storycut("train", "custom", folder, "-o", model).stderr
    weather = write_episode(tmp_path, 9)
    result = storycut(
        "summarize", tmp_path / "9.fountain", "--model", model, "--scenes", 3, "--json"
    )
    assert [s["index"] for s in json.loads(result.stdout)["scenes"] if s["selected"]] == weather


def test_train_custom_learns_from_saved_projects(storycut, tmp_path):
    (folder := tmp_path / "projects").mkdir()
    for number in range(3):
        weather = write_episode(tmp_path, number)
        script = tmp_path / f"{number}.fountain"
        recap = summarize([Sources(script)], Request(), ExportOptions())
        save_project(folder / f"{number}.storycut", replace(recap, untimed=tuple(weather)))
        script.unlink()
    model = tmp_path / "mine.safetensors"
    assert storycut("train", "custom", folder, folder / "0.storycut", "-o", model).exit_code == 0
    assert "3 of the user's episodes" in load_weights(model, "Summer").data
    weather = write_episode(tmp_path, 9)
    scores = predict_story(read_screenplay(tmp_path / "9.fountain"), str(model)).scores
    assert sorted(np.argsort(scores)[-3:]) == weather


@pytest.mark.parametrize(
    ("labels", "cause"),
    [("3\n10", "line 2 names scene 10"), ("three", "line 1 is not"), ("# none", "must name some")],
)
def test_bad_labels_are_explained(storycut, tmp_path, labels, cause):
    write_episode(tmp_path, 0)
    (tmp_path / "0.labels").write_text(labels)
    result = storycut("train", "custom", tmp_path, "-o", tmp_path / "mine.safetensors")
    assert result.exit_code == 1
    assert f"0.labels: {cause}" in result.stderr


@pytest.mark.parametrize("command", ["evaluate csi", "evaluate tripod", "train summer"])
def test_a_wrong_folder_is_named(storycut, tmp_path, command):
    result = storycut(*command.split(), tmp_path)
    assert result.exit_code == 1
    assert f"{tmp_path}: is not" in result.stderr
