"""The built-in engine: one small encoder that proposes modifiers and then ranks them."""
