"""The commands of `gitdocs.features.setup`."""
