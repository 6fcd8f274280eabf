import json

import pytest

from tests.engine.editnet.texts import ARTICLE, TOPICS

HIGHLIGHTS = ["A flood closed the Marlow bridge.", "The repairs are expected to cost $4 million."]


@pytest.fixture
def corpus(tmp_path):
    short = ARTICLE.split("\n\n")[1] + " Nobody was hurt. " + HIGHLIGHTS[1]
    for split, topics in {"train": TOPICS, "validation": TOPICS[:4], "test": TOPICS[:2]}.items():
        lines = [{"article": short.replace("town", t), "highlights": HIGHLIGHTS} for t in topics]
        (tmp_path / f"{split}.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path


def test_training_repeats_from_its_seed_without_the_test_set(storycut, corpus):
    (corpus / "test.jsonl").unlink()
    for name in ("a", "b"):
        assert storycut("train", "editnet", corpus, "-o", corpus / name).exit_code == 0
    assert (corpus / "a").read_bytes() == (corpus / "b").read_bytes()
    (corpus / "a.txt").write_text(ARTICLE)
    result = storycut("text", corpus / "a.txt", "--weights", corpus / "a", "-n", 3)
    assert len(result.stdout.splitlines()) == 3


def test_the_default_row_is_what_the_text_command_writes(storycut, corpus):
    (corpus / "a.txt").write_text(ARTICLE)
    summary = storycut("text", corpus / "a.txt").stdout
    (corpus / "test.jsonl").write_text(json.dumps({"article": ARTICLE, "highlights": summary}))
    rows = json.loads(storycut("evaluate", "cnndm", corpus, "--json").stdout)["rows"]
    assert rows["default"]["rouge2"] == 100
    assert rows["default minus lead-3"]["rouge2"] == pytest.approx(100 - rows["lead-3"]["rouge2"])
    assert rows["extractor"]["extract"] == 100


def test_a_bad_line_or_row_is_named(storycut, corpus):
    assert "choose from lead-3" in storycut("evaluate", "cnndm", corpus, "--only", "x").stderr
    with (corpus / "test.jsonl").open("a") as file:
        file.write('\n{"article": 3}')
    assert "test.jsonl: line 3" in storycut("evaluate", "cnndm", corpus).stderr
