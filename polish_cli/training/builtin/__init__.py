"""Training and exporting the built-in engine."""
