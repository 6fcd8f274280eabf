"""The Python API. It prints nothing, and a failure is a StorycutError. See docs/api.md."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, Unpack

from .base.errors import Cancelled, StorycutError, explain
from .base.files import check_writable, overwriting, write_text
from .base.progress import SILENT, Progress
from .base.times import Time, seconds_of
from .engine import pipeline
from .engine.episode import Coming, Edits, Episode, Story, story_words
from .engine.export import FORMATS, export, recap_json
from .engine.export.drawing import Drawing, to_svg
from .engine.export.figure import story_figure, write_figure
from .engine.export.tables import check_scene_table, scenes_csv
from .engine.models.catalogue import own_weights
from .engine.narration.writer import Writer
from .engine.options import Options, read_options
from .engine.project import clips, editing, load_project, save_project
from .engine.project.revising import revise
from .engine.recap import ExportOptions, Recap, Request, files_of
from .engine.screenplay import Screenplay
from .engine.selection.edges import snap_pinned
from .engine.sources import Sources, by_role, changed_sources
from .engine.timing import Match

if TYPE_CHECKING:  # each call imports its own part, so that none waits for the others
    from .engine.batch import Status
    from .engine.editnet import DocumentKind, Summary
    from .engine.library import Item, Show
    from .media.cutting import CutReport

File = str | os.PathLike[str]
Weights = Mapping[str, File] | None
Stories = Episode | Recap | Iterable[Episode | Recap]
_NOTEBOOK_ZOOM = 1.6  # a figure has the size of print, which is small on a screen


@contextmanager
def _our_errors() -> Iterator[None]:
    try:
        yield
    except (StorycutError, Cancelled):
        raise
    except Exception as error:
        raise StorycutError(explain(error)) from error


class Project(Recap):
    """A recap that can be edited, exported and saved. It never changes: an edit returns a new one.

    A time is seconds, or text such as "1:40". An edit that cannot be made raises StorycutError.
    """

    @property
    def all_notes(self) -> tuple[str, ...]:
        """All that the user should be told, such as that a source has changed since."""
        changed = (
            f"{by_role(episode.analysis.sources)[role].name} has changed since it was analysed."
            for episode in self.episodes
            for role in changed_sources(episode.analysis.sources, episode.digests)
        )
        return (*changed, *super().all_notes)

    @_our_errors()
    def export(
        self, path: File, *, overwrite: bool = False, progress: Progress = SILENT
    ) -> tuple[str, ...]:
        """Write the format that the extension names, and return any notes for the user.

        Raises OverwriteError for a file of the user's, unless `overwrite` is set. A source is never
        replaced.
        """
        with overwriting(overwrite):
            return export(self, Path(path), progress)

    @_our_errors()
    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Write a project, which the window and `open_project` read.

        Raises OverwriteError for a file of the user's, unless `overwrite` is set. A project with
        edits is theirs, unless this recap was opened from it or saved as it.
        """
        with overwriting(overwrite):
            save_project(Path(path), self)

    def to_dict(self) -> dict[str, Any]:
        """The recap as `--json` prints it."""
        return recap_json(self)

    @_our_errors()
    def with_options(self, *, progress: Progress = SILENT, **options: Unpack[Options]) -> "Project":
        """Change options, and choose again if they call for it.

        Clips that were edited by hand stay, so there a new length is refused: use `refit`.
        """
        request, how = self._checked(options)
        if self.by_hand and request.length != self.request.length:
            raise StorycutError(
                "the clips were edited by hand, so a new length needs a refit (--refit), "
                "which keeps the clips that you added, moved or trimmed"
            )
        return self._settled(revise(self, request, how), progress)

    @_our_errors()
    def refit(self, *, progress: Progress = SILENT, **options: Unpack[Options]) -> "Project":
        """Choose again, around the locked clips and without the footage that was taken out."""
        revised = revise(self, *self._checked(options))
        return Project.of(pipeline.select(replace(revised, by_hand=False), progress))

    @_our_errors()
    def refresh(self, *, device: str = "auto", progress: Progress = SILENT) -> "Project":
        """Analyse again each episode whose script, subtitles or synopsis has changed.

        Edits are kept where they still apply, and a note counts any others.
        """
        return Project.of(pipeline.refresh(self, device, progress))

    def pin(self, scene: int, episode: str = "") -> "Project":
        """Put this scene in the recap, and keep it there."""
        return self._with_scene(editing.pin, scene, episode)

    def exclude(self, scene: int, episode: str = "") -> "Project":
        """Keep this scene out of the recap."""
        return self._with_scene(editing.exclude, scene, episode)

    def release(self, scene: int, episode: str = "") -> "Project":
        """Take back a pin or an exclusion."""
        return self._with_scene(editing.release, scene, episode)

    @_our_errors()
    def skip(self, start: Time, end: Time, episode: str = "") -> "Project":
        """Mark this range as not the story, so that no clip plays it."""
        old = self.episode(episode)
        edits = editing.skip(old.edits, old.analysis.alignment, seconds_of(start), seconds_of(end))
        return self._settled(revise(self, episode=replace(old, edits=edits)), SILENT)

    @_our_errors()
    def add(self, start: Time, end: Time, episode: str = "") -> "Project":
        """Add this range of the video, in its place in the story."""
        return Project.of(clips.add_range(self, seconds_of(start), seconds_of(end), episode))

    @_our_errors()
    def remove(self, index: int) -> "Project":
        """Take a clip out. A refit does not choose its footage again."""
        return Project.of(clips.delete(self, [index]))

    @_our_errors()
    def move(self, index: int, to: int) -> "Project":
        """Move a clip so that its index is `to`."""
        return Project.of(clips.move(self, index, to))

    @_our_errors()
    def split(self, index: int, time: Time) -> "Project":
        """Divide a clip at this time of its video."""
        return Project.of(clips.split(self, index, seconds_of(time)))

    @_our_errors()
    def trim(self, index: int, start: Time | None = None, end: Time | None = None) -> "Project":
        """Move a clip's edges. They stop at other clips' footage and at a spoiler limit."""
        edges = (None if time is None else seconds_of(time) for time in (start, end))
        return Project.of(clips.trim(self, index, *edges))

    @_our_errors()
    def narrate(self, index: int, text: str) -> "Project":
        """Speak these words over a clip, which grows if they need more time. "" is silence."""
        return Project.of(clips.set_narration(self, index, text))

    @_our_errors()
    def gain(self, index: int, decibels: float) -> "Project":
        """Make a clip louder or quieter, from -60 to +20 dB, on top of any levelling."""
        return Project.of(clips.set_gain(self, index, decibels))

    @_our_errors()
    def split_edit(
        self, index: int, lead: float | None = None, trail: float | None = None
    ) -> "Project":
        """Start a clip's sound `lead` seconds before its picture, or end it `trail` seconds after.

        The neighbour's sound gives way. Both stop at a spoiler limit and at what is not the story.
        """
        return Project.of(clips.set_split_edit(self, index, lead, trail))

    @_our_errors()
    def repoint(self, sentence: int, start: Time, end: Time) -> "Project":
        """Show this range for a sentence of the synopsis."""
        return Project.of(clips.repoint(self, sentence, seconds_of(start), seconds_of(end)))

    @_our_errors()
    def lock(self, index: int, locked: bool = True) -> "Project":
        """Have a refit keep this clip, or no longer."""
        return Project.of(clips.lock(self, index, locked))

    def _checked(self, options: Options) -> tuple[Request, ExportOptions]:
        request, how = read_options(options, self.request, self.options)
        if options:
            _check(self.episodes, request, how, bool(self.show))
        return request, how

    @_our_errors()
    def _with_scene(self, edit: Callable[[Edits, int], Edits], scene: int, name: str) -> "Project":
        episode = self.episode(name)
        if not 0 <= scene < (count := len(episode.analysis.screenplay.scenes)):
            raise StorycutError(f"there is no scene {scene}; they run from 0 to {count - 1}")
        revised = revise(self, episode=replace(episode, edits=edit(episode.edits, scene)))
        return self._settled(snap_pinned(revised) if revised.by_hand else revised, SILENT)

    def _settled(self, revised: Recap, progress: Progress) -> "Project":
        return Project.of(
            revised if revised.clips == self.clips else pipeline.select(revised, progress)
        )


