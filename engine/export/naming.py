"""The names that a recap, its chapters, its timeline's clips and its labels get."""

import re
from collections.abc import Mapping
from textwrap import shorten

from ...base.words import split_sentences, words_of
from ..project.split_edits import sound_edges
from ..recap import RECAP_MARK, Clip, Recap
from ..timing import cues_in
from .view import EpisodeView, listed_clips

_LONGEST_QUOTE = 48  # characters
_EPISODE = re.compile(r"(?:S(\d+))?E(\d+)")


def recap_name(recap: Recap) -> str:
    """Title the file. Players show this, so each of a show's recaps says where it stands."""
    before, through = recap.request.before, recap.request.through
    place = f", before {before}" if before else f", through {through}" if through else ""
    return recap.title + place + RECAP_MARK


def words_heard(recap: Recap, views: Mapping[str, EpisodeView]) -> list[str]:
    """What the actors say in each listed clip's sound, which a split edit may have moved."""
    words = [clip.text for clip in listed_clips(recap)]
    for index, (lead, trail) in enumerate(sound_edges(recap)):
        clip = recap.clips[index]
        if (lead or trail) and (alignment := views[clip.episode].analysis.alignment):
            cues = cues_in(alignment, (clip.start - lead, clip.end + trail))
            words[index] = " ".join(word for cue in cues for word in cue.text.split())
    return words


def scene_names(recap: Recap, views: Mapping[str, EpisodeView]) -> list[str]:
    """Name the scene of each listed clip.

    A scene with no heading is known by one of its lines. If the recap does not play that line, it
    is named by one that is played.
    """
    clips, names = listed_clips(recap), []
    said: dict[object, list[str]] = {}
    for clip, words in zip(clips, words_heard(recap, views), strict=True):
        said.setdefault((clip.episode, clip.scene), []).append(clip.narration or words)
    for clip in clips:
        scene = views[clip.episode].analysis.screenplay.scenes[clip.scene]
        name = scene.name
        if recap.clips and not scene.heading and name.startswith("“"):
            played = " ".join(said[clip.episode, clip.scene])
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
    sentences = [each.strip("- ") for each in split_sentences(text)]
    whole = [each for each in sentences if len(each) <= _LONGEST_QUOTE and len(each.split()) > 2]
    best = max(whole, key=len, default=text.strip("- "))
    short = shorten(best, _LONGEST_QUOTE, placeholder="…")
    return best and f"“{best[: _LONGEST_QUOTE - 1] + short if short == '…' else short}”"
