import wave

import numpy as np
import pytest

from storycut.base.errors import StorycutError
from storycut.engine.episode import Episode
from storycut.engine.narration import VOICES, Voice, check_language, voice_of, voice_overs
from storycut.engine.narration.voices import in_other_languages
from storycut.engine.recap import Clip, ExportOptions, Recap
from tests.engine.narration.test_narration import SENTENCES, story

FRENCH = "Une jeune femme revient sur l'île où elle est née, et découvre que son frère a disparu."


def narrating(text, voice=None):
    return Recap((), options=ExportOptions(voice=voice), clips=(Clip(0, 0, 9, narration=text),))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ada returns.", "en_US-ljspeech-medium"),
        (FRENCH, "fr_FR-siwis-medium"),
        ("Молодая женщина возвращается на остров, где она родилась.", "ru_RU-denis-medium"),
    ],
)
def test_the_usual_voice_speaks_the_language_of_the_words(text, name):
    assert voice_of(narrating(text)).name == name
    assert voice_of(narrating(text, "en_GB-alba-medium")).name == "en_GB-alba-medium"


def test_a_series_is_narrated_in_the_language_of_most_of_its_synopses():
    texts = {"E01": [FRENCH], "E02": SENTENCES, "E03": [FRENCH]}
    episodes = tuple(Episode(story(text), name=name) for name, text in texts.items())
    assert in_other_languages(Recap(episodes)) == {
        "E02": "Its synopsis is not in French, as the others are."
    }


def test_a_language_with_no_voice_is_refused():
    with pytest.raises(StorycutError, match="no voice for Japanese"):
        check_language("若い女性が生まれた島に戻り、弟がいなくなったことを知る。" * 4)


def test_a_name_gives_the_file_and_cannot_leave_the_repository():
    voice = VOICES["en_GB-cori-high"]
    assert (voice.file, voice.label) == (
        "en/en_GB/cori/high/en_GB-cori-high.onnx",
        "English (GB), Cori",
    )
    with pytest.raises(StorycutError, match="there is no voice"):
        Voice("en_US-../../x-low")


def test_another_voice_sounds_different(tmp_path):
    def pitch(name):
        clips = narrating("She comes home to the island.").clips
        (spoken,) = voice_overs(clips, tmp_path / name, voice=VOICES[name])
        with wave.open(str(spoken.path)) as file:
            samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
            hertz = np.fft.rfftfreq(len(samples), 1 / file.getframerate())
        power = np.abs(np.fft.rfft(samples)) ** 2
        return power[hertz < 150].sum() / power[hertz < 300].sum()

    pytest.importorskip("piper")
    assert pitch("en_US-john-medium") > 3 * pitch("en_US-ljspeech-medium")
