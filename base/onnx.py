"""Running an ONNX model on the CPU."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from .device import processors

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 8


def open_session(model: Path | bytes, weights: Mapping[str, Any] | None = None) -> Any:
    """Open a model on one thread. Callers run whole batches side by side, which scales better.

    `weights` are NumPy arrays for the model's external initializers.
    """
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # Windows' event tracing ignores ORT_DISABLE_TELEMETRY
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in (weights or {}).values()]
    if weights:
        options.add_external_initializers(list(weights), values)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map `work` over the items on several threads. If the caller stops, the rest are dropped."""
    pool = ThreadPoolExecutor(thread_count())
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def thread_count() -> int:
    """How many batches to run side by side."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(asked) if asked.isdecimal() else min(processors(), _MOST_THREADS))
