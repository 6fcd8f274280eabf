"""A recap and its scenes as data: JSON and CSV."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...base.errors import FileError
from ...base.files import check_writable
from ...base.spreadsheet import to_csv
from ..episode import TURNING_POINT_NAMES, Story
from ..recap import Clip, Recap
from ..selection.reasons import key_line
from .view import EpisodeView, all_views, listed_clips, views_of

_COLUMNS = (
    *("scene", "heading", "start", "end", "duration"),
    *("score", "confidence", "turning_points", "key_line"),
    *("text", "reason", "narration", "episode"),
)
_SCENE_COLUMNS = (
    *("title", "episode", "scene", "heading", "characters", "words", "start", "end", "duration"),
    *("score", "selected", "turning_points"),
    *(f"p_{name.lower().replace(' ', '_')}" for name in TURNING_POINT_NAMES),
)


def recap_json(recap: Recap) -> dict[str, Any]:
    first = recap.episodes[0]
    result: dict[str, Any] = {"title": recap.title, "model": first.analysis.story.model}
    if first.name:
        result["episodes"] = [episode.name for episode in recap.episodes]
    else:
        (view,) = views_of(recap).values()
        result["scenes"] = [_scene(recap, view, scene) for scene in view.scenes]
        result["curves"] = view.curves
        if synopsis := first.analysis.synopsis:
            numbers = synopsis.unspoiled(view.limit)
            result["synopsis"] = [
                {"text": sentence.text, "found": bool(sentence.passages)}
                for sentence in synopsis.sentences[: len(numbers)]
            ]
    clips = [_clip(recap, clip) for clip in recap.clips]
    return result | {"clips": clips, "seconds": _tidy(recap.seconds), "notes": [*recap.all_notes]}


def recap_csv(recap: Recap) -> str:
    """Make a table with a row for each clip, or for each scene if there are no times."""
    views, rows = views_of(recap), []
    for clip in listed_clips(recap):
        view, scene = views[clip.episode], clip.scene
        story = view.analysis.story
        times = (clip.start, clip.end, clip.seconds)
        rows.append(
            (
                scene,
                view.analysis.screenplay.scenes[scene].name,
                *(_tidy(time) if recap.clips else "" for time in times),
                round(story.scores[scene], 4),
                round(view.placement(scene).confidence, 4) if recap.clips else "",
                _point_names(story, scene),
                key_line(view.analysis, scene, [clip]),
                *(clip.text, clip.reason, clip.narration, clip.episode),
            )
        )
    return to_csv([_COLUMNS, *rows])


def check_scene_table(path: Path, sources: Iterable[Path]) -> None:
    """Refuse a path that the table of scenes cannot have, before any work is spent."""
    check_writable(path, sources)
    if path.suffix.lower() != ".csv":
        raise FileError(path, "the table of scenes is saved as .csv")


def scenes_csv(recaps: Iterable[Recap]) -> str:
    """Make a table with a row for each scene of each episode, whether or not it was chosen."""
    rows = (
        (recap.title, name, *_scene_row(view, scene, scene in recap.scenes(name), chances))
        for recap in recaps
        for name, view in all_views(recap).items()
        for scene, *chances in zip(view.scenes, *view.curves, strict=True)
    )
    return to_csv([_SCENE_COLUMNS, *rows])


def _scene_row(
    view: EpisodeView, index: int, is_selected: bool, chances: list[float]
) -> tuple[object, ...]:
    scene, story = view.analysis.screenplay.scenes[index], view.analysis.story
    placement = view.placement(index)
    edges = [edge for span in placement.spans for edge in span]
    times = map(_tidy, (min(edges), max(edges), placement.seconds)) if edges else ("", "", "")
    words = sum(len(element.text.split()) for element in scene.elements)
    return (
        *(index, scene.name, "; ".join(scene.speakers), words, *times),
        *(round(story.scores[index], 4), int(is_selected), _point_names(story, index)),
        *(round(chance, 6) for chance in chances),
    )


def _point_names(story: Story, scene: int) -> str:
    return " and ".join(TURNING_POINT_NAMES[n - 1] for n in story.turning_points_at(scene))


def _scene(recap: Recap, view: EpisodeView, scene: int) -> dict[str, Any]:
    story, placement = view.analysis.story, view.placement(scene)
    clips = [clip for clip in recap.clips if clip.scene == scene]
    return {
        "index": scene,
        "heading": view.analysis.screenplay.scenes[scene].heading,
        "score": story.scores[scene],
        "selected": bool(clips) or scene in recap.untimed,
        "turning_points": story.turning_points_at(scene),
        "spans": [list(map(_tidy, span)) for span in placement.spans],
        "confidence": placement.confidence,
        "reason": scene_reason(view, scene, clips),
    }


def scene_reason(view: EpisodeView, scene: int, clips: list[Clip]) -> str:
    """Describe a scene by its turning point and key line. If it has clips, the line is theirs."""
    story = view.analysis.story
    lines = list(story.key_lines)
    lines[scene] = key_line(view.analysis, scene, clips)
    return replace(story, key_lines=tuple(lines)).reason(scene)


def _clip(recap: Recap, clip: Clip) -> dict[str, Any]:
    row = {"scene": clip.scene, "start": _tidy(clip.start), "end": _tidy(clip.end)}
    result: dict[str, Any] = row | {"text": clip.text, "reason": clip.reason}
    if clip.episode:
        result["episode"] = clip.episode
    if recap.request.narrate or clip.narration:
        result["narration"] = clip.narration
    synopsis = recap.episode(clip.episode).analysis.synopsis
    if synopsis:
        result["sentence"] = clip.sentence
    return result


def _tidy(seconds: float) -> float:
    return round(seconds, 6)
