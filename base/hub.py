"""Pretrained models: fetched once from Hugging Face, then used with no request at all."""

import hashlib
import io
import json
import os
import re
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from . import fetched
from .cache import keep_nothing_under_way, remember
from .errors import ModelUnavailable
from .files import MEGABYTE
from .optional import ask_for
from .progress import SILENT, Progress


class Pin(NamedTuple):
    commit: str
    sha256: str  # how the digest of the weights starts
    weights: str = "model.safetensors"


# Our own networks were trained on what these revisions compute.
MODELS = {
    "Xenova/all-MiniLM-L6-v2": Pin(
        "751bff37182d3f1213fa05d7196b954e230abad9", "759c3cd2b7fe7e93", "onnx/model.onnx"
    ),
    "sentence-transformers/all-MiniLM-L6-v2": Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "53aa51172d142c89"
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", "eaa086f0ffee582a"
    ),
    "google/siglip-base-patch16-224": Pin(
        "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", "2c63cb7d1f2e95ba"
    ),
    "openai/whisper-tiny": Pin("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", "7ebd0e69e78190ff"),
    "openai/whisper-base": Pin("e37978b90ca9030d5170a5c07aadb050351a65bb", "07cadb9f25677c8d"),
    "google-t5/t5-small": Pin("df1b051c49625cf57a3d0d8d3863ed4d13564fe4", "bd944e5f1b3ad9b7"),
    "rhasspy/piper-voices": Pin(
        "787e2bde51f316fdd6727dbe37b765f37c766413",
        "6f52a751e2349abe",
        "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    ),
}
_MAIN = "main"
_BUNDLED = Path(sys.prefix) / "models"  # the downloads for people with no Python have this folder
_PROXY_VARIABLES = ("all_proxy", "http_proxy", "https_proxy")


def model_folder(repo: str, files: Sequence[str], progress: Progress = SILENT) -> Path:
    """The local folder that holds `files` (exact names) of `repo`.

    Any that it lacks, or that is damaged, is downloaded. The window asks its user first.
    """
    if folder := cached_folder(repo, files):
        return folder
    try:
        ask_for(repo, files)
        return cached_folder(repo, files) or _checked_download(repo, files, progress)
    except ModelUnavailable:
        keep_nothing_under_way()
        raise


def _checked_download(repo: str, files: Sequence[str], progress: Progress) -> Path:
    folder = _download(repo, files, progress)
    for name in files:
        if _is_damaged(repo, folder, name):
            raise ModelUnavailable(
                f"{folder / name} came damaged from {_site()}. Check the disk and any proxy or "
                "mirror, then try again."
            )
    if not _is_pinned(repo, folder, files):
        raise ModelUnavailable(
            f"{_site()} has only another version of the model {repo} than the one that Storycut "
            f"needs (revision {revision(repo)})"
        )
    return folder


def cached_folder(repo: str, files: Sequence[str]) -> Path | None:
    """The local folder that holds all of `files` undamaged, if there is one."""
    bundled = _BUNDLED / repo
    if bundled.is_dir() and not any(_is_damaged(repo, bundled, name) for name in files):
        return bundled
    for version in (revision(repo), _MAIN):
        folders = [_folder_of(repo, name, version) for name in files]
        if (
            all(folders)
            and (folder := folders[0])
            and not any(_is_damaged(repo, folder, name) for name in files)
            and _is_pinned(repo, folder, files)
        ):
            return folder
    return None


def revision(repo: str) -> str:
    """Return the model's pinned commit, which belongs in the cache key of all that it computes."""
    return MODELS[repo].commit if repo in MODELS else _MAIN


def stored_files(repo: str, files: Sequence[str]) -> list[Path]:
    """The files' paths, if Hugging Face's cache has them all. Quick, since none is checked."""
    for version in (revision(repo), _MAIN):
        paths = [folder / name for name in files if (folder := _folder_of(repo, name, version))]
        if len(paths) == len(files):
            return paths
    return []


def remove_partial(repo: str, since: float) -> None:
    """Delete the repository's unfinished files from after `since`, but none still being written."""
    from filelock import FileLock
    from huggingface_hub.constants import HF_HUB_CACHE

    name = f"models--{repo.replace('/', '--')}"
    for part in Path(HF_HUB_CACHE, name, "blobs").glob("*.incomplete"):
        lock = Path(HF_HUB_CACHE, ".locks", name, f"{part.name.partition('.')[0]}.lock")
        with suppress(OSError), FileLock(lock, timeout=0):
            if part.stat().st_mtime >= since:
                part.unlink()


def _snapshot(path: str, name: str) -> Path:
    return Path(path).parents[name.count("/")]


