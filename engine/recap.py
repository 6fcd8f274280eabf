"""What the user asks of a recap, and the recap that results."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Self

from ..base.errors import FileError, StorycutError
from ..base.files import check_readable
from ..base.spans import SLIVER, Span, merge, subtract
from .episode import Edits, Episode
from .sources import Sources, changed_sources
from .timing import cues_in

DEFAULT_SCENES = 6
GAIN_RANGE = (-60.0, 20.0)  # dB, for a clip's own gain
RECAP_MARK = " (recap)"  # ends a written recap's title, which tells it from an episode


@dataclass(frozen=True, slots=True)
class Request:
    """What to recap, and how long. Set at most one of `scenes`, `ratio` and `duration`."""

    scenes: int | None = None
    ratio: float | None = None
    duration: float | None = None
    until_time: float | None = None  # nothing from this second on
    until_turning_point: int | None = None  # 1 to 5: nothing from this turning point's scene on
    narrate: bool = False  # speak the synopsis
    before: str | None = None  # in a series, the episode that the recap leads up to
    through: str | None = None  # in a series, the last episode that the recap tells
    follow: str | None = None  # the character whose thread the recap follows

    def __post_init__(self) -> None:
        if sum(length is not None for length in (self.scenes, self.ratio, self.duration)) > 1:
            raise StorycutError("give only one of a number of scenes, a ratio and a duration")
        if self.scenes is not None and self.scenes < 1:
            raise StorycutError("a recap needs at least one scene")
        if self.ratio is not None and not 0 < self.ratio <= 1:
            raise StorycutError("the ratio must be above 0 and at most 1")
        if self.duration is not None and not 0 < self.duration < math.inf:
            raise StorycutError("the duration must be more than 0:00")
        if self.until_time is not None and not self.until_time >= 0:
            raise StorycutError("the spoiler limit cannot be before 0:00")
        if self.until_turning_point not in (None, 1, 2, 3, 4, 5):
            raise StorycutError("turning points are numbered from 1 to 5")

    @property
    def length(self) -> tuple[int | None, float | None, float | None]:
        """The number of scenes, the ratio and the duration, of which one is set."""
        is_given = self.ratio is not None or self.duration is not None
        return self.scenes or (None if is_given else DEFAULT_SCENES), self.ratio, self.duration

    @property
    def has_limit(self) -> bool:
        """Whether it stops within a film or an episode."""
        return self.until_time is not None or self.until_turning_point is not None

    @property
    def needs_times(self) -> bool:
        return self.duration is not None or self.until_time is not None


@dataclass(frozen=True, slots=True)
class ExportOptions:
    """How the clips are presented. Cards count towards a duration when the clips are chosen."""

    title_card: str | None = None  # any lines after the first are set smaller, as on the end card
    turning_point_cards: bool = False
    dissolve: float = 0.0  # seconds
    even_loudness: bool | None = None  # None levels a timed recap, but not whole scenes
    height: int | None = None  # scale down to this many lines, for sharing
    handles: float = 0.0  # timelines: extra seconds on each side of a clip
    music: Path | None = None
    music_volume: float = 1.0  # 1 is the usual level, 0 silence
    narration_volume: float = 1.0
    end_card: str | None = None
    title_still: float | None = None  # the title's frame, in the video of the first clip
    plain_cards: bool = False  # on black, not over stills of the film
    episode_labels: bool = False  # name each episode in a corner, as its clips start
    burn_subtitles: bool = False
    voice: str | None = None  # the narrator; None is the usual one for the synopsis's language

    def __post_init__(self) -> None:
        most = {"dissolve": 5, "handles": 600, "music_volume": 4, "narration_volume": 4}
        for name, limit in most.items():
            if not 0 <= getattr(self, name) <= limit:
                raise StorycutError(f"the {name.replace('_', ' ')} must be from 0 to {limit}")
        if self.title_still is not None and not 0 <= self.title_still < math.inf:
            raise StorycutError("the title's still must be at 0:00 or later")


@dataclass(frozen=True, slots=True)
class Clip:
    """A range of one episode's video, in that video's own seconds."""

    scene: int  # its scene's index; for footage that the script lacks, the nearest scene's
    start: float
    end: float
    text: str = ""  # what is said in it
    reason: str = ""  # why it is in the recap
    episode: str = ""  # such as "S02E04"; empty in a recap of one episode
    locked: bool = False  # choosing the clips again keeps this one
    sentence: int | None = None  # the index of the synopsis sentence that it shows
    narration: str = ""  # the words spoken over it
    gain: float = 0.0  # dB, on top of any levelling
    sound_lead: float = 0.0  # seconds by which its sound starts before its picture
    sound_trail: float = 0.0  # seconds by which its sound outlasts its picture

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True, slots=True)
class HeldClip:
    """A clip of the user's that a spoiler limit hides, kept for when the limit moves on."""

    clip: Clip
    position: int  # its index among the clips with no limit, or any larger number for the end
    shown: Span | None  # the part before the limit, which still plays


