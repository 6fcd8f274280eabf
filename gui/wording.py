"""Counts and errors as the window shows them."""

from ..base.errors import explain

DEVICE_NAMES = {"cpu": "CPU", "cuda": "NVIDIA GPU (CUDA)", "mps": "Apple GPU (MPS)"}


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def size_text(megabytes: float) -> str:
    return f"{megabytes:.0f} MB" if megabytes < 999.5 else f"{megabytes / 1000:.1f} GB"


def sentence(error: BaseException) -> str:
    """Turn an error's message, written to follow "Error: ", into a sentence of its own."""
    text = explain(error)
    first_word = text.split(" ")[0]
    text = text[0].upper() + text[1:] if first_word.isalpha() else text
    return text if text.endswith((".", "?")) else f"{text}."
