"""Installing a package into a folder of its own, so that Storycut's own packages never change.

All work is done in a folder whose name starts with a dot, which nothing imports from. One rename
then adds or removes the package.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from ...base.errors import StorycutError
from ...base.files import MEGABYTE
from ...base.folders import add_ons_folder
from ...base.progress import Progress
from .catalogue import Package

_POLL_SECONDS = 0.3


def folder_of(package: Package) -> Path:
    return add_ons_folder() / package.key


def command_for(package: Package) -> str:
    """What the user must run where Python has no pip, as under uv. It is empty where it has."""
    if find_spec("pip"):
        return ""
    index = ["--index", package.index] if package.index else []
    words = ["uv", "pip", "install", "--python", sys.executable, *index, *package.requirements]
    if sys.platform == "win32":
        return " ".join(f'"{word}"' if re.search("[ <>&]", word) else word for word in words)
    return shlex.join(words)


def install(package: Package, progress: Progress) -> None:
    """Download the package and what it needs, try it, and only then put it to use."""
    ours = _installed_versions()
    ours.pop(package.replaces, None)
    with _workplace() as work:
        target, constraints = work / "packages", work / "constraints.txt"
        # pip's --target ignores what is installed, so it is held to our versions of those.
        constraints.write_text("".join(f"{name}=={ours[name]}\n" for name in ours), "utf-8")
        pip = [
            *("-m", "pip", "install", "--quiet", "--no-input", "--no-cache-dir", "--no-user"),
            *("--disable-pip-version-check", "--only-binary", ":all:", "--retries", "2"),
            *("--target", str(target), "--constraint", str(constraints)),
            *(("--extra-index-url", package.index) if package.index else ()),
            *(wanted for wanted in package.requirements if wanted not in ours),
        ]
        expected = (package.megabytes + package.unpacked_megabytes) * MEGABYTE
        if output := _run(pip, work, progress, "Downloading", expected):
            raise StorycutError(f"it could not be downloaded ({_cause(output)})")
        _drop_copies(target, set(ours))
        trial = f"import sys; sys.path[:] = sys.argv[1:]; import {package.module}; {package.trial}"
        if output := _run(["-c", trial, str(target), *sys.path], work, progress, "Trying it"):
            raise StorycutError(f"it does not work here, so it was not added ({output[-1]})")
        uninstall(package)
        target.rename(folder_of(package))


def uninstall(package: Package) -> None:
    if folder_of(package).exists():
        with _workplace() as work:
            folder_of(package).rename(work / "removed")


def remove_abandoned() -> None:
    """Delete what killed installations have left."""
    import psutil

    for work in add_ons_folder().glob(".work-*"):
        match = re.match(r"\.work-(\d+)-", work.name)
        if match and not psutil.pid_exists(int(match[1])):
            shutil.rmtree(work, ignore_errors=True)


def size_of(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        with suppress(OSError):  # pip is moving them
            size += sum(Path(parent, name).lstat().st_size for name in names)
    return size


@contextmanager
def _workplace() -> Iterator[Path]:
    add_ons_folder().mkdir(parents=True, exist_ok=True)
    remove_abandoned()
    with tempfile.TemporaryDirectory(
        prefix=f".work-{os.getpid()}-", dir=add_ons_folder(), ignore_cleanup_errors=True
    ) as work:
        yield Path(work)


def _run(
    arguments: Sequence[str], work: Path, progress: Progress, stage: str, expected: int = 0
) -> list[str]:
    """Run Python, and return its lines of output if it fails.

    Its temporary files go in `work`. Progress is how much that holds, of `expected` bytes.
    """
    with (work / "output.txt").open("w+", encoding="utf-8", errors="replace") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-X", "utf8", *arguments],
            env={**os.environ, "TMPDIR": str(work)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            furthest = 0
            while process.returncode is None:
                furthest = min(max(furthest, size_of(work)), expected)
                progress(stage, furthest / expected if expected else None)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
        finally:
            process.kill()
            process.wait()
        output.seek(0)
        lines = [line.strip() for line in output if line.strip()]
    return [f"exit status {process.returncode}", *lines] if process.returncode else []


def _cause(output: Sequence[str]) -> str:
    """Pick the line that says why. With no network, pip's last says that no such package exists."""
    if any("Retrying" in line for line in output):
        return "the server cannot be reached"
    errors = (line for line in output if line.lower().startswith("error: "))
    first = next(errors, output[-1])
    return (output[-1] if first.endswith("Exception:") else first).removeprefix("ERROR: ")


def _installed_versions() -> dict[str, str]:
    """The packages that Storycut has without any add-on. The first of each name is the one used."""
    from importlib import metadata

    path = [place for place in sys.path if Path(place).parent != add_ons_folder()]
    found = reversed(list(metadata.distributions(path=path)))
    # pip refuses the whole list if one version is not well formed.
    return {
        _normalized(each.name): each.version
        for each in found
        if "Name" in each.metadata and re.fullmatch(r"\d+(\.\d+)*(\.post\d+)?", each.version)
    }


def _drop_copies(target: Path, names: set[str]) -> None:
    """Delete the packages that Storycut has itself, or they would hide an upgrade's newer ones."""
    from importlib import metadata

    for each in list(metadata.distributions(path=[str(target)])):
        if _normalized(each.name) in names:
            for file in each.files or ():
                if ".." not in file.parts:  # a command, which is not where the list says
                    (target / file).unlink(missing_ok=True)
    for parent, _, _ in os.walk(target, topdown=False):
        with suppress(OSError):  # it is not empty
            Path(parent).rmdir()


def _normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
