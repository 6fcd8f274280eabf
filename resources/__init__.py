"""Files that ship with Storycut: trained weights, icons and the sample episode."""

from pathlib import Path

FOLDER = Path(__file__).parent
MANUAL = FOLDER.parent / "docs"
WEIGHTS = FOLDER / "weights"
ICON = FOLDER / "icons" / "storycut.svg"
SAMPLE_SCRIPT = FOLDER / "sample" / "the-last-light.fountain"
SAMPLE_SUBTITLES = SAMPLE_SCRIPT.with_suffix(".srt")
SAMPLE_VIDEO = SAMPLE_SCRIPT.with_suffix(".mp4")