@_our_errors()
def analyze(
    script: File | None = None,
    video: File | None = None,
    subtitles: File | None = None,
    *,
    synopsis: File | None = None,
    trust_synopsis: bool = False,
    model: File = "default",
    weights: Weights = None,
    device: str = "auto",
    progress: Progress = SILENT,
    on_screenplay: Callable[[Screenplay], None] = lambda screenplay: None,
    on_story: Callable[[Story], None] = lambda story: None,
) -> Episode:
    """Find the scenes, turning points and lines of one film or episode.

    Args:
        script, video, subtitles: its files. Any one is enough.
        synopsis: a plot summary, which a recap then follows.
        trust_synopsis: use it even if it seems to be of another story.
        model: the scene model's name, or a file of your own weights for it.
        weights: your own weights for other models, such as {"lines": "mine.safetensors"}.
        device: "auto", "cpu", "cuda" or "mps".
        on_screenplay, on_story: get the scenes, and then their scores, before the rest is done.

    Returns:
        An Episode, for `select`.

    Raises:
        FileError: a file cannot be read, or is not this story's.
    """
    with own_weights(_paths(weights)):
        return pipeline.analyze(
            _sources(script, video, subtitles, synopsis),
            *(os.fspath(model), device, progress),
            trust_synopsis=trust_synopsis,
            on_screenplay=on_screenplay,
            on_story=on_story,
        )


