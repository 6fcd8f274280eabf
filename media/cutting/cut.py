"""One cut from start to finish: plan, encode what must be, and write."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

import av
from av.codec.hwaccel import HWAccel

from ...base.device import processors
from ...base.errors import FileError
from ...base.files import atomic_write
from ...base.progress import Progress
from ..reader import Readers
from .bitstream import CannotCopy, ParameterSets
from .container import add_chapters, plain
from .encoding import EncoderError, Encoding, matching_encoding, plain_encodings
from .hardware import faster_decoder
from .jobs import STAGE, JobPool, TimedPackets
from .layout import CutPlan, plan_cut
from .model import CONTAINERS, CutOptions, CutReport, Piece, Range, Source
from .picture import PictureTrack
from .plan import Copy, divide
from .videos import Video, copyable

# Codecs hold several frames for each job and thread. This many pixels at once stay under 1 GB.
PIXELS_IN_JOBS, PIXELS_IN_THREADS = 3840 * 2160, 2 * 3840 * 2160


def cut(
    source: Source, pieces: Sequence[Piece], output: Path, options: CutOptions, progress: Progress
) -> CutReport:
    container = CONTAINERS.get(output.suffix.lower())
    if container is None:
        raise FileError(output, f"a video's name must end in {', '.join(CONTAINERS)}")
    progress(STAGE, 0)
    ranges = (piece.source for piece in pieces if isinstance(piece, Range) and piece.source)
    paths = [one.video for one in (source, *ranges)] + options.soundtrack.paths
    with atomic_write(output, paths) as temporary, closing(Readers(threads=1)) as readers:
        plan = plan_cut(source, pieces, options, container, readers, progress)
        *hopeful, sure = _ways(plan, readers)
        for encoding, sets, copied in hopeful:
            # A card's failures look like a damaged file's.
            of_a_card = (FileError, av.FFmpegError) if encoding.hwaccel else ()
            with suppress(CannotCopy, EncoderError, *of_a_card):
                return _render(plan, temporary, encoding, sets, copied, readers, progress)
        return _render(plan, temporary, *sure, readers, progress)


def _ways(
    plan: CutPlan, readers: Readers
) -> Iterator[tuple[Encoding, ParameterSets | None, Collection[Video]]]:
    """Yield the ways to make the picture, fastest first: copying, the GPU, the processor."""
    main, height = plan.main, plan.options.height
    decoder = readers(main.path).picture.codec_context
    # PyAV cannot give Matroska a shape that the packets do not carry.
    loses_shape = plan.container == "matroska" and main.info.pixel_aspect != (
        decoder.sample_aspect_ratio or 1
    )
    sets, copied = copyable(main, plan.videos)
    if sets is not None and not height and not loses_shape:
        with suppress(CannotCopy, EncoderError):
            joining = matching_encoding(main.encoding, sets)
            if hwaccel := _decoder_for_joins(plan, copied):
                planar = (f"format={joining.pixel_format}",)
                yield replace(joining, hwaccel=hwaccel, filters=planar), sets, copied
            yield joining, sets, copied
    for encoding in plain_encodings(main.encoding, main.info, height):
        yield encoding, None, ()


def _decoder_for_joins(plan: CutPlan, copied: Collection[Video]) -> HWAccel | None:
    """Choose a graphics card's decoder, if it is faster and known to give the same frames."""
    source = plan.main.encoding
    usual = source.pixel_format in ("yuv420p", "yuv420p10le") and not source.is_full_range
    if not usual or len(copied) < len(plan.videos):
        return None
    bridges = (part for part in divide(plan.segments, copied) if not isinstance(part, Copy))
    frames = sum(len(run.frames) for bridge in bridges for run in bridge if run.segment.packets)
    return faster_decoder(frames * source.width * source.height, processors())


def _render(
    plan: CutPlan,
    temporary: Path,
    encoding: Encoding,
    sets: ParameterSets | None,
    copied: Collection[Video],
    readers: Readers,
    progress: Progress,
) -> CutReport:
    pixels = max(video.info.width * video.info.height for video in plan.videos)
    if pixels > PIXELS_IN_JOBS // 2:
        readers.close()  # a decoder still holds the frames that described its file
    parts = divide(plan.segments, copied)
    bridges = sum(not isinstance(part, Copy) for part in parts)
    with JobPool(temporary.parent, *_share_processors(pixels, bridges), progress) as pool:
        picture = PictureTrack(plan, parts, encoding, sets, pool)
        from .sound import sound_tracks  # NumPy loads while the picture is being encoded

        sounds, notes = sound_tracks(plan, readers, pool)
        flags = {} if plan.container == "matroska" else {"movflags": "+faststart"}
        name = f"file:{temporary.absolute()}"
        with av.open(name, "w", plan.container, container_options=flags) as container:
            tracks = [picture.add_to(container, readers)]
            tracks += [sound.add_to(container) for sound in sounds]
            _write(plan, container, tracks + plan.text.add_to(container, readers), pool)
    plan.text.finish(temporary)
    progress(STAGE, 1)
    if any(video.encoding.dolby_vision for video in plan.videos):
        kept = "keeps its HDR10 or HLG picture" if encoding.is_hdr else "is not HDR"
        notes.append(f"Dolby Vision cannot be cut; the video {kept}.")
    frames = picture.copied_frames, picture.encoded_frames
    return CutReport(plan.seconds, *frames, (*notes, *plan.text.notes))


def _share_processors(pixels: int, bridges: int) -> tuple[int, int]:
    """How many jobs run at once, and how many threads each one's codecs get."""
    cores = min(processors(), 16)
    workers = min(cores, max(1, PIXELS_IN_JOBS // pixels))
    busy = min(workers, max(bridges, 1))
    return workers, max(1, min(cores, PIXELS_IN_THREADS // pixels // busy))


def _write(
    plan: CutPlan,
    container: av.container.OutputContainer,
    tracks: list[TimedPackets],
    pool: JobPool,
) -> None:
    add_chapters(container, plan.segments)
    if plan.options.title:
        container.metadata["title"] = plain(plan.options.title)
    container.start_encoding()
    for count, (time, packet) in enumerate(heapq.merge(*tracks, key=itemgetter(0))):
        if count % 256 == 0:
            pool.report(time / plan.seconds)
        container.mux_one(packet)
    pool.report(1)
