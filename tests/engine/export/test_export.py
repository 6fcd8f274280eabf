import base64
import csv
import json
import random
from dataclasses import replace
from html.parser import HTMLParser

import av
import pytest
from markdown_it import MarkdownIt

from storycut.base.errors import Cancelled, FileError
from storycut.base.files import write_text
from storycut.base.progress import Progress
from storycut.engine.episode import Episode
from storycut.engine.export import FORMATS, check_export, export, recap_json
from storycut.engine.export.figure import FIGURE_SUFFIXES
from storycut.engine.recap import Clip, ExportOptions, Recap, Request, with_words
from storycut.engine.screenplay import Element, read_screenplay
from storycut.engine.sources import Sources
from storycut.media.subtitles import read_subtitles
from tests.engine.project.samples import recap_of
from tests.engine.selection.episodes import analysis_of, talk
from tests.videos import frame_numbers, make_video

# Scene 0 is cut in two around scene 1; scene 2 is left out.
CLIPS = (Clip(0, 0, 5), Clip(1, 10, 15), Clip(0, 25, 30))
SCRIPT_ONLY = (".csv", ".json", ".fountain", ".html", ".txt", ".md")


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    video = tmp_path_factory.mktemp("export") / "episode.mp4"
    make_video(video, 41, rate=10, gop=10)
    intercut = [(0, 10), (20, 30)], talk(0, 2)[1] + talk(20, 2, scores=[0.2, 0.9])[1]
    analysis = analysis_of([intercut, talk(10, 2), talk(30, 2)], points=[0, 1, 1, 2, 2])
    return replace(analysis, sources=Sources(video=video))


def cut(analysis, clips=CLIPS, **options):
    recap = Recap((Episode(analysis),), Request(), ExportOptions(**options))
    return replace(recap, clips=with_words(recap, clips))


def with_text(analysis, text):
    first, *rest = analysis.screenplay.scenes
    elements = tuple(Element(e.kind, text, e.speaker) for e in first.elements)
    scenes = (replace(first, heading=text, elements=elements), *rest)
    return replace(analysis, screenplay=replace(analysis.screenplay, title=text, scenes=scenes))


def tags_and_text(path):
    tags, text = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = text.append
    parser.feed(path.read_text(encoding="utf-8"))
    return tags, " ".join(text)


def chapters(path):
    with av.open(str(path)) as container:
        found = container.chapters()
    return [(c["metadata"]["title"], float(c["start"] * c["time_base"])) for c in found]


def test_a_video_has_its_clips_a_chapter_for_each_scene_and_retimed_subtitles(episode, tmp_path):
    export(cut(episode), tmp_path / "recap.mkv")
    assert frame_numbers(tmp_path / "recap.mkv") == [*range(50), *range(100, 150), *range(250, 300)]
    assert chapters(tmp_path / "recap.mkv") == [
        ("Opportunity: INT. ROOM 0 - DAY", 0),
        ("Change of Plans and Point of No Return: INT. ROOM 1 - DAY", 5),
    ]
    with av.open(str(tmp_path / "recap.mkv")) as container:
        starts = [float(p.pts * p.time_base) for p in container.demux(subtitles=0) if p.size]
    assert starts == pytest.approx([0.5, 5.5, 10.5], abs=0.05)


def test_cards_come_once_and_open_their_chapters(episode, tmp_path):
    export(cut(episode, title_card="Previously", turning_point_cards=True), tmp_path / "recap.mp4")
    assert [start for _, start in chapters(tmp_path / "recap.mp4")] == [0, 10]
    assert len(frame_numbers(tmp_path / "recap.mp4")) == 150 + 3 * 25


def test_a_timed_recap_is_written_within_its_target(episode, tmp_path):
    export(recap_of(episode, duration=20), tmp_path / "recap.mp4")
    assert 190 <= len(frame_numbers(tmp_path / "recap.mp4")) <= 200


