"""An output sound track, in AAC: the source's packets where they fit, new ones around each cut.

Packets hold 1,024 samples, so a span is copied by moving it up to half a packet (11 ms at
48 kHz) onto the output's grid. Each span moves by itself, and the error never adds up.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, pairwise
from typing import cast

import av
from av.container import OutputContainer
from av.stream import Disposition

from ..probe import probe_sound
from ..reader import Readers
from . import aac
from .jobs import JobPool, TimedPackets
from .layout import CutPlan
from .limiter import CEILING, WRITTEN_CEILING, true_peak
from .programme import Programme
from .samples import PACKET, Block, Open
from .sound_choice import Feeds, choose_feeds

MIN_COPY_SECONDS = 3  # a shorter span is encoded in no time, and then does not move at all
SEAM_CHOICES = 3  # packets among which the quietest change from old to new is chosen
RUN_UP, LOOKAHEAD = 3, 2  # packets that the encoder needs before and after those that are kept
SHORT_GAP = 50  # packets
MOST_RETRIES = 5
WORK_PER_PACKET = 0.02  # for the progress bar, where a frame of picture counts as 1


def sound_tracks(
    plan: CutPlan, readers: Readers, pool: JobPool
) -> tuple[list["AacTrack"], list[str]]:
    """Start encoding the output's sound tracks. Returns them, and notes for the user."""
    chosen, unshared = choose_feeds(plan.videos_heard, bool(plan.options.soundtrack.paths))
    tracks = [
        AacTrack(Programme(plan, feeds, readers, pool.progress), feeds, not place, readers, pool)
        for place, feeds in enumerate(chosen)
    ]
    notes, end, options = [], plan.seconds, plan.options
    if lost := sum(video.lost_tracks for video in plan.videos_heard):
        notes.append(f"Sound tracks that are empty or cannot be decoded were left out: {lost}.")
    if unshared:
        notes.append(f"Sound tracks that only some of the videos have were left out: {unshared}.")
    last = max(options.soundtrack.voice_overs, key=lambda voice: voice.start, default=None)
    if last and (over := last.start + probe_sound(last.path).duration - end) > 0.25:
        notes.append(f"The narration is cut off: it runs {over:.1f} s past the end.")
    return tracks, notes


