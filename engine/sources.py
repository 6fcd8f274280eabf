"""The files that make up one episode."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Sources:
    script: Path | None = None
    video: Path | None = None
    subtitles: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.script, self.video, self.subtitles) if path]
