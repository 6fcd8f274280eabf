import pytest
from hypothesis import given
from hypothesis import strategies as st

from storycut.engine.library import list_shows
from storycut.engine.library.nfo import Nfo, read_nfo
from tests.engine.library.nfos import DECLARATION, record, write_nfo

FIRST = record(title="Ebb", season=1, episode=12, plot="Zoë leaves.", playcount=1)
SECOND = record(title="Flow", season=1, episode=13, plot="Ben stays.", playcount=0, resume=1500.5)
EBB = Nfo("Ebb", "", 1, (12,), "Zoë leaves.", True)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("nfo") / "a.nfo"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_nfo(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        DECLARATION + FIRST,
        (DECLARATION + FIRST).replace("\n", "\r\n").encode("utf-8-sig"),
        FIRST.encode("utf-16"),
        FIRST + "https://example.org/episode?id=1&lang=en",
        FIRST.replace("Zoë leaves.", "<![CDATA[<p>[B]Zo&euml;[/B] leaves.</p>]]>"),
        FIRST.replace("Zoë", "Zo&euml;").replace("<title>", "<!-- a remark --><title>"),
        FIRST.replace("<title>", "<actor><title>Dr</title><episode>3</episode></actor><title>"),
        FIRST.replace("plot>", "outline>").replace("Zoë ", "Zoë\xa0"),
    ],
)
def test_one_record_however_it_is_saved(read, content):
    assert read(content) == EBB


def test_text_keeps_its_ampersands(read):
    for plot in ("Ada & Ben row.", "Ada &amp; Ben row.", "<![CDATA[Ada & Ben row.]]>"):
        assert read(record(plot=plot)).plot == "Ada & Ben row."


def test_a_double_episode(read):
    both = Nfo("Ebb / Flow", "", 1, (12, 13), "Zoë leaves.\n\nBen stays.", False, 1500.5)
    assert read(DECLARATION + SECOND + DECLARATION + FIRST) == both
    assert read(f"<multiepisodenfo>{FIRST}{SECOND}</multiepisodenfo>") == both
    assert read(record(season=1, episode=12, episodenumberend=14)).numbers == (12, 13, 14)


@pytest.mark.parametrize(
    "content",
    ["", "https://example.org/title/1", "░▒▓█ <GROUP> █▓▒░\n".encode("cp437") * 40, bytes(999)],
)
def test_junk_says_nothing(read, content):
    assert read(content) is None


def test_values_that_make_no_sense_are_left_out(read):
    fields = {"season": -1, "episode": "²", "playcount": "many", "episodenumberend": 10**8}
    assert read(record(**fields, resume=float("nan"))) == Nfo()


def test_a_record_that_is_cut_short_says_nothing(read):
    assert not any(read(FIRST[:end]) for end in range(0, len(FIRST) - 1, 5))


@given(st.integers(0, len(FIRST)), st.integers(0, 9), st.binary(max_size=9))
def test_damage_never_raises(read, start, length, noise):
    whole = FIRST.encode()
    found = read(whole[:start] + noise + whole[start + length :])
    assert found is None or isinstance(found, Nfo)


def shows_of(folder, files):
    for name, fields in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"video")
        if fields:
            write_nfo(folder / name, **fields)
    return list_shows(folder)


def placed(show):
    return {episode.name: episode.sources.video.stem for episode in show.episodes}


def test_a_file_with_no_number_is_placed_by_its_nfo(tmp_path):
    files = {
        "Folder/Ebb.mkv": {"season": 1, "episode": 2, "episodenumberend": 3},
        "Folder/Slack.mkv": {"season": 1, "episode": 1},
        "Folder/Yule.mkv": {"season": 0, "episode": 1},
        "Folder/Stray.mkv": None,
    }
    show = shows_of(tmp_path, files).show()
    assert placed(show) == {"S01E01": "Slack", "S01E02-E03": "Ebb"}
    assert {file.path.stem for file in show.left_out} == {"Yule", "Stray"}


def test_an_nfo_fills_a_gap_and_moves_no_named_episode(tmp_path):
    files = {
        "Folder/Quay S01E02.mkv": {"season": 1, "episode": 9},
        "Folder/Pilot.mkv": {"season": 1, "episode": 1},
        "Folder/Rival.mkv": {"season": 1, "episode": 2},
        "Folder/Foreign.mkv": {"season": 1, "episode": 3, "showtitle": "Weir"},
    }
    assert placed(shows_of(tmp_path, files).show()) == {"S01E01": "Pilot", "S01E02": "Quay S01E02"}


def test_a_show_takes_its_title_and_still_answers_to_its_files_name(tmp_path):
    shows_of(tmp_path, {"A/Season 1/qy S01E01.mkv": None, "B/Weir S01E01.mkv": None})
    write_nfo(tmp_path / "A/tvshow", "tvshow", title="Quay: Tides &amp; Time")
    found = list_shows(tmp_path)
    assert found.show("qy").name == found.show("tides").name == "Quay: Tides & Time"
    write_nfo(tmp_path / "A/tvshow", "tvshow", title="Weir")
    assert [show.name for show in list_shows(tmp_path).shows] == ["qy", "Weir"]
