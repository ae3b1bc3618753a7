"""The opposite edit: deleting piled-up, repeated and empty modifiers."""