def _folder_of(repo: str, name: str, version: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        path = try_to_load_from_cache(repo, name, revision=version)
    except ValueError:  # the file that names the branch's commit is damaged
        return None
    return _snapshot(path, name) if isinstance(path, str) else None


def _is_pinned(repo: str, folder: Path, files: Sequence[str]) -> bool:
    """Whether the folder has the pinned weights. A later commit with the same weights passes."""
    pin = MODELS.get(repo)
    if pin is None or pin.weights not in files:
        return True
    return _digest(folder / pin.weights, "sha256").startswith(pin.sha256)


def _is_damaged(repo: str, folder: Path, name: str) -> bool:
    """Whether a file is missing or differs from what was downloaded, as far as that is recorded."""
    path, pin = folder / name, MODELS.get(repo)
    try:
        # The client links each file to one that is named by its checksum. Where it could not, or
        # the cache was copied without its links, only our pin and the file's format are left.
        checksum = path.readlink().name if path.is_symlink() else ""
        if re.fullmatch("[0-9a-f]{64}", checksum):
            return _digest(path, "sha256") != checksum
        if re.fullmatch("[0-9a-f]{40}", checksum):  # Git's SHA-1, or a mirror's plain SHA-1
            git_header = f"blob {path.stat().st_size}\0".encode()
            return all(_digest(path, "sha1", start) != checksum for start in (git_header, b""))
        if pin and name == pin.weights:
            return not _is_pinned(repo, folder, [name])
        if path.suffix == ".json":
            json.loads(path.read_bytes())
        return not path.stat().st_size
    except (OSError, ValueError):
        return True


def _digest(path: Path, algorithm: str, start: bytes = b"") -> str:
    """Hash `start` followed by the file's bytes. The result is cached until the file changes."""

    def compute() -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.new(algorithm, start)).hexdigest()

    stat = path.stat()
    state = (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    return remember((os.fsencode(path), state, algorithm, start), str, compute)


def _download(repo: str, files: Sequence[str], progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download

    progress(f"Downloading {repo}")
    _spell_out_socks()
    damaged = {
        name: folder / name
        for version in (_MAIN, revision(repo))
        for name in files
        if (folder := _folder_of(repo, name, version)) and _is_damaged(repo, folder, name)
    }
    try:
        version = _served_revision(repo, files[0])
        for name in files:
            is_ours = name in fetched.own_files(repo) or not _folder_of(repo, name, version)
            path = hf_hub_download(
                repo,
                name,
                revision=version,
                force_download=name in damaged,
                tqdm_class=_reporter(repo, progress),
            )
            if is_ours:
                fetched.record(repo, name, Path(path))
    except Exception as error:
        progress.check()
        failure = f"could not be downloaded from {_site()} ({_cause(error)})"
        if damaged:
            raise ModelUnavailable(
                f"{next(iter(damaged.values()))} is damaged, and a new one {failure}. Try again "
                "with a network, or copy that file from a machine where it works."
            ) from error
        raise ModelUnavailable(f"the model {repo} {failure}. It is needed only once.") from error
    return _snapshot(path, files[-1])


def _spell_out_socks() -> None:
    """Rewrite socks:// proxies, as Linux desktops set them, to the socks5h:// the client knows."""
    for name, value in os.environ.items():
        if name.lower() in _PROXY_VARIABLES and value.startswith("socks://"):
            os.environ[name] = value.replace("socks", "socks5h", 1)


def _served_revision(repo: str, name: str) -> str:
    """Ask the server which revision to download: the pinned one, or else the main branch.

    This is one plain request, because with no network a download would retry for half a minute.
    """
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        get_hf_file_metadata(hf_hub_url(repo, name, revision=revision(repo)))
    except HfHubHTTPError as error:
        if error.response.status_code < 429:  # a mirror may have only the main branch
            return _MAIN
    return revision(repo)


def _reporter(repo: str, progress: Progress) -> Any:
    """Make a tqdm class that reports one file's download, merging Xet's two bars into one."""
    from tqdm import tqdm

    class Reporter(tqdm):
        furthest = 0.0

        def __init__(self, total: int | None = None, initial: int = 0, **looks: Any) -> None:
            super().__init__(total=total, initial=initial, file=io.StringIO())
            self.size = total or 0

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if self.size >= MEGABYTE:
                Reporter.furthest = min(max(Reporter.furthest, self.n / self.size), 1.0)
                progress(f"Downloading {repo} ({self.size / MEGABYTE:.0f} MB)", Reporter.furthest)

    Reporter.set_lock(threading.RLock())  # tqdm's own is a semaphore, which a killed worker leaks
    return Reporter


def _site() -> str:
    from huggingface_hub.constants import ENDPOINT

    return ENDPOINT.partition("://")[2]


def _cause(error: BaseException) -> str:
    """Describe the first failure in the chain, which the client wraps in general advice."""
    while (earlier := error.__cause__) is not None:
        error = earlier
    if (response := getattr(error, "response", None)) is not None:
        return f"it answered {response.status_code} {response.reason_phrase}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}".partition("\n")[0]
