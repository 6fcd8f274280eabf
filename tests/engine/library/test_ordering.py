"""Every video gets a place or is named, and nothing whose place is in doubt is shown."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storycut import summarize_series
from storycut.base.errors import FileError, StorycutError
from storycut.engine.export import FORMATS
from storycut.engine.library import list_shows, plan_folder, show_of_files
from storycut.engine.library.shows import Reason
from storycut.media.subtitles.writing import format_subtitles
from tests.engine.series.shows import lines_of
from tests.videos import ffmpeg


def make(folder, *names):
    paths = [folder / (name if name.endswith(".srt") else f"{name}.mkv") for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"no picture")
    return paths


def places(show):
    """Each file's episode, or the reason that it has none."""
    found = {each.sources.paths[0]: each.name for each in show.episodes}
    return found | {file.path: file.reason.name for file in show.left_out}


LIBRARIES = {
    "parts after a title": {
        "Weir - s01e01 - Ice - pt1": "S01E01 part 1",
        "Weir - s01e01 - Ice - pt2": "S01E01 part 2",
        "Weir - s01e02 - Thaw Part One": "S01E02 part 1",
        "Weir - s01e02 - Thaw Part Two": "S01E02 part 2",
        "Weir - s01e03 - Flood (1 of 2)": "S01E03 part 1",
        "Weir - s01e03 - Flood (2 of 2)": "S01E03 part 2",
        "Weir - s01e06 - Fog (1)": "S01E06 part 1",
        "Weir - s01e06 - Fog (2)": "S01E06 part 2",
        "Weir - s01e07 - Hail [pt 1] [A1B2CCD2]": "S01E07 part 1",
        "Weir - s01e07 - Hail [pt 2] [0FFFFCD1]": "S01E07 part 2",
        "Weir - s01e04 - Mud Part 1": "S01E04",
        "Weir - s01e05 - Mud Part 2": "S01E05",
    },
    "decimals": {
        "Weir S01E01.1": "S01E01 part 1",
        "Weir S01E01.2": "S01E01 part 2",
        "Weir S01E02": "S01E02",
        "Weir S01E02.5": "SPECIAL",
    },
    "rivals": {
        "Weir S01E01 - Ice": "S01E01",
        "Weir S01E01 - A Making of Ice": "RIVAL",
        "Weir S01E02": "S01E02",
        "Weir S01E02 Cast Party": "RIVAL",
        "Weir S01E03 - Mud": "DOUBT",
        "Weir S01E03 - Rain": "DOUBT",
        "Weir S01E04 - Fog 1080p": "S01E04",
        "Weir S01E04 - Fog 720p": "COPY",
        "Weir S01E05 Bloopers": "EXTRA",
        "Extras/Tour": "EXTRA",
        "Holiday": "UNNUMBERED",
    },
    "ranges": {
        "Weir S01E01-E02": "COPY",
        "Weir S01E01": "S01E01",
        "Weir S01E02": "S01E02",
        "Weir S01E03-40 Winks": "S01E03",
        "Weir S01E04-05 Mud": "S01E04-E05",
        "Weir S01E05": "COPY",
        "Weir S01E06-S02E01": "DOUBT",
    },
    "discs that count anew": {
        "Season 1/Disc 1/01": "S01E01",
        "Season 1/Disc 2/01": "DOUBT",
        "Season 1/Disc 2/02": "DOUBT",
        "Season 2/Disc 1/01": "S02E01",
        "Season 2/Disc 2/02": "S02E02",
        "Season 3 Part 1/01": "S03E01",
        "Season 3 Part 2/01": "DOUBT",
    },
    "a season with no number": {
        "Season 1/Weir - 01": "S01E01",
        "The Last Season/Weir - 02": "DOUBT",
        "Season 2/Weir - 01": "S02E01",
    },
    "folders that give no order": {
        "Weir - 09": "E09",
        "Autumn/Weir - 01": "DOUBT",
        "Spring/Weir - 01": "DOUBT",
        "Spring/Weir - 02": "DOUBT",
    },
    "a first season with no number": {"Weir - 01": "S01E01", "Weir S2 - 01": "S02E01"},
    "a running count among seasons": {"Weir S02E01": "S02E01", "Weir - 14": "DOUBT"},
    "a count that passes 200": {
        "Season 2/Weir 199": "S02E199",
        "Season 2/Weir 201": "S02E201",
    },
    "a count that passes 100": {"Season 1/Weir 101": "S01E101", "Season 2/Weir 102": "S02E102"},
    "codes in season folders": {"Season 1/Weir 101": "S01E01", "Season 2/Weir 202": "S02E02"},
    "a folder against its files": {
        "Season 1/Weir S01E01": "S01E01",
        "Season 2/Weir S01E01": "DOUBT",
        "Season 2/Weir S01E02": "DOUBT",
    },
    "sequels": {
        "Season 1/Seki - 01": "S01E01",
        "Season 2/Seki Kai S01E01": "S02E01",
        "Season 3/Another Shore - 01": "S03E01",
        "Specials/Seki Mini - 01": "SPECIAL",
    },
    "month first": {"Weir 03-04-2030": "2030-03-04", "Weir 03-14-2030": "2030-03-14"},
    "day first": {"Weir 03-04-2030": "2030-04-03", "Weir 14-04-2030": "2030-04-14"},
    "dates in either order": {
        "Weir 2030-01-01": "2030-01-01",
        "Weir 03-08-2030": "DOUBT",
        "Weir 04-02-2030": "DOUBT",
    },
}


