"""Measuring systems: automatic scores, and ratings by people."""
