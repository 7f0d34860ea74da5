"""Agreement between a model and its raters."""
