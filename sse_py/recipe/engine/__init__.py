"""Stamps, shards and launchers, which know nothing of speech."""
