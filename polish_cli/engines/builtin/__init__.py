"""The built-in engine: one small encoder that proposes modifiers and then ranks them."""

MANIFEST = "model.json"  # Here, so that a folder can be recognised without loading the runtime.
