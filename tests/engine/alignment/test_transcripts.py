import numpy as np
import pytest

from storycut.base.errors import FileError
from storycut.base.optional import asking
from storycut.base.progress import SILENT
from storycut.engine.alignment import locate, scenes_from_video
from storycut.engine.alignment.spot_check import offset_by_words
from storycut.engine.alignment.transcripts import TranscriptSources
from storycut.engine.screenplay import read_screenplay
from storycut.engine.sources import SAMPLE, Sources
from storycut.media.cue import Cue
from storycut.media.subtitles import read_subtitles
from storycut.media.subtitles.writing import format_subtitles
from tests.engine.alignment.stories import script_of
from tests.videos import ffmpeg

SECONDS = 70
CUES = tuple(cue for cue in read_subtitles(SAMPLE.subtitles) if cue.end < SECONDS)
GERMAN = "Wir müssen heute noch über die Brücke, sonst wird es zu spät für uns"
FRENCH = "Nous devons traverser le pont ce soir, sinon il sera trop tard"
STARTS = np.cumsum(np.random.default_rng(1).uniform(2.5, 6, 200)).round(1).tolist()
OTHER_EPISODE = [Cue(at, at + 2, f"You know that the bakery has {at} loaves.") for at in STARTS]


def film(folder, *options):
    ffmpeg("-i", SAMPLE.video, "-t", SECONDS, "-c", "copy", *options, folder / "film.mkv")
    return folder / "film.mkv"


def write(video, label, cues, text=None):
    cues = [Cue(cue.start, cue.end, (text and f"{text} {cue.start}") or cue.text) for cue in cues]
    video.with_suffix(f"{label}.srt").write_text(format_subtitles(cues, ".srt"), "utf8")
    return video.with_suffix(f"{label}.srt")


def best(video, given=None):
    transcripts = TranscriptSources(Sources(video=video, subtitles=given), "cpu", SILENT)
    return transcripts.best(transcripts.duration())


@pytest.mark.parametrize(("tag", "expected"), [("und", "en"), ("eng", "en"), ("fra", "fr")])
@pytest.mark.parametrize("step", [1, 12], ids=["talky", "sparse"])
def test_the_films_own_language_wins_and_else_english(tmp_path, tag, expected, step):
    video = film(tmp_path, "-af", "volume=0", "-c:a", "flac", "-metadata:s:a", f"language={tag}")
    write(video, ".de", CUES[::step], GERMAN)
    write(video, ".en", CUES[::step])
    write(video, ".fr", CUES[::step], FRENCH)
    write(video, f".{expected}.forced", CUES[:1], "HARBOUR")
    assert best(video).origin == f"film.{expected}.srt"


def test_a_named_file_stands_unless_it_is_only_forced(tmp_path):
    video = tmp_path / "film.mkv"
    ffmpeg("-i", SAMPLE.video, "-i", SAMPLE.subtitles, "-an", "-c", "copy", video)
    full = read_subtitles(SAMPLE.subtitles)
    assert best(video, write(video, ".de", full, GERMAN)).origin == "film.de.srt"
    chosen = best(video, write(video, ".signs", full[:2]))
    assert chosen.cues == full
    assert "film.signs.srt was not used" in chosen.notes[0]


def test_another_episodes_subtitles_are_set_aside_by_name(tmp_path):
    video = film(tmp_path)
    wrong = write(video, "", OTHER_EPISODE[:16])
    write(video, ".en", CUES)
    chosen = best(video)
    assert chosen.cues == CUES
    assert "film.srt was not used: it does not match the speech of film.mkv" in chosen.notes[0]

    write(video, "", OTHER_EPISODE)
    alignment = locate(read_screenplay(SAMPLE.script), Sources(None, video, wrong), "cpu")
    assert "film.srt was not used" in alignment.notes[0]
    assert alignment.scenes[2].spans[0][0] == pytest.approx(25.3, abs=1)


def test_partial_subtitles_stand_if_listening_is_declined(tmp_path, empty_home, monkeypatch):
    monkeypatch.setattr("storycut.base.hub.cached_folder", lambda repo, files: None)
    video = film(tmp_path)
    write(video, "", CUES[:4])
    with asking(lambda need: "no"):
        chosen = best(video)
    assert [cue.text for cue in chosen.cues] == [cue.text for cue in CUES[:4]]
    assert "the rest was not heard" in chosen.notes[-1]


def test_with_no_speech_to_check_against_the_subtitles_stand(tmp_path):
    video = film(tmp_path, "-af", "volume=0", "-c:a", "flac")
    assert best(video, write(video, "", OTHER_EPISODE)).cues == tuple(OTHER_EPISODE)


def test_the_script_is_blamed_once_the_subtitles_are_known_to_be_right(tmp_path):
    words = sorted({word for cue in CUES for word in cue.text.split()})
    script = script_of([[" ".join(words[at : at + 9])] for at in range(0, len(words), 9)])
    video = film(tmp_path)
    with pytest.raises(FileError, match=r"draft\.pdf: does not match film\.mkv"):
        locate(script, Sources(tmp_path / "draft.pdf", video, write(video, "", CUES)), "cpu")


def test_live_captions_are_recognized_by_their_words():
    late = [cue.moved(6) for cue in CUES]
    assert offset_by_words(late, CUES[5:15]) == pytest.approx(-6)
    assert offset_by_words(OTHER_EPISODE, CUES[5:15]) is None


def test_a_mute_video_asks_about_subtitles_that_may_be_another_videos(tmp_path):
    for name in ("North.mp4", "South.mp4"):
        ffmpeg("-t", 20, "-i", SAMPLE.video, "-an", "-c", "copy", tmp_path / name)
    sources = Sources(video=tmp_path / "North.mp4")
    assert scenes_from_video(sources)[0].scenes
    (tmp_path / "fr.srt").write_text(format_subtitles([Cue(1, 3, FRENCH)], ".srt"), "utf-8")
    with pytest.raises(FileError, match=r"fr\.srt may be its subtitles or another video's"):
        scenes_from_video(sources)
