"""Importers, validation, and lhotse manifests with ratings."""
