import json
import re
import wave
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storycut import summarize
from storycut.base.errors import StorycutError
from storycut.engine.narration import seconds_to_say, voice_of, voice_overs
from storycut.engine.project import clips
from storycut.engine.project.revising import revise
from storycut.engine.recap import Clip, Request
from storycut.engine.selection.choosing import choose
from storycut.engine.sources import SAMPLE
from storycut.engine.synopsis import Passage, Synopsis, SynopsisSentence
from storycut.media.subtitles import read_subtitles
from tests.engine.project.samples import recap_of
from tests.engine.selection.episodes import analysis_of, talk

SENTENCES = (
    "Ada comes home to the island after ten years away.",
    "Ada finds that the lighthouse has been sold to a stranger.",
    "Ben tells her about the debts that their father left.",
    "A storm cuts the island off from the mainland.",
    "Ada lights the lamp and saves the ferry.",
)
PLOT = """The lighthouse goes dark, a ship is wrecked, and Ada's father is missing.
Inspector Quinn finds that somebody jammed the lamp. The crates on the beach are full of sand.
Crowe insured the cargo for forty thousand pounds. He has Quinn dismissed.
Quinn finds the keeper in the boathouse and arrests Crowe."""


def story(sentences=SENTENCES):
    """Scene n has 15 s of silence and three lines, from 30n s. Sentence n is its second line."""
    scenes = [([(30 * n, 30 * n + 30)], talk(30 * n + 15, 3, [0.1, 0.9])[1]) for n in range(6)]
    told = (
        SynopsisSentence(text, (Passage(n, 30 * n + 20.5, 30 * n + 24.5, 0.9),))
        for n, text in enumerate(sentences)
    )
    return replace(analysis_of(scenes), synopsis=Synopsis(tuple(told)))


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def narration(recap):
    return [clip.narration for clip in recap.clips if clip.narration]


def test_each_sentence_leads_into_its_lines_and_is_not_spoken_over_them():
    recap = recap_of(story(), duration=60, narrate=True)
    assert narration(recap) == list(SENTENCES)
    for clip in (clip for clip in recap.clips if clip.narration):
        assert (clip.scene, clip.text) == (clip.sentence, "")
        key_line = f"Thing{30 * clip.sentence + 15}x1"
        assert any(key_line in other.text for other in recap.clips[recap.clips.index(clip) :])
    assert 55 <= recap.seconds <= 60


@given(st.floats(5, 150), st.one_of(st.none(), st.floats(5, 180)))
def test_narration_keeps_to_the_synopsis_the_length_and_the_limit(duration, until):
    recap = recap_of(story(), duration=duration, until_time=until, narrate=True)
    allowed = [s for n, s in enumerate(SENTENCES) if until is None or 30 * n + 24.5 <= until]
    assert words(" ".join(narration(recap))) <= words(" ".join(allowed))
    assert recap.seconds <= duration
    assert all(c.seconds >= seconds_to_say(c.narration) - 1e-6 for c in recap.clips if c.narration)


def test_the_narrator_names_no_actor():
    cast = [text.replace("Ada", "Ada (Lena Voss)") for text in SENTENCES]
    assert narration(recap_of(story(cast), duration=60, narrate=True)) == list(SENTENCES)


def test_a_sentence_that_found_no_footage_is_spoken_between_its_neighbours():
    sentences = list(story().synopsis.sentences)
    sentences[2] = replace(sentences[2], passages=())
    analysis = replace(story(), synopsis=Synopsis(tuple(sentences)))
    told = [clip for clip in recap_of(analysis, duration=60, narrate=True).clips if clip.narration]
    assert [clip.narration for clip in told] == list(SENTENCES)
    assert "order alone" in told[2].reason and 54 < told[2].start < 110


def test_the_first_sentence_is_spoken_even_if_it_found_no_footage():
    first, *others = story().synopsis.sentences
    analysis = replace(story(), synopsis=Synopsis((replace(first, passages=()), *others)))
    assert narration(recap_of(analysis, duration=20, narrate=True))[0].startswith("Ada comes home")


