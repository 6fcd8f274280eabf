"""A screenplay, whatever file it came from."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["action", "dialogue", "parenthetical", "transition"]


@dataclass(frozen=True, slots=True)
class Element:
    """One paragraph. Dialogue and parentheticals name their speaker, when it is known."""

    kind: Kind
    text: str
    speaker: str | None = None


@dataclass(frozen=True, slots=True)
class Scene:
    """A scene. `heading` is empty if the script has none. `line` counts from 0 in a text file."""

    index: int
    heading: str
    elements: tuple[Element, ...]
    line: int = field(default=0, compare=False)
    label: str = ""  # a name for a scene that has no heading; no model reads it

    @property
    def name(self) -> str:
        """What users call the scene: its heading or label, else its number from 1."""
        return self.heading or self.label or f"Scene {self.index + 1}"

    @property
    def speakers(self) -> list[str]:
        """Who speaks in the scene, in the order of their first lines."""
        return list(dict.fromkeys(e.speaker for e in self.elements if e.speaker))


@dataclass(frozen=True, slots=True)
class Screenplay:
    """A script's scenes. `notes` tell the user how it was read, where that is not obvious."""

    title: str
    scenes: tuple[Scene, ...]
    notes: tuple[str, ...] = ()
