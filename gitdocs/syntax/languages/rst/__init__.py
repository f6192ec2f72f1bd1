"""Support for reStructuredText, which is read without tree-sitter."""
