"""The project file's content: one record for each kind of thing that it stores.

The records are apart from the engine's dataclasses, so that the code can change while the files
do not. They are converted by attribute name. To rename an attribute in the code, rename it here
too, and keep the stored name with `msgspec.field(name=...)`. Any other change is a new format,
with an upgrade in `migrations`.
"""

from pathlib import Path
from typing import Literal

from msgspec import Struct

Span = tuple[float, float]


class SourcesRecord(Struct):
    """Each path is stored as a `links.Link`."""

    script: Path | None
    video: Path | None
    subtitles: Path | None
    synopsis: Path | None


class ElementRecord(Struct):
    kind: Literal["action", "dialogue", "parenthetical", "transition"]
    text: str
    speaker: str | None


class SceneRecord(Struct):
    index: int
    heading: str
    elements: tuple[ElementRecord, ...]
    label: str
    line: int


class ScreenplayRecord(Struct):
    title: str
    scenes: tuple[SceneRecord, ...]
    notes: tuple[str, ...]


class StoryRecord(Struct):
    model: str
    scores: tuple[float, ...]
    turning_points: tuple[int, ...]
    curves: tuple[tuple[float, ...], ...]
    key_lines: tuple[str, ...]
    notes: tuple[str, ...]


class CueRecord(Struct):
    start: float
    end: float
    text: str


class CueTagRecord(Struct):
    opens: float
    closes: float
    keyword: str
    quoted: float


class SubtitlesRecord(Struct):
    cues: tuple[CueRecord, ...]
    signs: tuple[CueRecord, ...]
    language: str | None
    title: str | None
    forced: bool
    hearing_impaired: bool
    stream: int | None


class LineRecord(Struct):
    element: int
    start: float
    end: float


class PlacementRecord(Struct):
    spans: tuple[Span, ...]
    confidence: float
    lines: tuple[LineRecord, ...]
    snapped: bool


class ExtraRecord(Struct):
    kind: str
    start: float
    end: float


class ActionRecord(Struct):
    start: float
    end: float
    score: float
    reason: str


class LookRecord(Struct):
    time: float
    vector: bytes


class AlignmentRecord(Struct):
    scenes: tuple[PlacementRecord, ...]
    cues: tuple[CueRecord, ...]
    duration: float
    notes: tuple[str, ...]
    extras: tuple[ExtraRecord, ...]
    action: tuple[ActionRecord, ...]
    subtitles: SubtitlesRecord | None
    seen: bool
    looks: tuple[LookRecord, ...]


class PassageRecord(Struct):
    scene: int
    start: float
    end: float
    score: float
    wordless: bool


class SentenceRecord(Struct):
    text: str
    passages: tuple[PassageRecord, ...]
    weight: float
    by_hand: bool


class SynopsisRecord(Struct):
    sentences: tuple[SentenceRecord, ...]
    cautions: tuple[str, ...]


class AnalysisRecord(Struct):
    sources: SourcesRecord
    screenplay: ScreenplayRecord
    story: StoryRecord
    alignment: AlignmentRecord | None
    line_scores: tuple[tuple[float, ...], ...]
    cue_scores: tuple[float, ...]
    cue_tags: tuple[CueTagRecord, ...]
    synopsis: SynopsisRecord | None


class EditsRecord(Struct):
    pinned: frozenset[int]
    excluded: frozenset[int]
    spans: dict[int, tuple[Span, ...]]
    turning_points: dict[int, int]
    removed: tuple[Span, ...]
    kept_extras: tuple[Span, ...]
    not_story: tuple[Span, ...]


class EpisodeRecord(Struct):
    analysis: AnalysisRecord
    edits: EditsRecord
    name: str
    digests: dict[str, str]
    series_scores: tuple[float, ...]


class RequestRecord(Struct):
    scenes: int | None
    ratio: float | None
    duration: float | None
    until_time: float | None
    until_turning_point: int | None
    narrate: bool
    before: str | None
    through: str | None
    follow: str | None


class OptionsRecord(Struct):
    title_card: str | None
    turning_point_cards: bool
    dissolve: float
    even_loudness: bool | None
    height: int | None
    handles: float
    music: Path | None
    music_volume: float
    narration_volume: float
    end_card: str | None = None
    title_still: float | None = None
    plain_cards: bool = False
    episode_labels: bool = False
    burn_subtitles: bool = False
    voice: str | None = None


class ClipRecord(Struct):
    scene: int
    start: float
    end: float
    text: str
    reason: str
    episode: str
    locked: bool
    sentence: int | None
    narration: str
    gain: float = 0.0
    sound_lead: float = 0.0
    sound_trail: float = 0.0


class HeldClipRecord(Struct):
    clip: ClipRecord
    position: int
    shown: Span | None


class ProjectRecord(Struct):
    episodes: tuple[EpisodeRecord, ...]
    request: RequestRecord
    options: OptionsRecord
    clips: tuple[ClipRecord, ...]
    untimed: tuple[int, ...]
    by_hand: bool
    notes: tuple[str, ...]
    show: str
    folder_notes: tuple[str, ...]
    held_back: tuple[HeldClipRecord, ...]
