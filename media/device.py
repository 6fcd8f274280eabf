"""Choosing the processor that runs the models."""

from media.errors import StorycutError

DEVICES = ("auto", "cpu", "cuda", "mps")


def resolve_device(choice: str) -> str:
    """Turn one of DEVICES into "cuda", "mps" or "cpu". Imports torch, except for "cpu"."""
    if choice == "cpu":
        return choice
    import torch

    usable = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if choice == "auto":
        return next((device for device, found in usable.items() if found), "cpu")
    if not usable.get(choice):
        raise StorycutError(f"the {choice} device is not available here; choose auto or cpu")
    return choice
