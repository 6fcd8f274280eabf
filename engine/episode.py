"""An episode or a film: what the models found in it, and what the user has corrected."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..base.spans import Span
from ..media.cue import Cue
from .retiming import disjoint, keep_extras, place_by_hand
from .screenplay import Screenplay
from .sources import Sources
from .synopsis import Synopsis
from .timing import MARKED, Alignment, Extra, cues_within, story_cues

_SECONDS_A_LINE = 3.0  # for a script that has no times
_USUAL_SCORE = 0.07  # the score of a typical cue
TURNING_POINT_NAMES = (
    "Opportunity",
    "Change of Plans",
    "Point of No Return",
    "Major Setback",
    "Climax",
)
TURNING_POINT_MEANINGS = (
    "Something happens that sets the story going.",
    "The main goal is set, and the action begins to rise.",
    "The characters commit to their goal, and cannot turn back.",
    "Everything falls apart, for a while or for good.",
    "The main story is resolved.",
)


@dataclass(frozen=True, slots=True)
class Story:
    """The scene model's result. `scores`, `key_lines` and each curve have one entry a scene."""

    model: str
    scores: tuple[float, ...]  # 0 to 1: how much the scene carries the story
    # Five scene indexes, in story order. In a film of several files, those that lie in another
    # file are out of range.
    turning_points: tuple[int, ...]
    curves: tuple[tuple[float, ...], ...]  # where each turning point may be; each sums to 1
    key_lines: tuple[str, ...]
    notes: tuple[str, ...] = ()

    def turning_points_at(self, scene: int) -> list[int]:
        """The turning points, numbered from 1, that this scene is."""
        return [number for number, at in enumerate(self.turning_points, 1) if at == scene]

    def part(self, first: int, stop: int) -> "Story":
        """Return the story of scenes `first` up to `stop`, renumbered from 0."""
        return replace(
            self,
            scores=self.scores[first:stop],
            turning_points=tuple(scene - first for scene in self.turning_points),
            curves=tuple(curve[first:stop] for curve in self.curves),
            key_lines=self.key_lines[first:stop],
        )

    def reason(self, scene: int) -> str:
        """Describe the scene by its turning point, if it is one, and its key line."""
        names = (TURNING_POINT_NAMES[number - 1] for number in self.turning_points_at(scene))
        line = self.key_lines[scene]
        parts = (" and ".join(names), line and f"“{line}”")
        return ": ".join(filter(None, parts)) or "A scene without words"


@dataclass(frozen=True, slots=True)
class CueTag:
    """What the line model says of a cue, supposing that it is in a passage that tells an event."""

    opens: float  # the chance that the passage starts with it
    closes: float  # the chance that the passage ends with it
    keyword: str = ""  # the cue's word that a summary would most likely use
    quoted: float = 0.0  # how much the log-odds rise that an editor would put it in a recap


@dataclass(frozen=True, slots=True)
class Analysis:
    """What the models found. `alignment` is None for a script with no video or subtitles.

    `cue_scores` and `cue_tags` have one entry for each of the alignment's cues, or none at all.
    """

    sources: Sources
    screenplay: Screenplay
    story: Story
    alignment: Alignment | None
    line_scores: tuple[tuple[float, ...], ...] = ()  # for each scene, one for each element
    cue_scores: tuple[float, ...] = ()  # the chance that the cue helps to tell an event
    cue_tags: tuple[CueTag, ...] = ()
    synopsis: Synopsis | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        timing = self.alignment.notes if self.alignment else ()
        matching = self.synopsis.notes if self.synopsis else ()
        return (*self.screenplay.notes, *self.story.notes, *timing, *matching)


@dataclass(frozen=True, slots=True)
class Edits:
    """The user's decisions about one episode, which outrank the model's."""

    pinned: frozenset[int] = frozenset()
    excluded: frozenset[int] = frozenset()
    spans: dict[int, tuple[Span, ...]] = field(default_factory=dict)  # trimmed or placed by hand
    turning_points: dict[int, int] = field(default_factory=dict)  # number from 1 -> scene
    removed: tuple[Span, ...] = ()  # footage that selection must leave alone
    kept_extras: tuple[Span, ...] = ()  # footage marked as an extra that is really story
    not_story: tuple[Span, ...] = ()  # footage that the user marked as an extra


@dataclass(frozen=True, slots=True)
class ScoredScene:
    """A scene as the API shows it."""

    index: int
    heading: str  # with no script, a quotation from the scene
    score: float  # 0 to 1: how much it carries the story
    spans: tuple[Span, ...]  # none if it is not in the video, several if it is intercut
    turning_points: tuple[int, ...]  # numbered from 1