@dataclass(frozen=True)
class Recap:
    """Clips in playing order, and all that they were chosen from. A project file holds one."""

    episodes: tuple[Episode, ...] = field(repr=False)
    request: Request = field(default_factory=Request)
    options: ExportOptions = field(default_factory=ExportOptions)
    clips: tuple[Clip, ...] = ()
    untimed: tuple[int, ...] = ()  # the chosen scenes of a script that has no video or subtitles
    by_hand: bool = False  # the user edited the clips, so they stay until `choose` is called
    notes: tuple[str, ...] = ()
    show: str = ""  # the name of a series. Without one, the episodes are the files of one film
    folder_notes: tuple[str, ...] = ()  # such as missing episodes; choosing again keeps them
    held_back: tuple[HeldClip, ...] = field(default=(), repr=False)  # only a project file has these
    # Digests of the project files that it was opened from or saved as, which it may replace.
    # Every edited copy shares this one set.
    saved_as: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def of(cls, recap: "Recap") -> Self:
        """Convert between a plain recap and the API's `Project`, which compare as unequal."""
        return cls(**{each.name: getattr(recap, each.name) for each in fields(Recap)})

    @property
    def seconds(self) -> float:
        """The length of the clips, without any cards."""
        return sum(clip.seconds for clip in self.clips)

    @property
    def is_levelled(self) -> bool:
        """Whether the clips are brought to the same loudness."""
        wanted = self.options.even_loudness
        return self.request.duration is not None if wanted is None else wanted

    @property
    def title(self) -> str:
        analysis = self.episodes[0].analysis
        stem = next((path.stem for path in analysis.sources.paths), "Untitled")
        # A file's name may hold bytes that are not text.
        return (self.show or analysis.screenplay.title or stem).encode(errors="replace").decode()

    @property
    def paths(self) -> list[Path]:
        """Every file that it is made from."""
        paths = [path for episode in self.episodes for path in episode.analysis.sources.paths]
        return [*paths, self.options.music] if self.options.music else paths

    @property
    def has_edits(self) -> bool:
        """Whether it holds work that running the same command again would not bring back."""
        if self.by_hand or self.held_back or any(clip.locked for clip in self.clips):
            return True
        for episode in self.episodes:
            synopsis, file = episode.analysis.synopsis, episode.analysis.sources.synopsis
            own = synopsis and (not file or any(each.by_hand for each in synopsis.sentences))
            if own or episode.edits != Edits():
                return True
        return False

    @property
    def all_notes(self) -> tuple[str, ...]:
        """All that the user should be told: on the folder, each episode, and the choice."""
        read = (
            f"{episode.name}: {note}" if episode.name else note
            for episode in self.episodes
            for note in episode.analysis.notes
        )
        return (*self.folder_notes, *read, *self.notes)

    def episode(self, name: str = "") -> Episode:
        for episode in self.episodes:
            if episode.name == name:
                return episode
        raise StorycutError(f"name one of the recap's episodes, not “{name}”")

    def scenes(self, episode: str = "") -> tuple[int, ...]:
        """The indexes of the episode's scenes that the recap shows, in story order."""
        shown = {clip.scene for clip in self.clips if clip.episode == episode}
        return self.untimed or tuple(sorted(shown))


def with_episode(recap: Recap, episode: Episode) -> Recap:
    """Replace the episode of the same name. No clip changes."""
    episodes = (episode if each.name == episode.name else each for each in recap.episodes)
    return replace(recap, episodes=tuple(episodes))


def with_each_clip(recap: Recap, change: Callable[[Clip], Clip]) -> Recap:
    """Apply `change` to the clips that play and to those that are held back."""
    held = tuple(replace(each, clip=change(each.clip)) for each in recap.held_back)
    return replace(recap, clips=tuple(map(change, recap.clips)), held_back=held)


def with_words(recap: Recap, clips: Iterable[Clip]) -> tuple[Clip, ...]:
    """Return the clips with `text` set to what is said in each."""
    alignments = {episode.name: episode.analysis.alignment for episode in recap.episodes}

    def words(clip: Clip) -> str:
        alignment = alignments[clip.episode]
        cues = cues_in(alignment, (clip.start, clip.end)) if alignment else ()
        return " ".join(word for cue in cues for word in cue.text.split())

    return tuple(replace(clip, text=words(clip)) for clip in clips)


def place_for(recap: Recap, clips: Sequence[Clip], new: Clip) -> int:
    """Find the index at which to insert `new`: after the clip that precedes it in the story."""
    number = {episode.name: n for n, episode in enumerate(recap.episodes)}
    earlier = [
        (number[clip.episode], clip.start, index + 1)
        for index, clip in enumerate(clips)
        if (number[clip.episode], clip.start) <= (number[new.episode], new.start)
    ]
    return max(earlier, default=(0, 0, 0))[2]


def overlap(a: Clip, b: Clip) -> bool:
    return a.episode == b.episode and a.start < b.end and b.start < a.end


def spans_of(clips: Iterable[Clip], episode: str) -> list[Span]:
    return merge((clip.start, clip.end) for clip in clips if clip.episode == episode)


def part_of(clip: Clip, start: float, end: float) -> Clip:
    """Cut a clip down. A new edge has no split edit, which would play what was cut away."""
    lead, trail = clip.sound_lead * (start == clip.start), clip.sound_trail * (end == clip.end)
    return replace(clip, start=start, end=end, sound_lead=lead, sound_trail=trail)


def outside(clips: Iterable[Clip], taken: Sequence[Clip]) -> list[Clip]:
    """What is left of the clips without the footage that is `taken`."""
    return [
        part_of(clip, start, end)
        for clip in clips
        for start, end in subtract((clip.start, clip.end), spans_of(taken, clip.episode))
        if end - start >= min(SLIVER, clip.seconds)
    ]


def check_footage(recap: Recap) -> None:
    """Raise if a video that the recap shows is unreadable, or has changed since its analysis."""
    shown = {clip.episode for clip in recap.clips}
    for episode in recap.episodes:
        if episode.name in shown and (video := episode.analysis.sources.video):
            check_readable(video)
            if changed_sources(Sources(video=video), episode.digests):
                raise FileError(video, "has changed since it was analysed; analyse it again")


def files_of(recap: Recap) -> list[Path]:
    """Every file that the recap is made from, or could be. No output may replace one."""
    beside = (path for episode in recap.episodes for path in episode.analysis.sources.files())
    return list(dict.fromkeys([*recap.paths, *beside]))
