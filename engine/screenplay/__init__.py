"""Screenplays and their readers."""

from engine.screenplay.fountain_writer import to_fountain
from engine.screenplay.model import Element, Scene, Screenplay
from engine.screenplay.reading import (
    SCRIPT_SUFFIXES,
    is_screenplay,
    parse_transcript,
    read_screenplay,
)

__all__ = [
    "SCRIPT_SUFFIXES",
    "Element",
    "Scene",
    "Screenplay",
    "is_screenplay",
    "parse_transcript",
    "read_screenplay",
    "to_fountain",
]
