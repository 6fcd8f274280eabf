"""No word or picture from past the spoiler limit is ever in the window."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF

from storycut.engine.episode import TURNING_POINT_NAMES
from storycut.engine.project import save_project
from storycut.engine.synopsis import Passage, Synopsis, SynopsisSentence
from storycut.gui import document
from storycut.gui.recovery import Leftover
from tests.gui.spoilers import TELLTALE, Lookout, write_story

LIMIT = 40
SYNOPSIS = Synopsis(
    (
        SynopsisSentence("The lamp goes dark.", (Passage(0, 1, 4, 0.8),)),
        SynopsisSentence("Zorblat confesses.", (Passage(4, 41, 49, 0.8),)),
    )
)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Eight scenes with a script, of which the last four are spoilers."""
    return write_story(tmp_path_factory.mktemp("film") / "The Lamp", 4, 4, script=True)


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    """The spoilers begin 20 seconds into the second episode."""
    folder = tmp_path_factory.mktemp("show")
    write_story(folder / "Lamp S01E01 - Dark", 2, 0)
    write_story(folder / "Lamp S01E02 - Coins", 2, 2, first=2)
    write_story(folder / "Lamp S01E03 - Zorblat Hangs", 0, 2)
    return folder


@pytest.fixture
def lookout(window):
    window.preferences.watching, window.preferences.recent = "", []
    return Lookout(window)


def pry(user, lookout):
    """Go wherever a curious viewer could, in the episode that is shown."""
    page, controller = user.window.editor, user.window.editor.controller
    player = controller.player
    page.setFocus()
    for pane in (page.scenes, page.synopsis, page.episodes, page.sound, page.titles, page.clips):
        if page.tabs.isTabVisible(page.tabs.indexOf(pane)):
            page.show_pane(pane)
            lookout.scroll_through(getattr(pane, "view", page.script.view))
            user.wait_for(lambda: not controller.stills.lane.jobs)
            lookout.look()
    user.click_row(page.clips.view, len(user.recap.clips) - 1)
    user.press("T")
    user.wait()
    lookout.look()
    user.press("Escape")
    lookout.typed = "zorblat"
    user.type(page.script.search, "zorblat\r")
    user.wait()
    lookout.look()
    page.script.search.clear()
    page.setFocus()
    pry_into_the_preview(user, lookout)
    user.click(page.strip, user.on_strip(page.strip.axis.total, "ruler"))
    for keys in (("End",), ("Right", "Right"), ("Ctrl+Shift+Right",), ("Shift+Left",)):
        user.press(*keys)
        user.wait()
        lookout.look()
    user.press("L", "L")
    user.wait_for(lambda: player.speed == 0)
    user.wait()
    lookout.look()


def pry_into_the_preview(user, lookout):
    """Put on all that draws from the video, with a still from past the limit, and look at it."""
    page, controller = user.window.editor, user.window.editor.controller
    cards = {"title_card": "The Lamp", "end_card": "The End", "title_still": 65.0}
    controller.set_options("Titles", dissolve=1.0, burn_subtitles=True, **cards)
    reel = user.wait_for_reel()
    user.press("F11")
    for time in (1.2, 2.6, reel.seconds - 2.6, reel.seconds - 1.2):
        controller.preview.play(0)
        controller.preview.seek(time)
        user.wait_for(lambda: not controller.player.playback.seeking)
        lookout.look()
    lookout.words |= {each.text for each in reel.overlays if TELLTALE.search(each.text)}
    page.theatre.close()
    user.wait()
    user.press("Escape", "Ctrl+Z")


def catch_up(user, path, time, episode=None):
    dialog = user.catch_up_on(path)
    if episode is not None:
        user.click_row(dialog.episodes, episode)
    user.type(dialog.time, time)
    user.click(dialog.go)
    user.wait()


