"""Building the dataset: one split by document, shared by every model and dictionary."""

import heapq
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from polish_cli.corpus import examples
from polish_cli.corpus.examples import SPLITS, TEST_AUTO, TEST_REAL, TRAIN, VALIDATION, Example
from polish_cli.corpus.index import DictionaryWriter, writing_dictionary
from polish_cli.corpus.reading import Document, digest
from polish_cli.documents.atomic import replacing
from polish_cli.errors import PolishError
from polish_cli.modifiers.extraction import Extractor
from polish_cli.text.characters import HAN_CHARACTER
from polish_cli.text.essay import Essay

# Of every hundred documents, by hash, so that a document's side never depends on the others.
_SIDES = [TRAIN] * 90 + [VALIDATION] * 6 + [TEST_AUTO] * 2 + [TEST_REAL] * 2
TEST_SIZE = 1000  # as in the paper

Statistics = dict[str, dict[str, float]]


def split_of(text: str) -> str:
    """Return the split that a document belongs to."""
    return _SIDES[digest(text) % len(_SIDES)]


class _Sentences:
    """Remembers which split each sentence went to, since pupils copy from each other."""

    def __init__(self) -> None:
        self._owners: dict[int, str] = {}

    def claim(self, sentence: str, split: str) -> tuple[bool, bool]:
        """Return whether the sentence is new, and whether `split` may use it."""
        known = len(self._owners)
        owner = self._owners.setdefault(digest(sentence), split)
        return len(self._owners) > known, owner == split


def _examples(
    document: Document, extractor: Extractor, seen: _Sentences, dictionary: DictionaryWriter
) -> Iterator[tuple[str, Example]]:
    split = split_of(document.text)
    if split == TRAIN and not dictionary.admit(document):
        return
    windows = Essay(document.text).windows
    claims = [seen.claim(window.sentence, split) for window in windows]
    usable = {window.sentence for window, (_, ours) in zip(windows, claims, strict=True) if ours}
    fresh = [window for window, (is_new, _) in zip(windows, claims, strict=True) if is_new]
    found = extractor.extract([window.sentence for window in fresh])
    for window, modifiers in zip(fresh, found, strict=True):
        before, after = (text if text in usable else "" for text in (window.before, window.after))
        if split == TRAIN:
            dictionary.count(modifiers)
        if split == TEST_REAL:
            yield split, Example(document.name, before, window.sentence, after, None)
        elif removable := [modifier for modifier in modifiers if modifier.removable]:
            source, deleted = examples.strip(window.sentence, removable)
            if seen.claim(source, split)[1]:
                yield split, Example(document.name, before, source, after, window.sentence, deleted)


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
    documents: Iterable[Document], extractor: Extractor, folder: Path, test_size: int = TEST_SIZE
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
        seen = _Sentences()
        stream = (row for each in documents for row in _examples(each, extractor, seen, dictionary))
        for split, example in _sample_tests(stream, test_size):
            files[split].write(example.to_json().encode(errors="backslashreplace"))
            totals[split]["examples"] += 1
            for part in "MSNT":
                totals[split][part] += len(HAN_CHARACTER.findall(getattr(example, part) or ""))
        if not any(totals.values()):
            raise PolishError("the corpus has no sentence with a modifier from the lexicon")
        statistics = {split: _averages(total) for split, total in totals.items()}
        about = {"format_version": examples.FORMAT_VERSION, "parser": extractor.parser.name}
        manifest.write_text(json.dumps({**about, "statistics": statistics}, indent=2), "utf-8")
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
