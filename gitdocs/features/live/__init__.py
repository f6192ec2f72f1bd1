"""Uncommitted work, followed from save to save."""
