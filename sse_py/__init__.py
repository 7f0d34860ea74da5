"""Score learners' spoken English."""

__version__ = "0.1.0"
