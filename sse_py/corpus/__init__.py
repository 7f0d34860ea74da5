"""Importers, validation, splits and lhotse manifests."""
