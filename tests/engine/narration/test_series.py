"""Narrating a series, from its synopsis files, its .nfo plots or a writer."""

# ruff: noqa: F811  (the fixture `server` is imported)

import json
import re

import pytest

from storycut import StorycutError, batch, open_project, summarize, summarize_series
from storycut.media.subtitles import read_subtitles
from tests.engine.library.nfos import write_nfo
from tests.engine.narration.test_writer import completion, events, prompt_of, server  # noqa: F401
from tests.engine.series.shows import (
    after,
    lines_of,
    mark,
    talking_video,
    write_episode,
    write_show,
)


def plot_of(number, lines=(3, 21, 36), count=40):
    """Three of the episode's lines, told of Ada, Ben and Cora."""
    cues = lines_of(number, count)
    told = (cues[at].text.removeprefix("We ").split(",")[0].rstrip(".") for at in lines)
    return " ".join(
        f"{name} {text}." for name, text in zip(("Ada", "Ben", "Cora"), told, strict=True)
    )


def marks_in(text):
    return {number for number in range(1, 9) if mark(number) in text}


def narrated(recap):
    """The episodes that the narrator tells of. Each must be told over its own footage."""
    clips = [clip for clip in recap.clips if clip.narration]
    for clip in clips:
        assert marks_in(clip.narration) <= {int(clip.episode[-2:])}
    return {int(clip.episode[-2:]) for clip in clips}


@pytest.fixture
def show(tmp_path):
    folder = write_show(tmp_path / "Harbour")
    for number, file in enumerate(sorted(folder.iterdir()), 1):
        write_nfo(file, season=1, episode=number, plot=plot_of(number))
    return folder


def file_of(show, number):
    return next(show.glob(f"*E0{number}*.srt"))


def test_each_watched_episode_is_told_from_its_plot(show, tmp_path):
    recap = summarize_series(show, through="S01E03", narrate=True, duration=90)
    assert narrated(recap) == {1, 2, 3}
    assert 80 <= recap.seconds <= 90
    places = [(clip.episode, clip.start) for clip in recap.clips]
    assert places == sorted(places)
    recap.save(tmp_path / "show.storycut")
    opened = open_project(tmp_path / "show.storycut")
    assert marks_in(repr([each.analysis for each in opened.episodes])) == {1, 2, 3}
    assert narrated(opened.refit(duration=70))
    assert not narrated(opened.with_options(narrate=False))


def test_the_plot_of_an_unseen_or_half_seen_episode_is_never_kept(show):
    def told(**limit):
        recap = summarize_series(show, narrate=True, duration=90, **limit)
        return marks_in(repr([each.analysis.synopsis for each in recap.episodes]))

    assert told(before="S01E03") == {1, 2}
    assert told(through="S01E03", until=100) == {1, 2}
    write_nfo(file_of(show, 2), season=1, episode=3, plot=plot_of(2))  # filed in another order
    assert told(through="S01E02") == {1}


def test_a_synopsis_file_comes_first_and_a_bad_one_costs_only_its_episode(show):
    own = plot_of(1, (5, 15, 30))
    file_of(show, 1).with_suffix(".synopsis.txt").write_text(own)
    foreign = "Ada rentre au port après dix ans, et découvre que son père a vendu le vieux phare."
    write_nfo(file_of(show, 2), plot=foreign)
    write_nfo(file_of(show, 3))
    recap = summarize_series(show, narrate=True, duration=90)
    assert narrated(recap) == {1, 4}
    assert " ".join(s.text for s in recap.episodes[0].analysis.synopsis.sentences) == own
    assert re.search("S01E02 is not narrated.*language.*narrate: S01E03", " ".join(recap.all_notes))


def test_following_a_character_narrates_only_them(show):
    recap = summarize_series(show, follow="Ben", narrate=True, duration=90)
    assert {clip.narration.split()[0] for clip in recap.clips if clip.narration} == {"Ben"}


def test_a_locked_clip_keeps_its_narration_next_week(show):
    first = summarize_series(show, through="S01E02", narrate=True, duration=60)
    at = next(at for at, clip in enumerate(first.clips) if clip.narration)
    first = first.lock(at)
    second = summarize_series(show, through="S01E03", earlier=first)
    assert first.clips[at] in second.clips
    assert [clip.narration for clip in second.clips].count(first.clips[at].narration) == 1


