"""Support for Markdown, which is read without tree-sitter."""
