"""Modifiers and their heads: the lexicon, parsing, extraction and the dictionary."""
