"""A teacher's class: its folder, its readings with her marks, and their scoring."""
