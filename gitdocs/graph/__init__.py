"""The dependency graph: linking references to entities, keeping the edges current, and following them."""
