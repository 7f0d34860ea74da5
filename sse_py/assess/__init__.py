"""The model folder, and a recording with its prompt to an assessment."""
