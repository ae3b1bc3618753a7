"""Choosing and loading an engine. Each is imported only when it is asked for."""

import os
from pathlib import Path

from polish_cli.engines import builtin
from polish_cli.engines.base import Engine, Retrieving
from polish_cli.engines.longlm.manifest import open_checkpoint
from polish_cli.errors import PolishError, missing_extra
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.parsers import load_parser
from polish_cli.modifiers.retrieval import Retriever
from polish_cli.options import Device, EngineChoice, EngineName, ParserName

DEFAULT_MODEL = "POLISH_MODEL"  # the environment variable


def engine_of(model: str) -> EngineName:
    """Return the engine that a model folder or hub id belongs to."""
    is_builtin = (Path(model).expanduser() / builtin.MANIFEST).is_file()
    return EngineName.BUILTIN if is_builtin else EngineName.LONGLM


def load_engine(choice: EngineChoice) -> Engine:
    """Load the named engine, or else the one that `model` belongs to, or else the built-in one.

    POLISH_MODEL stands in for `model`, unless the engine that it belongs to is not the named one.
    """
    default = os.environ.get(DEFAULT_MODEL)
    if choice.model or not default or choice.name not in (None, engine_of(default)):
        return load_model(choice, choice.model)
    try:
        return load_model(choice, default)
    except PolishError as error:
        raise PolishError(f"{error} ({DEFAULT_MODEL} chose this model)") from error


def load_model(choice: EngineChoice, model: str | None) -> Engine:
    """Load an engine with exactly this model, or with none, whatever the environment says."""
    name = choice.name or (engine_of(model) if model else EngineName.BUILTIN)
    if name == EngineName.LONGLM:
        return _longlm(choice, model)
    if choice.device == Device.CUDA:
        raise PolishError(f"--device cuda: the {name} engine uses no GPU; only longlm does")
    dictionary = Dictionary(choice.dictionary)
    if name == EngineName.RETRIEVE:
        if model:
            raise PolishError("the retrieve engine uses no model: drop --model or --engine")
        from polish_cli.engines.retrieve import RetrieveEngine

        return RetrieveEngine(Retriever(dictionary, load_parser(choice.parser, choice.ltp_model)))
    if choice.parser == ParserName.LTP or choice.ltp_model:
        raise PolishError("the builtin engine uses no parser: LTP serves longlm and retrieve")
    from polish_cli.engines.builtin.engine import BuiltinEngine

    return BuiltinEngine(Path(model).expanduser() if model else None, dictionary)


def _longlm(choice: EngineChoice, model: str | None) -> Engine:
    if not model:
        raise PolishError(
            "the longlm engine needs --model: train one with "
            "polish train DIR --base thu-coai/LongLM-large -o MODEL"
        )
    if engine_of(model) != EngineName.LONGLM:
        raise PolishError(f"{model}: a model of the builtin engine, not of longlm")
    try:
        # A wrong folder is refused before the seconds that torch takes to import.
        folder, manifest = open_checkpoint(model)
        from polish_cli.engines.longlm.engine import LongLMEngine
    except ModuleNotFoundError as error:
        raise missing_extra("longlm", f"{model} is not a built-in model, and LongLM") from error
    return LongLMEngine(folder, manifest, choice)


def retriever_of(engine: Engine) -> Retriever:
    """Return what retrieves the paper's phrases with an engine's dictionary and parser."""
    return engine.retriever if isinstance(engine, Retrieving) else Retriever(engine.dictionary)
