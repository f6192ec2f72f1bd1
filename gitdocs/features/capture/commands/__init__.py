"""The commands of `gitdocs.features.capture`."""
