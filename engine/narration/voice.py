"""The narrator: a Piper voice, which runs on the CPU faster than it speaks."""

import ctypes
import io
import os
import re
import sys
import wave
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, count
from pathlib import Path

from ...base import hub
from ...base.cache import remember
from ...base.errors import FileError, ModelUnavailable
from ...base.files import atomic_write
from ...base.loaded import loaded
from ...base.optional import need_package
from ...base.progress import SILENT, Progress
from ...media.soundtrack import VoiceOver
from ..recap import Clip
from .spoken import spoken
from .voices import USUAL_VOICE, Voice

_REPOSITORY = "rhasspy/piper-voices"
_CHARACTERS_A_SECOND = 15.5
_INITIALS = re.compile(r"\b[A-Z]{2,4}\b")
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_LEAD_IN, _LEAD_OUT = 0.25, 0.2  # seconds of picture before and after the voice
_TRIES = 3  # to fit the speech to its clip


def seconds_to_say(text: str) -> float:
    """How long a clip must be for these words. The voice hurries a little if this is too short."""
    words = spoken(text)
    spelt_out = 2 * sum(map(len, _INITIALS.findall(words)))  # "FBI" is as long as "ef bee eye"
    spelt_out += 3 * len(_IDEOGRAPH.findall(words))  # each is a whole syllable
    return _LEAD_IN + (len(words) + spelt_out) / _CHARACTERS_A_SECOND + _LEAD_OUT


def voice_overs(
    clips: Sequence[Clip],
    stem: Path,
    progress: Progress = SILENT,
    starts: Sequence[float] = (),
    voice: Voice = USUAL_VOICE,
) -> tuple[VoiceOver, ...]:
    """Write each clip's narration to "STEM.narration-N.wav". None is longer than its clip.

    `starts` are the clips' times in the output, if they do not play back to back.
    """
    starts = starts or list(accumulate((clip.seconds for clip in clips), initial=0.0))
    narrated = [(clip, starts[n]) for n, clip in enumerate(clips) if clip.narration]
    made = []
    for done, (clip, start) in enumerate(narrated):
        progress("Speaking the narration", done / len(narrated))
        need_package("piper")
        room = round(max(clip.seconds - _LEAD_IN, clip.seconds / 2), 2)
        inputs = hub.revision(_REPOSITORY), voice.name, clip.narration, room
        sound = remember(inputs, bytes, partial(_speak, voice, clip.narration, room, progress))
        made.append(VoiceOver(_saved(sound, stem), start + clip.seconds - room, clip.narration))
    return tuple(made)


def _saved(sound: bytes, stem: Path) -> Path:
    """Save the sound, or find its file. No file is replaced, since a timeline may link to it."""
    for number in count(1):
        path = stem.with_name(f"{stem.name}.narration-{number:02}.wav")
        if not os.path.lexists(path):
            with atomic_write(path) as temporary:
                temporary.write_bytes(sound)
            break
        if path.is_file() and path.stat().st_size == len(sound) and path.read_bytes() == sound:
            break
    return path


def _speak(voice: Voice, text: str, seconds: float, progress: Progress) -> bytes:
    """Synthesize the text as a WAV file of at most `seconds`, speaking faster if need be."""
    from piper import PiperVoice, SynthesisConfig
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    sounds = _path_for_espeak(ESPEAK_DATA_DIR)
    try:
        folder = hub.model_folder(_REPOSITORY, [voice.file, f"{voice.file}.json"], progress)
    except ModelUnavailable as error:
        raise ModelUnavailable(f"the voice {voice.name}: {error}") from error
    model = folder / voice.file
    piper = loaded(model, partial(PiperVoice.load, model, espeak_data_dir=sounds))
    rate, pace = piper.config.sample_rate, 1.0
    words = spoken(text) if voice.language == "en" else text
    for _ in range(_TRIES):
        # With no noise in the lengths of sounds, the same words take the same time.
        chunks = piper.synthesize(words, SynthesisConfig(length_scale=pace, noise_w_scale=0.0))
        samples = b"".join(chunk.audio_int16_bytes for chunk in chunks)
        if (taken := len(samples) / 2 / rate) <= seconds:
            break
        pace *= 0.95 * (seconds / taken) ** 1.5  # pauses do not shrink in step
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples[: 2 * int(seconds * rate)])
    return buffer.getvalue()


def _path_for_espeak(folder: Path) -> Path:
    """Spell the folder so that eSpeak can open it, since it ends the process if it cannot.

    Piper gives it the path in UTF-8, which Windows reads in another code page. Only ASCII is the
    same in both, and the short (8.3) form of a path is ASCII.
    """
    if sys.platform == "win32" and not str(folder).isascii():
        short = ctypes.create_unicode_buffer(32768)  # the longest path that Windows allows
        ctypes.windll.kernel32.GetShortPathNameW(str(folder), short, len(short))
        if not short.value or not short.value.isascii():
            raise FileError(
                folder,
                "the narrator cannot read a folder with these letters in its path. Install "
                "Storycut in a folder such as C:\\Storycut.",
            )
        return Path(short.value)
    return folder
