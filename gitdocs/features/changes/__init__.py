"""Entities, their diffs and their history."""
