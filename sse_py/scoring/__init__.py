"""Pseudo-labels, scorer networks, losses and their training."""
