import shutil
from xml.etree import ElementTree

import pytest

from storycut import StorycutError, batch
from storycut.engine.batch.specials import specials_of
from storycut.engine.library import list_shows
from storycut.media.titles import title_tag
from tests.engine.library.nfos import write_nfo
from tests.engine.series.shows import talking_video

SEASON = "Weir/Season 1"


def run(folder, server="kodi", **options):
    statuses = batch(folder, folder, previously=True, server=server, duration=8, **options)
    return [status.state for status in statuses]


def contents(folder):
    return {path.name: path.read_bytes() for path in (folder / SEASON).iterdir()}


def test_specials_replace_our_extras_and_spare_the_users_files(tmp_path):
    for number in (1, 2, 3):
        video = talking_video(tmp_path / SEASON / f"Weir S01E0{number}.mp4", number)
        write_nfo(video, season=1, episode=number, playcount=0)
    write_nfo(tmp_path / "Weir/tvshow", "tvshow", title="Weir &amp; &lt;Sons&gt;")
    own = contents(tmp_path)
    assert "--server" in batch(tmp_path, tmp_path, previously=True, duration=8)[1].message
    edited = tmp_path / SEASON / "Weir S01E02-Previously on-featurette.mp4"
    edited.write_bytes(own.setdefault(edited.name, edited.read_bytes() + b"mine"))

    assert run(tmp_path) == ["skipped", "done", "done"]
    stems = [f"Weir S00E110{number} - Previously on" for number in (2, 3)]
    made = {stem + suffix for stem in stems for suffix in (".mp4", ".nfo")}
    assert contents(tmp_path).keys() - own.keys() == made
    assert contents(tmp_path).items() >= own.items()
    video, nfo = (tmp_path / SEASON / (stems[1] + suffix) for suffix in (".mp4", ".nfo"))
    tags = {element.tag: element.text for element in ElementTree.parse(nfo).getroot()}
    assert tags["title"] == "Previously on Weir & <Sons> (before S01E03)"
    assert title_tag(video) == "Weir & <Sons>, before S01E03 (recap)"
    assert (tags["season"], tags["episode"]) == ("0", "1103")
    assert (tags["displayseason"], tags["displayepisode"]) == ("1", "3")
    assert (tags["airsbefore_season"], tags["airsbefore_episode"]) == ("1", "3")

    nfo.write_text(nfo.read_text().replace("<plot>", "<playcount>1</playcount><plot>"))
    before = contents(tmp_path)
    assert run(tmp_path, "jellyfin") == ["skipped", "unchanged", "unchanged"]
    assert contents(tmp_path) == before

    moved = shutil.copytree(
        tmp_path / "Weir", tmp_path.with_name(f"{tmp_path.name}-moved") / "Weir"
    )
    assert [each.name[-1] for each in list_shows(moved).show().episodes] == ["1", "2", "3"]
    assert run(moved.parent) == ["skipped"] * 3  # with no record, they are the user's
    assert contents(moved.parent) == before

    talking_video(tmp_path / "Weir/Specials/Weir S00E1102.mp4", 9)
    assert run(tmp_path) == ["skipped", "done", "unchanged", "skipped"]
    renumbered = {name.replace("1102", "1000") for name in made}
    assert contents(tmp_path).keys() - own.keys() == renumbered


def test_numbers_are_distinct_and_no_real_specials(tmp_path):
    codes = ("S01E01", "S01E02E03", "S01E101", "S02E01", "S2024E07", "S00E1000", "S00E05")
    for code in codes:
        (tmp_path / f"Weir {code}.mkv").write_bytes(b"video")
    write_nfo(tmp_path / "Weir S00E05.mkv", season=0, episode=1102)
    specials = specials_of(list_shows(tmp_path).show()).values()
    assert [(each.number, each.season, each.episode) for each in specials] == [
        (1101, 1, 1),
        (1001, 1, 2),
        (1201, 1, 101),
        (1002, 2, 1),
        (3407, 2024, 7),
    ]


def test_a_dated_episode_gets_a_special_only_by_its_nfo(tmp_path):
    for day in (21, 22):
        (tmp_path / f"Weir 2024-11-{day}.mkv").write_bytes(b"video")
    write_nfo(tmp_path / "Weir 2024-11-22.mkv", season=4, episode=9)
    ((name, special),) = specials_of(list_shows(tmp_path).show()).items()
    assert (name, special.season, special.episode) == ("2024-11-22", 4, 9)


@pytest.mark.parametrize(
    "options", [{"previously": False}, {"server": "vlc"}, {"format": "json"}], ids=str
)
def test_a_server_is_refused_where_it_makes_no_sense(tmp_path, options):
    with pytest.raises(StorycutError, match="server"):
        batch(tmp_path, tmp_path, **{"previously": True, "server": "kodi"} | options)
