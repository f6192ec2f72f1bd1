"""The commands of `gitdocs.features.citations`."""
