"""A recap as one web page that needs no other file."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

from ...base.progress import Progress
from ...base.times import format_time
from ...media.stills import stills
from ...resources import FOLDER
from ..episode import TURNING_POINT_NAMES
from ..recap import Clip, Recap
from ..screenplay import Element
from ..selection.cards import turning_points_shown
from .excerpt import key_lines
from .naming import scene_names
from .view import EpisodeView, listed_clips, views_of

_TEMPLATE = FOLDER / "templates" / "recap.html"
_STILL_HEIGHT = 360
_LINES_A_SCENE = 3


@dataclass(frozen=True, slots=True)
class _SceneCard:
    index: int
    anchor: str
    heading: str
    turning_points: dict[int, str]
    clips: list[Clip]
    lines: list[Element]
    still: str | None


def recap_page(recap: Recap, progress: Progress) -> str:
    from jinja2 import Environment, StrictUndefined

    views = views_of(recap)
    clips = listed_clips(recap)
    scenes: dict[tuple[str, int], list[Clip]] = {}
    for clip in clips:
        scenes.setdefault((clip.episode, clip.scene), []).append(clip)
    points = dict(zip(clips, turning_points_shown(recap, clips), strict=True))
    names = dict(zip(clips, scene_names(recap, views), strict=True))
    pictures: dict[tuple[str, int], str | None] = {}
    for name, each in views.items():
        own = {key: shown for key, shown in scenes.items() if key[0] == name}
        pictures |= zip(own, _stills(each, list(own.values()), progress), strict=True)
    sections = {
        (name, scene): _SceneCard(
            scene,
            "-".join(filter(None, [name, "scene", str(scene + 1)])),
            names[shown[0]],
            points[shown[0]],
            shown if recap.clips else [],
            [Element("dialogue", clip.narration, "Narrator") for clip in shown if clip.narration]
            + key_lines(views[name].analysis, scene, shown, _LINES_A_SCENE),
            pictures[name, scene],
        )
        for (name, scene), shown in scenes.items()
    }
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.filters["time"] = format_time
    view = views.get("")
    alignment = view.analysis.alignment if view else None
    return jinja.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        recap=recap,
        sections=sections,
        story=view and view.analysis.story,
        count=max(view.scenes) + 1 if view else 0,  # the figure stops at a spoiler limit
        duration=min(alignment.duration, view.limit.time) if view and alignment else 0,
        point_names=TURNING_POINT_NAMES,
    )


def _stills(
    view: EpisodeView, scenes: Sequence[Sequence[Clip]], progress: Progress
) -> Sequence[str | None]:
    """Take a still from the middle of each scene's longest clip, as base-64 JPEG."""
    video = view.analysis.sources.video
    if video is None or view.analysis.alignment is None:
        return [None] * len(scenes)
    longest = [max(clips, key=lambda clip: clip.seconds) for clips in scenes]
    times = [clip.middle for clip in longest]
    slack = min(clip.seconds for clip in longest) / 3
    pictures = stills(video, times, _STILL_HEIGHT, progress, slack)
    return [base64.b64encode(jpeg).decode() for jpeg in pictures]
