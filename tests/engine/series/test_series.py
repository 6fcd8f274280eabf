import json
import shutil
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storycut import StorycutError, batch, open_project, summarize_series
from storycut.engine import series
from storycut.engine.episode import Edits, with_alignment
from storycut.engine.library import list_shows
from storycut.engine.project.revising import revise
from storycut.engine.recap import with_episode
from storycut.engine.selection.characters import characters
from storycut.engine.selection.choosing import choose
from storycut.engine.sources import SAMPLE
from storycut.media.cue import Cue
from storycut.media.probe import probe
from tests.engine.series.shows import after, lines_of, mark, write_episode, write_show
from tests.videos import beep_times, decoder_errors, ffmpeg, make_video, read_frames

_watching = []
sys.addaudithook(lambda event, about: event == "open" and _watching and _watching.append(about[0]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_show(tmp_path_factory.mktemp("Harbour"))


@pytest.fixture(scope="module")
def so_far(folder):
    return summarize_series(folder, duration=60)


@settings(max_examples=12)
@given(
    limit=st.sampled_from([("before", 2), ("before", 4), ("through", 1), ("through", 3)]),
    length=st.sampled_from([{}, {"duration": 20}, {"duration": 5000}, {"scenes": 99}]),
    follow=st.sampled_from([None, "Ada"]),
)
def test_nothing_of_a_later_episode_is_in_any_output(tmp_path_factory, limit, length, follow):
    folder, (kind, number) = tmp_path_factory.mktemp("Harbour"), limit
    for n in range(1, 6):
        preview = ["Next time on Harbour...", *(cue.text for cue in lines_of(n + 1)[9::12])]
        write_episode(folder, f"S01E0{n} Title{mark(n)}", after(lines_of(n), preview))
        (folder / f"Harbour S01E0{n}.txt").write_text(f"A review of {mark(n)}, in prose.")
    _watching.append("")
    recap = summarize_series(folder, **{kind: f"S01E0{number}"}, follow=follow, **length)
    opened, _watching[:] = " ".join(map(str, _watching)), []

    coming = number + (kind == "through")  # it is read, since a preview would quote it
    assert f"S01E0{coming}" in opened
    assert not any(f"S01E0{n}" in opened for n in range(coming + 1, 6))
    assert recap.clips
    out = tmp_path_factory.mktemp("out")
    for suffix in (".json", ".html", ".md", ".csv", ".txt", ".fountain", ".storycut"):
        recap.export(out / f"recap{suffix}")
    written = (
        b" ".join(path.read_bytes() for path in out.iterdir()).decode(errors="replace").lower()
    )
    assert mark(1) in written
    for later in range(coming, 7):
        assert mark(later) not in written + " ".join(recap.all_notes)
        # A video or a timeline can take frames only from the recap's own files.
        assert not any(f"S01E0{later}" in path.name for path in recap.paths)


@pytest.mark.parametrize("limit", [{"before": "S01E05"}, {"through": "S01E04"}])
@pytest.mark.parametrize("with_preview", [range(6), [4]])
def test_a_preview_that_nobody_announces_stays_out(tmp_path, limit, with_preview):
    for n in range(1, 6):
        preview = [cue.text for cue in lines_of(n + 1)[9::12]] * (n in with_preview)
        write_episode(tmp_path / "show", f"S01E0{n}", after(lines_of(n), preview))
    recap = summarize_series(tmp_path / "show", **limit, duration=5000)
    recap.save(tmp_path / "recap.storycut")
    assert mark(5).encode() not in (tmp_path / "recap.storycut").read_bytes()
    assert any(lines_of(4)[-1].text in clip.text for clip in recap.clips)


def test_it_recalls_the_thread_that_the_coming_episode_picks_up(tmp_path):
    threads = {"Quillon": "poisoned the vineyard", "Marrow": "forged the inheritance"}
    for n in range(1, 5):
        cues = lines_of(n)
        for at, (name, deed) in zip((11, 26), threads.items(), strict=True) if n == 3 else ():
            cues[at] = replace(cues[at], text=f"I know that {name} {deed}.")
        write_episode(tmp_path, f"S01E0{n}", cues)

    def scores(name):
        texts = [f"So {name} {threads[name]}, {n} times?" for n in range(6)]
        write_episode(tmp_path, "S01E05", after(lines_of(5), texts))
        found = summarize_series(tmp_path, before="S01E05").episode("S01E03").series_scores
        return found[11] / found[26]

    assert scores("Quillon") > 1.5 * scores("Marrow")


def test_the_batch_leaves_out_the_same_preview_and_recap(tmp_path):
    for n in range(1, 6):
        quotes = [cue.text for cue in lines_of(1)[3::9]] * (n == 4)
        cues = after([Cue(0, 0.5, "Oh.")], quotes, 0.5)
        cues += [cue.moved(40) for cue in lines_of(n)]
        preview = [cue.text for cue in lines_of(n + 1)[9::12]] * (n == 4)
        path = write_episode(tmp_path / "show", f"S01E0{n}", after(cues, preview))
        source = "color=gray:s=32x18:r=1:d=250"
        ffmpeg(
            "-f", "lavfi", "-i", source, "-g", 1, "-pix_fmt", "yuv420p", path.with_suffix(".mp4")
        )
    batch(tmp_path / "show", tmp_path / "out", format="json", duration=60)
    alone = open_project(tmp_path / "out/Harbour S01E04.storycut").episode()
    together = summarize_series(tmp_path / "show", through="S01E04").episode("S01E04")
    kinds = ("recap", "preview")
    found = [[skip for skip in each.skips if skip.kind in kinds] for each in (alone, together)]
    assert found[0] == found[1] and {skip.kind for skip in found[0]} == set(kinds)

    subtitles = alone.analysis.sources.subtitles
    subtitles.write_text(subtitles.read_text().replace("Oh.", "Ah."))
    again = open_project(tmp_path / "out/Harbour S01E04.storycut").refresh().episode()
    assert again.lines[0].text == "Ah." and not any(mark(5) in x.text.lower() for x in again.lines)


def test_a_line_that_recurs_plays_once(tmp_path):
    message = "Your brother Quillon was murdered at the vineyard, and I know who killed him."
    for n in range(1, 5):
        cues = lines_of(n)
        cues[20] = replace(cues[20], text=message if n % 2 else f"Listen: {message.upper()}")
        write_episode(tmp_path, f"S01E0{n}", cues)
    for limit in ({"before": "S01E05"}, {"through": "S01E04"}):
        said = " ".join(clip.text for clip in summarize_series(tmp_path, **limit).clips)
        assert said.lower().count("vineyard") == 1


def test_what_is_said_past_the_limit_is_no_evidence_for_the_story_so_far(so_far):
    def scores(recap, until):
        chosen = choose(replace(recap, request=replace(recap.request, until_time=until)))
        return chosen, [episode.series_scores for episode in chosen.episodes]

    last = so_far.episodes[-1]
    alignment, echoes = last.analysis.alignment, lines_of(1)
    cues = (
        replace(c, text=e.text) if c.start > 70 else c
        for c, e in zip(alignment.cues, echoes, strict=True)
    )
    other = with_episode(so_far, with_alignment(last, replace(alignment, cues=tuple(cues))))
    (limited, ours), (other, theirs) = scores(so_far, 60), scores(other, 60)
    assert ours == theirs
    whole = scores(limited, None)[1]
    assert whole == [episode.series_scores for episode in so_far.episodes]
    assert whole[0] != scores(other, None)[1][0]


@pytest.mark.parametrize("limit", [{"before": "S01E04"}, {"through": "S01E03"}])
def test_the_last_episode_plays_however_little_it_scores(folder, limit):
    recap = summarize_series(folder, **limit, duration=45)
    last = recap.episodes[-1]
    dull = with_episode(recap, replace(last, series_scores=(1e-6,) * len(last.lines)))
    assert choose(dull).clips[-1].episode == "S01E03"


def test_a_saved_recap_keeps_its_clips_when_one_episodes_subtitles_change(tmp_path):
    recap = summarize_series(write_show(tmp_path / "show"), before="S01E04", duration=40)
    recap.save(tmp_path / "recap.storycut")
    subtitles = recap.episode("S01E02").analysis.sources.subtitles
    subtitles.write_text(subtitles.read_text().replace("Ada", "Adah", 1))
    again = open_project(tmp_path / "recap.storycut").refresh()
    assert any("Adah" in line.text for line in again.episode("S01E02").lines)
    for each in (again, again.refit()):
        assert {clip.episode for clip in each.clips} == {clip.episode for clip in recap.clips}
    assert [(c.episode, c.start, c.end) for c in again.clips] == [
        (c.episode, c.start, c.end) for c in recap.clips
    ]


def test_the_story_so_far_runs_in_order_from_the_first_episode_to_the_last(so_far):
    places = [(clip.episode, clip.start) for clip in so_far.clips]
    assert places == sorted(places)
    assert (places[0][0], places[-1][0]) == ("S01E01", "S01E04")
    assert 56 <= so_far.seconds <= 60
    assert all(clip.reason and mark(int(clip.episode[-1])) in clip.text for clip in so_far.clips)


def test_a_saved_recap_refits_without_its_folder(tmp_path):
    recap = summarize_series(write_show(tmp_path / "show", 3), before="S01E03", duration=30)
    recap.save(tmp_path / "recap.storycut")
    shutil.rmtree(tmp_path / "show")
    assert open_project(tmp_path / "recap.storycut").refit().clips == recap.clips


@given(
    seconds=st.integers(15, 300),
    pinned=st.integers(0, 3),
    excluded=st.frozensets(st.integers(4, 6)),
    until=st.floats(0, 120),
)
def test_edits_and_a_limit_in_the_last_episode_are_obeyed(so_far, seconds, pinned, excluded, until):
    edits = Edits(frozenset([pinned]), excluded, removed=((100.0, 110.0),))
    recap = with_episode(so_far, replace(so_far.episode("S01E02"), edits=edits))
    recap = choose(
        replace(recap, request=replace(recap.request, duration=seconds, until_time=until))
    )
    own = [clip for clip in recap.clips if clip.episode == "S01E02"]
    assert pinned in {clip.scene for clip in own}
    assert not any(c.scene in excluded or (c.start < 110 and c.end > 100) for c in own)
    assert all(clip.end <= until for clip in recap.clips if clip.episode == "S01E04")
    assert seconds - 6 <= recap.seconds <= seconds


@pytest.mark.parametrize(("length", "count"), [({"scenes": 5}, 5), ({"ratio": 1.0}, None)])
def test_whole_scenes_are_counted_over_all_episodes(so_far, length, count):
    every = sum(len(episode.analysis.screenplay.scenes) for episode in so_far.episodes)
    clips = so_far.refit(**length).clips
    assert len({(clip.episode, clip.scene) for clip in clips}) == (count or every)


def test_a_character_is_followed_by_mention(so_far):
    assert sorted(characters(so_far)) == ["Ada", "Ben", "Cora", "Dev"]
    followed = revise(so_far, replace(so_far.request, follow="ada"))
    assert followed.clips
    for clip in followed.clips:
        lines = followed.episode(clip.episode).lines
        calls = [line.start for line in lines if "Ada" in line.text]
        assert any(clip.start - 48 < call < clip.end + 48 for call in calls)
    with pytest.raises(StorycutError, match="try Cora"):
        revise(so_far, replace(so_far.request, follow="Kora"))


def test_a_character_is_followed_by_speaker_where_there_is_a_script(tmp_path):
    for source in (SAMPLE.script, SAMPLE.subtitles):
        shutil.copy(source, tmp_path / f"Light S01E01{source.suffix}")
    name = characters(summarize_series(tmp_path))[1]
    recap = summarize_series(tmp_path, follow=name, duration=25)
    analysis = recap.episodes[0].analysis
    spoken = [
        line
        for scene, placement in zip(
            analysis.screenplay.scenes, analysis.alignment.scenes, strict=True
        )
        for line in placement.lines
        if scene.elements[line.element].speaker == name.upper()
    ]
    assert recap.clips
    for clip in recap.clips:  # a speech may run over several cues, of which a clip plays one
        assert max(min(clip.end, ln.end) - max(clip.start, ln.start) for ln in spoken) > 0.5


def test_moving_the_limit_keeps_locked_clips_and_edits(folder, so_far):
    first, last = so_far.clips[0], len(so_far.clips) - 1
    edited = so_far.lock(0).lock(last).remove(1)
    request = replace(so_far.request, through="S01E02")
    moved = series.summarize_series(
        list_shows(folder).show(), request, so_far.options, earlier=edited
    )
    assert [(c.episode, c.start) for c in moved.clips if c.locked] == [(first.episode, first.start)]
    assert [e.edits for e in moved.episodes] == [e.edits for e in edited.episodes[:2]]


def test_a_locked_clip_that_a_limit_hid_returns_with_more_episodes(folder):
    short = summarize_series(folder, through="S01E02", duration=40)
    last = short.clips[-1]
    hidden = short.lock(len(short.clips) - 1).with_options(until=last.start - 1)
    request = replace(short.request, through="S01E03")
    moved = series.summarize_series(
        list_shows(folder).show(), request, short.options, earlier=hidden
    )
    assert last.episode == "S01E02" and not any(clip.locked for clip in hidden.clips)
    assert [(c.episode, c.start) for c in moved.clips if c.locked] == [(last.episode, last.start)]


def test_an_unreadable_episode_is_named_and_left_out(storycut, tmp_path):
    write_show(tmp_path)
    next(tmp_path.glob("*S01E02*")).write_bytes(bytes(range(256)) * 9)
    (tmp_path / "Harbour S01E03.fountain").write_bytes(SAMPLE.script.read_bytes())
    result = storycut("series", tmp_path, "--json")
    assert {clip["episode"] for clip in json.loads(result.stdout)["clips"]} == {
        "S01E01",
        "S01E03",
        "S01E04",
    }
    assert "S01E02 is left out" in result.stderr
    assert "S01E03: The script was not used" in result.stderr


def test_a_later_episode_is_never_overwritten(storycut, tmp_path):
    write_show(tmp_path, 2)
    script = shutil.copy(SAMPLE.script, tmp_path / "Harbour S01E02.fountain")
    assert storycut(
        "series", tmp_path, "--through", "S01E01", "-o", script, "--overwrite"
    ).exit_code
    assert script.read_bytes() == SAMPLE.script.read_bytes()


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Harbour")
    kinds = [
        {"rate": 25},
        {"rate": Fraction(24000, 1001), "codec": "libx265", "audio": ("5.1",), "size": (192, 112)},
        {"rate": 25},
    ]
    for number, kind in enumerate(kinds, 1):
        cues = [Cue(2 + 3 * n, 4.5 + 3 * n, c.text) for n, c in enumerate(lines_of(number, 6))]
        subtitles = write_episode(folder, f"S01E0{number}", cues)
        make_video(subtitles.with_suffix(".mkv" if number == 2 else ".mp4"), 21, **kind)
    return folder


def test_unlike_videos_give_the_right_frames_with_the_sound_in_step(library, tmp_path):
    recap = summarize_series(library, through="S01E02", duration=20)
    recap.export(tmp_path / "recap.mp4")
    frames, beeps = read_frames(tmp_path / "recap.mp4"), beep_times(tmp_path / "recap.mp4", 0, 0.08)
    assert {clip.episode for clip in recap.clips} == {"S01E01", "S01E02"}
    assert not decoder_errors(tmp_path / "recap.mp4")
    now = 0.0
    for clip in recap.clips:
        rate = probe(recap.episode(clip.episode).analysis.sources.video).frame_rate
        inside = [(t, n) for t, n in frames if now + 0.2 < t < now + clip.seconds - 0.2]
        assert all(n / rate == pytest.approx(clip.start + t - now, abs=0.09) for t, n in inside)
        heard = [beep for beep in beeps if inside[0][0] < beep < inside[-1][0]]
        shown = [min(inside, key=lambda frame: abs(frame[0] - beep))[1] / rate for beep in heard]
        assert shown
        assert shown == pytest.approx([round(time) for time in shown], abs=0.05)
        now += clip.seconds


def test_the_batch_puts_an_extra_beside_each_later_episode(storycut, library, tmp_path):
    folder = shutil.copytree(library, tmp_path / "Harbour")

    def states():
        result = storycut("batch", folder, "--previously", "--duration", 8, "--json")
        return [item["state"] for item in json.loads(result.stdout)["items"]]

    assert states() == ["skipped", "done", "done"]
    assert probe(folder / "Harbour S01E03-Previously on-featurette.mp4").duration <= 8
    assert states() == ["skipped", "unchanged", "unchanged"]
    moved = shutil.copytree(
        folder, tmp_path / "Moved", ignore=shutil.ignore_patterns(".*", "*E02.*")
    )
    assert [episode.name for episode in list_shows(moved).show().episodes] == ["S01E01", "S01E03"]
