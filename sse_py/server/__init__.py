"""The HTTP API, the learner's page and the review desk."""