@_our_errors()
def select(
    episodes: Iterable[Episode],
    *,
    coming: Episode | None = None,
    follow: str | None = None,
    one_film: bool = False,
    neighbours: tuple[Sequence[Episode], Sequence[Episode]] = ((), ()),
    weights: Weights = None,
    device: str = "auto",
    progress: Progress = SILENT,
    **options: Unpack[Options],
) -> Project:
    """Choose a recap of episodes that have been analysed.

    Args:
        episodes: one film or episode, or a series in order. Those of a series that have no names
            are called "E01", "E02" and so on.
        coming: the episode that follows them. The recap is then a "previously on" for it, and
            holds none of its words.
        follow: the character whose thread the recap keeps to.
        one_film: the episodes are the files of one film, not a series.
        neighbours: the episodes before and after these. They are not shown, but they reveal
            shared titles, quoted recaps and previews.
        weights: your own, such as {"series": "mine.safetensors"}.
        options: the recap options, such as duration="2:00" or until="tp4".

    Returns:
        A Project, with the clips that `summarize` or `summarize_series` would give.

    Raises:
        StorycutError: the episodes cannot meet the options.
    """
    episodes = list(episodes)
    is_series = (len(episodes) > 1 and not one_film) or bool(coming or follow)
    before = f"E{len(episodes) + 1:02}" if coming else None
    request, how = read_options(options, Request(before=before, follow=follow))
    _check(episodes, request, how, is_series)
    named = [
        replace(episode, name=episode.name or f"E{number:02}")
        if is_series
        else replace(episode, name="", series_scores=())
        for number, episode in enumerate(episodes, 1)
    ]
    if is_series and len({episode.name for episode in named}) < len(named):
        raise StorycutError("two of the episodes have the same name")
    show = Recap(tuple(named)).title if is_series else ""
    ahead = (
        Coming(story_words(coming.analysis.screenplay, coming.analysis.alignment))
        if coming
        else None
    )
    with own_weights(_paths(weights)):
        earlier, later = neighbours
        if earlier or later:
            related = pipeline.relate([*earlier, *named, *later], progress=progress)
            named = related[len(earlier) :][: len(named)]
        recap = pipeline.start_recap(named, request, how, show, ahead, device, progress)
        return Project.of(pipeline.select(recap, progress))


