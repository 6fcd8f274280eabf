"""What a batch is given, and what it reports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ...base.errors import StorycutError
from ...media.cutting import VIDEO_OUTPUT_SUFFIXES
from ..recap import ExportOptions, Request

# Plex lists a "previously on" as an extra of its episode. The others need it to be a special.
SERVERS = ("plex", "kodi", "jellyfin", "emby")
State = Literal["waiting", "running", "done", "unchanged", "skipped", "failed", "cancelled"]


@dataclass(frozen=True, slots=True)
class Settings:
    output: Path
    request: Request = field(default_factory=Request)
    model: str = "default"
    device: str = "auto"
    suffix: str = ".mp4"
    options: ExportOptions = field(default_factory=ExportOptions)
    previously: bool = False  # make each episode's "previously on", and nothing else
    weights: Mapping[str, Path] = field(default_factory=dict)  # the user's weights, by model name
    server: str | None = None  # one of SERVERS: what will play each "previously on"

    def __post_init__(self) -> None:
        if self.server not in (None, *SERVERS):
            raise StorycutError(f"there is no server {self.server}; choose {', '.join(SERVERS)}")
        if self.server and not self.previously:
            raise StorycutError("a server is for “previously on” recaps: add --previously")
        if self.makes_specials and self.suffix not in VIDEO_OUTPUT_SUFFIXES:
            raise StorycutError(f"a server plays only videos: {', '.join(VIDEO_OUTPUT_SUFFIXES)}")

    @property
    def makes_specials(self) -> bool:
        return self.server not in (None, "plex")


@dataclass(frozen=True, slots=True)
class Status:
    name: str
    state: State
    message: str = ""
    fraction: float | None = None
    outputs: tuple[Path, ...] = ()
