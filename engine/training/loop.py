"""The one training loop, for every network."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ...base.files import atomic_write, overwriting
from ...base.progress import Progress

T = TypeVar("T")
N = TypeVar("N", bound=nn.Module)
CHECKPOINT_SECONDS = 120.0


@dataclass(frozen=True)
class Schedule:
    """AdamW's settings. The rate rises for `warm_up` steps, and falls to zero at the end."""

    rate: float
    decay: float = 0.01
    warm_up: float = 10
    falling: float = 1.0  # the share of the steps over which the rate falls
    clip: float | None = 1.0  # the gradient's greatest norm
    betas: tuple[float, float] = (0.9, 0.999)

    def share(self, step: int, steps: int) -> float:
        """Return the share of the full rate that this step uses."""
        return min((step + 1) / self.warm_up, 1, (steps - step) / max(self.falling * steps, 1))


def optimize(
    parameters: Iterable[Tensor] | Iterable[dict[str, Any]],
    batches: Sequence[T],
    loss: Callable[[T], Tensor | Iterable[Tensor]],
    schedule: Schedule,
    stage: str,
    progress: Progress,
    *,
    is_done: Callable[[int], bool] = lambda steps: False,
    checkpoint: Path | None = None,
) -> None:
    """Take one step for each batch.

    `parameters` may be groups, with rates of their own. A `loss` in parts holds only one in memory.
    With a `checkpoint`, a run that was stopped goes on from there, and gives the same result if
    all its chance comes from torch.
    """
    optimizer = torch.optim.AdamW(
        parameters, schedule.rate, schedule.betas, weight_decay=schedule.decay, fused=True
    )
    rates = [group["lr"] for group in optimizer.param_groups]
    tensors = [tensor for group in optimizer.param_groups for tensor in group["params"]]
    first = _resume(checkpoint, optimizer, tensors) if checkpoint and checkpoint.exists() else 0
    saved = time.monotonic()
    for step in range(first, len(batches)):
        progress(stage, step / len(batches))
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * schedule.share(step, len(batches))
        optimizer.zero_grad()
        parts = loss(batches[step])
        for part in [parts] if isinstance(parts, Tensor) else parts:
            part.backward()
        if schedule.clip:
            nn.utils.clip_grad_norm_(tensors, schedule.clip)
        optimizer.step()
        if checkpoint and (
            time.monotonic() - saved > CHECKPOINT_SECONDS or step + 1 == len(batches)
        ):
            _save(checkpoint, optimizer, tensors, step + 1)
            saved = time.monotonic()
        if is_done(step + 1):
            break


def fit(
    network: N,
    examples: Sequence[T],
    loss: Callable[[list[T]], Tensor],
    *,
    epochs: int,
    batch: int,
    rate: float,
    decay: float = 0.01,
    size: Callable[[T], int] = lambda example: 0,
    progress: Progress,
) -> N:
    """Train a whole network on shuffled examples. Those of a like `size` share a batch."""
    batches = [found for _ in range(epochs) for found in _batches(examples, batch, size)]
    stage = f"Training the {type(network).__name__.lower()}"
    optimize(network.train().parameters(), batches, loss, Schedule(rate, decay), stage, progress)
    return network.eval()


def _batches(examples: Sequence[T], batch: int, size: Callable[[T], int]) -> list[list[T]]:
    shuffled = [examples[index] for index in torch.randperm(len(examples)).tolist()]
    batches = []
    for start in range(0, len(shuffled), 16 * batch):
        pool = sorted(shuffled[start : start + 16 * batch], key=size)
        batches += [pool[at : at + batch] for at in range(0, len(pool), batch)]
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]


def _save(path: Path, optimizer: torch.optim.Optimizer, tensors: list[Tensor], step: int) -> None:
    state = {"chance": torch.get_rng_state()}
    for at, tensor in enumerate(tensors):
        own = {"value": tensor, **optimizer.state[tensor]}
        state |= {f"{at}.{name}": value.detach().cpu().contiguous() for name, value in own.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with overwriting([path]), atomic_write(path) as temporary:
        save_file(state, temporary, {"step": str(step)})


def _resume(path: Path, optimizer: torch.optim.Optimizer, tensors: list[Tensor]) -> int:
    """Load a checkpoint, and return the number of steps that it has done."""
    with safe_open(path, framework="pt") as file:
        state, step = file.get_tensors(), int(file.metadata()["step"])
    torch.set_rng_state(state.pop("chance"))
    for key, value in state.items():
        at, name = key.split(".")
        tensor = tensors[int(at)]
        if name == "value":
            tensor.data.copy_(value)
        else:
            optimizer.state[tensor][name] = value.to(tensor.device)
    return step