def test_with_no_synopsis_narration_is_refused(tmp_path):
    with pytest.raises(StorycutError, match="synopsis or a writer"):
        summarize_series(write_show(tmp_path), narrate=True)


def test_a_lone_episode_is_told_from_its_plot_unless_it_is_cut_short(show):
    recap = summarize(subtitles=file_of(show, 2), narrate=True, duration=40)
    assert marks_in(" ".join(clip.narration for clip in recap.clips)) == {2}
    with pytest.raises(StorycutError, match="synopsis or a writer"):
        summarize(subtitles=file_of(show, 2), narrate=True, until=100)


@pytest.mark.parametrize("previously", [False, True])
def test_a_batch_narrates_anew_for_a_new_plot_but_not_for_a_play(tmp_path, previously):
    videos = [talking_video(tmp_path / f"in/Weir S01E0{n}.mp4", n) for n in (1, 2)]

    def run(lines, playcount):
        for number, video in enumerate(videos, 1):
            write_nfo(video, plot=plot_of(number, lines, 10), playcount=playcount)
        how = {"format": "json", "narrate": True, "duration": 25, "previously": previously}
        return batch(tmp_path / "in", tmp_path / "out", **how)[1]

    status = run((1, 4, 8), 0)
    assert any(clip["narration"] for clip in json.loads(status.outputs[0].read_text())["clips"])
    assert [run((1, 4, 8), 1).state, run((2, 5, 9), 1).state] == ["unchanged", "done"]


def tell_three_lines(request):
    lines = re.findall(r"^(\d+)\. We (.*)", prompt_of(request), re.MULTILINE)
    chosen = (lines[2], lines[len(lines) // 2], lines[-2])
    return completion(events(*((f"Ada {text}", [int(number)]) for number, text in chosen)))


def test_a_writer_reads_each_episode_once_and_nothing_of_the_coming_one(server, storycut, tmp_path):
    server.answer, show = tell_three_lines, write_show(tmp_path / "Harbour", 5)
    preview = ["Next time on Harbour.", *(cue.text for cue in lines_of(4)[5:35:5])]
    write_episode(show, f"S01E03 Title{mark(3)}", after(lines_of(3), preview))

    def read():
        return [marks_in(prompt_of(request)) for _, _, request in server.requests]

    how = ("--writer", server.url, "--narrate", "--json")
    result = storycut("series", show, "--before", "S01E04", *how)
    assert any(clip["narration"] for clip in json.loads(result.stdout)["clips"])
    assert read() == [{1}, {2}, {3}]
    assert marks_in(json.dumps(server.sent) + result.stdout) == {1, 2, 3}
    assert "Use only what the lines say" in prompt_of(server.requests[0][2])
    assert "Harbour" not in json.dumps(server.sent)  # a title would invite what the model recalls

    recap = summarize_series(show, through="S01E04", writer=server.url, narrate=True, duration=120)
    assert narrated(recap) == {1, 2, 3, 4}
    assert read() == [{1}, {2}, {3}, {4}]
    assert narrated(summarize_series(show, through="S01E04", earlier=recap)) == {1, 2, 3, 4}


def test_a_writer_gets_no_line_past_a_limit_in_the_last_episode(server, tmp_path):
    server.answer, show = tell_three_lines, write_show(tmp_path / "Harbour", 2)
    summarize_series(show, through="S01E02", until=60, writer=server.url, duration=40)
    prompts = [prompt_of(request) for _, _, request in server.requests]
    seen = sum(cue.end <= 60 for cue in read_subtitles(file_of(show, 2)))
    assert [len(re.findall(r"^\d+\. ", each, re.MULTILINE)) for each in prompts] == [40, seen]


def test_a_series_plays_the_writers_passages_from_every_episode(server, tmp_path):
    server.answer, show = tell_three_lines, write_show(tmp_path / "Harbour", 3)
    recap = summarize_series(show, writer=server.url, duration=40)
    assert len({clip.episode for clip in recap.clips if clip.sentence is not None}) == 3
