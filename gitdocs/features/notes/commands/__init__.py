"""The commands of `gitdocs.features.notes`."""