@_our_errors()
def summarize(
    script: File | None = None,
    video: File | None = None,
    subtitles: File | None = None,
    *,
    synopsis: File | None = None,
    trust_synopsis: bool = False,
    writer: str | None = None,
    writer_model: str | None = None,
    model: File = "default",
    weights: Weights = None,
    device: str = "auto",
    progress: Progress = SILENT,
    **options: Unpack[Options],
) -> Project:
    """Analyse one film or episode and choose its recap: `analyze` and `select` in one call.

    Args:
        video: a file, or a disc's folder. A file such as "Film CD1.avi" brings the film's other
            files with it, unless subtitles, a synopsis or a writer are given for it.
        writer, writer_model: the address and name of a language model that writes the synopsis.

    The other arguments, the result and the errors are those of `analyze` and `select`.
    """
    request, how = read_options(options)
    server = _writer(writer, writer_model)
    parts = pipeline.parts_of(_sources(script, video, subtitles, synopsis), alone=bool(writer))
    with own_weights(_paths(weights)):
        choices = (request, how, os.fspath(model), device, progress, server)
        return Project.of(pipeline.summarize(parts, *choices, trust_synopsis=trust_synopsis))


@_our_errors()
def summarize_series(
    folder: "File | Iterable[File] | Show",
    *,
    before: str | None = None,
    through: str | None = None,
    follow: str | None = None,
    show: str | None = None,
    earlier: Recap | None = None,
    writer: str | None = None,
    writer_model: str | None = None,
    model: File = "default",
    weights: Weights = None,
    device: str = "auto",
    progress: Progress = SILENT,
    **options: Unpack[Options],
) -> Project:
    """Choose one recap from many episodes.

    Args:
        folder: the show's folder, a list of its files, or a show that is already listed.
        before: the episode, such as "S02E05", that a "previously on" leads up to.
        through: the last episode of the story so far. With neither, nor `until`, the recap goes
            as far as the library's .nfo files say that the user has watched, or else to the end.
        show: which show, if the folder holds several.
        earlier: a recap of the same show, whose options, edits and locked clips carry over.
        writer, writer_model: the address and name of a language model that writes each episode's
            synopsis. Without one, `narrate` speaks their synopsis files or their .nfo plots.

    The other arguments are those of `analyze` and `select`.

    Returns:
        A Project, whose `all_notes` name every file that was left out.

    Raises:
        StorycutError: no episode can be read, or the limit names none.
    """
    from .engine import series
    from .engine.library import Show, list_shows, show_of_files

    old = earlier or Recap(())
    request = replace(
        old.request, before=before, through=through, follow=follow or old.request.follow
    )
    request, how = read_options(options, request, old.options)
    server = _writer(writer, writer_model)
    notes: Sequence[str] = ()
    if isinstance(folder, Show):
        chosen = folder
    elif isinstance(folder, str | os.PathLike):
        found = list_shows(Path(folder), progress)
        chosen, notes = found.show(show), found.notes
    elif show:
        raise StorycutError("`show` chooses among the shows of a folder, not of a list of files")
    else:
        chosen = show_of_files([*map(Path, folder)], progress)
    with own_weights(_paths(weights)):
        choices = (request, how, os.fspath(model), device, progress)
        return Project.of(series.summarize_series(chosen, *choices, earlier, notes, server))


@dataclass(frozen=True)
class Figure:
    """A figure of the structure of one or more stories. A notebook shows it."""

    _drawing: Drawing = field(repr=False)
    _sources: Sequence[Path] = field(repr=False)

    @_our_errors()
    def save(self, path: File, *, overwrite: bool = False) -> tuple[str, ...]:
        """Write an .svg or a .png file, and return any notes for the user.

        Raises OverwriteError for a file of the user's, unless `overwrite` is set.
        """
        with overwriting(overwrite):
            return write_figure(self._drawing, Path(path), self._sources)

    def _repr_svg_(self) -> str:
        return to_svg(self._drawing, _NOTEBOOK_ZOOM)


@_our_errors()
def draw(
    stories: Stories, *, titles: Sequence[str] | None = None, columns: int | None = None
) -> Figure:
    """Draw the turning points, scene scores and clips of stories, side by side.

    Args:
        stories: an Episode or a Project, or several. Each episode gets a panel, and a project's
            stop at its spoiler limit.
        titles: one for each story, in place of its own.
        columns: how many panels stand in a row.

    Raises:
        StorycutError: there is no scene to draw, or the titles do not match the stories.
    """
    recaps = _recaps(stories)
    return Figure(story_figure(recaps, titles, columns), _files(recaps))


