"""Stories: reading, scoring, locating and choosing scenes."""
