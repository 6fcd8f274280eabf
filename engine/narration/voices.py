"""The narrator's voices, by their names in Piper's list, and the choice of one for a recap."""

import re
from dataclasses import dataclass
from statistics import mode

from ...base.errors import StorycutError
from ...media.language import is_english, language_of_text, name_of_language
from ..recap import Recap

_NAME = re.compile(r"([a-z]{2,3})_[A-Z]{2}-\w+-(?:x_low|low|medium|high)")
# A language's first voice is its usual one. Any other of Piper's can be asked for by name.
_OFFERED = """
    en_US-ljspeech-medium en_US-john-medium en_GB-cori-high
    ar_JO-kareem-medium ca_ES-upc_ona-medium cs_CZ-jirka-medium cy_GB-gwryw_gogleddol-medium
    da_DK-talesyntese-medium de_DE-thorsten-medium el_GR-rapunzelina-low es_ES-davefx-medium
    es_MX-ald-medium fa_IR-amir-medium fi_FI-harri-medium fr_FR-siwis-medium hu_HU-anna-medium
    is_IS-salka-medium it_IT-paola-medium ka_GE-natia-medium kk_KZ-issai-high
    lb_LU-marylux-medium ne_NP-google-medium nl_BE-nathalie-medium no_NO-talesyntese-medium
    pl_PL-gosia-medium pt_BR-faber-medium ro_RO-mihai-medium ru_RU-denis-medium sk_SK-lili-medium
    sl_SI-artur-medium sv_SE-nst-medium sw_CD-lanfrica-medium tr_TR-dfki-medium
    uk_UA-ukrainian_tts-medium vi_VN-vais1000-medium zh_CN-huayan-medium
"""


@dataclass(frozen=True, slots=True)
class Voice:
    name: str  # such as "en_US-ljspeech-medium": its locale, its speaker and its quality

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise StorycutError(
                f"there is no voice “{self.name}”; give Piper's name for one, such as "
                "en_US-john-medium, en_GB-cori-high or fr_FR-siwis-medium"
            )

    @property
    def language(self) -> str:
        return self.name.partition("_")[0]

    @property
    def label(self) -> str:
        """Such as "English (US), John"."""
        locale, speaker, _ = self.name.split("-")
        speaker = speaker.replace("_", " ").title()
        language = name_of_language(self.language).partition(" (")[0]
        return f"{language} ({locale[-2:]}), {speaker}"

    @property
    def file(self) -> str:
        """Its weights' path in Piper's repository."""
        return "/".join([self.language, *self.name.split("-"), f"{self.name}.onnx"])


VOICES = {name: Voice(name) for name in _OFFERED.split()}
USUAL_VOICE = next(iter(VOICES.values()))


def check_language(text: str) -> None:
    """Refuse a synopsis that no voice can speak."""
    if not _voice_for(text):
        language = language_of_text(text)
        name = name_of_language(language) if language else "its language"
        raise StorycutError(f"the synopsis cannot be narrated: there is no voice for {name}")


def voice_of(recap: Recap) -> Voice:
    """The voice that was asked for, or else the usual one for the narration's language."""
    if recap.options.voice:
        return Voice(recap.options.voice)
    synopses = (episode.analysis.synopsis for episode in recap.episodes if recap.request.narrate)
    texts = [sentence.text for each in synopses if each for sentence in each.sentences]
    return _voice_for(" ".join(texts or (clip.narration for clip in recap.clips))) or USUAL_VOICE


def in_other_languages(recap: Recap) -> dict[str, str]:
    """Map each episode whose synopsis is not in the language of most to why it is not narrated.

    A recap has one voice, which would garble that synopsis.
    """
    voices = {
        episode.name: _voice_for(" ".join(sentence.text for sentence in synopsis.sentences))
        for episode in recap.episodes
        if (synopsis := episode.analysis.synopsis)
    }
    usual = mode([voice for voice in voices.values() if voice] or [USUAL_VOICE])
    cause = f"Its synopsis is not in {name_of_language(usual.language)}, as the others are."
    return {name: cause for name, voice in voices.items() if voice and voice != usual}


def _voice_for(text: str) -> Voice | None:
    # A text that is too short to tell counts as English, unless it is in another alphabet.
    is_latin = all(letter < "\u0250" for letter in text if letter.isalpha())
    language = "en" if is_latin and is_english(text) else language_of_text(text)
    language = "no" if language in ("nb", "nn") else language
    return next((voice for voice in VOICES.values() if voice.language == language), None)
