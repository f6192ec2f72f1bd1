"""The opened repository, and how the paths and targets that users type become spots and places in it."""
