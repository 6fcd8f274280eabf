"""A soundtrack as cues, by Whisper."""

import hashlib
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby, islice
from typing import NamedTuple

import ctranslate2
import msgspec
import numpy as np

from media.audio import RATE, Sound
from media.cue import Cue
from media.device import resolve_device
from media.errors import StorycutError
from media.progress import SILENT, Progress
from media.speech.utterances import Utterance, packed, utterances
from media.speech.whisper import Whisper, Word, load_whisper

BATCH = 8
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bMs)[.?!。？！]$")
_LONGEST_CUE = 84  # characters

Window = list[Utterance]


class Store(NamedTuple):
    """Keeps the words of each batch, so that an interrupted run resumes."""

    get: Callable[[Sequence[bytes]], dict[bytes, bytes]]
    put: Callable[[Mapping[bytes, bytes]], None]


@dataclass(frozen=True, slots=True)
class Ear:
    repo: str
    seconds: int  # in a window


# Attention is quadratic in the window, and a script makes up for the small model's slips.
QUICK = Ear("openai/whisper-tiny", 15)
CAREFUL = Ear("openai/whisper-base", 30)


def transcribe(
    sound: Sound,
    duration: float,
    language: str | None,
    careful: bool,
    device: str,
    store: Store,
    progress: Progress = SILENT,
) -> tuple[Cue, ...]:
    """`language` is that of the script, if any. Loads no model unless there is speech."""
    if device != "auto":
        resolve_device(device)
    if device in ("auto", "cuda") and ctranslate2.get_cuda_device_count():
        try:
            return _transcribe(sound, duration, language, CAREFUL, "cuda", store, progress)
        except RuntimeError as error:  # CTranslate2 and torch may want different CUDA libraries
            if device == "cuda":
                raise StorycutError(f"Whisper cannot run on this GPU ({error})") from error
    ear = CAREFUL if careful or language != "en" else QUICK
    return _transcribe(sound, duration, language, ear, "cpu", store, progress)


def _transcribe(
    sound: Sound,
    duration: float,
    language: str | None,
    ear: Ear,
    device: str,
    store: Store,
    progress: Progress,
) -> tuple[Cue, ...]:
    size = ear.seconds * RATE
    windows = packed(utterances(sound, duration, size, progress), size)
    batches = iter(lambda: list(islice(windows, BATCH)), [])
    if not (first := next(batches, None)):
        return ()
    whisper = load_whisper(ear.repo, device, progress)
    spoken = language if language == "en" else whisper.language(list(map(_samples, first[-4:])))
    cues: list[Cue] = []
    pending: deque[Future[list[Cue]]] = deque()
    pool = ThreadPoolExecutor(whisper.workers)
    try:
        for batch in chain([first], batches):
            pending.append(pool.submit(_hear, batch, whisper, ear, spoken, store))
            while len(pending) > whisper.workers + 1:
                cues += pending.popleft().result()
        while pending:
            progress.check()
            cues += pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
    return tuple(cues)


def _samples(window: Window) -> np.ndarray:
    return np.concatenate([utterance.samples for utterance in window])


def _hear(batch: list[Window], whisper: Whisper, ear: Ear, language: str, store: Store) -> list[Cue]:
    sounds = list(map(_samples, batch))
    digest = hashlib.sha256(f"{ear} {language} {list(map(len, sounds))}".encode())
    for samples in sounds:
        digest.update(samples.data)
    key = digest.digest()[:16]
    if stored := store.get([key]).get(key):
        heard = msgspec.msgpack.decode(stored, type=list[list[Word]])
    else:
        heard = whisper.words(sounds, language, ear.seconds * RATE)
        store.put({key: msgspec.msgpack.encode(heard)})
    return [cue for window, words in zip(batch, heard, strict=True) for cue in _cues(window, words)]


def _cues(window: Window, words: list[Word]) -> Iterator[Cue]:
    """Back from the packed window to the time of each utterance."""
    offsets = np.cumsum([0, *(utterance.seconds for utterance in window)]).tolist()

    def utterance_of(word: Word) -> int:
        # A word's start takes in the silence before it, so its end says more.
        late = word.end - min(0.2, (word.end - word.start) / 2)
        return min(int(np.searchsorted(offsets, late, "right")), len(window)) - 1

    for index, own in groupby(_spoken(words), utterance_of):
        utterance, start = window[index], 0.0
        sentences = list(_sentences(own))
        for sentence in sentences:
            end = utterance.seconds
            if sentence is not sentences[-1]:
                end = min(end, sentence[-1].end - offsets[index] + 0.15)
            if end > start:
                text = "".join(word.text for word in sentence).strip()
                yield Cue(round(utterance.start + start, 3), round(utterance.start + end, 3), text)
                start = end


def _spoken(words: list[Word]) -> list[Word]:
    """Punctuation joins its word. Words that take no time, several in a row, were invented."""
    joined: list[Word] = []
    for word in words:
        if joined and not word.text.startswith(" ") and not word.text[:1].isalnum():
            joined[-1] = joined[-1]._replace(text=joined[-1].text + word.text)
        elif any(character.isalnum() for character in word.text):
            joined.append(word)
    kept = []
    for instant, group in groupby(joined, lambda word: word.end - word.start < 0.05):
        run = list(group)
        if not instant or len(run) < 3:
            kept += run
    return kept


def _sentences(words: Iterator[Word]) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word in words:
        sentence.append(word)
        if _SENTENCE_END.search(word.text) or sum(len(w.text) for w in sentence) > _LONGEST_CUE:
            yield sentence
            sentence = []
    if sentence:
        yield sentence
