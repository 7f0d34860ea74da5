"""Graphs, the TDNN, LF-MMI, alignment and n-best lists. Nothing here imports transformers."""
