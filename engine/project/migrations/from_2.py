"""From project format 2 to 3, which keeps a series' scores apart and holds clips back."""

from typing import Any


def upgrade(project: dict[str, Any]) -> dict[str, Any]:
    episodes = [_episode(episode) for episode in project["episodes"]]
    options = project["options"]
    # Its cards were on black, and stay as the user saw them.
    options = options | {
        "plain_cards": bool(options["title_card"] or options["turning_point_cards"])
    }
    return project | {"episodes": episodes, "options": options, "held_back": []}


def _episode(episode: dict[str, Any]) -> dict[str, Any]:
    analysis, series_scores = dict(episode["analysis"]), []
    if episode["name"]:  # a series wrote its scores over the line model's
        series_scores, analysis["cue_scores"] = analysis["cue_scores"], []
    if analysis["alignment"]:
        analysis["alignment"] = analysis["alignment"] | {"seen": True, "looks": []}
    if analysis["synopsis"]:
        analysis["synopsis"] = analysis["synopsis"] | {"cautions": []}
    edits = episode["edits"] | {"not_story": []}
    return episode | {"analysis": analysis, "edits": edits, "series_scores": series_scores}
