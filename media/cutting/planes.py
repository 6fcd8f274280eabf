"""A frame's samples, in place."""

from collections.abc import Iterator

import av
import numpy as np


def planes(frame: av.VideoFrame) -> Iterator[np.ndarray]:
    """Luma first, without the padding of each row."""
    kind = np.uint16 if frame.format.components[0].bits > 8 else np.uint8
    for plane in frame.planes:
        yield np.frombuffer(memoryview(plane), kind).reshape(plane.height, -1)[:, : plane.width]
