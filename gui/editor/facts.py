"""What the lists, the strip and a screen reader all say about a scene, a clip or an extra."""

from dataclasses import dataclass

from ...base.times import format_time
from ...engine.episode import TURNING_POINT_MEANINGS, TURNING_POINT_NAMES
from ...engine.recap import Clip
from ...engine.selection.reasons import key_line
from ...engine.timing import DOUBTFUL_BELOW, MARKED, Extra
from ..document import ShownEpisode

WORDLESS = "Without words"
_EXTRA_NAMES = {
    MARKED: "Not the story",
    "recap": "“Previously on”",
    "preview": "“Next time”",
    "notice": "Subtitler’s notice",
}


@dataclass(frozen=True, slots=True)
class SceneFacts:
    number: int
    name: str
    gist: str
    score: float | None
    turning_points: list[int]
    chosen: bool
    pinned: bool
    excluded: bool
    length: str
    match: str  # how sure the scene's place in the video is
    doubtful: bool

    def lines(self) -> list[str]:
        marks = {"in the recap": self.chosen, "pinned": self.pinned, "excluded": self.excluded}
        details = [
            "" if self.score is None else f"Score {self.score:.2f}",
            self.length,
            self.match,
            *(name for name, marked in marks.items() if marked),
        ]
        points = map(turning_point_line, self.turning_points)
        return [
            f"{self.number}. {self.name}",
            self.gist,
            *points,
            " · ".join(filter(None, details)),
        ]


def turning_point_line(number: int) -> str:
    return f"{TURNING_POINT_NAMES[number - 1]}: {TURNING_POINT_MEANINGS[number - 1]}"


def is_doubtful(shown: ShownEpisode, scene: int) -> bool:
    placement = shown.placement(scene)
    located = bool(shown.alignment and shown.sources.script)
    return located and (not placement.spans or placement.confidence < DOUBTFUL_BELOW)


def scene_facts(shown: ShownEpisode, scene: int) -> SceneFacts:
    story = shown.analysis.story if shown.analysis else None
    edits, placement = shown.edits, shown.placement(scene)
    used = sum(clip.seconds for _, clip in shown.clips if clip.scene == scene)
    length = format_time(placement.seconds) if placement.spans else ""
    # A clip may reach past its scene, for a shot change or the end of a line.
    if 0 < used < placement.seconds and format_time(used) != length:
        length = f"{format_time(used)} of {length}"
    name, gist = _name_and_gist(shown, scene)
    return SceneFacts(
        number=scene + 1,
        name=name,
        gist=gist,
        score=story.scores[scene] if story else None,
        turning_points=story.turning_points_at(scene) if story else [],
        chosen=scene in shown.scenes,
        pinned=scene in edits.pinned,
        excluded=scene in edits.excluded,
        length=length,
        match=_match(shown, scene),
        doubtful=is_doubtful(shown, scene),
    )


def _name_and_gist(shown: ShownEpisode, index: int) -> tuple[str, str]:
    """Return a scene's name and a line about it. With no heading, its words name it."""
    assert shown.screenplay
    scene, spans = shown.screenplay.scenes[index], shown.placement(index).spans
    quote = shown.analysis.story.key_lines[index] if shown.analysis else ""
    if shown.analysis and index in shown.scenes:  # quote a line that the recap plays
        quote = key_line(shown.analysis, index, [clip for _, clip in shown.clips])
    opening = " ".join(element.text for element in scene.elements[:4])[:300]
    if scene.heading:
        return scene.heading, f"“{quote}”" if quote else opening
    place = f"{format_time(spans[0][0])} to {format_time(spans[-1][1])}" if spans else ""
    return scene.label or quote or opening or WORDLESS, place or opening


def _match(shown: ShownEpisode, scene: int) -> str:
    """Say how well the scene matched the video. Scenes made from the video itself get ""."""
    placement = shown.placement(scene)
    if shown.alignment is None or shown.sources.script is None:
        return ""
    if not placement.spans:
        return "not found"
    return "set by hand" if scene in shown.edits.spans else f"{placement.confidence:.0%} match"


def clip_words(clip: Clip) -> str:
    """The words heard in a clip: the narrator's if it has any, or else the film's."""
    return " ".join((clip.narration or clip.text).split()) or WORDLESS


def clip_place(clip: Clip) -> str:
    return f"{clip.episode} {format_time(clip.start)}".strip()


def clip_length(clip: Clip) -> str:
    return f"{clip.seconds:.1f} s" if clip.seconds < 60 else format_time(clip.seconds)


def clip_lines(clip: Clip, number: int | None = None) -> list[str]:
    details = (
        clip_length(clip),
        f"from {clip_place(clip)}",
        "locked" * clip.locked,
        "narrated" * bool(clip.narration),
    )
    return [
        f"{'' if number is None else f'{number}. '}{clip_words(clip)[:400]}",
        clip.reason,
        " · ".join(filter(None, details)),
    ]


def gain_text(decibels: float) -> str:
    return f"{round(decibels, 1):+g} dB".replace("-", "−")


def sound_lines(clip: Clip, number: int, levelling: float) -> list[str]:
    details = (
        f"levelled by {gain_text(levelling)}" * bool(levelling),
        f"gain {gain_text(clip.gain)}" * bool(clip.gain),
        f"leads by {clip.sound_lead:.2f} s" * bool(clip.sound_lead),
        f"trails by {clip.sound_trail:.2f} s" * bool(clip.sound_trail),
    )
    return [" · ".join(filter(None, (f"Sound of clip {number}", *details)))]


def extra_name(extra: Extra) -> str:
    return _EXTRA_NAMES.get(extra.kind, extra.kind.capitalize())
