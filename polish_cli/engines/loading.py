"""Choosing and loading an engine. Each is imported only when it is asked for."""

from pathlib import Path

from polish_cli.engines.base import Engine
from polish_cli.errors import PolishError
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.options import EngineChoice, EngineName


def load_engine(choice: EngineChoice) -> Engine:
    """Load the named engine, or else the one that `model` belongs to, or else the built-in one."""
    name, model, dictionary = choice.name, choice.model, choice.dictionary
    if name == EngineName.RETRIEVE:
        if model:
            raise PolishError("the retrieve engine uses no model: drop --model or --engine")
        from polish_cli.engines.retrieve import RetrieveEngine

        return RetrieveEngine(Dictionary(dictionary))
    if name == EngineName.LONGLM:
        raise PolishError("the longlm engine needs --model: train one with polish train")
    from polish_cli.engines.builtin.engine import BuiltinEngine

    return BuiltinEngine(Path(model) if model else None, Dictionary(dictionary))
