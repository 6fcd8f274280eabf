"""Whisper on a graphics processor, through transformers.

CTranslate2 would need a CUDA of its own, which is not the one that torch brings.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers

from ...base.hub import model_folder
from ...base.loaded import loaded
from ...base.progress import Progress
from .whisper import (
    FILES,
    FULL_WINDOW,
    HOP,
    Word,
    load_tokenizer,
    most_tokens,
    spectrogram,
    timed_words,
)


class TorchWhisper:
    workers = 1
    batch = 16

    def __init__(self, folder: Path, device: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._folder = folder
        self._model = transformers.WhisperForConditionalGeneration.from_pretrained(
            folder, dtype=torch.float32 if device == "cpu" else torch.float16
        ).to(device)

    @torch.inference_mode()
    def languages(self, windows: Sequence[np.ndarray], size: int) -> list[tuple[str, float]]:
        settings = self._model.generation_config
        names, ids = zip(*settings.lang_to_id.items(), strict=True)
        start = torch.full((len(windows), 1), settings.decoder_start_token_id)
        output = self._model(
            self._features(windows), decoder_input_ids=start.to(self._model.device)
        )
        shares = output.logits[:, 0, list(ids)].float().softmax(-1).sum(0)
        return list(zip(names, shares.tolist(), strict=True))

    @torch.inference_mode()
    def words(self, windows: Sequence[np.ndarray], language: str, size: int) -> list[list[Word]]:
        tokenizer = load_tokenizer(self._folder, language)
        frames = torch.tensor([len(window) // HOP for window in windows])
        mask = (torch.arange(FULL_WINDOW // HOP) < frames[:, None]).long()
        output = self._model.generate(
            self._features(windows),
            attention_mask=mask.to(self._model.device),
            language=language,
            task="transcribe",
            max_new_tokens=most_tokens(windows),
            return_token_timestamps=True,
            force_unique_generate_call=True,
        )
        words = []
        rows = zip(output["sequences"].tolist(), output["token_timestamps"].tolist(), strict=True)
        for tokens, ends in rows:
            text = [place for place, token in enumerate(tokens) if token < tokenizer.eot]
            times = [0.0, *(ends[place] for place in text)]
            if len(times) > 1:  # transformers leaves the first token no time
                times[1] = times[1] or (times[2] / 2 if len(times) > 2 else ends[-1])
            words.append(timed_words(tokenizer, [tokens[place] for place in text], times))
        return words

    def _features(self, windows: Sequence[np.ndarray]) -> torch.Tensor:
        features = np.concatenate([spectrogram(window, FULL_WINDOW) for window in windows])
        return torch.from_numpy(features).to(self._model.device, self._model.dtype)


def load_torch_whisper(repo: str, device: str, progress: Progress) -> TorchWhisper:
    folder = model_folder(repo, FILES, progress)
    return loaded((folder, device), lambda: TorchWhisper(folder, device))
