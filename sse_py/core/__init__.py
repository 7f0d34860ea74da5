"""Configuration, files, rubrics and metrics."""

DEFAULT_REVIEW_RATE = 0.1
