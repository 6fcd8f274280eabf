import pytest

from storycut.engine.library import Watched, list_shows, watched_in_film, watched_in_show
from tests.engine.library.nfos import write_nfo

STATES = {
    "S": {"playcount": 2},
    "R": {"playcount": 1, "resume": 90},  # being watched again
    "P": {"playcount": 0, "resume": 600},
    "J": {"playcount": 1, "watched": "false", "resume": 600},  # Jellyfin counts a start
    "U": {"playcount": 0, "resume": 0},
    "N": {"title": "No play count"},
}


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        ("SSUU", Watched("S01E02")),
        ("SRNN", Watched("S01E02")),
        ("SSPU", Watched("S01E03", 600)),
        ("SJUU", Watched("S01E02", 600)),
        ("PUUU", Watched("S01E01", 600)),
        ("SUUS", Watched("S01E01")),
        ("SPPU", Watched("S01E02", 600)),
        ("SPSU", Watched("S01E03")),
        ("UUSU", Watched("S01E03")),
        ("S-S-", Watched("S01E03")),
        ("SSSS", Watched("S01E04")),
        ("UUNN", None),
        ("----", None),
    ],
)
def test_how_far_a_show_is_watched(tmp_path, states, expected):
    for number, state in enumerate(states, 1):
        (tmp_path / f"Quay S01E0{number}.en.srt").write_text("words")
        if state in STATES:
            write_nfo(tmp_path / f"Quay S01E0{number}.mkv", **STATES[state])
    assert watched_in_show(list_shows(tmp_path).show()) == expected


@pytest.mark.parametrize(
    ("videos", "nfo", "is_its_own"),
    [
        (["Weir.mkv", "Other.mkv"], "Weir.nfo", True),
        (["Weir.mkv", "Weir-trailer.mkv"], "movie.nfo", True),
        (["Weir (2030) - 720p.mkv", "Weir (2030) - 2160p.mkv"], "movie.nfo", True),
        (["Weir.mkv", "Other.mkv"], "movie.nfo", False),
        (["Weir CD2.avi", "Weir CD1.avi"], "Weir.nfo", True),
        (["VIDEO_TS/VTS_01_1.VOB"], "VIDEO_TS/VIDEO_TS.nfo", True),
    ],
)
def test_a_film_is_watched_as_far_as_its_own_nfo_says(tmp_path, videos, nfo, is_its_own):
    paths = [tmp_path / "Weir (2030)" / name for name in videos]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"video")
    for state, expected in (("J", Watched(until=600)), ("R", Watched()), ("U", None)):
        write_nfo(tmp_path / "Weir (2030)" / nfo, "movie", **STATES[state])
        assert watched_in_film(paths[0]) == (expected if is_its_own else None)
