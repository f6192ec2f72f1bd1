"""Deciding which files, entities and lines of two snapshots are the same. Nothing here reads a repository."""
