"""Configuration, artifacts on disk, rubrics, metrics and the training loop."""
