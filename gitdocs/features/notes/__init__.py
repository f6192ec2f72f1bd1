"""Writing, reading, checking and sharing notes."""
