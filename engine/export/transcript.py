"""A recap's words: as subtitles for its video, and as text to read."""

import re

from ...base.times import format_time
from ...media.cue import Cue, in_order
from ..project.split_edits import sound_edges
from ..recap import Clip, Recap
from ..selection.cards import clip_starts
from .excerpt import key_lines
from .naming import scene_names, words_heard
from .video_plan import subtitles_of
from .view import EpisodeView, listed_clips, views_of

_SHORTEST_CUE = 0.2  # seconds; less than this of a cue at a clip's edge is a neighbour's line
_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&!]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def recap_cues(recap: Recap) -> list[Cue]:
    """Return the recap's subtitles, timed to the recap's own video."""
    tracks = {name: subtitles_of(view).shown for name, view in views_of(recap).items()}
    cues = []
    edges = sound_edges(recap)
    for clip, at, (lead, trail) in zip(recap.clips, clip_starts(recap), edges, strict=True):
        if clip.narration:
            cues.append(Cue(at, at + clip.seconds, clip.narration))
            continue
        for cue in tracks[clip.episode]:
            start, end = max(cue.start, clip.start - lead), min(cue.end, clip.end + trail)
            if end - start >= min(_SHORTEST_CUE, (cue.end - cue.start) / 2) and end > start:
                cues.append(Cue(at + start - clip.start, at + end - clip.start, cue.text))
    return list(in_order(cues))


def recap_text(recap: Recap, markdown: bool) -> str:
    """A paragraph for each clip, under the name of its scene."""

    def text(words: str) -> str:
        line = " ".join(words.split())
        return _MARKDOWN.sub(r"\\\g<0>", line) if markdown else line

    views, last = views_of(recap), None
    paragraphs = ["# " * markdown + text(recap.title)]
    names, heard = scene_names(recap, views), words_heard(recap, views)
    for clip, name, words in zip(listed_clips(recap), names, heard, strict=True):
        if (clip.episode, clip.scene) != last:
            paragraphs.append("## " * markdown + text(name))
        last = clip.episode, clip.scene
        paragraphs += map(text, _words(views[clip.episode], clip, words))
    return "\n\n".join(paragraphs) + "\n"


def _words(view: EpisodeView, clip: Clip, heard: str) -> list[str]:
    if view.analysis.alignment is None:
        lines = key_lines(view.analysis, clip.scene, (), 3)
        return [f"{line.speaker}: {line.text}" if line.speaker else line.text for line in lines]
    words = f"Narrator: {clip.narration}" if clip.narration else heard or "(no words)"
    return [f"{format_time(clip.start)} {words}"]
