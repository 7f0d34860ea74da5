"""Bytes to a 16 kHz waveform."""
