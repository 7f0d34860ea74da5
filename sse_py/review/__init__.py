"""People's scores for the recordings of a results file, and the final scores."""