def _story_svg(story: Episode | Recap) -> str | None:
    """Draw the story for a notebook, which shows it as text if there is nothing to draw."""
    try:
        return draw(story)._repr_svg_()
    except StorycutError:
        return None


# Episode cannot define this itself, since the code that draws it imports Episode.
Episode._repr_svg_ = Project._repr_svg_ = _story_svg  # type: ignore[attr-defined]


@_our_errors()
def export_scenes(stories: Stories, path: File, *, overwrite: bool = False) -> None:
    """Write a CSV table of every scene, with its characters, times, score and turning points.

    Args:
        stories: an Episode or a Project, or several. A project's stop at its spoiler limit.

    Raises:
        FileError: the path does not end in .csv, or cannot be written.
        OverwriteError: it is a file of the user's, and `overwrite` is not set.
    """
    recaps = _recaps(stories)
    with overwriting(overwrite):
        check_scene_table(Path(path), _files(recaps))
        write_text(Path(path), scenes_csv(recaps), _files(recaps))


@_our_errors()
def search(
    video: File, words: str, *, count: int = 10, device: str = "auto", progress: Progress = SILENT
) -> list[Match]:
    """Find where a video's picture shows something, such as "a ship on the rocks".

    Returns:
        Up to `count` matches, best first, each with `start`, `end`, `score`, and the `time` of
        its best frame.

    Raises:
        FileError: the video cannot be read.
        StorycutError: the picture model cannot be downloaded.
    """
    from .engine.footage.search import search_picture

    return search_picture(Path(video), words, count, device, progress)


@_our_errors()
def cut(
    video: File,
    ranges: Iterable[tuple[Time, Time]],
    output: File,
    *,
    subtitles: File | None = None,
    title_card: str | None = None,
    dissolve: float = 0.0,
    crossfade: float = 0.0,
    even_loudness: bool = False,
    height: int | None = None,
    overwrite: bool = False,
    progress: Progress = SILENT,
) -> "CutReport":
    """Keep exact ranges of a video.

    Args:
        ranges: each a start and an end, in playing order. The end is excluded; math.inf is the
            end of the video.
        output: an .mp4, .m4v, .mov or .mkv file.
        subtitles: a file to retime and include.
        title_card, dissolve, crossfade, even_loudness, height: as for `storycut cut`.

    Returns:
        A report, with `seconds`, `copied_frames`, `encoded_frames` and `notes`.

    Raises:
        FileError: the video cannot be read, or has no frames in a range.
        OverwriteError: the output is a file of the user's, and `overwrite` is not set.
    """
    from .media.cutting import Card, CutOptions, Piece, Range, Source, cut_video
    from .media.cutting.playlist import as_played
    from .media.probe import probe
    from .media.subtitles import read_track

    source, path = Source(Path(video)), Path(output)
    how = CutOptions(
        dissolve=dissolve, crossfade=crossfade, even_loudness=even_loudness, height=height
    )
    with overwriting(overwrite):
        if subtitles:
            check_writable(path, [Path(subtitles)])
            source = Source(Path(video), (read_track(Path(subtitles), probe(Path(video))),))
        kept = as_played(source, [Range(seconds_of(a), seconds_of(b)) for a, b in ranges])
        pieces: list[Piece] = [Card(title_card), *kept] if title_card else [*kept]
        return cut_video(source, pieces, path, how, progress)


