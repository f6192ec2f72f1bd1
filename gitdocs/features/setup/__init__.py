"""Setting a clone up, keeping its index current, and repairing it."""
