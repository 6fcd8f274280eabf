"""A true-peak limiter that looks ahead.

Its gain at a sample depends only on the `MARGIN` around it, so parts of a track that are made
side by side join exactly.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from .samples import PACKET, Block

CEILING = -2.5  # dB, which leaves room for AAC's usual overshoot
WRITTEN_CEILING = -1.3  # dB, after encoding; meters differ a little, and all must read under -1
STEP = 64  # samples that share a reading
ATTACK, RELEASE = 4, 75  # steps
MARGIN = 6 * PACKET
_CHUNK = 96 * PACKET
_MOST_BETWEEN = 6.0  # dB by which real sound can peak between its samples
_TAPS = np.arange(-11, 13)
# Each row finds the wave at a quarter, a half or three quarters of the way to the next sample.
_BETWEEN = np.array(
    [np.sinc(_TAPS - at) * np.cos(np.pi * (_TAPS - at) / 25) ** 2 for at in (0.25, 0.5, 0.75)],
    np.float32,
)


def limited(blocks: Iterable[Block], ceiling: float = CEILING) -> Iterator[Block]:
    """Limit the blocks. `MARGIN` samples at each end are only context, and are not yielded."""
    waiting: list[Block] = []
    count = 0
    for block in chain(blocks, [None]):
        if block is not None:
            waiting.append(block)
            count += len(block)
        if count > 2 * MARGIN and (block is None or count >= _CHUNK):
            chunk = np.concatenate(waiting, dtype=np.float32)
            ready = count - 2 * MARGIN - (0 if block is None else count % STEP)
            yield _limit(chunk, ceiling)[MARGIN : MARGIN + ready]
            waiting, count = [chunk[ready:]], count - ready


def true_peak(blocks: Iterable[Block], floor: float) -> float:
    """The highest peak in dB, apart from the first and last step. Below `floor` it may read low."""
    highest, blocks = -np.inf, iter(blocks)
    held: list[Block] = []
    while more := list(islice(blocks, _CHUNK // PACKET)):
        chunk = np.concatenate([*held, *more])
        highest = _peaks(chunk, floor)[1:-1].max(initial=highest)
        held = [chunk[-2 * STEP :]]
    return float(highest)


def _peaks(block: Block, floor: float) -> np.ndarray:
    """The peak of each step in dB, oversampled four times unless the block is far below `floor`."""
    sizes = np.zeros(-(-len(block) // STEP) * STEP, np.float32)
    own = sizes[: len(block)]
    for channel in map(np.ascontiguousarray, block.T):
        np.maximum(own, size := np.abs(channel), out=own)
        if size.max() > 10 ** ((floor - _MOST_BETWEEN) / 20):
            for taps in _BETWEEN:
                np.maximum(own, np.abs(np.correlate(channel, taps, "same")), out=own)
    return 20 * np.log10(sizes.reshape(-1, STEP).max(axis=1) + 1e-9)


def _limit(block: Block, ceiling: float) -> Block:
    excess = (_peaks(block, ceiling) - ceiling).clip(0)
    if not excess.any():
        return block
    # Each peak asks for a dip that is flat for a step on either side, and the deepest dip wins.
    dips = excess.copy()
    for length, later in ((ATTACK, False), (RELEASE, True)):
        ahead, source = (dips, excess) if later else (dips[::-1], excess[::-1])
        for steps in range(1, length + 1):
            share = np.cos(np.pi / 2 * (steps - 1) / length) ** 2
            np.maximum(ahead[steps:], share * source[:-steps], out=ahead[steps:])
    middles = (np.arange(len(dips)) + 0.5) * STEP
    gains = np.interp(np.arange(len(block)), middles, 10 ** (-dips / 20))
    return block * gains.astype(np.float32)[:, None]
