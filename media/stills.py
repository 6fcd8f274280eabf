"""Single frames as JPEG pictures."""

from __future__ import annotations

import io
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from ..base.errors import FileError
from ..base.progress import SILENT, Progress
from .opening import blaming
from .probe import VideoInfo, probe

if TYPE_CHECKING:
    import numpy as np
    from av import VideoFrame
    from PIL import Image

    from .reader import Reader

_BT2020_TO_BT709 = ((1.661, -0.588, -0.073), (-0.125, 1.133, -0.008), (-0.018, -0.101, 1.119))


def stills(
    video: Path,
    times: Iterable[float],
    height: int = 180,
    progress: Progress = SILENT,
    slack: float = 0.0,
) -> Iterator[bytes]:
    """Yield a JPEG of the first frame at or after each time (or the last), as a player shows it.

    A keyframe up to `slack` seconds away is taken instead, which is many times faster.
    """
    times = list(times)
    info = probe(video)
    shown_width, shown_height = info.display_size
    size = max(1, round(height * shown_width / shown_height)), height
    for done, (_, image) in enumerate(_images(video, info, times, size, slack, progress)):
        progress("Taking stills", done / len(times))
        jpeg = io.BytesIO()
        image.save(jpeg, "JPEG", quality=85)
        yield jpeg.getvalue()


def pictures(
    video: Path, times: Iterable[float], size: tuple[int, int]
) -> Iterator[tuple[float, Image.Image]]:
    """Yield the frames that `stills` would, each with its true time and fitted inside `size`."""
    info = probe(video)
    width, height = info.display_size
    scale = min(size[0] / width, size[1] / height)
    fitted = max(1, round(width * scale)), max(1, round(height * scale))
    return _images(video, info, times, fitted, 0.0, SILENT)


def squares(
    video: Path, times: Iterable[float], side: int, slack: float, progress: Progress = SILENT
) -> Iterator[tuple[float, np.ndarray]]:
    """Yield the frames that `stills` would, each as its true time and (side, side, RGB) pixels."""
    import numpy as np

    for time, image in _images(video, probe(video), times, (side, side), slack, progress):
        yield time, np.asarray(image)


def _images(
    video: Path,
    info: VideoInfo,
    times: Iterable[float],
    size: tuple[int, int],
    slack: float,
    progress: Progress,
) -> Iterator[tuple[float, Image.Image]]:
    from .filters import Filters
    from .reader import Reader

    shrink = None
    with Reader(video, progress=progress) as reader, blaming(video):
        for time in times:
            progress.check()
            moment = Fraction(min(max(time, 0), info.duration)) - Fraction(1, 2000)
            frame = _keyframe_near(reader, moment, slack) or _frame_at(reader, moment)
            shown = time if frame.pts is None else float(reader.clock().time(frame.pts))
            shrink = shrink or Filters(_steps(info, frame, size))
            yield shown, _to_image(shrink(frame), frame.color_trc)


def _keyframe_near(reader: Reader, time: Fraction, slack: float) -> VideoFrame | None:
    if not slack:
        return None
    keyframes = []
    for packet in reader.packets(time):
        if packet.pts is None or packet.is_discard:
            continue
        if reader.time(packet) > time + slack:
            break
        if packet.is_keyframe and reader.time(packet) >= time - slack:
            keyframes.append(packet)
    if not keyframes:
        return None
    nearest = min(keyframes, key=lambda packet: abs(reader.time(packet) - time))
    reader.picture.codec_context.skip_frame = "DEFAULT"
    return next(iter(nearest.decode() + reader.picture.decode(None)), None)


def _frame_at(reader: Reader, time: Fraction) -> VideoFrame:
    for _, frame in reader.frames(time):
        return frame
    keyframe = next(reader.packets(time), None)
    for _, frame in deque(reader.frames(reader.time(keyframe)) if keyframe else (), maxlen=1):
        return frame
    raise FileError(reader.path, f"has no picture at {float(time):.1f} s")


def _steps(info: VideoInfo, frame: VideoFrame, size: tuple[int, int]) -> list[str]:
    from .filters import HLG, PQ, assumed_matrix, upright

    width, height = reversed(size) if info.rotation % 180 else size
    steps = ["field=top"] * info.interlaced
    steps.append(f"scale={width}:{height}:flags=area:in_color_matrix={assumed_matrix(frame)}")
    depth = "gbrpf32le" if frame.color_trc in (PQ, HLG) else "rgb24"
    return [*steps, f"format={depth}", *upright(info), f"format={depth}"]


def _to_image(frame: VideoFrame, transfer: int) -> Image.Image:
    """Convert a frame to an image. HDR is tone-mapped here, as FFmpeg takes seconds to set up."""
    import numpy as np
    from PIL import Image

    from .filters import HLG, PQ

    if transfer not in (PQ, HLG):
        return Image.fromarray(frame.to_ndarray())
    signal = frame.to_ndarray().clip(0, 1)
    if transfer == PQ:  # BT.2100's curves, scaled so that diffuse white is 1
        root = signal ** (1 / 78.84375)
        light = 49 * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** 6.277
    else:
        bright = (np.exp((signal - 0.5599) / 0.1788) + 0.2847) / 12
        light = (np.where(signal < 0.5, signal**2 / 3, bright) / 0.265) ** 1.2
    light = (light @ np.transpose(_BT2020_TO_BT709)).clip(0)
    return Image.fromarray((255 * np.tanh(light) ** (1 / 2.2)).astype(np.uint8))
