"""The `longlm` engine: retrieve, decode, and keep the insertions."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import torch

from polish_cli.engines.base import Suggestion
from polish_cli.engines.devices import has_fast_bf16, is_out_of_memory, torch_device
from polish_cli.engines.longlm.alignment import insertions
from polish_cli.engines.longlm.manifest import DICTIONARY, Manifest, Variant
from polish_cli.engines.longlm.particles import as_modifier
from polish_cli.engines.longlm.prompts import Format
from polish_cli.engines.longlm.search import Answer, Decoding, Prompt, decode
from polish_cli.engines.longlm.tokenizer import Tokenizer
from polish_cli.engines.longlm.weights import load_model
from polish_cli.errors import PolishError
from polish_cli.hub import fingerprint, require_file
from polish_cli.modifiers.dictionary import Dictionary
from polish_cli.modifiers.lexicon import PARTICLES
from polish_cli.modifiers.parsers import load_parser
from polish_cli.modifiers.places import Draft, Sentence
from polish_cli.modifiers.retrieval import Retriever, seeded
from polish_cli.options import Amount, EngineChoice, Options
from polish_cli.text.essay import Window

# A particle is nearly certain once its word is written, so a mean of 0.3 is a guess at the word.
_THRESHOLDS: Mapping[str, float] = {Amount.LIGHT: 0.6, Amount.NORMAL: 0.3, Amount.RICH: 0.0}


class LongLMEngine:
    """Decodes one document at a time, so that what shares a batch depends on nothing else."""

    def __init__(self, folder: Path, manifest: Manifest, choice: EngineChoice) -> None:
        device = torch_device(choice.device)
        self._folder = folder
        self.manifest = manifest
        self.thresholds = _THRESHOLDS
        self.dictionary = Dictionary(choice.dictionary or require_file(folder, DICTIONARY))
        parser = load_parser(choice.parser, choice.ltp_model, manifest.parser)
        self.retriever = Retriever(self.dictionary, parser)
        self.format = Format(Tokenizer(folder), manifest)
        self.decoding = Decoding(max_tokens=manifest.max_output)
        dtype = torch.bfloat16 if has_fast_bf16(device) else torch.float32
        try:
            self.model = load_model(folder, self.format.tokenizer, dtype).to(device)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            raise PolishError(f"{folder}: too large for the GPU; use --device cpu") from error
        self._busy = threading.Lock()

    @property
    def settings(self) -> Mapping[str, str]:
        """What the answers depend on, beside the inputs, the dictionary and the seed."""
        decoding = self.decoding
        return {
            "model": fingerprint(sorted(self._folder.glob("*.safetensors"))),
            "variant": self.manifest.variant,
            "lengths": f"{self.manifest.max_input}+{self.manifest.max_output}",
            "decoding": f"beam{decoding.beams}+k{decoding.top_k}+p{decoding.top_p}",
            "device": f"{self.model.device.type}+{str(self.model.dtype).removeprefix('torch.')}",
        }

    def prompts(self, windows: Sequence[Window], seed: int) -> list[Prompt]:
        """Return the model's inputs."""
        sentences = [window.sentence for window in windows]
        retrieves = self.manifest.variant == Variant.FULL
        groups = self.retriever.groups(sentences, seed) if retrieves else [[] for _ in windows]
        return [
            Prompt(
                self.format.source(window, each),
                seeded(seed, window.sentence).getrandbits(63),
                self.format.longest_answer(window.sentence),
            )
            for window, each in zip(windows, groups, strict=True)
        ]

    def _answers(self, windows: Sequence[Window], seed: int) -> list[list[Answer]]:
        prompts = self.prompts(windows, seed)
        with self._busy:
            found = decode(self.model, prompts, self.decoding)
        # A beam caught in a loop is very sure of itself, so answers that end go first.
        end = self.format.tokenizer.end
        return [sorted(answers, key=lambda each: each.tokens[-1] != end) for answers in found]

    def suggest(self, draft: Draft, options: Options) -> list[Suggestion]:
        """Offer the best answer's modifiers, with those of the other beams as alternatives."""
        sentences = [sentence for sentence in draft.sentences if sentence.gaps]
        found = self._answers([sentence.window for sentence in sentences], options.seed)
        suggestions: list[Suggestion] = []
        for sentence, answers in zip(sentences, found, strict=True):
            offers: dict[tuple[int, str], Suggestion] = {}
            for rank, answer in enumerate(answers):
                for each in self._modifiers(draft, sentence, answer):
                    # Only `rich` takes places that the best answer passed over.
                    known = any(offset == each.offset for offset, _ in offers)
                    if not rank or known or options.amount == Amount.RICH:
                        offers.setdefault(each[:2], each._replace(appeal=-rank))
            suggestions += offers.values()
        return suggestions

    def _modifiers(self, draft: Draft, sentence: Sentence, answer: Answer) -> Iterator[Suggestion]:
        for readings in insertions(sentence.window.sentence, answer, self.format):
            for each in readings:
                offset = sentence.window.start + each.offset
                if modifier := as_modifier(each.text, offset, sentence, draft, self.dictionary):
                    yield Suggestion(offset, modifier, each.score)
                    break

    def rewrite(self, windows: Sequence[Window], seed: int) -> list[list[Suggestion]]:
        """Return the insertions of each window's best answer, exactly as they were written."""
        return [
            [
                Suggestion(window.start + best.offset, best.text, best.score)
                for readings in insertions(window.sentence, answers[0], self.format)
                for best in [max(readings, key=lambda each: each.text[-1] in PARTICLES)]
            ]
            for window, answers in zip(windows, self._answers(windows, seed), strict=True)
        ]
