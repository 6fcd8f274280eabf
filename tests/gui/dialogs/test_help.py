from PySide6.QtCore import QUrl

from storycut.engine.episode import TURNING_POINT_MEANINGS
from storycut.gui.dialogs import help
from storycut.resources import MANUAL


def opened(user, name, kind):
    user.menu("Help", name)
    return next(one for one in user.window.findChildren(kind) if one.isVisible())


def test_the_manual_has_every_page_and_follows_its_links(user):
    manual = opened(user, "Manual", help.Manual)
    assert manual.contents.count() == len(list(MANUAL.glob("*.md")))
    assert manual.page.toPlainText().startswith("Start here")
    titles = [manual.contents.item(row).text() for row in range(manual.contents.count())]
    tour = ["Start here", "Recap a film and mend it", "The window", "Architecture"]
    assert [title for title in titles if title in tour] == tour
    picture = manual.page.loadResource(2, QUrl("images/start.png"))
    assert 0 < picture.width() < manual.page.width()
    manual.page.anchorClicked.emit(QUrl("footage.md#searching-the-picture"))
    assert "Searching the picture" in manual.page.toPlainText()
    assert manual.page.verticalScrollBar().value() > 0
    manual.close()


def test_the_keys_the_turning_points_and_the_installation_are_told(user):
    keys = opened(user, "Keys", help.Keys)
    lines = keys.page.toPlainText().splitlines()
    for name, key in (("Split at the Playhead", "S"), ("Put Selected Lines In or Out", "Enter")):
        assert lines[lines.index(name) + 1] == key
    points = opened(user, "Turning Points", help.TurningPoints)
    assert all(meaning in points.page.toPlainText() for meaning in TURNING_POINT_MEANINGS)
    doctor = opened(user, "This Installation", help.Installation)
    user.wait_for(doctor.text.toPlainText)
    assert "libx264" in doctor.text.toPlainText()
    for window in (keys, points, doctor):
        window.close()
