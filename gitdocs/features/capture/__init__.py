"""Conversations with coding agents: capturing them, and saving what is worth keeping."""
