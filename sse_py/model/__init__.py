"""The model folder, and its networks in NumPy."""
