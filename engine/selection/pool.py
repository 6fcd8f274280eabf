"""What one episode offers to a recap: its scenes in order of merit, and its open footage."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...base.spans import Span, length, merge, subtract
from ..episode import Analysis, Edits, Episode, corrected
from ..footage.action import wordless_share
from ..recap import Clip, Recap, spans_of
from ..timing import Alignment, Limit, cues_within
from .action import scene_action
from .characters import cues_of
from .policy import STORY_SO_FAR, Policy, policy_for
from .scene_map import playing_order
from .spoilers import limit_of

LEAST_FILL = 0.95  # a recap shorter than this share of its running time gets a note
SHORTEST_REMNANT = 1.0  # seconds; less of a scene than this is only a flash
_SCENE_PRICE = 60.0  # seconds; keeps a scene of one good line from outranking all others
_WORDLESS_SCENE = 0.15  # what any scene counts for, beside the one with the best lines


@dataclass(frozen=True, slots=True)
class Pool:
    episode: Episode
    analysis: Analysis  # with the user's edits
    policy: Policy
    limit: Limit
    followed: frozenset[int] | None  # the cues of the character that the recap follows
    merit: dict[int, float]  # the score of each scene before the limit
    ranking: list[int]  # the scenes that are not excluded, best first, even if not in the video
    footage: dict[int, list[Span]]  # each usable scene's spans up to the limit, best scene first
    pinned: list[int]  # the usable scenes that must play

    @property
    def spoilers(self) -> set[int]:
        return set(range(len(self.analysis.story.scores))).difference(self.merit)

    @property
    def marked(self) -> set[int]:
        """The scenes that the user made turning points."""
        return set(self.episode.edits.turning_points.values())

    def open_spans(self) -> list[Span]:
        """List the footage that clips may use. Trimmed scenes are left to `trimmed_scenes`."""
        found, alignment = self.episode.analysis.alignment, self.analysis.alignment
        if found is None or alignment is None:
            return []
        edits = self.episode.edits
        closed = _barred(alignment, edits)
        for scene, placement in enumerate(alignment.scenes):
            if scene in edits.spans:  # what was trimmed away belongs to no scene, but stays out
                closed += [*placement.spans, *found.scenes[scene].spans]
            elif scene in edits.excluded or scene not in self.merit:
                closed += placement.spans
        return subtract((0.0, min(self.limit.time, alignment.duration)), merge(closed))

    def trimmed_scenes(self) -> dict[int, list[Span]]:
        """The footage of each scene that the user trimmed. Where two overlap, the first has it."""
        spans = {s: self.footage[s] for s in self.episode.edits.spans if s in self.footage}
        trimmed: dict[int, list[Span]] = {}
        for clip in playing_order(spans):
            trimmed.setdefault(clip.scene, []).append((clip.start, clip.end))
        return trimmed


def pool_of(recap: Recap, episode: Episode) -> Pool:
    analysis, edits, policy = corrected(episode), episode.edits, policy_for(recap)
    alignment, limit, name = analysis.alignment, limit_of(recap, episode), recap.request.follow
    followed = frozenset(cues_of(analysis, name, limit.time)) if name and alignment else None
    if alignment and not policy.one_story:
        scores = _scores_by_lines(alignment, episode.series_scores, followed)
    else:
        scores = _scene_scores(analysis)
    if alignment:
        shown = _before(alignment, *limit)
    else:
        shown = {scene: [] for scene in range(len(scores))[: limit.scene]}
    holes = _barred(alignment, edits) if alignment else []
    usable = {scene: _outside(spans, holes) for scene, spans in shown.items()}
    marked, pins = set(edits.turning_points.values()), edits.pinned | _scenes_pointed_at(analysis)

    def share_shown(scene: int) -> float:
        whole = alignment.scenes[scene].seconds if alignment and limit.time < math.inf else 0
        return length(shown[scene]) / whole if whole else 1.0

    merit = {scene: scores[scene] * share_shown(scene) for scene in shown}
    out = edits.excluded | {scene for scene in shown if shown[scene] and not usable[scene]}
    ranking = sorted(
        (scene for scene in shown if scene not in out),
        key=lambda scene: (scene not in pins, scene not in marked, -merit[scene]),
    )
    footage = {scene: usable[scene] for scene in ranking if usable[scene] or not alignment}
    pinned = [scene for scene in footage if scene in pins]
    return Pool(episode, analysis, policy, limit, followed, merit, ranking, footage, pinned)


def scored_to_limit(recap: Recap) -> Recap:
    """Score the story so far again if its spoiler limit has moved.

    What is said later is evidence for what matters earlier, so it would hint at what is to come.
    """
    last = recap.episodes[-1]
    analysis, scores = last.analysis, last.series_scores
    if not (policy_for(recap) is STORY_SO_FAR and analysis.alignment and analysis.cue_scores):
        return recap
    until = limit_of(recap, last).time
    count = sum(cue.start < until for cue in analysis.alignment.cues)
    if all(scores[:count]) and not any(scores[count:]):
        return recap
    from ..models.series.scoring import score_until  # loads NumPy

    scored = zip(recap.episodes, score_until(recap.episodes, count), strict=True)
    return replace(recap, episodes=tuple(replace(each, series_scores=own) for each, own in scored))


def closed_to(episode: Episode, taken: Iterable[Clip]) -> Episode:
    """The episode without the footage that these clips already play."""
    own = [clip for clip in taken if clip.episode == episode.name]
    edits, shown = episode.edits, {clip.scene for clip in own}
    removed = tuple(merge([*edits.removed, *spans_of(own, episode.name)]))
    return replace(episode, edits=replace(edits, removed=removed, pinned=edits.pinned - shown))


def _barred(alignment: Alignment, edits: Edits) -> list[Span]:
    """Return the footage that no recap plays: the extras, and what the user removed."""
    return merge([*edits.removed, *((extra.start, extra.end) for extra in alignment.extras)])


def _outside(spans: list[Span], holes: list[Span]) -> list[Span]:
    parts = (part for span in spans for part in subtract(span, holes))
    return [part for part in parts if part in spans or part[1] - part[0] >= SHORTEST_REMNANT]


def _scores_by_lines(
    alignment: Alignment, scores: Sequence[float], followed: frozenset[int] | None
) -> list[float]:
    """Score each scene by the worth of its lines for each second."""

    def worth(span: Span) -> float:
        cues = cues_within(alignment.cues, *span)
        return sum(scores[at] for at in cues if followed is None or at in followed)

    return [sum(map(worth, at.spans)) / (at.seconds + _SCENE_PRICE) for at in alignment.scenes]


def _scene_scores(analysis: Analysis) -> list[float]:
    """The scene model's scores, raised for each sentence of the synopsis that a scene tells."""
    scores = _with_lines(analysis)
    if analysis.alignment and analysis.alignment.action:
        scores = _with_action(scores, analysis.alignment)
    told = [0.0] * len(scores)
    for sentence in analysis.synopsis.sentences if analysis.synopsis else ():
        for passage in sentence.passages:
            told[passage.scene] += sentence.weight * passage.score
    most = max(told, default=0.0) or 1.0
    return [score + share / most for score, share in zip(scores, told, strict=True)]


