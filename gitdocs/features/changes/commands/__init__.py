"""The commands of `gitdocs.features.changes`."""