def test_a_timeline_marks_each_turning_point_once(episode, tmp_path):
    export(cut(episode, handles=1), tmp_path / "recap.OTIO")
    track = json.loads((tmp_path / "recap.OTIO").read_text())["tracks"]["children"][0]["children"]
    assert [clip["source_range"]["duration"]["value"] for clip in track] == [60, 70, 70]
    assert [[marker["name"] for marker in clip["markers"]] for clip in track] == [
        ["Turning point 1: Opportunity"],
        ["Turning point 2: Change of Plans", "Turning point 3: Point of No Return"],
        [],
    ]


def test_json(episode, tmp_path):
    export(cut(episode), tmp_path / "recap.json")
    result = json.loads((tmp_path / "recap.json").read_text())
    assert result == recap_json(cut(episode))
    assert result["clips"][1] == {
        "scene": 1,
        "start": 10,
        "end": 15,
        "text": "Thing10x0 is what I came to say.",
        "reason": "",
    }
    assert [scene["selected"] for scene in result["scenes"]] == [True, True, False]
    assert result["scenes"][0]["spans"] == [[0, 10], [20, 30]]
    assert result["scenes"][1]["turning_points"] == [2, 3]


def test_csv_has_a_row_for_each_clip_and_no_formulas(episode, tmp_path):
    export(cut(with_text(episode, '=SUM(1,"é")')), tmp_path / "recap.csv")
    rows = list(csv.DictReader((tmp_path / "recap.csv").read_text("utf-8-sig").splitlines()))
    assert [Clip(int(r["scene"]), float(r["start"]), float(r["end"])) for r in rows] == [*CLIPS]
    assert rows[0]["heading"] == '\'=SUM(1,"é")'
    assert rows[1]["key_line"] == rows[1]["text"] == "Thing10x0 is what I came to say."


def test_fountain_has_whole_scenes_whole_and_only_what_is_heard_of_others(episode, tmp_path):
    export(cut(episode, (Clip(0, 5, 10), Clip(1, 10, 20))), tmp_path / "recap.fountain")
    part, whole = read_screenplay(tmp_path / "recap.fountain").scenes
    assert part.elements == (episode.screenplay.scenes[0].elements[1],)
    assert whole == episode.screenplay.scenes[1]


def test_fountain_keeps_markup_as_text(episode, tmp_path):
    text = "INT. *A* [[note]] /* gone */ _b_"
    export(cut(with_text(episode, text)), tmp_path / "recap.fountain")
    scene, _ = read_screenplay(tmp_path / "recap.fountain").scenes
    assert {element.text for element in scene.elements} == {text}


def test_the_page_stands_alone_and_tells_only_the_recap(episode, tmp_path):
    export(cut(episode), tmp_path / "recap.html")
    tags, text = tags_and_text(tmp_path / "recap.html")
    stills = [attributes["src"] for tag, attributes in tags if tag == "img"]
    assert [base64.b64decode(still.partition(",")[2])[:2] for still in stills] == [b"\xff\xd8"] * 2
    targets = {f"#{attributes['id']}" for tag, attributes in tags if tag == "article"}
    assert {attributes["href"] for _, attributes in tags if "href" in attributes} == targets
    assert "Thing20x1" in text
    assert "Thing20x0" not in text and "ROOM 2" not in text


def test_the_page_keeps_markup_as_text(episode, tmp_path):
    markup = '"><script>{{ 7 * 7 }}</script></title>'
    export(cut(with_text(episode, markup)), tmp_path / "recap.html")
    tags, text = tags_and_text(tmp_path / "recap.html")
    assert "script" not in dict(tags)
    assert markup in text


