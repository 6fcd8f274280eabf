"""The corpora: episodes with the true scene of every cue, films, and automatic captions."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....base.files import MEGABYTE, read_text
from ....base.times import parse_time
from ....media.cue import Cue
from ....media.subtitles import read_subtitles
from ....media.subtitles.cleaning import spoken_cues
from ...alignment.matching import match
from ...screenplay import Screenplay, parse_transcript, read_screenplay
from ...timing import Alignment

NO_SCENE = -1
_LIMIT = 20 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    screenplay: Screenplay
    cues: tuple[Cue, ...]

    def aligned(self) -> Alignment:
        return match(self.screenplay, self.cues, max(cue.end for cue in self.cues))


@dataclass(frozen=True, slots=True)
class Truth:
    """An episode's true alignment. Each of `cues` is (start, end, scene or None)."""

    cues: list[tuple[float, float, int | None]]
    not_in_video: list[int]

    def columns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each cue's middle, seconds and scene."""
        rows = [((a + b) / 2, b - a, NO_SCENE if at is None else at) for a, b, at in self.cues]
        middles, seconds, scenes = np.array(rows).T
        return middles, seconds, scenes


def episodes(folder: Path, version: str) -> Iterator[tuple[Case, Truth]]:
    """Yield each episode with its truth. `version` is "final" or "draft"."""
    for path in sorted(folder.glob(f"**/{version}.truth.json")):
        truth = json.loads(read_text(path, _LIMIT))
        screenplay = read_screenplay(path.with_name(f"{version}.fountain"))
        case = Case(path.parent.name, screenplay, read_subtitles(path.with_name("subtitles.srt")))
        yield case, Truth([tuple(cue) for cue in truth["cues"]], truth["not_in_video"])


def films(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.glob("**/script.txt")):
        if (subtitles := path.with_name("subtitles.srt")).exists():
            yield Case(path.parent.name, read_screenplay(path), read_subtitles(subtitles))


def captioned_soaps(folder: Path) -> Iterator[Case]:
    """The SummScreen episodes that have automatic captions."""
    for path in sorted((*folder.glob("*.json"), *folder.glob("summscreen/*.json"))):
        episode = json.loads(path.read_bytes())
        if isinstance(episode, dict) and episode.get("captions"):
            timed = ((*times.split(" --> "), text) for times, text in episode["captions"])
            cues = (Cue(parse_time(start), parse_time(end), text) for start, end, text in timed)
            yield Case(path.stem, parse_transcript(episode["transcript"]), spoken_cues(cues))
