"""Parsing: from the bytes of a file to its outline and references. No other package uses tree-sitter."""