@pytest.mark.parametrize("case", LIBRARIES)
def test_each_file_is_placed_or_left_out_with_a_reason(tmp_path, case):
    paths = make(tmp_path / "Weir", *LIBRARIES[case])
    found = places(list_shows(tmp_path / "Weir").show())
    assert found == dict(zip(paths, LIBRARIES[case].values(), strict=True))


def test_a_video_in_a_format_that_is_not_read_is_named(tmp_path):
    make(tmp_path, "Weir S01E01")
    (tmp_path / "Weir S01E02 - Wake.iso").touch()
    notes = list_shows(tmp_path).show().reach(through="S01E01").notes
    assert notes == (f"{Reason.FORMAT.value}: Weir S01E02….iso.",)
    assert "Wake.iso: Storycut does not read" in plan_folder(tmp_path)[1].problem


def test_the_seasons_of_different_shows_are_not_joined(tmp_path):
    make(tmp_path, "Weir Season 1/Weir - 01", "Lock Season 2/Lock - 01")
    assert [show.name for show in list_shows(tmp_path).shows] == ["Lock", "Weir"]


def test_subtitles_do_not_cross_to_another_disc(tmp_path):
    video, _ = make(tmp_path, "Season 1/Disc 1/Weir - 01", "Season 1/Disc 2/Weir - 01.srt")
    assert [e.sources.paths for e in list_shows(tmp_path).show().episodes] == [[video]]


def test_a_running_count_names_an_episode_in_any_season(tmp_path):
    make(tmp_path, *(f"Season {s}/Weir - {n:02}" for s, n in ((1, 1), (1, 2), (2, 3), (3, 5))))
    show = list_shows(tmp_path).show()
    assert [each.name for each in show.reach(before="3").coming] == ["S02E03"]
    assert [each.name for each in show.reach(before="S02").coming] == ["S02E03"]
    assert show.reach(through="3").notes == ()
    assert len(show.reach(before="6").watched) == 4
    assert show.notes == ("Missing, so not in the recap: S03E04.",)


def test_a_date_that_may_be_past_the_limit_is_not_shown(tmp_path):
    make(tmp_path, "Weir 06.03.2030", "Weir 06.04.2030", "Weir 06.05.2030")
    show = list_shows(tmp_path).show()
    assert len(show.reach(before="2030-05-06").watched) == 2
    reach = show.reach(before="2030-06-04")
    assert [each.name for each in reach.watched] == ["2030-03-06"]
    assert "2030-04-06 or 2030-06-04" in " ".join(reach.notes)


