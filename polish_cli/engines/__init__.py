"""Engines turn an essay's windows into scored suggestions."""
