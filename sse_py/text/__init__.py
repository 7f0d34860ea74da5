"""A prompt to words, and words to phones."""
