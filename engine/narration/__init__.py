"""Speaking a synopsis over the footage that shows it. Only `voice_overs` loads a model."""

from .voice import seconds_to_say, voice_overs
from .voices import VOICES, Voice, check_language, voice_of

__all__ = [
    "VOICES",
    "Voice",
    "check_language",
    "seconds_to_say",
    "voice_of",
    "voice_overs",
]
