"""What the window remembers between runs."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import msgspec

from ..base.errors import StorycutError
from ..base.files import write_text
from ..base.folders import settings_folder

_RECENT_LIMIT = 8


@dataclass
class Preferences:
    device: str = "auto"
    model: str = "default"
    theme: str = "system"
    recent: list[list[str]] = field(default_factory=list)  # the files that were opened together
    folder: str = ""
    watching: str = ""  # the show's folder or the film that Catch Me Up was last used on
    geometry: str = ""
    length: str = "duration"  # how a new recap is measured: "duration" or "scenes"
    writer: str = ""  # the address last used; nothing is sent to it unasked
    writer_model: str = ""
    declined: list[str] = field(default_factory=list)  # add-ons that are not to be offered again

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.convert(json.loads(_path().read_bytes()), cls)
        except (OSError, ValueError):
            return cls()

    def save(self) -> None:
        with suppress(OSError, StorycutError):  # a read-only home must not stop the work
            settings_folder().mkdir(parents=True, exist_ok=True)
            write_text(_path(), json.dumps(asdict(self), indent=2))

    @property
    def recent_paths(self) -> list[list[Path]]:
        return [[Path(name) for name in entry] for entry in self.recent if entry]

    def remember(self, paths: list[Path]) -> None:
        names = [str(path) for path in paths]
        others = [entry for entry in self.recent if entry[:1] != names[:1]]
        self.recent = [names, *others][:_RECENT_LIMIT]


def _path() -> Path:
    return settings_folder() / "preferences.json"
