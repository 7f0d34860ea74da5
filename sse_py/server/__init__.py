"""The HTTP API, the learner's page, the review desk and the class's pages."""
