"""Coding agents' transcripts: reading them, taking the secrets out, and the inbox that holds the result."""