def _with_lines(analysis: Analysis) -> list[float]:
    """Deal the scene model's scores out again, favouring scenes whose lines tell events.

    Only the order changes, so the scores keep their scale. A model that the user chose in place
    of the usual ones is left to decide alone.
    """
    scores, alignment = list(analysis.story.scores), analysis.alignment
    if not (alignment and analysis.cue_scores and analysis.story.model in ("default", "general")):
        return scores
    # Squares let one strong line count for more than several weak ones.
    lines = _scores_by_lines(alignment, [score**2 for score in analysis.cue_scores], None)
    floor = _WORDLESS_SCENE * math.sqrt(max(lines))
    merit = [score * (math.sqrt(own) + floor) for score, own in zip(scores, lines, strict=True)]
    placed = [scene for scene, placement in enumerate(alignment.scenes) if placement.spans]
    by_merit = sorted(placed, key=lambda scene: (merit[scene], scores[scene]))
    for scene, score in zip(by_merit, sorted(scores[scene] for scene in placed), strict=True):
        scores[scene] = score
    return scores


def _with_action(scores: list[float], alignment: Alignment) -> list[float]:
    """Blend in each scene's action score, the more so the less is said in the story."""
    share = wordless_share(alignment)
    return [
        (1 - share) * told + share * shown
        for told, shown in zip(scores, scene_action(alignment), strict=True)
    ]


def _scenes_pointed_at(analysis: Analysis) -> set[int]:
    sentences = analysis.synopsis.sentences if analysis.synopsis else ()
    return {passage.scene for s in sentences if s.by_hand for passage in s.passages}


def _before(alignment: Alignment, first_spoiler: int, until: float) -> dict[int, list[Span]]:
    """The spans of each scene that is no spoiler; none for a scene that is not in the video."""
    shown = [
        [(a, min(b, until)) for a, b in found.spans if b <= until or until - a >= SHORTEST_REMNANT]
        for found in alignment.scenes[:first_spoiler]
    ]
    while until < math.inf and shown and not shown[-1]:
        shown.pop()
    return {s: spans for s, spans in enumerate(shown) if spans or not alignment.scenes[s].spans}