@pytest.mark.parametrize("suffix", FORMATS)
def test_with_only_a_script_a_format_is_written_or_refused(episode, tmp_path, suffix):
    analysis = replace(episode, sources=Sources(), alignment=None, line_scores=())
    recap, path = recap_of(analysis), tmp_path / f"recap{suffix}"
    if suffix in SCRIPT_ONLY:
        export(recap, path)
        assert "INT. ROOM 2 - DAY" in path.read_text(encoding="utf-8")
    elif suffix in FIGURE_SUFFIXES:
        assert export(recap, path) == () and path.stat().st_size > 1000
    else:
        with pytest.raises(FileError, match="needs the video"):
            export(recap, path)


def test_bad_outputs_are_refused(episode, tmp_path):
    for path, cause in [
        (episode.sources.video, "one of the source files"),
        (tmp_path / "recap.docx", "extension must be one of .mp4"),
        (tmp_path / "nowhere" / "recap.edl", "folder does not exist"),
    ]:
        with pytest.raises(FileError, match=cause):
            check_export([episode.sources], path)


@pytest.mark.parametrize("suffix", [".mp4", ".edl", ".html"])
def test_an_empty_recap_or_a_cancel_leaves_an_existing_file_alone(episode, tmp_path, suffix):
    path = tmp_path / f"recap{suffix}"
    write_text(path, "earlier")
    with pytest.raises(FileError, match="the recap is empty"):
        export(recap_of(episode, until_time=0), path)
    progress = Progress(lambda stage, fraction: progress.stop.set())
    with pytest.raises(Cancelled):
        export(cut(episode), path, progress=progress)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]


@pytest.mark.parametrize("suffix", [".srt", ".vtt"])
def test_subtitles_are_in_the_time_of_the_video(episode, tmp_path, suffix):
    export(cut(episode, CLIPS[::-1], title_card="Before"), tmp_path / f"recap{suffix}")
    cues = read_subtitles(tmp_path / f"recap{suffix}")
    assert [(cue.start, cue.end, cue.text[:9]) for cue in cues] == [
        (3, 7, "Thing20x1"),
        (8, 12, "Thing10x0"),
        (13, 17, "Thing0x0 "),
    ]


def test_text_and_markdown_give_the_words_in_playing_order(episode, tmp_path):
    recap = cut(with_text(episode, "# <b>*A*"), CLIPS[1::-1])
    export(recap, tmp_path / "recap.txt")
    export(recap, tmp_path / "recap.md")
    assert (tmp_path / "recap.txt").read_text().split("\n\n")[1:4] == [
        "INT. ROOM 1 - DAY",
        "0:10 Thing10x0 is what I came to say.",
        "# <b>*A*",
    ]
    assert "<h2># &lt;b&gt;*A*</h2>" in MarkdownIt().render((tmp_path / "recap.md").read_text())


@pytest.mark.parametrize("suffix", [*SCRIPT_ONLY, ".srt", ".vtt"])
@pytest.mark.parametrize("seed", range(6))
def test_nothing_past_a_spoiler_limit_is_written(tmp_path, suffix, seed):
    chance = random.Random(seed)
    analysis = analysis_of(
        [talk(30 * n, scores=[chance.random() for _ in range(6)]) for n in range(8)]
    )
    until = chance.uniform(20, 200)
    analysis = replace(analysis, sources=Sources(subtitles=tmp_path / "a.srt"))
    export(
        recap_of(analysis, until_time=until, duration=seed % 2 * 40 or None),
        tmp_path / f"r{suffix}",
    )
    text = (tmp_path / f"r{suffix}").read_text("utf-8")
    quoted = [cue for cue in analysis.alignment.cues if cue.text in text]
    assert quoted and max(cue.end for cue in quoted) <= until
    assert not [n for n in range(8) if 30 * n >= until and f"ROOM {n}" in text]


def test_handles_stop_at_a_spoiler_limit(episode, tmp_path):
    recap = replace(cut(episode, CLIPS[:2], handles=4), request=Request(until_time=15.2))
    export(recap, tmp_path / "recap.edl")
    last = [line for line in (tmp_path / "recap.edl").read_text().splitlines() if line[:3] == "002"]
    assert {line.split()[-3] for line in last} == {"00:00:15:02"}
