"""One vector a phone."""
