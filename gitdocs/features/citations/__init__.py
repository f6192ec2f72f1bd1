"""References to exact content, and context for language models."""
