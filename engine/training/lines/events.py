"""The share of a story's plot events that a timed recap tells."""

import random
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, stdev

from ....base.progress import SILENT, Progress
from ....base.spans import Span, length, merge, shared_seconds
from ....media.cue import Cue
from ...pipeline import summarize
from ...recap import ExportOptions, Recap, Request
from ...sources import Sources
from ..corpora.events import LabelledStory, PlotEvent
from ..rows import chosen

SECONDS = {"film": 180.0, "episode": 120.0}
_FILES = {"script": "script.txt", "synopsis": "synopsis.txt", "french": "subtitles.fr.srt"}
ROWS = ("subtitles", *_FILES, "random", "even", "longest", "scenes", "longest-scenes")
_PLAYED = 0.8  # the share of a passage that must play for its event to be told
_CLIP = 8.0  # seconds, of the baselines that take runs of lines
_DRAWS = 20


def told(events: Sequence[PlotEvent], clips: Iterable[Span]) -> float:
    """Return the share of the events that the clips tell, from 0 to 1."""
    played = merge(clips)
    return fmean(any(is_played(passage, played) for passage in event.passages) for event in events)


def is_played(passage: Span, clips: Iterable[Span]) -> bool:
    """Whether the clips, which do not overlap, play enough of the passage to tell its event."""
    start, end = passage
    return sum(shared_seconds(start, end, *clip) for clip in clips) >= _PLAYED * (end - start)


def evaluate(
    stories: Sequence[LabelledStory],
    only: Sequence[str] = (),
    seed: int = 0,
    device: str = "auto",
    progress: Progress = SILENT,
) -> dict[str, dict[str, object]]:
    """Percent told, and its standard error over the stories, for each row and kind of story.

    A row that needs another file also gives the same stories' score from the English subtitles.
    """
    rows, chance = chosen(dict.fromkeys(ROWS), only), random.Random(seed)
    shares: dict[tuple[str, str], list[float]] = defaultdict(list)
    without: dict[tuple[str, str], list[float]] = defaultdict(list)
    for done, story in enumerate(stories):
        progress("Measuring each story", done / len(stories))
        for row in rows:
            if row in _FILES:
                if not (story.folder / _FILES[row]).exists():
                    continue
                without[story.kind, row].append(_share(story, "subtitles", device, chance))
            shares[story.kind, row].append(_share(story, row, device, chance))
    table: dict[str, dict[str, object]] = {}
    for kind, row in ((kind, row) for kind in SECONDS for row in rows if (kind, row) in shares):
        each = shares[kind, row]
        error = 100 * stdev(each) / len(each) ** 0.5 if len(each) > 1 else None
        figures = {"stories": len(each), "told": 100 * fmean(each), "standard_error": error}
        if (kind, row) in without:
            figures["from_subtitles"] = 100 * fmean(without[kind, row])
        table[f"{kind}s: {row}"] = dict(figures)
    return table


def _share(story: LabelledStory, row: str, device: str, chance: random.Random) -> float:
    seconds, cues = SECONDS[story.kind], story.cues
    if row == "random":
        draws = (chance.sample(range(len(cues)), len(cues)) for _ in range(_DRAWS))
        return fmean(told(story.events, _runs(cues, firsts, _CLIP, seconds)) for firsts in draws)
    if row == "even":
        draws = (_evenly(cues, round(seconds / _CLIP), n / _DRAWS) for n in range(_DRAWS))
        return fmean(told(story.events, _runs(cues, firsts, _CLIP, seconds)) for firsts in draws)
    if row == "longest":
        longest = sorted(range(len(cues)), key=lambda at: -len(cues[at].text))
        return told(story.events, _runs(cues, longest, 0, seconds))
    files = {"subtitles": story.folder / "subtitles.srt"}
    if row in ("scenes", "longest-scenes"):
        recap = summarize([Sources(**files)], Request(), ExportOptions(), device=device)
        clips = ((clip.start, clip.end) for clip in recap.clips)
        return told(story.events, clips if row == "scenes" else _longest_scenes(recap))
    if row in _FILES:
        files["subtitles" if row == "french" else row] = story.folder / _FILES[row]
    recap = summarize([Sources(**files)], Request(duration=seconds), ExportOptions(), device=device)
    return told(story.events, ((clip.start, clip.end) for clip in recap.clips))


def _longest_scenes(recap: Recap) -> Iterator[Span]:
    """Play the longest scenes for as long as the recap lasts, cutting the last one short."""
    left = recap.seconds
    for scene in sorted(recap.episodes[0].scenes, key=lambda scene: -length(scene.spans)):
        for start, end in scene.spans:
            if left > 0:
                yield start, min(end, start + left)
            left -= end - start


def _evenly(cues: Sequence[Cue], count: int, phase: float) -> list[int]:
    """The cues at even steps in time, then those halfway between, for any time that is left."""
    starts = [cue.start for cue in cues]
    step = (starts[-1] - starts[0]) / count
    places = ((n + phase + shift) % count for shift in (0, 0.5) for n in range(count))
    return [min(bisect_left(starts, starts[0] + step * at), len(cues) - 1) for at in places]


def _runs(cues: Sequence[Cue], firsts: Iterable[int], each: float, seconds: float) -> list[Span]:
    """Whole cues from each of `firsts`, up to `each` seconds at a time, until the time is full."""
    clips: list[Span] = []
    for first in firsts:
        last, start = first, cues[first].start
        while last + 1 < len(cues) and cues[last + 1].end - start <= each:
            last += 1
        end = cues[last].end
        if end - start <= seconds and not any(shared_seconds(start, end, *clip) for clip in clips):
            clips.append((start, end))
            seconds -= end - start
        if seconds < 1:
            break
    return clips
