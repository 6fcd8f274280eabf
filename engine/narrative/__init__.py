"""Which scenes carry a story, and where it turns. Importing this loads no model."""

from engine.narrative.catalogue import ENCODER, MODELS
from engine.narrative.telling import tell_story

__all__ = ["ENCODER", "MODELS", "tell_story"]
