"""The commands that need more of a terminal than printing. Each module's `run` replaces the usual steps."""