def test_notes_hide_titles_only_where_there_is_a_limit(tmp_path):
    make(tmp_path, "Weir S01E01", "Weir S01E02", "Weir S00E01 - Wake", "Wake/Wake", "Wake-trailer")
    show = list_shows(tmp_path).show()
    assert "Weir S00E01….mkv" in show.reach(before="S01E02").notes[0]
    assert "Wake" not in " ".join(show.reach(through="S01E02").notes)
    assert " ".join(show.notes).count("Wake") == 4


def test_a_folder_with_no_sure_episode_is_refused_by_its_files(tmp_path):
    make(tmp_path, "Weir S01E01 - Ice", "Weir S01E01 - Mud")
    with pytest.raises(FileError, match=r"in doubt: Weir S01E01….mkv \(2 files\)"):
        list_shows(tmp_path).show()


def test_a_list_of_files_is_one_show_in_the_order_of_its_names(tmp_path):
    paths = make(tmp_path, "b/Seki Kai S02E01", "a/Seki S01E01", "a/Seki S01E01.srt", "a/Tour")
    make(tmp_path, "a/Seki S01E02")
    show = show_of_files(paths)
    assert [each.sources.video for each in show.episodes] == [paths[1], paths[0]]
    assert [(f.path, f.reason) for f in show.left_out] == [(paths[3], Reason.UNNUMBERED)]


def test_a_list_of_files_with_no_numbers_keeps_its_order(tmp_path):
    paths = make(tmp_path, "Thaw", "Ice")
    assert places(show_of_files(paths)) == {paths[0]: "E01", paths[1]: "E02"}
    with pytest.raises(FileError, match=r"Mud\.mkv: no such file"):
        show_of_files([*paths, tmp_path / "Mud.mkv"])


def test_a_dry_run_prints_every_file(tmp_path, storycut):
    first, other = make(tmp_path, "Weir S01E01", "Weir S01E01 Cast Party")
    lines = storycut("series", tmp_path, "--dry-run").stdout.splitlines()
    assert lines == ["S01E01", f"  {first}", f"{Reason.RIVAL.value}", f"  {other}"]
    assert str(other.name) in storycut("series", tmp_path, "--dry-run", "--json").stdout


WORDS = ("One", "Two", "Three")
STYLES = (
    "Weir S{s:02}E{e:02}",
    "Season {s}/Weir - {s}x{e:02}",
    "Season {word}/Weir - {e:02}",
    "Season {s}/Weir {word} - {e:02}",
    "Staffel {s}/{e:02}",
    "Season {s}/Weir - {count:02}",
    "Season {s}/Disc {disc}/{on_disc:02}",
    "{last_or_number}/Weir - {e:02}",
)
SHAPES = ("plain", "plain", "missing", "double", "parts", "copy", "extra", "special", "loose")


def title(season, number):
    return f"Zork{'abc'[season - 1]}{'abcde'[number - 1]}"