def open_whole(user, film):
    """The film with no limit, but with a synopsis, and the playhead among the spoilers."""
    user.open(film)
    user.window.session.use_synopsis(SYNOPSIS)
    user.wait()
    user.click(user.window.editor.strip, user.on_strip(65, "ruler"))
    user.wait()


def test_a_film_shows_nothing_past_the_limit_from_the_first_moment(window, user, lookout, film):
    with lookout.watching():
        catch_up(user, film, "0:40")
        user.click(window.banners.shown["ready"].buttons["Play the Recap"])
        assert window.editor.controller.preview.speed == 1
        user.press("Escape")
        pry(user, lookout)
        assert window.editor.script.tally.text() == "None here"
    assert not lookout.found, lookout.words
    assert any("wet coins" in text for text in lookout.read)
    assert user.document.sources.script and user.spans[-1][1] <= LIMIT
    assert LIMIT - 0.3 < window.editor.controller.player.position < LIMIT
    assert not window.preferences.recent  # it would open the whole film

    strip, points = window.editor.strip, user.recap.episode().analysis.story.turning_points
    said = [strip.explain(QPointF(x, y)) for x in range(0, strip.width(), 6) for y in (9, 30)]
    hidden = [name for name, at in zip(TURNING_POINT_NAMES, points, strict=True) if at >= 4]
    assert hidden and not any(name in str(said) for name in hidden)


def test_a_show_shows_nothing_past_part_of_an_episode(window, user, lookout, show):
    page = window.editor
    with lookout.watching():
        catch_up(user, show, "0:20", episode=1)
        assert page.episodes.view.rows == ["S01E01", "S01E02"]
        page.controller.player.open("S01E02")
        pry(user, lookout)
        lookout.typed = "Zorblat"
        user.type(page.episodes.follow.lineEdit(), "Zorblat\r")
        user.wait()
        assert user.recap.request.follow is None
    assert not lookout.found, lookout.words
    assert page.episodes.follow.findText("Mara") > 0

    user.menu("File", "Episodes Watched")
    dialog = user.asked_how_far()
    assert (dialog.episodes.current, dialog.time.text()) == (1, "0:20")
    user.type(dialog.time, "\b")
    user.click(dialog.go)
    user.wait()
    assert user.recap.request.until_time is None and page.episodes.follow.findText("Zorblat") > 0


def test_a_previously_on_shows_nothing_of_the_episode_that_it_reads(user, lookout, tmp_path):
    write_story(tmp_path / "Lamp S01E01 - Dark", 4, 0)
    write_story(tmp_path / "Lamp S01E02 - Zorblat Hangs", 0, 4)
    with lookout.watching():
        dialog = user.catch_up_on(tmp_path)
        lookout.look()
        user.click(dialog.kind.buttons["before"])
        user.click(dialog.go)
        user.wait()
        pry(user, lookout)
    assert user.recap.request.before == "S01E02" and not lookout.found, lookout.words


def test_a_film_in_several_files_hides_the_later_ones(window, user, lookout, tmp_path):
    first = write_story(tmp_path / "Lamp CD1", 2, 0)
    write_story(tmp_path / "Lamp CD2", 2, 2, first=2)
    write_story(tmp_path / "Lamp CD3", 0, 2)
    page = window.editor
    with lookout.watching():
        catch_up(user, first, "0:40")
        for part in ("Part 3", "Part 2"):
            page.controller.player.open(part)
            user.wait()
            page.setFocus()
            user.press("Space", "End", "K")
            user.wait()
            lookout.look()
    assert not lookout.found, lookout.words
    user.press("Home", "Ctrl+Shift+Right")
    user.wait()
    user.choose(page.spoilers, "the playhead")
    user.wait()
    assert user.recap.request.until_time == pytest.approx(30, abs=0.1)


def test_a_search_of_the_picture_stops_at_the_limit(window, user, lookout, film):
    script = window.editor.script
    catch_up(user, film, "0:40")
    for is_limited in (True, False):
        assert ("stops where you did" in user.messages) == is_limited
        user.type(script.search, "a bright green screen")
        user.click(script.look)
        user.wait()
        assert (max(sight.time for sight in script.sights) < LIMIT) == is_limited
        user.choose(window.editor.spoilers, "the end")
        user.wait()


