"""Building the dataset: one split by document, shared by every model and dictionary."""

import heapq
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from polish_cli.corpus import examples
from polish_cli.corpus.examples import SPLITS, TEST_AUTO, TEST_REAL, TRAIN, VALIDATION, Example
from polish_cli.corpus.index import DictionaryWriter, Pairs, pairs_of, writing_dictionary
from polish_cli.corpus.reading import Document, digest
from polish_cli.corpus.workers import analysed
from polish_cli.documents.atomic import replacing
from polish_cli.errors import PolishError
from polish_cli.modifiers.extraction import Extractor
from polish_cli.text.characters import HAN
from polish_cli.text.essay import Essay

# Of every hundred documents, by hash, so that a document's side never depends on the others.
_SIDES = [TRAIN] * 90 + [VALIDATION] * 6 + [TEST_AUTO] * 2 + [TEST_REAL] * 2
_NOT_HAN = re.compile(f"[^{HAN}]+")

Statistics = dict[str, dict[str, float]]


def split_of(text: str) -> str:
    """Return the split that a document belongs to."""
    return _SIDES[digest(text) % len(_SIDES)]


class _Analysis(NamedTuple):
    """A document's sentences with their digests and, by number, what each gives if it is new.

    An example comes with the digest of its S.
    """

    split: str
    sentences: list[tuple[str, int]]
    pairs: dict[int, Pairs]
    examples: dict[int, tuple[Example, int]]


def _analyse(document: Document, extractor: Extractor) -> _Analysis:
    """Do all that needs no knowledge of other documents."""
    split = split_of(document.text)
    windows = Essay(document.text).windows
    texts = [window.sentence for window in windows]
    found = _Analysis(split, [(text, digest(text)) for text in texts], {}, {})
    if split == TEST_REAL:
        for number, (before, text, after, _) in enumerate(windows):
            found.examples[number] = Example(document.name, before, text, after, None), digest(text)
        return found
    for number, modifiers in enumerate(extractor.extract(texts)):
        if modifiers and split == TRAIN:
            found.pairs[number] = pairs_of(modifiers)
        if removable := modifiers and [each for each in modifiers if each.removable]:
            before, text, after, _ = windows[number]
            source, deleted = examples.strip(text, removable)
            example = Example(document.name, before, source, after, text, deleted)
            found.examples[number] = example, digest(source)
    return found


def _examples(
    documents: Iterable[_Analysis], dictionary: DictionaryWriter
) -> Iterator[tuple[str, Example]]:
    """Give each sentence to the first split that has it, since pupils copy from each other."""
    owners: dict[int, str] = {}
    for split, sentences, pairs, candidates in documents:
        fresh, usable = set(), {""}
        for number, (text, key) in enumerate(sentences):
            if key not in owners:
                fresh.add(number)
            if owners.setdefault(key, split) == split:
                usable.add(text)
        dictionary.count([pair for number in pairs if number in fresh for pair in pairs[number]])
        for number, (example, key) in candidates.items():
            if number in fresh and owners.setdefault(key, split) == split:
                if example.M not in usable:
                    example = replace(example, M="")
                if example.N not in usable:
                    example = replace(example, N="")
                yield split, example


def _sample_tests(
    stream: Iterable[tuple[str, Example]], size: int
) -> Iterator[tuple[str, Example]]:
    """Pass the stream on, keeping of each test set the `size` examples with the top hashes."""
    heaps: dict[str, list[tuple[int, int, Example]]] = {TEST_AUTO: [], TEST_REAL: []}
    for number, (split, example) in enumerate(stream):
        if split not in heaps:
            yield split, example
            continue
        add = heapq.heappush if len(heaps[split]) < size else heapq.heappushpop
        add(heaps[split], (digest(example.S), number, example))
    for split, heap in heaps.items():
        yield from ((split, example) for *_, example in sorted(heap))


def build_dataset(
    documents: Iterable[Document], extractor: Extractor, folder: Path, test_size: int
) -> Statistics:
    """Write the four splits and the training split's dictionary; return the paper's Table 2."""
    _prepare(folder)
    totals: dict[str, Counter[str]] = {split: Counter() for split in SPLITS}
    with ExitStack() as stack:
        manifest = stack.enter_context(replacing(folder / examples.MANIFEST))
        paths = {s: stack.enter_context(replacing(folder / f"{s}.jsonl")) for s in SPLITS}
        files = {s: stack.enter_context(path.open("wb")) for s, path in paths.items()}
        dictionary = stack.enter_context(
            writing_dictionary(folder / examples.DICTIONARY, extractor.lexicon)
        )
        wanted = (d for d in documents if split_of(d.text) != TRAIN or dictionary.admit(d))
        found = stack.enter_context(closing(analysed(_analyse, wanted, extractor)))
        for split, example in _sample_tests(_examples(found, dictionary), test_size):
            files[split].write(example.to_json().encode(errors="backslashreplace"))
            totals[split]["examples"] += 1
            for part in "MSNT":
                totals[split][part] += len(_NOT_HAN.sub("", getattr(example, part) or ""))
        if not any(totals.values()):
            raise PolishError("the corpus has no sentence with a modifier from the lexicon")
        statistics = {split: _averages(total) for split, total in totals.items()}
        about = {"format_version": examples.FORMAT_VERSION, "parser": extractor.parser.name}
        manifest.write_bytes(json.dumps({**about, "statistics": statistics}, indent=2).encode())
    return statistics


def _prepare(folder: Path) -> None:
    names = [examples.DICTIONARY, *(f"{split}.jsonl" for split in SPLITS)]
    in_the_way = [name for name in names if (folder / name).exists()]
    if in_the_way and not (folder / examples.MANIFEST).exists():
        raise PolishError(f"{folder} holds a {in_the_way[0]} that is not part of a dataset")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PolishError(f"{folder}: cannot create the folder: {error.strerror}") from error


def _averages(total: Counter[str]) -> dict[str, float]:
    count = total["examples"]
    return {"examples": count, **{part: round(total[part] / max(count, 1), 2) for part in "MSNT"}}
