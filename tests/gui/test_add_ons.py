"""The offer and the list in Preferences, with a stand-in for the hub."""

import logging
import threading

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from storycut.engine.add_ons import card, catalogue, managing
from storycut.gui import offers
from storycut.gui.dialogs import add_on_list
from storycut.gui.dialogs.offer import OfferDialog
from storycut.gui.preferences import Preferences
from tests.base.test_hub import MODEL as CONTENT
from tests.engine.add_ons.servers import MODEL, hub, models  # noqa: F401
from tests.engine.add_ons.test_models import size_or_none


@pytest.fixture
def window(open_window, models, monkeypatch):  # noqa: F811
    monkeypatch.setattr(catalogue, "MODELS", (*catalogue.MODELS, MODEL))
    window = open_window()
    yield window
    window.close()


@pytest.fixture
def user(user):
    user.accepts_offers = False
    return user


def offer(user):
    user.wait_for(lambda: isinstance(QApplication.activeModalWidget(), OfferDialog))
    return QApplication.activeModalWidget()


def start_job(user, **options):
    results = []
    user.window.session.models.start(size_or_none, done=results.append, **options)
    return results


def result(user, results):
    user.wait_for(lambda: results)
    return results[0]


def test_a_download_can_be_cancelled_can_fail_and_can_be_tried_again(user, models):  # noqa: F811
    stalled, over = threading.Event(), threading.Event()
    models.stall = lambda: (stalled.set(), over.wait())
    try:
        results, dialog = start_job(user), offer(user)
        assert models.requests == []
        user.click(dialog.download)
        user.wait_for(lambda: stalled.is_set() and dialog.progress.bar.isVisible())
        user.click(dialog.decline)
        assert result(user, results) is None
        user.wait_for(lambda: not user.window.session.add_ons.downloads)
        user.wait_for(lambda: not any(models.repo.glob("blobs/*")))
    finally:
        over.set()

    commits, models.commits, models.refusal, models.stall = models.commits, {}, 403, None
    results, dialog = start_job(user), offer(user)
    user.click(dialog.download)
    user.wait_for(lambda: "403" in dialog.progress.problem.text())
    assert (dialog.download.text(), results) == ("Try Again", [])
    models.commits = commits
    user.click(dialog.download)
    assert result(user, results) == len(CONTENT)
    assert QApplication.activeModalWidget() is None


def test_not_now_quiets_the_preview_and_never_quiets_everything(user, models):  # noqa: F811
    results = start_job(user, by_itself=True)
    user.click(offer(user).decline)
    assert result(user, results) is None
    assert result(user, start_job(user, by_itself=True)) is None
    assert Preferences.load().declined == []

    results, dialog = start_job(user), offer(user)
    user.tick(dialog.never)
    user.click(dialog.decline)
    assert result(user, start_job(user)) is None
    assert (Preferences.load().declined, models.requests) == ([MODEL.key], [])


def test_a_declined_document_says_where_its_model_is(user, tmp_path):
    article = tmp_path / "article.txt"
    article.write_text(" ".join(f"The harbour had {n} boats in it that day." for n in range(30)))
    user.window.open([article])
    dialog = offer(user)
    assert dialog.add_on.name == "Documents"
    user.click(dialog.decline)
    user.wait_for(lambda: not user.window.session.busy)
    said = [label.text() for label in user.window.findChildren(QLabel) if label.isVisible()]
    assert any("“Documents” (245 MB). You can download it in Preferences" in text for text in said)


def listing(progress):
    managing.MODELS = (MODEL,)
    return managing.list_add_ons(progress)


def test_preferences_adds_and_removes(user, window, models, monkeypatch):  # noqa: F811
    monkeypatch.setattr(add_on_list, "list_add_ons", listing)
    window.preferences.declined.append(MODEL.key)
    user.menu("Edit", "Preferences")
    dialog = QApplication.activeModalWidget()
    user.click(dialog.pages.buttons["add-ons"])

    def press(text):
        user.wait_for(lambda: dialog.add_ons.rows and button().isVisible())
        user.wait_for(lambda: button().text() == text and button().isVisible())
        user.click(button())

    def button():
        return dialog.add_ons.rows[MODEL.key].button

    press("Download")
    user.will_reply("Remove")
    press("Remove")
    assert Preferences.load().declined == []
    user.wait_for(lambda: button().text() == "Download")
    assert not any(models.repo.glob("blobs/*"))

    press("Download")
    dialog.accept()
    user.wait_for(lambda: not window.session.add_ons.downloads)
    assert user.status == "Added “Made up”."
    assert models.file.read_bytes() == CONTENT


def a_card(progress):
    return card.support_by("2.13.0", "cu130")


def test_support_for_a_card_is_offered_once(user, window, open_window, monkeypatch):
    monkeypatch.setattr(offers, "has_gpu_driver", lambda: True)
    monkeypatch.setattr(managing, "card_offer", a_card)
    logging.getLogger("storycut").warning("The GPU cannot be used, so the CPU is.")
    user.wait_for(lambda: "3.0 GB" in user.messages)
    assert list(window.banners.shown) == ["card"]
    later = open_window()
    monkeypatch.setattr(later.session.add_ons, "run", pytest.fail)
    later.offers.consider_card()
    later.close()