@_our_errors()
def summarize_document(
    path: File,
    *,
    sentences: int | None = None,
    words: int | None = None,
    kind: "DocumentKind | None" = None,
    weights: File | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> "Summary":
    """Summarize a document.

    Args:
        sentences, words: the length. With neither, it follows the document's.
        kind: "news", "paper", "report" or "story". By default it is recognized.
        weights: a file from `storycut train editnet` or `train documents`.

    Returns:
        A Summary, with `sentences`, `kind`, `decisions`, `as_text()` and `as_markdown()`.

    Raises:
        FileError: the document cannot be read, or has no prose.
    """
    from .engine import editnet

    own = Path(weights) if weights else None
    return editnet.summarize_document(
        Path(path), sentences, device, progress, words=words, kind=kind, weights=own
    )


@_our_errors()
def summarize_text(
    text: str,
    *,
    sentences: int | None = None,
    words: int | None = None,
    kind: "DocumentKind | None" = None,
    weights: File | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> "Summary":
    """Summarize a string of plain text, Markdown or HTML, as `summarize_document` does a file."""
    from .engine import editnet

    own = Path(weights) if weights else None
    return editnet.summarize_text(
        text, sentences, device, progress, words=words, kind=kind, weights=own
    )


@_our_errors()
def open_project(path: File) -> Project:
    """Open a saved recap, with the very clips that it had. No model runs.

    Raises FileError if the file is damaged, or is from a newer Storycut.
    """
    return Project.of(load_project(Path(path)))


@_our_errors()
def batch(
    folder: "File | Sequence[Item]",
    output: File,
    *,
    format: str = "mp4",
    previously: bool = False,
    server: str | None = None,
    model: File = "default",
    weights: Weights = None,
    device: str = "auto",
    overwrite: bool = False,
    progress: Progress = SILENT,
    on_status: Callable[["Status"], None] = lambda status: None,
    running: Event | None = None,
    **options: Unpack[Options],
) -> list["Status"]:
    """Make a recap of every episode in a folder, and a summary of every document.

    Args:
        folder: the folder, or the items that were already found in it.
        output: the folder to write to. What is already there and up to date is kept.
        format: the recaps' extension.
        previously: make each episode's "previously on" instead.
        server: what will play those. For "kodi", "jellyfin" or "emby" each is a special with an
            .nfo file. For "plex", as with none, it is an extra of its episode.
        on_status: gets each item's progress and outcome, from other threads.
        running: while this event is clear, no new item starts.

    The other arguments are those of `analyze` and `select`.

    Returns:
        A Status for each item. One that fails does not stop the others.

    Raises:
        FileError: the folder cannot be read, or the output cannot be written.
    """
    from .engine.batch import Api, Settings, run_batch
    from .engine.library import plan_folder

    request, how = read_options(options)
    if (suffix := f".{format.lstrip('.').lower()}") not in FORMATS:
        raise StorycutError(f"there is no format {format}; choose {', '.join(FORMATS)}")
    choices = (request, os.fspath(model), device, suffix, how, previously, _paths(weights))
    settings = Settings(Path(output), *choices, server)
    api = Api(analyze, select, summarize_series, summarize_document, Project.export)
    if isinstance(folder, str | os.PathLike):
        folder = plan_folder(Path(folder), progress)
    with overwriting(overwrite):
        return run_batch(folder, settings, api, on_status, progress, running)


def _sources(*files: File | None) -> Sources:
    return Sources(*(Path(file) if file else None for file in files))


def _recaps(stories: Stories) -> list[Recap]:
    """List the stories as recaps. An episode is one with no clips and no spoiler limit."""
    listed = list(stories) if isinstance(stories, Iterable) else [stories]
    if not all(isinstance(story, Episode | Recap) for story in listed):
        raise StorycutError("give episodes or projects, as `analyze` and `summarize` return them")
    return [Recap((story,)) if isinstance(story, Episode) else story for story in listed]


def _files(recaps: Iterable[Recap]) -> list[Path]:
    return [path for recap in recaps for path in files_of(recap)]


def _writer(url: str | None, model: str | None) -> Writer | None:
    if model and not url:
        raise StorycutError("a writer's model needs a writer: give its address too")
    return Writer(url, model) if url else None


def _paths(weights: Weights) -> dict[str, Path]:
    return {name: Path(file) for name, file in (weights or {}).items()}


def _check(
    episodes: Sequence[Episode], request: Request, options: ExportOptions, is_series: bool
) -> None:
    sources = [replace(episode.analysis.sources, synopsis=None) for episode in episodes]
    has_synopsis = any(episode.analysis.synopsis for episode in episodes)
    pipeline.check(sources, request, options, is_series=is_series, has_synopsis=has_synopsis)
