"""Long, realistic test videos, made cheaply: one reel is encoded, then repeated by copying.

python -m benchmarks.videos OUT.mp4 MINUTES
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np

RATE = Fraction(24000, 1001)
SAMPLE_RATE = 48000
# Frames in each shot. Any 512 frames are a whole number of AAC packets, so repeats never drift.
SHOTS = (96, 53, 171, 38, 154, 262, 71, 118, 61, 44, 205, 83, 131, 49)


def long_video(path: Path, minutes: float, size: tuple[int, int] = (1920, 1080)) -> Path:
    """H.264 with B-frames and a keyframe at each shot change, and stereo AAC."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        return repeat(make_reel(Path(folder, "reel.mp4"), size), path, minutes)


def make_reel(
    path: Path,
    size: tuple[int, int] = (1920, 1080),
    shots: Sequence[int] = SHOTS,
    codec: str = "libx264",
    pix_fmt: str = "yuv420p",
    preset: str = "medium",
) -> Path:
    with av.open(f"file:{path}", "w") as container:
        picture = container.add_stream(codec, RATE, width=size[0], height=size[1], pix_fmt=pix_fmt)
        picture.options = {"preset": preset, "crf": "21", "forced-idr": "1"}
        if codec == "libx265":
            picture.options["x265-params"] = "log-level=none"
        picture.thread_type = "FRAME"
        sound = container.add_stream("aac", SAMPLE_RATE, bit_rate=160_000)
        container.start_encoding()
        container.mux(sound.encode(_sound(int(sum(shots) / RATE * SAMPLE_RATE))))
        container.mux(sound.encode(None))
        numbers = count()
        for seed, length in enumerate(shots):
            for offset, frame in enumerate(_shot(seed, length, size)):
                frame.pts, frame.time_base = next(numbers), 1 / RATE
                frame.pict_type = int(offset == 0)
                container.mux(picture.encode(frame))
        container.mux(picture.encode(None))
    return path


def repeat(reel: Path, path: Path, minutes: float) -> Path:
    """Whole repeats of the reel, to at least `minutes`."""
    with av.open(f"file:{reel}") as source, av.open(f"file:{path}", "w") as output:
        streams = [output.add_stream_from_template(s, opaque=True) for s in source.streams]
        length = source.streams.video[0].frames / RATE
        packets = [packet for packet in source.demux() if packet.size]
        packets.sort(key=lambda packet: packet.dts * packet.time_base)
        for turn in range(int(np.ceil(minutes * 60 / length))):
            for packet in packets:
                if turn and packet.pts < 0:  # the sound encoder's lead-in
                    continue
                shift = int(turn * length / packet.time_base)
                copy = av.Packet(packet)
                copy.pts, copy.dts = packet.pts + shift, packet.dts + shift
                copy.time_base, copy.duration = packet.time_base, packet.duration
                copy.is_keyframe = packet.is_keyframe
                copy.stream = streams[packet.stream_index]
                output.mux(copy)
    return path


def shot_changes(minutes: float, shots: Sequence[int] = SHOTS) -> list[float]:
    repeats = int(np.ceil(minutes * 60 * RATE / sum(shots)))
    return [float(int(frame) / RATE) for frame in np.cumsum([0, *list(shots) * repeats])[:-1]]


def _shot(seed: int, length: int, size: tuple[int, int]) -> Iterator[av.VideoFrame]:
    """A camera that pans and zooms over a textured set, with moving figures and grain."""
    width, height = size
    random = np.random.default_rng(seed)
    scenery = _texture(random, width * 5 // 4, height * 5 // 4)
    figures = [_texture(random, width // 6, height // 2) for _ in range(3)]
    outline = np.zeros(figures[0].shape[:2], np.uint8)
    centre = (width // 12, height // 4)
    cv2.ellipse(outline, centre, centre, 0, 0, 360, (255,), -1)
    grain = np.repeat(random.integers(0, 6, (height + 64, width + 64, 1), np.uint8), 3, axis=2)
    pan, zoom = random.uniform(0.2, 1, 2) * size / 8, random.uniform(-0.1, 0.1)
    for number in range(length):
        moved = number / max(length, 120)
        scale = 1 + zoom * moved
        camera = np.array([[scale, 0, pan[0] * moved], [0, scale, pan[1] * moved]])
        picture = cv2.warpAffine(scenery, camera, size, flags=cv2.WARP_INVERSE_MAP | 1)
        for place, figure in enumerate(figures):
            sway = np.sin(number / (17 + 9 * place) + seed)
            x, y = int(width * (0.1 + 0.3 * place + 0.08 * sway)), int(height * (0.35 + sway / 30))
            cv2.copyTo(figure, outline, picture[y : y + height // 2, x : x + width // 6])
        x, y = random.integers(0, 64, 2)
        picture = cv2.add(picture, grain[y : y + height, x : x + width])
        yield av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), "yuv420p")


def _texture(random: np.random.Generator, width: int, height: int) -> np.ndarray:
    """Detail at every scale, fainter as it gets finer, as in a photograph."""
    total = np.zeros((height, width, 3), np.float32) + random.uniform(60, 170, 3).astype(np.float32)
    for grain in (256, 128, 64, 32, 16, 8, 4, 2):
        shape = (height // grain + 2, width // grain + 2)
        noise = random.normal(size=(*shape, 1)) + 0.25 * random.normal(size=(*shape, 3))
        layer = cv2.resize(noise.astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
        total += 1.3 * grain**0.5 * layer
    return total.clip(0, 255).astype(np.uint8)


def _sound(samples: int) -> av.AudioFrame:
    """Voice-like bursts of harmonics over room noise."""
    times = np.arange(samples) / SAMPLE_RATE
    phase = 2 * np.pi * np.cumsum(150 + 40 * np.sin(times * 2.1)) / SAMPLE_RATE
    voice = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 12))
    room = np.random.default_rng(0).normal(0, 0.01, (2, samples))
    mix = (0.15 * voice * np.sin(times * 13).clip(0) + room).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(mix, "fltp", "stereo")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    return frame


if __name__ == "__main__":
    long_video(Path(sys.argv[1]), float(sys.argv[2]))