@dataclass(frozen=True, slots=True)
class ScoredLine:
    """A subtitle or a spoken line as the API shows it."""

    start: float
    end: float
    text: str
    score: float  # the chance that it helps to tell an event of the plot


@dataclass(frozen=True, slots=True)
class Episode:
    """An analysed episode or film, with its `scenes`, `curves`, `lines` and `skips`."""

    analysis: Analysis = field(repr=False)  # as the models left it, so that edits can be taken back
    edits: Edits = field(default_factory=Edits, repr=False)
    name: str = ""  # such as "S02E04"; empty in a recap of one episode
    # What each source held when it was analysed, by its field name in Sources.
    digests: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    # What each cue is worth to the recap of a series that the episode is in.
    series_scores: tuple[float, ...] = field(default=(), repr=False)

    @property
    def scenes(self) -> tuple[ScoredScene, ...]:
        """The scenes in the script's order."""
        analysis = corrected(self)
        story, alignment = analysis.story, analysis.alignment
        return tuple(
            ScoredScene(
                at,
                scene.name,
                story.scores[at],
                alignment.scenes[at].spans if alignment else (),
                tuple(story.turning_points_at(at)),
            )
            for at, scene in enumerate(analysis.screenplay.scenes)
        )

    @property
    def curves(self) -> tuple[tuple[float, ...], ...]:
        """For each of the five turning points, the chance that each scene is it."""
        return self.analysis.story.curves

    @property
    def lines(self) -> tuple[ScoredLine, ...]:
        """All that is said, in time order. A script alone has no times, and so no lines."""
        cues = self.analysis.alignment.cues if self.analysis.alignment else ()
        scored = zip(cues, cue_scores(self.analysis), strict=True)
        return tuple(ScoredLine(cue.start, cue.end, cue.text, score) for cue, score in scored)

    @property
    def skips(self) -> tuple[Extra, ...]:
        """The stretches that are not the story, such as the credits."""
        alignment = corrected(self).alignment
        return alignment.extras if alignment else ()


@dataclass(frozen=True, slots=True)
class Coming:
    """What is known of the episode that follows a recap. No recap or project ever holds it."""

    cues: Sequence[Cue] = ()  # what is said in its story; none if it is not at hand
    new_season: bool = False


def story_words(screenplay: Screenplay, alignment: Alignment | None) -> list[Cue]:
    """What is said in an episode's story. A script alone gives its lines at an even pace."""
    if alignment:
        return story_cues(alignment)
    lines = (e.text for scene in screenplay.scenes for e in scene.elements if e.kind == "dialogue")
    return [
        Cue(0, _SECONDS_A_LINE, text).moved(n * _SECONDS_A_LINE) for n, text in enumerate(lines)
    ]


def corrected(episode: Episode) -> Analysis:
    """The episode's analysis, with the turning points, extras and spans that the user set."""
    analysis, edits = episode.analysis, episode.edits
    story, alignment = analysis.story, analysis.alignment
    moved = {n: at for n, at in edits.turning_points.items() if 0 <= at < len(story.scores)}
    if moved:
        points = tuple(moved.get(n, scene) for n, scene in enumerate(story.turning_points, 1))
        story = replace(story, turning_points=points)
    if alignment and edits.kept_extras:
        alignment = keep_extras(alignment, edits.kept_extras)
    if alignment and edits.spans:
        alignment = place_by_hand(alignment, edits.spans)
    if alignment and edits.not_story:
        marked = (Extra(MARKED, *span) for span in edits.not_story)
        alignment = replace(alignment, extras=disjoint([*alignment.extras, *marked]))
    return replace(analysis, story=story, alignment=alignment)


def with_alignment(episode: Episode, alignment: Alignment) -> Episode:
    return replace(episode, analysis=replace(episode.analysis, alignment=alignment))


def cue_scores(analysis: Analysis) -> tuple[float, ...]:
    """Return the line model's score for each cue.

    Projects of format 1, and series of format 2, kept scores only for the script's lines. For
    those, a cue's score is estimated from the scores of its line and its scene.
    """
    if analysis.cue_scores or analysis.alignment is None:
        return analysis.cue_scores
    cues = analysis.alignment.cues
    scores = [_USUAL_SCORE / 2 if analysis.line_scores else _USUAL_SCORE] * len(cues)
    for placement, lines, merit in zip(
        analysis.alignment.scenes, analysis.line_scores, analysis.story.scores, strict=False
    ):
        for line in placement.lines if lines else ():
            for at in cues_within(cues, line.start, line.end):
                scores[at] = lines[line.element] ** 2 * (1 + merit) / 2
    return tuple(scores)
