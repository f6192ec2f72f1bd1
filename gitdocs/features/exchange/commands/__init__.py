"""The commands of `gitdocs.features.exchange`."""
