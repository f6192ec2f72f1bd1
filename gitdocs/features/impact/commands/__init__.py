"""The commands of `gitdocs.features.impact`."""
