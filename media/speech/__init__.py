"""Finding speech in sound, and the words in speech."""
