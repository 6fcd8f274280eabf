"""Where a screenplay's scenes are in a video."""

from engine.alignment.edges import snap_to_shots
from engine.alignment.locating import locate
from engine.alignment.unscripted import scenes_from_video

__all__ = ["locate", "scenes_from_video", "snap_to_shots"]
