import json

from tests.engine.editnet.texts import ARTICLE


def test_json_has_a_line_for_each_document_and_a_bad_one_stops_no_other(storycut, tmp_path):
    for name, text in {"a.txt": ARTICLE, "empty.txt": "", "b.md": "It rained."}.items():
        (tmp_path / name).write_text(text)
    result = storycut(
        "text", tmp_path / "a.txt", tmp_path / "empty.txt", tmp_path / "b.md", "--json"
    )
    first, second = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert "empty.txt: the file is empty" in result.stderr
    assert (second["file"], second["summary"]) == (str(tmp_path / "b.md"), ["It rained."])
    assert first["summary"] == [d["text"] for d in first["decisions"] if d["action"] != "reject"]
    assert all(decision["sentence"] in ARTICLE for decision in first["decisions"])


def test_the_summary_is_saved_but_never_over_the_document(storycut, tmp_path):
    document = tmp_path / "a.txt"
    document.write_text(ARTICLE)
    result = storycut("text", document, "-n", 2, "-o", tmp_path / "short.txt")
    assert len(result.stdout.splitlines()) == 2
    assert (tmp_path / "short.txt").read_text() == result.stdout
    assert storycut("text", document, "-o", document).exit_code == 1
    assert document.read_text() == ARTICLE
