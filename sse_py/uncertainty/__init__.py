"""When a score should not be trusted."""

DEFAULT_REVIEW_RATE = 0.1
