"""Which files in Hugging Face's cache Storycut put there. Other programs share that cache."""

import json
from contextlib import suppress
from pathlib import Path

from .folders import settings_folder


def record(repo: str, name: str, path: Path) -> None:
    """Note that Storycut has just downloaded the repository's file `name` to `path`."""
    with suppress(OSError):  # the model works all the same, and is only not removable
        note = _notes(repo) / name
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([str(path), _state(path, name)]), encoding="utf-8")


def own_files(repo: str) -> dict[str, Path]:
    """The files that Storycut downloaded, and that no other program shows a sign of using."""
    files = {}
    for note in sorted(_notes(repo).rglob("*")):
        name = note.relative_to(_notes(repo)).as_posix()
        with suppress(OSError, ValueError, TypeError, IndexError):
            path, state = json.loads(note.read_bytes())
            if _state(Path(path), name) == state:
                files[name] = Path(path)
    return files


def delete(repo: str, names: tuple[str, ...]) -> None:
    """Delete those of the files that are Storycut's own.

    Each is a link to its contents, which stay if another revision links to them too.
    """
    for name, path in own_files(repo).items():
        if name in names:
            contents = path.parent / path.readlink() if path.is_symlink() else None
            path.unlink()
            others = path.parents[name.count("/") + 1].rglob("*")
            if contents and not any(each.resolve() == contents.resolve() for each in others):
                contents.unlink()
            (_notes(repo) / name).unlink()


def _state(path: Path, name: str) -> list[object]:
    """What changes if another program downloads the file anew, or asks for it by a branch."""
    snapshot, stat = path.parents[name.count("/")], path.stat()
    refs = filter(Path.is_file, (snapshot.parents[1] / "refs").rglob("*"))
    branches = sorted(ref.name for ref in refs if ref.read_bytes() == snapshot.name.encode())
    return [stat.st_size, stat.st_mtime_ns, branches]


def _notes(repo: str) -> Path:
    """The folder with a note for each file, so that two downloads never write the same note."""
    return settings_folder() / "fetched" / repo
