"""A recording with its prompt, to an assessment."""