class AacTrack:
    """One sound track of the output, as a row of slots with a packet in each.

    The packet in slot n decodes to the samples from n * PACKET. Slot -1 primes the decoder.
    """

    def __init__(
        self, programme: Programme, feeds: Feeds, default: bool, readers: Readers, pool: JobPool
    ) -> None:
        """Copies what it can and starts the encoding jobs."""
        self._pool, self._store, self._programme = pool, pool.store(), programme
        self._format, self._length, self._spans = (
            programme.format,
            programme.length,
            programme.spans,
        )
        self._header = aac.open_encoder(self._format).extradata or b""
        self._label(feeds, default, readers)
        self._copied: dict[int, int] = {}  # slot -> place in the store
        runs: Iterable[range] = ()
        fastest = max((video.info.frame_rate for video in feeds), default=1)
        if not programme.is_limited and PACKET / 2 / self._format.rate < 0.75 / fastest:
            runs = filter(None, (self._copy(index, readers) for index in range(len(self._spans))))
        self._jobs = [self._start(gap, readers) for gap in list(self._gaps(runs))]

    def _label(self, feeds: Feeds, default: bool, readers: Readers) -> None:
        self._disposition = Disposition.default if default else Disposition(0)
        self._names: dict[str, str] = {}
        for video, track in islice(feeds.items(), 1):
            own = readers(video.path).container.streams[track.index].disposition
            self._disposition |= own & ~Disposition.default
            names = {"language": track.language, "title": track.title}
            self._names = {name: text for name, text in names.items() if text}

    def add_to(self, container: OutputContainer) -> TimedPackets:
        """Add the stream now; the packets follow in order."""
        stream = container.add_stream("aac", self._format.rate)
        aac.configure(stream.codec_context, self._format)
        stream.disposition = self._disposition
        stream.metadata.update(self._names)
        return self._packets(stream)

    def _packets(self, stream: av.AudioStream) -> TimedPackets:
        places = dict(self._copied)
        for job in self._jobs:
            places |= self._pool.result(job)
        rate, length = self._format.rate, self._length
        time_base = Fraction(1, rate)
        for start in range(-PACKET, length, PACKET):
            packet = av.Packet(self._store[places[start // PACKET]])
            packet.stream, packet.time_base, packet.is_keyframe = stream, time_base, True
            packet.pts = packet.dts = start
            packet.duration = PACKET if start + PACKET < length else length - start
            yield start / rate, packet

    def _copy(self, index: int, readers: Readers) -> range | None:
        """Copy a span's packets to the store. Returns their slots, or None if it cannot."""
        span, rate = self._spans[index], self._format.rate
        if span.length < MIN_COPY_SECONDS * rate or span.has_gain:
            return None
        reader = readers(span.path)
        stream = cast(av.AudioStream, reader.container.streams[span.stream])
        if not aac.can_copy(stream, self._header):
            return None
        framed = not stream.codec_context.extradata
        self._pool.progress.check()
        places: list[int] = []
        origin, end, slack = 0.0, span.start + span.length, rate / 400
        tick, zero = (float(seconds * rate) for seconds in reader.clock(span.stream))
        for packet in reader.packets(Fraction(span.start + PACKET, rate), span.stream):
            if packet.pts is None or packet.is_corrupt or packet.is_discard:
                return None
            at = packet.pts * tick - zero
            origin = origin if places else at
            data = aac.without_adts(bytes(packet), self._header) if framed else bytes(packet)
            if data is None or abs(at - origin - len(places) * PACKET) > slack:
                return None
            if at >= end:
                break
            places.append(self._store.add(data))
        exact = span.position + round(origin) - span.start
        first_slot = round(exact / PACKET)
        shift = first_slot * PACKET - exact
        # It keeps within both its range and its picture, so it loses `shift` samples at one end.
        moved = replace(
            span,
            start=span.start + max(-shift, 0),
            position=span.position + max(shift, 0),
            length=span.length - abs(shift),
            on_grid=True,
        )
        run = range(
            max(first_slot + 1, (moved.position + moved.fade_in) // PACKET + 1),
            min(first_slot + len(places), (moved.end_position - moved.fade_out) // PACKET) - 1,
        )
        if len(run) <= SHORT_GAP:
            return None
        self._spans[index] = moved
        self._copied.update(zip(run, places[run.start - first_slot :], strict=False))
        return run

    def _gaps(self, runs: Iterable[range]) -> Iterator[range]:
        """The slots to encode, split where long spans start so that they share the processors."""
        long, start = MIN_COPY_SECONDS * self._format.rate, -1
        cuts = [span.position // PACKET for span in self._spans if span.length >= long]
        for run in chain(runs, [range(-(-self._length // PACKET), 0)]):
            inside = [cut for cut in cuts if start + SHORT_GAP < cut < run.start - SHORT_GAP]
            yield from (range(*pair) for pair in pairwise([start, *inside, run.start]))
            start = run.stop

    def _start(self, gap: range, readers: Readers) -> Future[dict[int, int]]:
        """Start encoding a gap, and a little of the runs beside it, for a choice of seams."""
        slots = range(
            gap.start - SEAM_CHOICES * (gap.start - 1 in self._copied),
            gap.stop + SEAM_CHOICES * (gap.stop in self._copied),
        )
        # Reading a few packets here saves a worker from opening the file.
        blocks = list(self._mix(slots, readers)) if len(gap) <= SHORT_GAP else None
        work = (len(slots) + RUN_UP) * WORK_PER_PACKET
        return self._pool.start("sound", work, self._encode, gap, slots, blocks)

    def _mix(self, slots: range, readers: Open, ceiling: float = CEILING) -> Iterator[Block]:
        start, end = (slots.start - RUN_UP) * PACKET, (slots.stop + LOOKAHEAD) * PACKET
        return self._programme.blocks(readers, start, end, ceiling)

    def _encoded(self, slots: range, blocks: Iterable[Block]) -> dict[int, int]:
        """Encode the blocks of `_mix`. Returns each slot's place in the store."""
        encoder = aac.open_encoder(self._format)
        places: dict[int, int] = {}
        first, done = slots.start - RUN_UP - 1, 0
        for block in blocks:
            for packet in encoder.encode(self._format.frame(block, done)):
                places[first + len(places)] = self._store.add(bytes(packet))
                self._pool.advance(WORK_PER_PACKET)
            done += len(block)
        return places

    def _encode(self, gap: range, slots: range, blocks: list[Block] | None) -> dict[int, int]:
        store, readers, ceiling = self._store, self._pool.reader, CEILING
        places = self._encoded(slots, blocks or self._mix(slots, readers))
        # AAC can overshoot harsh sound by several dB. That part is then limited further.
        for _ in range(MOST_RETRIES if self._programme.is_limited else 0):
            packets = (store[places[slot]] for slot in range(slots.start - 2, slots.stop))
            excess = true_peak(aac.decoded(packets, self._header), CEILING) - WRITTEN_CEILING
            if excess <= 0:
                break
            ceiling -= excess + 1
            places = self._encoded(slots, self._mix(slots, readers, ceiling))

        def new(slot: int) -> bytes:
            return store[places[slot]]

        def old(slot: int) -> bytes:
            return store[self._copied[slot]]

        start, stop = gap.start, gap.stop
        if slots.start < start:
            start = aac.best_seam(range(slots.start, start), old, new, old, self._header)
        if slots.stop > stop:
            stop = aac.best_seam(range(stop + 1, slots.stop + 1), new, old, old, self._header)
        return {slot: places[slot] for slot in range(start, stop)}
