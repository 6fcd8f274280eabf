"""Screenplays and their readers."""

from engine.screenplay.model import Element, Scene, Screenplay

__all__ = ["Element", "Scene", "Screenplay"]
