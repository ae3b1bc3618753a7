"""Selection: which suggestions become edits. It is the same for every engine."""
