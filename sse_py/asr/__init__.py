"""The TDNN's outputs, a prompt's graph, and the best path through it."""
