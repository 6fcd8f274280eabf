"""The sentence encoder on a CPU: an ONNX export, run with no padding and no torch to import."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from ....base.hub import model_folder
from ....base.onnx import open_session, side_by_side
from ....base.progress import Progress

EXACT = "onnx/model.onnx"
# For training only: it quantizes a batch on one scale, so a vector depends on its batch.
EIGHT_BIT = "onnx/model_quantized.onnx"
_REPO = "Xenova/all-MiniLM-L6-v2"
_TOKENIZER = "tokenizer.json"
_TOKENS_PER_BATCH = 384


class CpuEncoder:
    def __init__(self, max_tokens: int, progress: Progress, export: str = EXACT) -> None:
        folder = model_folder(_REPO, (_TOKENIZER, export), progress)
        self.tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_tokens)
        self.session = open_session(folder / export)

    def batches(self, sentences: Sequence[str]) -> Iterator[tuple[Sequence[int], np.ndarray]]:
        """Positions in `sentences` and their vectors, a batch at a time."""
        tokens = [self.tokenizer.encode(sentence).ids for sentence in sentences]
        groups = list(_equal_lengths(tokens))
        vectors = side_by_side(lambda group: self._run([tokens[i] for i in group]), groups)
        return zip(groups, vectors, strict=True)

    def _run(self, tokens: list[list[int]]) -> np.ndarray:
        ids = np.array(tokens, dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        means = self.session.run(None, inputs)[0].mean(axis=1)
        return means / np.linalg.norm(means, axis=1, keepdims=True)


def _equal_lengths(tokens: Sequence[list[int]]) -> Iterator[list[int]]:
    by_length = defaultdict(list)
    for position, ids in enumerate(tokens):
        by_length[len(ids)].append(position)
    for length, positions in by_length.items():
        size = max(1, _TOKENS_PER_BATCH // length)
        for start in range(0, len(positions), size):
            yield positions[start : start + size]
