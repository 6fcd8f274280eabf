"""The names that a recap's chapters, timeline clips and labels get."""

import re
from collections.abc import Mapping
from textwrap import shorten

from ...base.words import words_of
from ..recap import Clip, Recap
from .view import EpisodeView, listed_clips

_LONGEST_QUOTE = 48  # characters
_EPISODE = re.compile(r"(?:S(\d+))?E(\d+)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def scene_names(recap: Recap, views: Mapping[str, EpisodeView]) -> list[str]:
    """Name the scene of each listed clip.

    A scene with no heading is known by one of its lines. If the recap does not play that line, it
    is named by one that is played.
    """
    clips, names = listed_clips(recap), []
    for clip in clips:
        scene = views[clip.episode].analysis.screenplay.scenes[clip.scene]
        name = scene.name
        if recap.clips and not scene.heading and name.startswith("“"):
            own = (c for c in clips if (c.episode, c.scene) == (clip.episode, clip.scene))
            played = " ".join(each.narration or each.text for each in own)
            quoted = words_of(name)[: -1 if "…" in name else None]  # its last word may be cut
            if not quoted or f" {' '.join(quoted)} " not in f" {' '.join(words_of(played))} ":
                name = _quote(played) or f"Scene {scene.index + 1}"
        names.append(f"{clip.episode}: {name}" if clip.episode else name)
    return names


def episode_label(recap: Recap, clip: Clip) -> str:
    """Such as "Season 2 · Episode 4". A film or a lone episode is labelled with its title."""
    if not recap.show:
        return recap.title
    if not (found := _EPISODE.fullmatch(clip.episode)):
        return clip.episode
    parts = zip(("Season", "Episode"), found.groups(), strict=True)
    return " · ".join(f"{word} {int(number)}" for word, number in parts if number)


def _quote(text: str) -> str:
    """Quote the longest sentence that fits whole, or else the start of the first."""
    sentences = [each.strip("- ") for each in _SENTENCE_END.split(text)]
    whole = [each for each in sentences if len(each) <= _LONGEST_QUOTE and len(each.split()) > 2]
    best = max(whole, key=len, default=text.strip("- "))
    short = shorten(best, _LONGEST_QUOTE, placeholder="…")
    return best and f"“{best[: _LONGEST_QUOTE - 1] + short if short == '…' else short}”"
