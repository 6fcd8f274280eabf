"""Tuning the abstractor's adapter to write the draft that is nearest to the highlights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from engine.editnet.abstractor import Abstractor, Adapter, Chunk, forks_along
from engine.editnet.t5 import T5
from engine.training.editnet.loop import fit
from engine.training.editnet.rouge import Reference
from media.progress import Progress


@dataclass(frozen=True)
class Rewriting:
    chunk: Chunk
    best: int  # of the chunk's drafts


def rewriting(chunk: Chunk, others: Sequence[str], reference: Reference) -> Rewriting:
    """The best draft is the one that gives the highest reward beside the `others` picked."""
    count = len(chunk.drafts)
    chosen = np.hstack([np.eye(count), np.ones((count, len(others)))])
    rewards = reference.rewards(reference.match([*chunk.drafts, *others]), chosen)
    return Rewriting(chunk, int(rewards.argmax()))


def train_adapter(t5: T5, examples: Sequence[Rewriting], progress: Progress) -> Adapter:
    adapter, plain = Adapter(), Abstractor(t5)

    def loss(batch: list[Rewriting]) -> Tensor:
        paths = [plain.paths(one.chunk) for one in batch]
        best = [own[one.best] for one, own in zip(batch, paths, strict=True)]
        forks = [forks_along(path, own) for path, own in zip(best, paths, strict=True)]
        logits = Abstractor(t5, adapter).logits([one.chunk for one in batch], best, forks)
        surprises = [-fork.log_softmax(0)[0] for own in logits for fork in own]
        return torch.stack(surprises).sum() / len(batch)

    return fit(
        adapter,
        [one for one in examples if len(set(plain.paths(one.chunk))) > 1],
        loss,
        epochs=1,
        batch=16,
        rate=5e-3,
        size=lambda one: len(one.chunk.drafts[one.best]),
        progress=progress,
    )
