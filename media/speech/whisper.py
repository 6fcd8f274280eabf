"""Whisper in CTranslate2: converted once, then fed batches of short windows."""

import os
import shutil
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from media.audio import RATE
from media.errors import StorycutError
from media.folders import cache_folder
from media.hub import model_folder
from media.progress import Progress

HOP = 160  # samples for each frame of the spectrogram
_FILES = ("config.json", "generation_config.json", "model.safetensors", "tokenizer.json")
_TOKENS_PER_SECOND = 8  # more is a loop, not speech
_SECONDS_PER_POSITION = 0.02


class Word(NamedTuple):
    start: float
    end: float
    text: str  # with the space before it


class Whisper:
    def __init__(self, folder: Path, device: str, workers: int) -> None:
        self.workers = workers
        self._model = ctranslate2.models.Whisper(
            str(folder),
            device,
            compute_type="int8" if device == "cpu" else "auto",
            inter_threads=workers,
            intra_threads=1,
        )
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._spectrogram = FeatureExtractor()

    def language(self, windows: list[np.ndarray]) -> str:
        votes: dict[str, float] = {}
        for guesses in self._model.detect_language(self._encode(windows, 30 * RATE)):
            for token, probability in guesses:
                votes[token] = votes.get(token, 0.0) + probability
        return max(votes, key=votes.__getitem__).strip("<|>")

    def words(self, windows: list[np.ndarray], language: str, size: int) -> list[list[Word]]:
        """What is said in each window, padded to `size` samples, in seconds from its start."""
        tokenizer = Tokenizer(self._vocabulary, True, "transcribe", language)
        encoded = self._encode(windows, size)
        results = self._model.generate(
            encoded,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]] * len(windows),
            beam_size=1,
            max_length=2 * (10 + _TOKENS_PER_SECOND * max(map(len, windows)) // RATE),
            suppress_tokens=list(tokenizer.non_speech_tokens),
        )
        texts = [[t for t in result.sequences_ids[0] if t < tokenizer.eot] for result in results]
        frames = [len(window) // HOP for window in windows]
        paths = self._model.align(encoded, tokenizer.sot_sequence, texts, frames)
        return [
            _timed(tokenizer, tokens, path.alignments)
            for tokens, path in zip(texts, paths, strict=True)
        ]

    def _encode(self, windows: list[np.ndarray], size: int) -> ctranslate2.StorageView:
        padded = (np.pad(window, (0, size - len(window))) for window in windows)
        features = np.stack([self._spectrogram(samples, padding=0) for samples in padded])
        features = np.ascontiguousarray(features, np.float32)
        return self._model.encode(ctranslate2.StorageView.from_array(features))


def _timed(tokenizer: Tokenizer, tokens: list[int], path: list[tuple[int, int]]) -> list[Word]:
    """`path` pairs each token with the positions that it attends to."""
    if not tokens or not path:
        return []
    token_at, position = np.array(path).T
    texts, pieces = tokenizer.split_to_word_tokens(tokens)
    edges = np.searchsorted(token_at, np.cumsum([0, *map(len, pieces)]))
    times = position[np.minimum(edges, len(position) - 1)] * _SECONDS_PER_POSITION
    return [Word(float(times[i]), float(times[i + 1]), text) for i, text in enumerate(texts)]


def load_whisper(repo: str, device: str, progress: Progress) -> Whisper:
    """`device` is "cuda" or "cpu"."""
    folder = cache_folder() / "models" / f"{repo.replace('/', '--')}-int8"
    if folder.exists():
        try:
            return _loaded(folder, device)
        except Exception:  # damaged; tokenizers raises nothing more particular
            if device != "cpu":
                raise
            shutil.rmtree(folder, ignore_errors=True)
    _convert(repo, folder, progress)
    return _loaded(folder, device)


@cache
def _loaded(folder: Path, device: str) -> Whisper:
    return Whisper(folder, device, min(os.cpu_count() or 1, 8) if device == "cpu" else 1)


def _convert(repo: str, folder: Path, progress: Progress) -> None:
    source = model_folder(repo, _FILES, progress)
    progress("Preparing the speech model")
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            converter = TransformersConverter(str(source), copy_files=["tokenizer.json"])
            made = Path(converter.convert(f"{temporary}/model", quantization="int8"))
            try:
                made.rename(folder)
            except OSError:
                if not folder.exists():  # else another process was first
                    raise
    except OSError as error:
        raise StorycutError(f"the speech model could not be saved in {folder}: {error}") from error
