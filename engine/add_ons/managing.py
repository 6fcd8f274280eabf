"""Listing, adding and removing add-ons. The window runs these in a worker process."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal

from ...base import fetched, hub
from ...base.errors import StorycutError
from ...base.folders import add_ons_folder, cache_folder
from ...base.optional import use_add_ons
from ...base.progress import Progress
from ..narration.voices import USUAL_VOICE, VOICES
from . import card, packages
from .catalogue import MODELS, NARRATION, VOICE_REPO, AddOn, Model, Package, voice_in, voice_model


@dataclass(frozen=True)
class Entry:
    """An add-on as it stands here. Only an "added" one is Storycut's to remove."""

    add_on: AddOn
    state: Literal["absent", "added", "shared", "included"]
    size: int = 0  # bytes on the disk, where that is known


def list_add_ons(progress: Progress) -> list[Entry]:
    """List the models and packages that suit this computer, and the voices that it has."""
    use_add_ons()
    voices = dict.fromkeys([*VOICES.values(), *map(voice_in, fetched.own_files(VOICE_REPO))])
    spoken = {voice: _model_entry(voice_model(voice)) for voice in voices}
    entries = [*map(_model_entry, MODELS), _package_entry(NARRATION)]
    entries += [
        entry for voice, entry in spoken.items() if voice == USUAL_VOICE or entry.state != "absent"
    ]
    is_added = (add_ons_folder() / card.KEY).exists()
    # An added one is listed even if the card has gone, so that it can be removed.
    if support := card.support_by("", "") if is_added else card.card_support():
        entries.append(_package_entry(support))
    return entries


def card_offer(progress: Progress) -> Package | None:
    use_add_ons()
    return card.card_support()


def add(add_on: AddOn, progress: Progress) -> None:
    if isinstance(add_on, Model):
        hub.model_folder(add_on.repo, add_on.files, progress)
    elif isinstance(add_on, Package) and not packages.command_for(add_on):
        packages.install(add_on, progress)
    elif isinstance(add_on, Package) and _package_entry(add_on).state == "absent":
        raise StorycutError("it is not installed yet. Run the command in a terminal first")


def remove(add_on: AddOn, progress: Progress) -> None:
    if isinstance(add_on, Package):
        packages.uninstall(add_on)
    elif isinstance(add_on, Model):
        fetched.delete(add_on.repo, add_on.files)
        for converted in (cache_folder() / "models").glob(f"{add_on.repo.replace('/', '--')}-*"):
            shutil.rmtree(converted, ignore_errors=True)


def tidy(add_on: AddOn, since: float, progress: Progress) -> None:
    """Delete what a download that began at `since` has left, if its process had to be killed."""
    if isinstance(add_on, Model):
        hub.remove_partial(add_on.repo, since)
    else:
        packages.remove_abandoned()


def _model_entry(model: Model) -> Entry:
    if files := hub.stored_files(model.repo, model.files):
        largest = max(files, key=lambda file: file.stat().st_size)
        is_ours = largest in fetched.own_files(model.repo).values()
        size = sum(file.stat().st_size for file in files)
        return Entry(model, "added" if is_ours else "shared", size)
    return Entry(model, "included" if hub.cached_folder(model.repo, model.files) else "absent")


def _package_entry(package: Package) -> Entry:
    if (folder := packages.folder_of(package)).exists():
        return Entry(package, "added", packages.size_of(folder))
    is_there = card.torch_build()[1] if package.key == card.KEY else find_spec(package.module)
    return Entry(package, "included" if is_there else "absent")
