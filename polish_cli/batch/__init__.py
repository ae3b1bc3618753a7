"""Many files and records in one run: what goes where, and resuming."""
