"""Training the scene models, from corpora and a seed to files of weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...base.device import resolve_device
from ...base.errors import FileError, StorycutError
from ...base.files import check_writable
from ...base.progress import SILENT, Progress
from ..models.catalogue import FILES
from ..models.summer.default import save_model
from ..models.summer.features import view_of
from ..models.summer.scoring import predict_scenes
from . import general, tuning
from .corpora.csi import load_csi
from .corpora.custom import load_labelled
from .corpora.events import LabelledStory, is_held_out, load_events
from .corpora.films import MARK, film_folders, title_key
from .corpora.summscreen import load_summscreen
from .corpora.tripod import load_tripod, tripod_titles
from .corpus_encoder import corpus_encoder
from .held_out import held_out_models, shipped
from .metrics import f1
from .rows import shipped_network
from .silver import (
    Silver,
    label_events,
    label_folders,
    label_soaps,
    label_tripod,
    with_turning_points,
)

_MARKS = {  # a file pattern that identifies each corpus
    "TRIPOD": "Synopses_and_annotations",
    "events": "*/events.json",
    "CSI": "**/scene_level_n_aspects",
    "SummScreen": "*.json",
    "films": MARK,
}
_FEWEST_TO_MEASURE = 3


def train_summer(
    folders: Sequence[Path],
    output: Path,
    seed: int,
    device: str,
    most_films: int | None = None,
    progress: Progress = SILENT,
) -> Iterator[Path]:
    """Train whichever shipped models the corpora allow, and yield each file as it is written.

    TRIPOD, with the films, SummScreen and events if given, makes the pretrained ones. CSI
    fine-tunes those, or the shipped ones if TRIPOD is not given.
    """
    corpora = {_corpus_in(folder): folder for folder in folders}
    for name in ("SummScreen", "films", "events"):
        if name in corpora and "TRIPOD" not in corpora:
            raise StorycutError(f"the corpus of {name} needs TRIPOD beside it; give both folders")
    output.mkdir(parents=True, exist_ok=True)
    paths = {name: output / path.name for name, path in FILES.items()}
    for path in paths.values():
        check_writable(path)
    tripod, films, soaps, events = [], [], [], []
    if "TRIPOD" in corpora:
        encode, marked = (
            corpus_encoder(device, progress),
            load_tripod(corpora["TRIPOD"], "train", progress),
        )
        tripod = label_tripod(marked, encode, progress)
    if "films" in corpora:
        chosen = film_folders(corpora["films"], "train", tripod_titles(corpora["TRIPOD"]), seed)
        films = with_turning_points(label_folders(chosen[:most_films], encode, progress), tripod)
    if "SummScreen" in corpora:
        soaps = label_soaps(load_summscreen(corpora["SummScreen"], "train"), encode, progress)
    if "events" in corpora:
        scripted = _scripted(corpora["events"], tripod_titles(corpora["TRIPOD"]), progress)
        events = label_events(scripted, encode, progress)
    csi = load_csi(corpora["CSI"]) if "CSI" in corpora else []
    episodes = tuning.encode_episodes(csi, device, progress)
    device = resolve_device(device)
    trainer = Trainer(tripod, films, soaps, events, episodes, seed, device, progress)
    yield from trainer.default_model(paths)
    yield from trainer.paper_model(paths)


@dataclass(frozen=True)
class Trainer:
    tripod: Sequence[Silver]
    films: Sequence[Silver]
    soaps: Sequence[Silver]
    events: Sequence[Silver]
    episodes: Sequence[tuning.EncodedEpisode]
    seed: int
    device: str
    progress: Progress

    def default_model(self, paths: dict[str, Path]) -> Iterator[Path]:
        settings: dict[str, object] = {"seed": self.seed}
        if self.tripod:
            data = f"{len(self.tripod)} TRIPOD films, {len(self.films)} other films, "
            data += f"{len(self.soaps)} SummScreen episodes, the events of {len(self.events)} films"
            model = general.train_general(
                [*self.tripod, *self.films], self.soaps, self.events, self.seed, self.progress
            )
            settings |= {
                "salience": general.SALIENCE_VARIANCE,
                "turning": general.TURNING_VARIANCE,
            }
            save_model(paths["general"], model, f"{data}, with silver labels", settings)
            yield paths["general"]
        else:
            data, model = "The shipped general model", shipped("general")
        if self.episodes:
            tuner = tuning.Tuner(model, self.episodes)
            model = tuner.fit(range(len(self.episodes)), self.seed, True, self.progress)
            data += f", then {len(self.episodes)} CSI episodes"
            save_model(paths["default"], model, data, settings | {"tuning": tuning.PRIOR_VARIANCE})
            yield paths["default"]

    def paper_model(self, paths: dict[str, Path]) -> Iterator[Path]:
        from ..models.summer.paper import Variant, save_network
        from . import paper

        settings = {"seed": self.seed, "most epochs": paper.MOST_EPOCHS, "supervised": False}
        if self.tripod:
            data = f"{len(self.tripod)} TRIPOD films with silver labels"
            network = paper.pretrain(self.tripod, self.seed, self.device, self.progress)
            network.half().float()  # as it is stored, so that starting from the file is the same
            save_network(paths["unsupervised"], network, data, settings)
            yield paths["unsupervised"]
        else:
            data, network = "The shipped turning-point network", shipped_network("unsupervised")
        if self.episodes:
            examples = paper.examples_from(self.episodes, network, self.device)
            network = paper.fine_tune(Variant(), network, examples, self.seed, self.progress)
            data += f", then {len(self.episodes)} CSI episodes"
            save_network(paths["paper"], network, data, settings | {"supervised": True})
            yield paths["paper"]


def _scripted(folder: Path, without: Sequence[str], progress: Progress) -> list[LabelledStory]:
    """List the training stories that have a script, less the titles `without`."""
    others = set(map(title_key, without))
    return [
        story
        for story in load_events(folder, progress)
        if (story.folder / "script.txt").exists()
        and not is_held_out(story.name)
        and title_key(story.name) not in others
    ]


def _corpus_in(folder: Path) -> str:
    for name, mark in _MARKS.items():
        if any(folder.glob(mark)):
            return name
    raise FileError(folder, "is not a folder of TRIPOD, SummScreen, CSI, films or events")


def train_custom(
    folders: Sequence[Path], output: Path, seed: int, device: str, progress: Progress = SILENT
) -> str:
    """Fine-tune on a user's episodes, and return a sentence on how much that helped."""
    check_writable(output)
    labelled = load_labelled(folders)
    episodes = tuning.encode_episodes(labelled, device, progress)
    model = tuning.Tuner(shipped("general"), episodes).fit(range(len(episodes)), seed, False)
    data = f"The shipped general model, then {len(episodes)} of the user's episodes"
    save_model(output, model, data, {"seed": seed, "tuning": tuning.PRIOR_VARIANCE})
    if len(episodes) < _FEWEST_TO_MEASURE:
        return f"Label at least {_FEWEST_TO_MEASURE} episodes to see how much this helps."
    views = list({view_of(each.script) for each in episodes})
    tuned = held_out_models(episodes, views, seed, progress, one_genre=False)
    before, after = (
        np.mean(
            [
                f1(predict_scenes(m, e.script).scores, e.labels)
                for m, e in zip(ms, episodes, strict=True)
            ]
        )
        for ms in ([shipped("default")] * len(episodes), tuned)
    )
    return f"F1 on your episodes, each left out of training: {after:.1f} (default: {before:.1f})."
