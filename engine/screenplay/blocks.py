"""What every reader makes of its format: paragraphs that know their role."""

from dataclasses import dataclass
from typing import Literal

# A "shot" is a minor heading, which starts a scene only in a script that has few real ones.
# A "break" ends a scene without naming the next.
Role = Literal[
    "heading", "shot", "break", "action", "cue", "dialogue", "parenthetical", "transition"
]


@dataclass(slots=True)
class Block:
    role: Role
    text: str
    line: int = 0


@dataclass(frozen=True, slots=True)
class Draft:
    blocks: list[Block]
    title: str = ""
