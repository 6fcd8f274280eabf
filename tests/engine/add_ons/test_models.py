"""Asking for, listing and removing models, against the stand-in hub."""

import time

import pytest
from filelock import FileLock

from storycut.base import cache
from storycut.base.errors import Cancelled, Declined, ModelUnavailable
from storycut.base.hub import MODELS as PINS
from storycut.base.hub import model_folder
from storycut.base.optional import Need
from storycut.base.progress import Progress, run_concurrently
from storycut.engine.add_ons import catalogue, managing
from storycut.engine.narration.voices import VOICES
from storycut.engine.worker import Worker
from tests.base.test_hub import MODEL as CONTENT
from tests.engine.add_ons.servers import MODEL, hub, models  # noqa: F401


def size_or_none(progress):
    """A cached stage that does without the model if it must, and leaves no trace of that."""

    def compute():
        try:
            folder = model_folder(MODEL.repo, MODEL.files, progress)
        except ModelUnavailable:
            return 0
        return (folder / "model.bin").stat().st_size

    return cache.remember("outer", int, lambda: cache.remember("inner", int, compute)) or None


def in_two_threads(progress):
    return run_concurrently(size_or_none, size_or_none, progress)


def state(progress):
    managing.MODELS = (MODEL,)
    return managing.list_add_ons(progress)[0].state


@pytest.fixture
def worker(models):  # noqa: F811
    with Worker() as worker:
        yield worker


def test_a_refusal_makes_no_request_holds_for_one_job_and_is_not_cached(worker, models):  # noqa: F811
    asked = []
    assert worker.run(in_two_threads, asker=lambda need: asked.append(need) or "no") == (None, None)
    assert (asked, models.requests) == ([Need(MODEL.repo, MODEL.files)], [])
    with pytest.raises(Declined, match="not today"):
        worker.run(managing.add, MODEL, asker=lambda need: "not today")

    progress = Progress()
    with pytest.raises(Cancelled):
        worker.run(size_or_none, progress=progress, asker=lambda need: progress.stop.set())
    assert models.requests == []

    assert worker.run(size_or_none, asker=lambda need: None) == len(CONTENT)
    worker.run(managing.add, MODEL, asker=pytest.fail)


def test_what_storycut_downloaded_is_removed_and_nothing_else(worker, models):  # noqa: F811
    assert worker.run(state) == "absent"
    worker.run(managing.add, MODEL)
    assert worker.run(state) == "added"
    theirs = models.file.with_name("other.bin")
    theirs.write_bytes(b"another program's")
    worker.run(managing.remove, MODEL)
    assert worker.run(state) == "absent"
    assert theirs.exists() and list(models.repo.glob("blobs/*")) == []

    worker.run(managing.add, MODEL)
    if models.file.is_symlink():
        older = models.repo / "snapshots" / ("c" * 40) / "model.bin"
        older.parent.mkdir()
        older.symlink_to(models.file.readlink())
        worker.run(managing.remove, MODEL)
        assert not models.file.exists() and older.read_bytes() == CONTENT


@pytest.mark.parametrize("sign", ["it was there", "downloaded anew", "asked for by a branch"])
def test_another_program_s_copy_is_used_but_never_removed(worker, models, sign):  # noqa: F811
    if sign == "it was there":
        models.file.parent.mkdir(parents=True)
        models.file.write_bytes(CONTENT)
        (models.repo / "refs").mkdir()
        (models.repo / "refs" / "main").write_text(models.file.parent.name)
    worker.run(managing.add, MODEL)
    if sign == "downloaded anew":
        models.file.write_bytes(CONTENT)
    elif sign == "asked for by a branch":
        (models.repo / "refs" / "v2").write_text(models.file.parent.name)
    worker.run(managing.remove, MODEL)
    assert (worker.run(state), models.file.read_bytes()) == ("shared", CONTENT)


def test_only_our_abandoned_part_is_tidied(worker, models, tmp_path):  # noqa: F811
    parts = [models.repo / "blobs" / f"{name}.1234.incomplete" for name in ("busy", "ours")]
    parts[0].parent.mkdir(parents=True)
    for part in parts:
        part.touch()
    worker.run(managing.tidy, MODEL, time.time() + 60)
    assert all(part.exists() for part in parts)
    with FileLock(tmp_path / "hub" / ".locks" / models.repo.name / "busy.lock"):
        worker.run(managing.tidy, MODEL, 0)
    assert [part.exists() for part in parts] == [True, False]


def test_every_model_is_offered_but_the_one_that_every_recap_needs():
    voice = VOICES["en_GB-cori-high"]
    offers = {repo: catalogue.offer_for(Need(repo, (voice.file,))) for repo in PINS}
    assert {repo.partition("/")[2] for repo in offers if not offers[repo]} == {"all-MiniLM-L6-v2"}
    assert offers[catalogue.VOICE_REPO].name == "Voice: English (GB), Cori"
    assert all(PINS[model.repo].weights in model.files for model in catalogue.MODELS)
