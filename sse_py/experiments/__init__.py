"""The paper's comparisons, shifted test sets, cross-validation and the demo's speech."""
