"""Frozen encoders that turn a waveform into 50 frames a second."""