def test_no_actor_says_again_what_the_narrator_has_said():
    analysis = story()
    echo = "The lighthouse was sold!"
    cues = tuple(
        replace(c, text=echo) if "Thing45x1" in c.text else c for c in analysis.alignment.cues
    )
    analysis = replace(analysis, alignment=replace(analysis.alignment, cues=cues))
    for narrate in (False, True):
        recap = recap_of(analysis, duration=60, narrate=narrate)
        assert any(echo in clip.text for clip in recap.clips) != narrate


def test_among_whole_scenes_the_narrator_takes_none_of_their_footage():
    plain, told = (recap_of(story(), scenes=2, narrate=on) for on in (False, True))
    assert [clip for clip in told.clips if not clip.narration] == list(plain.clips)
    assert len(narration(told)) >= 3


def test_edited_words_get_the_time_that_they_need_and_outlive_a_refit():
    recap = recap_of(story(), duration=60, narrate=True)
    index = next(n for n, clip in enumerate(recap.clips) if clip.narration)
    longer = "Ada comes home at last to the island where she was born, after ten long years away."
    edited = clips.set_narration(recap, index, longer)
    assert edited.clips[index].seconds == pytest.approx(seconds_to_say(longer))
    fitted = choose(edited)
    assert narration(fitted)[0] == longer
    assert [clip.sentence for clip in fitted.clips if clip.narration] == [0, 1, 2, 3, 4]
    with pytest.raises(StorycutError, match="no room"):
        clips.set_narration(recap, index, longer * 20)
    assert not narration(revise(edited, Request(duration=60)))
    assert narration(revise(edited, Request(duration=60, until_time=18, narrate=True))) == []


def test_a_sentence_can_be_pointed_at_other_footage():
    recap = clips.repoint(recap_of(story(), duration=60, narrate=True), 4, 150, 160)
    (clip,) = (clip for clip in recap.clips if clip.sentence == 4)
    assert (clip.start, clip.end, clip.narration) == (150, 160, SENTENCES[4])


def test_a_synopsis_in_another_language_is_not_read_in_an_english_voice():
    german = ["Ada kehrt nach zehn Jahren auf ihre Insel zurück, weil ihr Vater gestorben ist."] * 3
    assert voice_of(recap_of(story(german), duration=60, narrate=True)).language == "de"


@pytest.mark.parametrize("share", [1.0, 0.8])
def test_the_voice_ends_within_its_clip(tmp_path, share):
    seconds = share * seconds_to_say(SENTENCES[1])
    shown = [Clip(0, 0, 2), Clip(0, 10, 10 + seconds, narration=SENTENCES[1])]
    (voice,) = voice_overs(shown, tmp_path / "recap")
    with wave.open(str(voice.path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16) / 2**15
        end = voice.start + len(samples) / file.getframerate()
    assert 2 < voice.start < 2.5 and 2 + seconds / 2 < end <= 2 + seconds + 0.01
    assert samples.std() > 0.03 > samples[-200:].std()  # it is not cut off


def test_a_narrated_recap_is_subtitled_and_has_its_own_track_in_a_timeline(storycut, tmp_path):
    synopsis = tmp_path / "plot.txt"
    synopsis.write_text(PLOT, encoding="utf-8")
    recap = summarize(*SAMPLE.paths, synopsis=synopsis, duration=30, narrate=True)
    spoken = [clip["narration"] for clip in recap.to_dict()["clips"] if clip["narration"]]
    assert spoken and words(" ".join(spoken)) <= words(PLOT)
    recap.export(tmp_path / "recap.srt")
    assert set(spoken) <= {cue.text for cue in read_subtitles(tmp_path / "recap.srt")}
    recap.export(tmp_path / "recap.otio")
    track = json.loads((tmp_path / "recap.otio").read_text())["tracks"]["children"][-1]
    linked = re.findall(r"recap\.narration-\d+\.wav", json.dumps(track))
    assert len(set(linked)) == len(spoken) and all((tmp_path / name).exists() for name in linked)
    assert "needs a synopsis" in storycut("demo", "--narrate").stderr
