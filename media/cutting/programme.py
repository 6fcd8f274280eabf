"""The finished sound of one output track, before it is encoded: levelled, mixed and limited."""

import gc
import math
from collections.abc import Iterator, Sequence

from ...base.progress import Progress
from ...base.spans import Span
from ..reader import Readers
from . import aac, limiter, loudness
from .layout import CutPlan
from .mixer import Mixer
from .samples import Block, Open, SoundSpan, mix, plan_spans, read
from .sound_choice import Feeds


class Programme:
    def __init__(self, plan: CutPlan, feeds: Feeds, readers: Readers, progress: Progress) -> None:
        """Measures the spans, if their levels matter."""
        options, lines = plan.options, plan.text.lines
        self.format = sound = aac.output_format(list(feeds.values()))
        self.length = round(plan.segments[-1].end_position * sound.rate)
        streams = {video: track.index for video, track in feeds.items()}
        self.spans = plan_spans(plan.segments, streams, sound.rate, options.crossfade)
        self._mixer = None
        several, laid_over = len({video.path for video in feeds}) > 1, options.soundtrack.paths
        raised = any(part.gain > 1 for span in self.spans for part in span.parts)
        self.is_limited = bool(options.even_loudness or laid_over or raised)
        if options.even_loudness or several or laid_over:
            levels = [self._measure(span, lines, readers, progress) for span in self.spans]
            if options.even_loudness:
                self.spans = loudness.even_spans(self.spans, levels, options.least_loudness)
            elif several:
                self.spans = loudness.even_videos(self.spans, levels)
            if laid_over:
                self._mixer = Mixer(
                    options.soundtrack, sound, self.length, self.spans, levels, lines
                )

    @property
    def levelling(self) -> dict[int, float]:
        """The decibels that levelling gives each range, by its index among the pieces."""
        spans = self.spans
        return {part.number: 20 * math.log10(span.gain) for span in spans for part in span.parts}

    def blocks(
        self, readers: Open, start: int, end: int, ceiling: float = limiter.CEILING
    ) -> Iterator[Block]:
        """The samples from `start`, which is the first of a packet, to `end`."""
        margin = limiter.MARGIN if self.is_limited else 0
        blocks = mix(readers, self.format, self.spans, start - margin, end + margin)
        if self._mixer:
            blocks = self._mixer.mix(blocks, start - margin)
        return limiter.limited(blocks, ceiling) if self.is_limited else blocks

    def _measure(
        self, span: SoundSpan, lines: Sequence[Span], readers: Readers, progress: Progress
    ) -> loudness.Level:
        progress.check()
        gc.collect(1)  # the last span's meter refers to itself, and holds seconds of sound
        zero = span.position / self.format.rate
        own = [(start - zero, end - zero) for start, end in lines if end > zero]
        return loudness.measure(read(readers, self.format, span, 0, span.length), self.format, own)