def generate(folder, style, seasons):
    """The files of a library, each with the last episode that it truly gives away."""
    truth, count = {}, 0
    for s, shapes in enumerate(seasons, 1):
        for e, shape in enumerate(shapes, 1):
            count += 1
            last = "Final Season" if s == len(seasons) > 1 else f"Season {s}"
            fields = {"disc": (e + 1) // 2, "on_disc": (e + 1) % 2 + 1, "last_or_number": last}
            code = style.format(s=s, e=e, word=WORDS[s - 1], count=count, **fields)
            name, finale = f"{code} - {title(s, e)}", (len(seasons), len(seasons[-1]))
            files = {} if shape == "missing" else {name: (s, e)}
            if shape == "double" and e < len(shapes):
                files = {f"{code}-{int(code[-2:]) + 1:02} - {title(s, e + 1)}": (s, e + 1)}
            elif shape == "parts":
                files = {f"{name} - pt{n}": (s, e) for n in (1, 2)}
            elif shape == "copy":
                files[f"{name} 720p"] = (s, e)
            elif shape == "extra":
                files[f"{code} - Making of {title(*finale)}"] = finale
            elif shape == "special":
                files[f"{code}.5 - {title(*finale)}"] = finale
            elif shape == "loose":
                files[f"Extras/{title(*finale)}"] = files[f"{title(*finale)} Tour"] = finale
            truth |= dict(zip(make(folder, *files), files.values(), strict=True))
    return truth


def seasons_of(fewest):
    season = st.lists(st.sampled_from(SHAPES), min_size=fewest, max_size=5)
    return st.lists(season, min_size=fewest, max_size=3)


@settings(max_examples=120)
@given(st.sampled_from(STYLES), seasons_of(1))
def test_in_any_library_each_file_is_placed_or_named_and_none_spoils(
    tmp_path_factory, style, seasons
):
    folder = tmp_path_factory.mktemp("library") / "Weir"
    seasons[0][0] = "plain"
    truth = generate(folder, style, seasons)
    show = list_shows(folder).show()
    found = [*(each.sources.video for each in show.episodes), *(f.path for f in show.left_out)]
    assert sorted(found) == sorted(truth)
    planned = {part.video for item in plan_folder(folder) for part in item.parts}
    assert planned == {path for path in truth if path.parent.name != "Extras"}
    told = [truth[each.sources.video] for each in show.episodes]
    assert told == sorted(told)
    everything = [(s, e) for s, own in enumerate(seasons, 1) for e in range(1, len(own) + 1)]
    for at, limit in enumerate(everything[1:], 1):
        number = at + 1 if "count" in style else limit[1]
        try:
            reach = show.reach(before=f"S{limit[0]}E{number}")
        except StorycutError as error:
            watched, words = (), str(error)
        else:
            watched, words = reach.watched, " ".join(reach.notes)
        assert all(truth[each.sources.video] < limit for each in watched)
        assert not any(title(*later) in words for later in everything[at:])
        assert watched or "there is no" in words


@pytest.fixture(scope="module")
def footage(tmp_path_factory):
    path, seconds = tmp_path_factory.mktemp("footage") / "a.mkv", lines_of(0, count=10)[-1].end + 2
    source = f"testsrc=s=64x36:r=10:d={seconds}"
    ffmpeg("-f", "lavfi", "-i", source, "-g", 1, "-pix_fmt", "yuv420p", path)
    return path


@settings(max_examples=12)
@given(st.sampled_from(STYLES), seasons_of(2), st.sampled_from(("before", "through")), st.data())
def test_no_output_has_a_word_from_beyond_the_limit(
    tmp_path_factory, footage, style, seasons, how, data
):
    out = tmp_path_factory.mktemp("library")
    seasons[0][0] = "plain"
    truth = generate(out / "Weir", style, seasons)
    for video, place in truth.items():
        word = title(*place)
        cues = [replace(cue, text=cue.text.replace("zorka", word)) for cue in lines_of(0, count=10)]
        video.with_suffix(".srt").write_text(format_subtitles(cues, ".srt"))
        video.write_bytes(footage.read_bytes())
    episodes = list_shows(out / "Weir").show().episodes
    limit = data.draw(st.sampled_from(episodes))
    if limit is episodes[0]:
        how = "through"
    last = truth[limit.sources.video]
    project = summarize_series(out / "Weir", duration=600, **{how: limit.name.split()[0]})
    hidden = {title(*p) for p in truth.values() if p > last or (p == last and how == "before")}
    assert not any(title(*truth[path]) in hidden for path in project.paths if path in truth)
    for name in (f"r{suffix}" for suffix in (*FORMATS, ".storycut")):
        notes = project.export(out / name)
        text = f"{notes} {project.all_notes} {(out / name).read_bytes()}"
        assert title(1, 1) in text or name in ("r.svg", "r.png")  # a figure quotes no line
        assert not [word for word in hidden if word.lower() in text.lower()]