def test_a_limit_hides_what_was_open_and_holds_in_a_project(window, user, lookout, film, tmp_path):
    page = window.editor
    open_whole(user, film)
    user.find("confess")
    user.press("Return", "Return", "T")  # a cut by hand, with other passages on offer
    user.wait()
    page.synopsis.edit.trigger()
    page.script.search.clear()
    user.type(page.spoilers.lineEdit(), "0:40\r")
    with lookout.watching():
        lookout.look()
        page.synopsis.edit.trigger()
        assert "hides part of the synopsis" in user.status
        pry(user, lookout)

        save_project(project := tmp_path / "lamp.storycut", user.recap)
        user.open(project, "Don’t Save")
        pry(user, lookout)
        crashed = Leftover(shutil.copy(project, tmp_path / "copy.storycut"), None, None)
        window.files._recover(crashed)
        user.wait()
        assert user.document.modified

        (plot := tmp_path / "plot.txt").write_text(
            "The lamp goes dark and the ferry strikes the reef. Zorblat confesses to the murder."
        )
        page.open_synopsis(plot)
        user.wait()
        lookout.look()
    assert not lookout.found, lookout.words
    assert "The lamp goes dark." in str(lookout.read)

    user.type(page.spoilers.lineEdit(), "0:50\r")
    user.wait()
    lookout.look()
    assert "words" in lookout.found and len(page.scenes.view.rows) == 5


@pytest.mark.parametrize("kind", ["film", "show"])
def test_with_the_gate_off_the_same_search_finds_spoilers(
    user, lookout, kind, request, monkeypatch
):
    def whole(recap, episode, view_of=document.view_of):
        return view_of(replace(recap, request=replace(recap.request, until_time=None)), episode)

    monkeypatch.setattr(document, "view_of", whole)
    catch_up(user, request.getfixturevalue(kind), "0:20", episode=1 if kind == "show" else None)
    user.window.editor.controller.player.open(user.recap.episodes[-1].name)
    pry(user, lookout)
    assert lookout.found == {"words", "pictures"}


def test_a_film_needs_a_time_that_it_has(window, user, lookout, film):
    dialog = user.catch_up_on(film)
    for typed, advice in (("\b", "Type where"), ("soon", "Type where"), ("45", "only 1:20 long")):
        user.type(dialog.time, typed)
        user.click(dialog.go)
        assert dialog.isVisible() and advice in dialog.about.text()
    user.type(dialog.time, "1:10")
    assert "first 1 minute 10 seconds" in dialog.about.text()
    dialog.reject()
    assert user.document is None


def test_the_library_says_how_far(window, user, lookout, show, film, tmp_path):
    folder = shutil.copytree(show, tmp_path / "Lamp")
    resume = "<resume><position>20.7</position><total>80</total></resume>"
    states = ("<playcount>1</playcount>", resume, "<plot>Zorblat hangs.</plot>")
    for video, state in zip(sorted(folder.glob("*.mp4")), states, strict=True):
        video.with_suffix(".nfo").write_text(f"<episodedetails>{state}</episodedetails>")
    dialog = user.catch_up_on(folder)
    assert dialog.limits["through"] == "S01E02" and dialog.until == 20
    assert dialog.go.isEnabled()
    for row, until in ((1, 20), (0, None), (1, 20)):
        user.click_row(dialog.episodes, row)
        assert dialog.until == until
    lookout.look()
    assert not lookout.found
    dialog.reject()

    video = shutil.copy(film, tmp_path / film.name)
    video.with_suffix(".nfo").write_text(f"<movie>{resume}</movie>")
    window.preferences.watching = str(video)
    user.click(window.start.catch_up)
    dialog = user.asked_how_far()
    assert dialog.begun.video == video and dialog.until == 20
    dialog.reject()
